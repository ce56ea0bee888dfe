// run: dxc -spirv -T cs_6_6 -Od
// run: dxc -spirv -T cs_6_6 -Fc -
// words: 120 6 4 7
RWStructuredBuffer<int> words : register(u0);

template <int N> struct Factorial { static const int value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static const int value = 1; };

template <typename T, int N> T sum(vector<T, N> all) { return dot(all, 1); }

template <typename T> struct Box {
    T held;
    // `as` is declared after its use.
    int doubled() { return as<int, 2>(); }
    template <typename U, int Scale> U as();
};
template <typename T> template <typename U, int Scale> U Box<T>::as() { return (U)held * Scale; }

template <template <typename> class Outer> struct OfFloat { Outer<float> outer; };

// The default suits no struct, and matters only where it is used.
template <typename T> T or_zero(T value = 0) { return value; }

[numthreads(1, 1, 1)]
void main() {
    OfFloat<Box> boxed = { 2.5 };
    words[0] = Factorial<5>::value;
    words[1] = sum(int3(1, 2, 3));
    words[2] = boxed.outer.doubled();
    boxed.outer.held = 7;
    words[3] = or_zero<int>() + or_zero(boxed).outer.held;
}
