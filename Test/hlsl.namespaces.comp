// run: dxc -spirv -T cs_6_6 -Od
// run: dxc -spirv -T cs_6_6 -Fc -
// words: 9 1 2
RWStructuredBuffer<int> words : register(u0);

namespace shapes::flat {
struct Square { int side; };
int area(Square square) { return square.side * square.side; }
int pick(float) { return 1; }
}
namespace plane = shapes::flat;

int by_argument() {
    plane::Square square = { 3 };
    return area(square);
}

using namespace shapes::flat;
int pick(int) { return 2; }

[numthreads(1, 1, 1)]
void main() {
    words[0] = by_argument();
    words[1] = pick(0.5f);
    words[2] = pick(5);
}
