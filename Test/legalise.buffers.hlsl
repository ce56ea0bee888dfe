// run: dxc -spirv -T cs_6_0 -Fc -
// The buffers swap on each trip of a loop that cannot be counted, so `even` gets every other write.
[[vk::binding(0)]] RWStructuredBuffer<uint> even;
[[vk::binding(1)]] RWStructuredBuffer<uint> odd;

[numthreads(1, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    RWStructuredBuffer<uint> front = even, back = odd;
    for (uint i = lane; i < 5; i++) {
        front[i] = i + 1;
        back[i] = 0;
        RWStructuredBuffer<uint> last = front;
        front = back;
        back = last;
    }
}
