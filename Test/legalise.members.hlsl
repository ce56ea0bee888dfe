// run: dxc -spirv -O0 -T cs_6_0 -Fc -
// words: 4 5
RWStructuredBuffer<uint> words;

struct Output {
    RWStructuredBuffer<uint> target;
    uint next;
    void push(uint value) { target[next++] = value; }
};

static Output output;

Output open(RWStructuredBuffer<uint> target) {
    Output made = { target, 0 };
    return made;
}

[numthreads(1, 1, 1)]
void main() {
    output = open(words);
    output.push(4);
    output.push(5);
}
