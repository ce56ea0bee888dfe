// run: dxc -spirv -T hs_6_0 -Fc -
struct Point { float3 position : POSITION; };
struct Factors { float edges[2] : SV_TessFactor; };

Factors factors(OutputPatch<Point, 2> patch) {
    Factors result = { 1, patch[1].position.x };
    return result;
}

[domain("isoline")]
[partitioning("integer")]
[outputtopology("line")]
[outputcontrolpoints(2)]
[patchconstantfunc("factors")]
Point main(InputPatch<Point, 2> patch, uint index : SV_OutputControlPointID) { return patch[1]; }
