// run: dxc -spirv -T vs_6_0 -Fc -
// Each multiplication feeds something precise. The other call of `scale`, and the additions, do not.
struct Corner { precise float4 position : SV_Position; float free : FREE; };

float scale(float a, float b) { return a * b; }
precise float square(float a) { return a * a; }
void triple(float a, precise out float result) { result = a * 3; }

Corner main(float x : X, float y : Y) {
    float tripled;
    triple(x, tripled);
    Corner corner = { scale(x, y).xxxx, scale(y, 7) + square(y) + tripled };
    return corner;
}
