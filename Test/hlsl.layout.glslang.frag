// run: -V -D -e main --spirv-dis
// `Inner` takes 32 bytes, though its members end at 16. `tail` is at 76, in the padding of the
// matrix. The loose `strict` is at 16, and `next` follows `placed`, at 68.
struct Inner { float scalar; float3 beside; };
cbuffer Constants {
    Inner inner;
    float3x3 square;
    float tail;
};
float loose;
float3 strict;
float placed : register(c4);
float next;

float main() : SV_Target { return tail + loose; }
