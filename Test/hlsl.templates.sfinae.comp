// run: dxc -spirv -T cs_6_0 -Fc -
// words: 4 8 4 1 0 1 0 4 2 1
RWStructuredBuffer<uint> result;

template <bool B, class T = void> struct When {};
template <class T> struct When<true, T> { using type = T; };
template <bool B, class T = void> using when = typename When<B, T>::type;
template <class T> struct Ignore { using type = void; };
template <class T> T fake();

template <class T> when<sizeof(T) == 2, uint> width(T) { return 2; }
template <class T> when<sizeof(T) == 8, uint> width(T);
template <class T> when<sizeof(T) == 4, uint> width(T) { return 4; }
template <class U> when<sizeof(U) == 8, uint> width(U) { return 8; }

template <class T, class = void> struct CanRead { static const uint value = 0; };
template <class T>
struct CanRead<T, typename Ignore<decltype(fake<T>().read(fake<uint>()))>::type> { static const uint value = 1; };
struct Source { void read(inout uint word) { word = 1; } };

template <class T, class = void> struct IsReference { static const uint value = 1; };
template <class T> struct IsReference<T, typename Ignore<T[1]>::type> { static const uint value = 0; };

// Naming an instance does not instantiate it.
template <class T> struct Broken { typename T::missing member; };
template <class A, class B> struct First { using type = A; };

// A conflict in deduction leaves the other overload.
template <class T> uint pick(T, T) { return 1; }
uint pick(float, float) { return 2; }

[numthreads(1, 1, 1)]
void main() {
    uint2 pair = 0;
    result[0] = width(pair.x);
    result[1] = width(pair);
    result[2] = width(pair.y);
    result[3] = CanRead<Source>::value;
    result[4] = CanRead<uint>::value;
    result[5] = IsReference<decltype(pair[0])>::value;
    result[6] = IsReference<decltype(pair)>::value;
    result[7] = sizeof(First<uint, Broken<int> >::type);
    result[8] = pick(pair.x, int(1));
    result[9] = pick(pair.x, pair.y);
}
