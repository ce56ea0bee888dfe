// run: dxc -spirv -T cs_6_6 -fspv-target-env=vulkan1.2 -Fc -
// A pointer into a buffer sees its struct with offsets, and a numbered type takes its operands from a later call.
struct Pair { float first; float2 second; };
template <class T> using Address = vk::SpirvType<32, 8, 8, vk::Literal<vk::integral_constant<uint, 5349> >, T>;

template <class T> [[vk::ext_instruction(120), vk::ext_capability(5347)]] Address<T> at(uint64_t address);
template <class T> [[vk::ext_instruction(61)]]
T load(Address<T> from, [[vk::ext_literal]] uint aligned = 2, [[vk::ext_literal]] uint bytes = 4);
template <class T> [[vk::ext_instruction(62)]]
void store(Address<T> to, T value, [[vk::ext_literal]] uint aligned = 2, [[vk::ext_literal]] uint bytes = 4);

[[vk::ext_type_def(0, 21)]] void defineInteger([[vk::ext_literal]] int bits, [[vk::ext_literal]] int isSigned);
[[vk::ext_instruction(124)]] vk::ext_type<0> asInteger(float value);
[[vk::ext_instruction(111)]] float toFloat(vk::ext_type<0> value);

uint64_t address;

[numthreads(1, 1, 1)]
void main() {
    defineInteger(32, 1);
    Pair pair = load(at<Pair>(address));
    pair.first = toFloat(asInteger(pair.second.y));
    store(at<Pair>(address + 16), pair);
}
