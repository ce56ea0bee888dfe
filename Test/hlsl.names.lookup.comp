// run: dxc -spirv -T cs_6_0 -Fc -
// words: 2 6 12 3 4 3 8
RWStructuredBuffer<uint> result;

namespace far { static const uint depth = 1; }
namespace near {
static const uint depth = 2;
namespace inner {
using namespace ::far;
// A nominated name acts as if it were in the namespace that holds both.
uint get() { return depth; }
}
}

namespace fog { uint density(uint x) { return x * 2; } }
struct Medium { uint fog; uint at() { return fog::density(fog); } };

uint fromBlock() { using namespace far; return depth; }
static const uint depth = 2;

template <class T> struct Same { using type = T; };
template <class T> typename ::Same<T>::type twice(T x) { return x + x; }

[numthreads(1, 1, 1)]
void main() {
    uint later(uint);
    typedef uint Word;
    static const Word four = 4;
    struct Local { Word get() { return four; } };
    Local local;
    Medium medium = { 3 };
    using namespace vk;
    result[0] = near::inner::get();
    result[1] = medium.at();
    result[2] = fromBlock() * 10 + depth;
    result[3] = later(2);
    result[4] = local.get();
    result[5] = SubgroupScope;
    result[6] = twice<uint>(sizeof medium);
}

uint later(uint x) { return x + 1; }
