// run: dxc -spirv -T cs_6_6 -Od
// run: dxc -spirv -T cs_6_6 -Fc -
// words: 3 60 7
RWStructuredBuffer<int> words : register(u0);

struct Counter {
    static int made;
    int count;
    void add(int by = 1) { count += by; }
    Counter operator+(Counter other) { Counter both = { count + other.count }; return both; }
    int operator[](int scale) { return count * scale; }
};
int Counter::made = 7;

struct Twice : Counter {
    void add() { Counter::add(2); }
};

[numthreads(1, 1, 1)]
void main() {
    Twice twice = (Twice)0;
    twice.add();
    ((Counter)twice).add();
    words[0] = twice.count;
    words[1] = (twice + twice)[10];
    words[2] = Counter::made;
}
