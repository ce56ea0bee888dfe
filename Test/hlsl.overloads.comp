// run: dxc -spirv -T cs_6_6 -Fc -
// words: 1 2 3 3 4 1 6 7 10 12 14
RWStructuredBuffer<int> words : register(u0);

int which(int) { return 1; }
int which(uint) { return 2; }
int which(float) { return 3; }
int which(float3) { return 4; }

int texel(int2) { return 1; }
int texel(float2) { return 5; }

// A splat loses nothing, and a conversion to an integer does.
int splat(float2) { return 6; }
int splat(int) { return 0; }

// Any conversion beats dropping a component.
int whole(int3) { return 7; }
int whole(float2) { return 8; }

// The costs of all arguments add up: a narrowing is cheaper than a conversion to a float.
int both(int64_t, float) { return 9; }
int both(bool, int) { return 10; }

// What comes out is converted from the parameter's type.
int back(out double x) { x = 0; return 11; }
int back(out half x) { x = 0; return 12; }

int widened(uint64_t) { return 14; }
int widened(int) { return 13; }

[numthreads(1, 1, 1)]
void main() {
    uint3 id = 0;
    float f = id.x;
    int i = id.x;
    words[0] = which((min16int)0);
    words[1] = which((min16uint)0);
    words[2] = which((half)0);
    words[3] = which(float1(0));
    words[4] = which(int3(0, 0, 0));
    words[5] = texel(id.xy);
    words[6] = splat(f);
    words[7] = whole(f.xxx);
    words[8] = both(i, i);
    words[9] = back(f);
    words[10] = widened(id.x);
}
