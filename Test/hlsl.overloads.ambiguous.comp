// run: dxc -spirv -T cs_6_6
RWStructuredBuffer<int> words : register(u0);

int which(int) { return 1; }
int which(uint) { return 2; }

[numthreads(1, 1, 1)]
void main() {
    words[0] = which(1.5f);
    words[1] = asfloat(1.5l);
}
