// run: dxc -spirv -T cs_6_0
// run: -V -D -e main
template <bool B> struct When {};
template <> struct When<true> { using type = void; };

template <class T> void pair(T a, T b) {}
template <class T> void pair(vector<T, 2> both, int) {}
template <class T> typename When<sizeof(T) == 8>::type pair(T a, float b) {}
template <class T> void pair(T only) {}

#define MEMBER(T) typename T::type member;
#define BODY(T) { MEMBER(T) }
template <class T> struct Inner BODY(T);
template <class T> void outer() { Inner<T> inner; }

template <class T> void early(T x) { late(x); }
void late(int) {}

template <int N> void fall() { fall<N - 1>(); _Static_assert(N != 1, "the bottom"); }
template <> void fall<0>() {}

[numthreads(1, 1, 1)]
void main() {
    pair(int(1), uint(1));
    outer<float>();
    early(1);
    fall<13>();
}
