// run: dxc -spirv -T cs_6_6 -Od
// run: dxc -spirv -T cs_6_6 -Fc -
// words: 3 1 4 7 3
RWStructuredBuffer<int> words : register(u0);

enum Side { Left, Right };
enum class Mask : uint { All = 7 };

int kind(int) { return 1; }
int kind(uint) { return 2; }
int kind(Side) { return 3; }
int kind(Mask) { return 4; }
template <Side Which> int kind_of() { return kind(Which); }

[numthreads(1, 1, 1)]
void main() {
    Side side = Right;
    words[0] = kind(side);
    words[1] = kind(side + 1);
    words[2] = kind(Mask::All);
    words[3] = (uint)Mask::All;
    words[4] = kind_of<Left>();
}
