// run: dxc -spirv -T cs_6_6 -Od
// run: dxc -spirv -T cs_6_6 -Fc -
// words: 10 11 1 0 1 0 2 2
RWStructuredBuffer<uint> words : register(u0);

struct Bits { uint low : 4; uint high : 4; };
struct Pair { uint first, second; };

// The right side is evaluated before the left.
[numthreads(1, 1, 1)]
void main() {
    uint i = 0;
    words[i++] = i + 10;
    words[i++] = i + 10;
    words[i++] += i - 1;

    Bits bits[2] = { 0, 0, 0, 0 };
    i = 0;
    bits[i++].low = i + 1;
    words[4] = bits[0].low;
    words[5] = bits[1].low;

    Pair pairs[2] = { 2, 0, 3, 0 };
    i = 0;
    pairs[++i] = pairs[i];
    words[6] = pairs[0].first;
    words[7] = pairs[1].first;
}
