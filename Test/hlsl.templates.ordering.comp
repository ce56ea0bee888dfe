// run: dxc -spirv -T cs_6_6 -Fc -
// words: 1 2 3 4 5 1 2
// Of the templates that fit, the most specialised is taken, wherever it is declared.
RWStructuredBuffer<int> words : register(u0);

template <typename T> struct Box { T held; };

template <typename T> int which(T) { return 1; }
template <typename T, int N> int which(vector<T, N>) { return 2; }
template <int N> int which(vector<float, N>) { return 3; }
template <typename T> int which(Box<T>) { return 4; }
template <typename T> int which(Box<Box<T> >) { return 5; }

template <typename T> struct Depth;
template <typename T> struct Depth<Box<T> > { static const int value = 1; };
template <typename T> struct Depth<Box<Box<T> > > { static const int value = 2; };

[numthreads(1, 1, 1)]
void main() {
    Box<Box<int> > boxes = { 0 };
    words[0] = which(true);
    words[1] = which(int2(0, 0));
    words[2] = which(float2(0, 0));
    words[3] = which(boxes.held);
    words[4] = which(boxes);
    words[5] = Depth<Box<int> >::value;
    words[6] = Depth<Box<Box<int> > >::value;
}
