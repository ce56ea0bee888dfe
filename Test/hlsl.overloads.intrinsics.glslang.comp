// run: -V -D -e main --spirv-dis
// words: 100 4 2
RWStructuredBuffer<int> words : register(u0);

// The source's function gets a call unless the intrinsic fits it better.
int max(int a, int b) { return 100; }

// Of two that cost the same, the nearer type wins.
int which(int) { return 1; }
int which(uint) { return 2; }

[numthreads(1, 1, 1)]
void main() {
    words[0] = max(1, 2);
    words[1] = max(1.5f, 4.0f);
    words[2] = which(1.5f);
}
