#version 450
// run: -V -O -g0 --spirv-dis
layout(binding = 0) buffer Words { uint words[]; };

void main() {
    uint zero = words[9];
    float negative_zero = uintBitsToFloat(zero | 0x80000000u), one = 1.0, nothing = 0.0;
    words[0] = floatBitsToUint(negative_zero * one + nothing);  // the sum stays: it changes the sign
    words[1] = floatBitsToUint(negative_zero - nothing);
    words[2] = zero * 0 + (zero ^ zero);
    words[3] = (zero + 1) + 2;
}
