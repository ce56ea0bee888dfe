// run: dxc -spirv -T cs_6_6 -Od
// run: dxc -spirv -T cs_6_6 -Fc -
// words: 9 1 3 7
RWStructuredBuffer<int> words : register(u0);

struct Base { float2 point2; int pair[2]; };
struct Derived : Base { bool flag; };

[numthreads(1, 1, 1)]
void main() {
    Derived derived = { 1, 2, 3, 4, 5 };
    float4 flat = { (Base)derived };
    int all[] = { flat, derived };
    float2x2 square = { flat.xyz, 9 };
    words[0] = sizeof(all) / sizeof(int);
    words[1] = all[8];
    words[2] = square._21;
    words[3] = ((Derived)7).pair[1];
}
