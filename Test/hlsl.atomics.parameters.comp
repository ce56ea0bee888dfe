// run: -V -Od --spirv-dis
// words: 4 6 3
// An atomic on a parameter acts on the caller's memory, through any number of calls and methods.
struct Counter {
    uint count;
    void add(uint amount) { InterlockedAdd(count, amount); }
};
RWStructuredBuffer<Counter> counters;

void raise(inout uint largest, uint to);
void raise_later(inout uint largest, uint to) { raise(largest, to); }
void raise(inout uint largest, uint to) { InterlockedMax(largest, to); }
void add_to(inout Counter counter, uint amount) { counter.add(amount); }

[numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    counters[0].add(1);
    add_to(counters[1], thread);
    raise_later(counters[2].count, thread);
}
