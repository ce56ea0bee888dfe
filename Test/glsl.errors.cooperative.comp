// run: -V --target-env vulkan1.3
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#define MATRIX(rows, columns, use) coopmat<float, gl_ScopeSubgroup, rows, columns, gl_MatrixUse##use>

void main() {
    MATRIX(8, 4, A) a;
    MATRIX(8, 8, B) b;
    MATRIX(8, 8, Accumulator) c;
    float local[64];
    c = coopMatMulAdd(a, b, c);
    coopMatLoad(c, local, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
}
