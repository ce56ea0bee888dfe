// Enumerants of the SPIR-V specification, and pointers into `groupshared` memory.
#pragma once

namespace vk {
enum Scope {
    ScopeCrossDevice, ScopeDevice, ScopeWorkgroup, ScopeSubgroup, ScopeInvocation, ScopeQueueFamily,
    ScopeShaderCallKHR,
    ScopeQueueFamilyKHR = ScopeQueueFamily,
    ScopeMax = 0x7fffffff,
};

enum StorageClass { StorageClassWorkgroup = 4 };

enum MemoryAccessMask {
    MemoryAccessMaskNone,
    MemoryAccessVolatileMask = 1 << 0,
    MemoryAccessAlignedMask = 1 << 1,
    MemoryAccessNontemporalMask = 1 << 2,
    MemoryAccessMakePointerAvailableMask = 1 << 3,
    MemoryAccessMakePointerVisibleMask = 1 << 4,
    MemoryAccessNonPrivatePointerMask = 1 << 5,
    MemoryAccessAliasScopeINTELMaskMask = 1 << 16,
    MemoryAccessNoAliasINTELMaskMask = 1 << 17,
    MemoryAccessMakePointerAvailableKHRMask = MemoryAccessMakePointerAvailableMask,
    MemoryAccessMakePointerVisibleKHRMask = MemoryAccessMakePointerVisibleMask,
    MemoryAccessNonPrivatePointerKHRMask = MemoryAccessNonPrivatePointerMask,
};

enum CooperativeMatrixUse {
    CooperativeMatrixUseMatrixAKHR, CooperativeMatrixUseMatrixBKHR, CooperativeMatrixUseMatrixAccumulatorKHR,
    CooperativeMatrixUseMax = 0x7fffffff,
};

enum CooperativeMatrixLayout {
    CooperativeMatrixLayoutRowMajorKHR, CooperativeMatrixLayoutColumnMajorKHR,
    CooperativeMatrixLayoutRowBlockedInterleavedARM = 4202, CooperativeMatrixLayoutColumnBlockedInterleavedARM,
    CooperativeMatrixLayoutMax = 0x7fffffff,
};

enum CooperativeMatrixOperandsMask {
    CooperativeMatrixOperandsMaskNone,
    CooperativeMatrixOperandsMatrixASignedComponentsKHRMask = 1 << 0,
    CooperativeMatrixOperandsMatrixBSignedComponentsKHRMask = 1 << 1,
    CooperativeMatrixOperandsMatrixCSignedComponentsKHRMask = 1 << 2,
    CooperativeMatrixOperandsMatrixResultSignedComponentsKHRMask = 1 << 3,
    CooperativeMatrixOperandsSaturatingAccumulationKHRMask = 1 << 4,
};

namespace __op {
enum {
    TypePointer = 32, CompositeConstruct = 80, CopyObject = 83,
    ConvertFToU = 109, ConvertFToS, ConvertSToF, ConvertUToF, UConvert, SConvert, FConvert,
    Bitcast = 124,
    SNegate = 126, FNegate, IAdd, FAdd, ISub, FSub, IMul, FMul, UDiv, SDiv, FDiv,
    MatrixTimesScalar = 143,
    TypeCooperativeMatrixKHR = 4456, CooperativeMatrixLoadKHR, CooperativeMatrixStoreKHR, CooperativeMatrixMulAddKHR,
};

template <uint Op, class Result, class A> [[vk::ext_instruction(Op)]] Result apply(A a);
template <uint Op, class Result, class A, class B> [[vk::ext_instruction(Op)]] Result apply(A a, B b);
}

// It is `const`, since a pointer that can change needs the VariablePointers capability.
template <class Pointee>
using WorkgroupSpirvPointer =
    const SpirvOpaqueType<__op::TypePointer, Literal<integral_constant<uint, StorageClassWorkgroup> >, Pointee>;

// The address of a `groupshared` variable, or of a part of one.
template <class T>
[[vk::ext_instruction(__op::CopyObject)]] WorkgroupSpirvPointer<T> GetGroupSharedAddress([[vk::ext_reference]] T place);
}
