// run: dxc -spirv -T cs_6_6 -Od
// run: dxc -spirv -T cs_6_6 -Fc -
// words: 1 2 3 4 1 3 2 4 1
// An alias keeps the order of the pragma before it, and a template takes any integer literal as an int.
typedef uint2x2 Unstated;
#pragma pack_matrix(row_major)
typedef uint2x2 Rows;
#pragma pack_matrix(column_major)
struct Results { Rows rows; Unstated columns; uint is_signed; };
RWStructuredBuffer<Results> results;

template <class T> bool is_negative(T value) { return value < 0; }

[numthreads(1, 1, 1)]
void main() {
    results[0].rows = uint2x2(1, 2, 3, 4);
    results[0].columns = uint2x2(1, 2, 3, 4);
    results[0].is_signed = is_negative(0x80000000);
}
