// run: dxc -spirv -T cs_6_6 -Fc -
// words: 1 2 1 3 3 4
RWStructuredBuffer<int> words : register(u0);

int which(int) { return 1; }
int which(uint) { return 2; }
int which(float) { return 3; }
int which(float3) { return 4; }

[numthreads(1, 1, 1)]
void main() {
    words[0] = which((min16int)0);
    words[1] = which((min16uint)0);
    words[2] = which(true);
    words[3] = which((half)0);
    words[4] = which(float1(0));
    words[5] = which(int3(0, 0, 0));
}
