// run: dxc -spirv -O0 -T cs_6_0
// run: dxc -spirv -T cs_6_0 -Fc -
// words: 4 0 8 1
// A method works on the buffer itself: with a copy of the element, the four threads would each count one.
struct Counter {
    uint count;
    bool is_used;
    void add(uint amount) { InterlockedAdd(count, amount); }
    void use() { is_used = true; }
};
RWStructuredBuffer<Counter> counters;

[numthreads(4, 1, 1)]
void main() {
    counters[0].add(1);
    counters[1].add(2);
    counters[1].use();
}
