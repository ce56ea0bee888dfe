// run: -V -D -e main --spirv-dis
// The control points have the first location, as the hull shader gives it to them.
struct Point { float4 position : POSITION; };
struct Constants { float edges[2] : SV_TessFactor; float scale : SCALE; };

[domain("isoline")]
float4 main(Constants constants, OutputPatch<Point, 2> patch) : SV_Position {
    return patch[1].position * constants.scale;
}
