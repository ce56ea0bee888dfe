// run: dxc -spirv -T hs_6_0 -E hull
// run: dxc -spirv -T ps_6_1 -E pixel
// run: dxc -spirv -T ps_6_1 -E coverage
// run: dxc -spirv -T gs_6_1 -E geometry
struct Point { float4 place : PLACE; };
struct Factors { float edges[2] : SV_TessFactor; };

Factors lengths(InputPatch<Point, 4> points) { return (Factors)points[3].place.x; }

[domain("isoline")] [partitioning("integer")] [outputtopology("line")]
[outputcontrolpoints(2)] [patchconstantfunc("lengths")]
Point hull(InputPatch<Point, 2> points, uint index : SV_OutputControlPointID) { return points[index]; }

float4 pixel(Point given) : SV_Target { return GetAttributeAtVertex(given.place, 2); }

float4 coverage() : SV_Coverage { return 1; }

[maxvertexcount(1)]
void geometry(groupshared point Point given[1], PointStream<Point> stream) {}
