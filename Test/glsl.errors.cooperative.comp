// run: -V --target-env vulkan1.3
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_cooperative_vector : require
#extension GL_NV_cooperative_matrix : require
#define MATRIX(rows, columns, use) coopmat<float, gl_ScopeSubgroup, rows, columns, gl_MatrixUse##use>

layout(binding = 0) buffer Weights { float weights[]; };

void main() {
    MATRIX(8, 4, A) a;
    MATRIX(8, 8, B) b;
    MATRIX(8, 8, Accumulator) c;
    float local[64];
    c = coopMatMulAdd(a, b, c);
    coopMatLoad(c, local, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
    coopvecNV<float, 4> v;
    const int type = gl_ComponentTypeFloat32NV;
    coopVecMatMulNV(v, v, type, weights, 0, type, 4, 8, 0, false, 32);
    MATRIX(8, 8, A) square;
    c = coopMatMulAdd(square, b, c, 64);
    fcoopmatNV<32, gl_ScopeSubgroup, 8, 8> older;
    older *= older;
    coopmat<float, gl_ScopeDevice, 8, 8, gl_MatrixUseA> wide;
    MATRIX(0, 8, A) empty;
    coopmat<float, gl_ScopeSubgroup, 8, 8, 3> useless;
    coopvecNV<bool, 4> flags;
    coopMatLoad(c, weights, 0, 8, 4202);
}
