// run: dxc -spirv -T cs_6_6 -Od
// run: dxc -spirv -T cs_6_6 -Fc -
// words: 2 6 4 7 1 8 9
RWStructuredBuffer<int> words : register(u0);

// An intrinsic that can take the arguments gets an unqualified call.
int max(int a, int b) { return 100; }
int max(int a, int b, int c) { return a + b + c; }
uint asuint(bool) { return 9; }

namespace own {
    float saturate(float) { return 7; }
    float inside(float x) { return saturate(x); }
}

struct Hides {
    float abs(float) { return 8; }
    float inside(float x) { return abs(x); }
};

[numthreads(1, 1, 1)]
void main() {
    Hides hides;
    words[0] = max(1, 2);
    words[1] = max(1, 2, 3);
    words[2] = max(1.5f, 4.0f);
    words[3] = own::saturate(3.0f);
    words[4] = own::inside(3.0f);
    words[5] = hides.inside(3.0f);
    words[6] = asuint(true);
}
