// run: dxc -spirv -T cs_6_10 -HV 202x -enable-16bit-types -Fc -
// words: 2 4 8 8 6 3 5 3
RWStructuredBuffer<uint> result;

[[nodiscard]] uint twice(uint x) { return 2 * x; }
struct [[nodiscard]] Status { struct { uint code; }; uint number; operator uint() { return 0; } };
Status attempt() { Status status = { 5, 0 }; return status; }
template <class A, class B> auto sum(A a, B b) { return a + b; }

[GroupSharedLimit(1024)]
[numthreads(1, 1, 1)]
void main() {
    result[0] = sizeof(1.5f16);
    result[1] = sizeof(1.5F32);
    result[2] = sizeof(1.5f64);
    result[3] = sizeof(sum(1, 2.0f64));
    result[4] = twice(3);
    result[5] = sum(1.5, 2);
    result[6] = attempt().code;
    if (const uint three = 3) {
        result[7] = three;
    }
    twice(1);
    attempt();
    (void)twice(1);
    DebugBreak();
}
