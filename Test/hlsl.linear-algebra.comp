// run: dxc -spirv -T cs_6_6 -Fc -
// words: 0 11 32 1 4 2 5 3 6 1 0 0 1 14 32 12 3
RWStructuredBuffer<int> results;

int next(inout int counter) { return ++counter; }

[numthreads(1, 1, 1)] void main() {
    int zero = results[0], at = 1, counter = zero;
    int2x3 m = int2x3(1, 2, 3, 4, 5, 6) + zero;
    results[at++] = mul(int2(1, 2) + zero, int2(3, 4));
    results[at++] = mul(int1x3(m[0]), int3x1(m[1]));
    int3x2 t = transpose(m);
    for (int i = 0; i < 6; i++) results[at++] = t[i / 2][i % 2];
    results[at++] = all(m);
    results[at++] = all(m - 5);
    results[at++] = any(m * zero);
    results[at++] = any(m == 6);
    int2 product = mul(m, int3(next(counter), next(counter), next(counter)));
    results[at++] = product.x;
    results[at++] = product.y;
    results[at++] = mul(2, m)._m12;
    results[at++] = counter;
}
