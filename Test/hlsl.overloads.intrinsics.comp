// run: dxc -spirv -T cs_6_6 -Od
// run: dxc -spirv -T cs_6_6 -Fc -
// words: 102 6 4
RWStructuredBuffer<int> words : register(u0);

// This calls the intrinsic, which is all that is declared before it.
template <typename T> T larger(T a, T b) { return max(a, b); }

int max(int a, int b) { return larger(a, b) + 100; }
int max(int a, int b, int c) { return a + b + c; }

[numthreads(1, 1, 1)]
void main() {
    words[0] = max(1, 2);
    words[1] = max(1, 2, 3);
    words[2] = max(1.5f, 4.0f);
}
