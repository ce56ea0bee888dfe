// run: dxc -spirv -T cs_6_6 -Fc -
// words: 1 2 3 4 5
RWStructuredBuffer<int1> words : register(u0);
Texture2D<float> scalars;
Texture2D<float1> vectors;
Texture2D<half4> halves;
Texture2D plain;

int which(Texture2D<float>) { return 1; }
int which(Texture2D<float1>) { return 2; }
int which(Texture2D<half4>) { return 3; }
int which(Texture2D<float4>) { return 4; }

[numthreads(1, 1, 1)]
void main() {
    words[0] = which(scalars);
    words[1] = which(vectors);
    words[2] = which(halves);
    words[3] = which(plain);
    InterlockedAdd(words[4], 5);
}
