// run: dxc -spirv -T cs_6_6 -Od
// run: dxc -spirv -T cs_6_6 -Fc -
// words: 1 2 0 1
RWStructuredBuffer<int> words : register(u0);

template <bool Holds, typename T = void> struct enable_if {};
template <typename T> struct enable_if<true, T> { using type = T; };
template <typename T> struct is_const { static const bool value = false; };
template <typename T> struct is_const<const T> { static const bool value = true; };
template <typename T> T declval();

template <typename T> typename enable_if<sizeof(T) == 4, int>::type words_in(T) { return 1; }
template <typename T> typename enable_if<sizeof(T) == 8, int>::type words_in(T) { return 2; }

[numthreads(1, 1, 1)]
void main() {
    decltype(declval<int2>() * 2) pair = 0;
    words[0] = words_in(pair.x);
    words[1] = words_in(pair);
    words[2] = is_const<int>::value;
    words[3] = is_const<const int>::value;
}
