// run: dxc -spirv -T cs_6_0 -Fc -
// words: 1 10 20 30 1 40 1 2 5
RWStructuredBuffer<uint> result;

static const uint Scale = 1;
uint weight(float) { return 10; }
uint weight(float2) { return 10; }
struct Early { uint unused; };
template <class T> uint size(T, float) { return 30; }
template <class T> struct Base { static const uint Scale = 3; };
template <class T> struct Kind { static const uint value = 0; };

namespace library {
template <class T> uint scale() { return Scale; }
template <class T> uint weigh(T value) { return weight(value); }
template <class T> uint weighEarly() { Early early; return size(early, 1); }
template <class T> struct Derived : Base<T> { static uint scale() { return Scale; } };
template <class T> uint kind() { return Kind<T>::value; }
static const uint Scale = 2;
}

namespace shapes {
struct Circle { uint radius; };
uint weight(Circle) { return 40; }
template <class T> uint sides(T) { return 5; }
}
template <class T> struct Box { T content; };

uint weight(int) { return 20; }
uint weight(int2) { return 20; }
uint size(Early, int) { return 31; }

[numthreads(1, 1, 1)]
void main() {
    shapes::Circle circle;
    Box<shapes::Circle> box;
    result[0] = library::scale<int>();
    // A scalar has no associated namespace, and a vector has the global one.
    result[1] = library::weigh(int(1));
    result[2] = library::weigh(int2(1, 1));
    result[3] = library::weighEarly<int>();
    result[4] = library::Derived<int>::scale();
    result[5] = library::weigh(circle);
    result[6] = library::kind<int>();
    result[7] = library::Scale;
    result[8] = sides(box);
}

// Bodies are instantiated at the end of the source.
template <> struct Kind<int> { static const uint value = 1; };
