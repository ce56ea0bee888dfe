#version 450
// run: -V -O -g0 --spirv-dis
// words: 1 0 3 0 5 6
// A condition that a branch has tested is known in its arms, and after an arm that leaves. It is not
// known after a branch whose arms both go on.
layout(binding = 0) buffer Words { uint words[]; };
layout(constant_id = 0) const uint limit = 4;

void main() {
    uint a = words[8], b = words[9];
    bool isSmall = a < 4, isEqual = a == b;
    if (isSmall && isEqual) {
        if (a != b) words[1] = 2;
        words[0] = isSmall ? 1 : 9;
    }
    if (isEqual) words[2] = 3;
    if (a >= 4) return;
    if (!isSmall && isEqual) words[3] = 4;
    if (isSmall || b > 7) words[4] = 5;
    if (limit == 4) words[5] = limit != 4 ? 7 : 6;
}
