// run: -V --spirv-dis
// words: -3 128 0x12f4 15 11 37 0x2c48
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer Results { int results[]; };

void main() {
    int16_t word = int16_t(0x1234 + results[0]);
    results[0] = bitfieldExtract(word, 2s, 3s);
    results[1] = bitfieldReverse(uint8_t(word >> 12));
    results[2] = bitfieldInsert(word, 15s, 4s, 4s);
    results[3] = findMSB(uint16_t(word) << 3);
    results[4] = bitCount(~word);
    results[5] = int(bitCount(int64_t(word) | -1l << 32));
    results[6] = int(bitfieldReverse(uint64_t(word)) >> 48);
}
