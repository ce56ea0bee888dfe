// run: dxc -spirv -T cs_6_0 -Fc -
// words: 1 0 0 1 4 7 5 1 4294967295 2
#include <type_traits>
#include <vector_utils>
#include <vk/opcode_selector.h>

RWStructuredBuffer<uint> result;

[numthreads(1, 1, 1)]
void main() {
    const uint4 odd = uint4(1, 3, 5, 7);
    result[0] = hlsl::is_arithmetic<double>::value;
    result[1] = hlsl::is_arithmetic<bool>::value;
    result[2] = hlsl::is_signed<uint>::value;
    result[3] = hlsl::is_arithmetic_vector<int3>::value;
    result[4] = sizeof(hlsl::strip_vector_type<float3>::type);
    result[5] = hlsl::slice<2, 2>(odd).y;
    result[6] = hlsl::slice<3>(odd).z;
    result[7] = std::is_same<uint, dword>::value;
    result[8] = vk::util::ConversionSelector<uint, int64_t>::Convert<int64_t>(0xffffffffu);
    result[9] = vk::util::ArithmeticSelector<int>::Div(int(-7), int(-3));
}
