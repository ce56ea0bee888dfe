// run: dxc -spirv -T cs_6_0 -Fc -
// words: 3 2 1 21 8 12 2 2080 7
RWStructuredBuffer<uint> result;

template <class T, bool Fast = false> struct Sum;
template <class T> struct Sum<T, false>;
template <class T> struct Sum<T, false> { static T of(T a, T b) { return a + b; } };

template <class T, class U> struct Rank { static const uint value = 0; };
template <class T, class U> struct Rank<vector<T, 2>, U> { static const uint value = 1; };
template <class T> struct Rank<vector<T, 2>, T> { static const uint value = 2; };

template <class T> struct Which { static uint get(); };
template <class T> struct Which<vector<T, 2> > { static uint get(); };
template <class T> uint Which<T>::get() { return 1; }
template <class T> uint Which<vector<T, 2> >::get() { return 2; }

template <class T> using Triple = vector<T, 3>;
template <class T> uint componentSize(Triple<T>) { return sizeof(T); }

template <class T> struct Outer { template <class U> static uint both(U); };
template <class A> template <class B> uint Outer<A>::both(B) { return sizeof(A) + sizeof(B); }

template <class T> struct Late { static const uint value = 1; };
using LateInt = Late<int>;
template <> struct Late<int> { static const uint value = 2; };

template <uint N> struct Triangle { enum { value = N + Triangle<N - 1>::value }; };
template <> struct Triangle<0> { enum { value = 0 }; };

template <class T> struct Holder { T held; };
struct Derived : Holder<uint> {};
template <class T> T held(Holder<T> holder) { return holder.held; }

[numthreads(1, 1, 1)]
void main() {
    Derived derived;
    derived.held = 7;
    result[0] = Sum<uint>::of(1, 2);
    result[1] = Rank<int2, int>::value;
    result[2] = Rank<int2, float>::value;
    result[3] = Which<int2>::get() * 10 + Which<int>::get();
    result[4] = componentSize((double3)0);
    result[5] = Outer<int>::both(uint2(0, 0));
    result[6] = LateInt::value;
    result[7] = Triangle<64>::value;
    result[8] = held(derived);
}
