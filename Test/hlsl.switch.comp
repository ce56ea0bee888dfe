// run: dxc -spirv -T cs_6_6 -Od
// run: dxc -spirv -T cs_6_6 -Fc -
// words: 11 10 100
// As in C, a label may stand inside a block.
RWStructuredBuffer<int> words : register(u0);

int from(int label) {
    int sum = 0;
    switch (label) {
        case 0: {
            sum += 1;
        case 1:
            sum += 10;
            break;
        }
        default:
            sum = 100;
    }
    return sum;
}

[numthreads(1, 1, 1)]
void main() {
    for (int label = 0; label < 3; label++) {
        words[label] = from(label);
    }
}
