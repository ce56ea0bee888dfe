// run: dxc -spirv -T cs_6_6 -Od
// run: dxc -spirv -T cs_6_6 -Fc -
// words: 2 1 1 2 34
RWStructuredBuffer<int> words : register(u0);

void swap(inout int a, inout int b) { int first = a; a = b; b = first; }
void halves(out float2 result) { result = float2(1.5, 2.5); }
void spoil(int copy[2]) { copy[0] = 0; }

namespace shapes {
    struct Square { int width; };
    struct Oblong : Square { int height; };
}
void widen(inout struct shapes::Square square) { square.width += 2; }

[numthreads(1, 1, 1)]
void main() {
    int pair[2] = { 1, 2 }, at = 0;
    swap(pair[at++], pair[1]);
    spoil(pair);
    int4 wide = 0;
    halves(wide.wy);
    words[0] = pair[0];
    words[1] = at;
    words[2] = wide.w;
    words[3] = wide.y;
    shapes::Oblong oblong = { 1, 4 };
    widen(oblong);
    words[4] = oblong.width * 10 + oblong.height;
}
