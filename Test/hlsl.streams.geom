// run: -V -D -e main --spirv-dis
struct Vertex { float4 position : SV_Position; };

[maxvertexcount(2)]
void main(line Vertex ends[2], inout LineStream<Vertex> stream) {
    stream.Append(ends[1]);
    stream.Append(ends[0]);
    stream.RestartStrip();
}
