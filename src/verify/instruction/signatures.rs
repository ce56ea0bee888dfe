//! The types that each opcode takes and gives, from the specifications of SPIR-V and its
//! extensions.
//!
//! A row lists the operands that are ids, in order. Those past its end may be of any type. What a
//! pattern cannot say is in the files beside this one.

use super::pattern::{
    Anchor::{self, Operand},
    Pattern,
};
use crate::{
    codes::{Glsl450, Op},
    verify::facts::Class as C,
};

/// The result's pattern, then those of the operands.
pub type Signature = &'static [Pattern];

macro_rules! signatures {
    (fn $name:ident($code:ident); $($($op:ident)+ : ($($operand:expr),*) -> $result:expr;)*) => {
        #[inline]
        pub fn $name(code: $code) -> Signature {
            match code {
                $($($code::$op)|+ => const { &[$result, $($operand),*] },)*
                _ => &[],
            }
        }
    };
}

const RESULT: Anchor = Anchor::Result;
const FIRST: Anchor = Operand(0);

const ANY: Pattern = Pattern::ANY;
const NONE: Pattern = Pattern::UNCHECKED;
const SAME: Pattern = ANY.same_as(RESULT);

pub const BOOL: Pattern = Pattern::one(C::BOOL);
pub const INT: Pattern = Pattern::one(C::INTEGER);
pub const UINT: Pattern = Pattern::one(C::UNSIGNED);
pub const FLOAT: Pattern = Pattern::one(C::FLOAT);
pub const I32: Pattern = INT.width(C::BITS32);
pub const U32: Pattern = UINT.width(C::BITS32);
pub const F32: Pattern = FLOAT.width(C::BITS32);

// A plural is a scalar or a vector.
pub const BOOLS: Pattern = BOOL.or(C::VECTOR);
pub const INTS: Pattern = INT.or(C::VECTOR);
pub const UINTS: Pattern = UINT.or(C::VECTOR);
pub const FLOATS: Pattern = FLOAT.or(C::VECTOR);
pub const NUMBERS: Pattern = Pattern::one(C::NUMBER).or(C::VECTOR);
const PLAIN: Pattern = NUMBERS.or(C::BOOL);
const I32S: Pattern = INTS.width(C::BITS32);
const F32S: Pattern = FLOATS.width(C::BITS32);
const NARROW_FLOATS: Pattern = FLOATS.width(C::BITS16.union(C::BITS32));

// These may also be cooperative matrices.
const INT_ELEMENTS: Pattern = INTS.or(C::COOPERATIVE_MATRIX);
const UINT_ELEMENTS: Pattern = UINTS.or(C::COOPERATIVE_MATRIX);
const FLOAT_ELEMENTS: Pattern = FLOATS.or(C::COOPERATIVE_MATRIX);
const ANY_FLOAT_ELEMENTS: Pattern = FLOAT_ELEMENTS.or(C::ENCODED_FLOAT);

const VECTOR: Pattern = PLAIN.shape(C::VECTOR);
const FLOAT_VECTOR: Pattern = FLOAT.shape(C::VECTOR);
const F32X2: Pattern = F32.shape(C::VECTOR2);
const F32X3: Pattern = F32.shape(C::VECTOR3);
const F32X4: Pattern = F32.shape(C::VECTOR4);
const BALLOT: Pattern = U32.shape(C::VECTOR4);
const MATRIX: Pattern = FLOAT.shape(C::MATRIX);
const COOPERATIVE: Pattern = NUMBERS.shape(C::COOPERATIVE_MATRIX);

const POINTER: Pattern = Pattern::one(C::POINTER);
const POINTEE: Pattern = ANY.pointee_of(FIRST);
const STRUCT: Pattern = Pattern::one(C::STRUCT);
const AGGREGATE: Pattern = STRUCT.or(C::ARRAY);
const COMPOSITE: Pattern = PLAIN
    .shape(C::SHAPES.difference(C::SCALAR))
    .or(C::STRUCT.union(C::ARRAY));
const IMAGE: Pattern = Pattern::one(C::IMAGE);
const SAMPLED: Pattern = Pattern::one(C::SAMPLED_IMAGE);
const SCENE: Pattern = Pattern::one(C::ACCELERATION_STRUCTURE);
const QUERY: Pattern = Pattern::one(C::RAY_QUERY).behind_pointer();
const HIT: Pattern = Pattern::one(C::HIT_OBJECT).behind_pointer();
const ARRAY: Pattern = Pattern::one(C::ARRAY);
const TENSOR: Pattern = Pattern::one(C::TENSOR);
const TENSOR_LAYOUT: Pattern = Pattern::one(C::TENSOR_LAYOUT);
const TENSOR_VIEW: Pattern = Pattern::one(C::TENSOR_VIEW);
const SCOPE: Pattern = I32;
const SEMANTICS: Pattern = I32;
const ATOMIC_INT: Pattern = INT.width(C::BITS32.union(C::BITS64));
const ATOMIC: Pattern = ATOMIC_INT.or(C::FLOAT.union(C::BITS16));

signatures! {
    fn of_opcode(Op);

    // Memory
    Load: (POINTER) -> POINTEE;
    Store: (POINTER, POINTEE) -> NONE;
    CopyMemory CopyMemorySized: (POINTER, POINTER, INT) -> NONE;
    PredicatedLoadINTEL: (POINTER, BOOL, SAME) -> NUMBERS;
    PredicatedStoreINTEL: (POINTER, NUMBERS, BOOL) -> NONE;
    PtrAccessChain InBoundsPtrAccessChain: (POINTER, INT) -> POINTER;
    UntypedAccessChainKHR UntypedInBoundsAccessChainKHR: (NONE, POINTER) -> POINTER;
    ArrayLength: (STRUCT.behind_pointer()) -> UINT.width(C::BITS32.union(C::BITS64));
    UntypedPtrAccessChainKHR UntypedInBoundsPtrAccessChainKHR: (NONE, POINTER, INT) -> POINTER;
    UntypedArrayLengthKHR: (NONE, POINTER) -> UINT;
    UntypedImageTexelPointerEXT: (NONE, POINTER, INTS, INT) -> POINTER;
    BufferPointerEXT: (POINTER) -> POINTER;
    RawAccessChainNV: (POINTER, INT, I32, I32) -> POINTER;
    PtrEqual PtrNotEqual: (POINTER, ANY.same_as(FIRST)) -> BOOL;
    PtrDiff: (POINTER, ANY.same_as(FIRST)) -> INT;

    // Composites
    VectorExtractDynamic: (VECTOR, INT) -> ANY.component_of(FIRST);
    VectorInsertDynamic: (SAME, ANY.component_of(RESULT), INT) -> VECTOR;
    VectorShuffle: (VECTOR, VECTOR) -> VECTOR;
    CompositeConstructReplicateEXT: () -> COMPOSITE;
    CompositeInsert: (ANY, SAME) -> COMPOSITE;
    CopyObject: (SAME) -> ANY;
    CopyLogical: (AGGREGATE) -> AGGREGATE;
    Transpose: (MATRIX) -> MATRIX;

    // Conversions
    ConvertFToU: (ANY_FLOAT_ELEMENTS.as_long_as(RESULT)) -> UINT_ELEMENTS;
    ConvertFToS: (ANY_FLOAT_ELEMENTS.as_long_as(RESULT)) -> INT_ELEMENTS;
    ConvertSToF ConvertUToF: (INT_ELEMENTS.as_long_as(RESULT)) -> ANY_FLOAT_ELEMENTS;
    UConvert: (INT_ELEMENTS.resized_from(RESULT)) -> UINT_ELEMENTS;
    SConvert: (INT_ELEMENTS.resized_from(RESULT)) -> INT_ELEMENTS;
    FConvert: (ANY_FLOAT_ELEMENTS.resized_from(RESULT)) -> ANY_FLOAT_ELEMENTS;
    BitcastExtractEXT: (INTS, INT) -> NUMBERS;
    QuantizeToF16: (SAME) -> F32S;
    ConvertPtrToU: (POINTER) -> UINT.width(C::BITS64);
    ConvertUToPtr: (INT.width(C::BITS64)) -> POINTER;
    Bitcast:
        (NUMBERS.or(C::POINTER).or(C::COOPERATIVE_MATRIX))
        -> NUMBERS.or(C::POINTER).or(C::COOPERATIVE_MATRIX);

    // Arithmetic
    SNegate: (INT_ELEMENTS.sized_as(RESULT)) -> INT_ELEMENTS;
    IAdd ISub IMul SDiv:
        (INT_ELEMENTS.sized_as(RESULT), INT_ELEMENTS.sized_as(RESULT)) -> INT_ELEMENTS;
    SRem SMod BitwiseOr BitwiseXor BitwiseAnd:
        (INTS.sized_as(RESULT), INTS.sized_as(RESULT)) -> INTS;
    UDiv: (SAME, SAME) -> UINT_ELEMENTS;
    UMod: (SAME, SAME) -> UINTS;
    FNegate: (SAME) -> FLOAT_ELEMENTS;
    FAdd FSub FMul FDiv: (SAME, SAME) -> FLOAT_ELEMENTS;
    FRem FMod: (SAME, SAME) -> FLOATS;
    FmaKHR: (SAME, SAME, SAME) -> FLOATS;
    VectorTimesScalar: (SAME, ANY.component_of(RESULT)) -> FLOAT_VECTOR;
    MatrixTimesScalar:
        (SAME, ANY.component_of(RESULT)) -> NUMBERS.shape(C::MATRIX.union(C::COOPERATIVE_MATRIX));
    VectorTimesMatrix: (FLOAT_VECTOR, MATRIX) -> FLOAT_VECTOR;
    MatrixTimesVector: (MATRIX, FLOAT_VECTOR) -> FLOAT_VECTOR;
    MatrixTimesMatrix: (MATRIX, MATRIX) -> MATRIX;
    OuterProduct: (FLOAT_VECTOR, FLOAT_VECTOR) -> MATRIX;
    Dot: (FLOAT_VECTOR.or(C::ENCODED_FLOAT), ANY.same_as(FIRST)) -> ANY.component_of(FIRST);
    IAddCarry ISubBorrow UMulExtended: (UINTS, ANY.same_as(FIRST)) -> STRUCT;
    SMulExtended: (INTS, ANY.same_as(FIRST)) -> STRUCT;
    SDot SUDot: (INTS, INTS.sized_as(FIRST)) -> INT;
    UDot: (INTS, ANY.same_as(FIRST)) -> UINT;
    SDotAccSat SUDotAccSat: (INTS, INTS.sized_as(FIRST), SAME) -> INT;
    UDotAccSat: (INTS, ANY.same_as(FIRST), SAME) -> UINT;
    FDot2MixAcc32VALVE FDot4MixAcc32VALVE: (VECTOR, VECTOR, SAME) -> F32;
    FDot2MixAcc16VALVE: (VECTOR, VECTOR, SAME) -> NUMBERS.width(C::BITS16);

    // Bits
    ShiftRightLogical ShiftRightArithmetic ShiftLeftLogical:
        (INTS.sized_as(RESULT), INTS.as_long_as(RESULT)) -> INTS;
    Not: (INTS.sized_as(RESULT)) -> INTS;
    BitFieldInsert: (SAME, SAME, INT, INT) -> INTS;
    BitFieldSExtract BitFieldUExtract: (SAME, INT, INT) -> INTS;
    BitReverse: (SAME) -> INTS;
    BitCount: (INTS.as_long_as(RESULT)) -> INTS;

    UCountLeadingZerosINTEL UCountTrailingZerosINTEL: (SAME) -> UINTS;
    IAddSatINTEL UAddSatINTEL IAverageINTEL UAverageINTEL IAverageRoundedINTEL UAverageRoundedINTEL
    ISubSatINTEL USubSatINTEL IMul32x16INTEL UMul32x16INTEL: (SAME, SAME) -> INTS;
    AbsISubINTEL AbsUSubINTEL: (INTS.sized_as(RESULT), ANY.same_as(FIRST)) -> UINTS;

    // Relations and logic
    Any All: (BOOL.shape(C::VECTOR)) -> BOOL;
    IsNan IsInf: (FLOATS.as_long_as(RESULT)) -> BOOLS;
    LogicalEqual LogicalNotEqual LogicalOr LogicalAnd: (SAME, SAME) -> BOOLS;
    LogicalNot: (SAME) -> BOOLS;
    Select: (BOOLS, SAME, SAME) -> ANY;
    IEqual INotEqual UGreaterThan SGreaterThan UGreaterThanEqual SGreaterThanEqual ULessThan
    SLessThan ULessThanEqual SLessThanEqual:
        (INTS.as_long_as(RESULT), INTS.sized_as(FIRST)) -> BOOLS;
    FOrdEqual FUnordEqual FOrdNotEqual FUnordNotEqual FOrdLessThan FUnordLessThan FOrdGreaterThan
    FUnordGreaterThan FOrdLessThanEqual FUnordLessThanEqual FOrdGreaterThanEqual
    FUnordGreaterThanEqual:
        (FLOATS.as_long_as(RESULT), ANY.same_as(FIRST)) -> BOOLS;
    FreezeKHR ArithmeticFenceEXT: (SAME) -> ANY;
    AssumeTrueKHR: (BOOL) -> NONE;
    ExpectKHR: (SAME, SAME) -> INTS.or(C::BOOL);

    // Images
    SampledImage: (IMAGE, Pattern::one(C::SAMPLER)) -> SAMPLED;
    Image: (SAMPLED) -> IMAGE;
    ImageSampleImplicitLod ImageSampleExplicitLod ImageSampleProjImplicitLod
    ImageSampleProjExplicitLod ImageSparseSampleImplicitLod ImageSparseSampleExplicitLod:
        (SAMPLED, FLOATS) -> ANY;
    ImageSampleDrefImplicitLod ImageSampleDrefExplicitLod ImageSampleProjDrefImplicitLod
    ImageSampleProjDrefExplicitLod ImageSparseSampleDrefImplicitLod ImageSparseSampleDrefExplicitLod
    ImageDrefGather ImageSparseDrefGather:
        (SAMPLED, FLOATS, F32) -> ANY;
    ImageGather ImageSparseGather: (SAMPLED, FLOATS, I32) -> ANY;
    ImageFetch ImageSparseFetch ImageRead ImageSparseRead: (IMAGE, INTS) -> ANY;
    ImageWrite: (IMAGE, INTS, NUMBERS) -> NONE;
    ImageQuerySizeLod: (IMAGE, INT) -> INTS;
    ImageQuerySize: (IMAGE) -> INTS;
    ImageQueryLod: (SAMPLED, FLOATS) -> FLOAT.shape(C::VECTOR2);
    ImageQueryLevels ImageQuerySamples: (IMAGE) -> INT;
    ImageSparseTexelsResident: (INT) -> BOOL;
    ImageTexelPointer: (POINTER.or(C::IMAGE), INTS, INT) -> POINTER;
    ImageGatherQCOM: (SAMPLED, FLOATS, I32, I32) -> VECTOR;
    ImageSampleFootprintNV: (SAMPLED, FLOATS, INT, BOOL) -> STRUCT;
    ImageSampleWeightedQCOM: (SAMPLED, FLOATS, SAMPLED) -> VECTOR;
    ImageBoxFilterQCOM: (SAMPLED, FLOATS, FLOATS) -> VECTOR;
    ImageBlockMatchSSDQCOM ImageBlockMatchSADQCOM ImageBlockMatchWindowSSDQCOM
    ImageBlockMatchWindowSADQCOM ImageBlockMatchGatherSSDQCOM ImageBlockMatchGatherSADQCOM:
        (SAMPLED, INTS, SAMPLED, INTS, INTS) -> VECTOR;
    FragmentMaskFetchAMD: (IMAGE, INTS) -> INT;
    FragmentFetchAMD: (IMAGE, INTS, INT) -> VECTOR;
    ColorAttachmentReadEXT: (IMAGE, INT) -> NUMBERS;
    DepthAttachmentReadEXT: (INT) -> F32;
    StencilAttachmentReadEXT: (INT) -> I32;

    // Stages
    DPdx DPdy Fwidth DPdxFine DPdyFine FwidthFine DPdxCoarse DPdyCoarse FwidthCoarse:
        (SAME) -> NARROW_FLOATS;
    EmitStreamVertex EndStreamPrimitive: (INT) -> NONE;
    IsHelperInvocationEXT: () -> BOOL;
    EmitMeshTasksEXT: (U32, U32, U32, POINTER) -> NONE;
    SetMeshOutputsEXT: (U32, U32) -> NONE;
    WritePackedPrimitiveIndices4x8NV: (INT, INT) -> NONE;
    ReadClockKHR: (SCOPE) -> UINT.or(C::VECTOR2).of_64_bits();

    // Barriers and atomics
    ControlBarrier ControlBarrierArriveEXT ControlBarrierWaitEXT: (SCOPE, SCOPE, SEMANTICS) -> NONE;
    MemoryBarrier: (SCOPE, SEMANTICS) -> NONE;
    AtomicLoad: (POINTER, SCOPE, SEMANTICS) -> ATOMIC.pointee_of(FIRST);
    AtomicStore: (POINTER, SCOPE, SEMANTICS, ATOMIC.pointee_of(FIRST)) -> NONE;
    AtomicExchange: (POINTER, SCOPE, SEMANTICS, SAME) -> ATOMIC.or(C::VECTOR).pointee_of(FIRST);
    AtomicCompareExchange:
        (POINTER, SCOPE, SEMANTICS, SEMANTICS, SAME, SAME) -> ATOMIC_INT.pointee_of(FIRST);
    AtomicIIncrement AtomicIDecrement: (POINTER, SCOPE, SEMANTICS) -> ATOMIC_INT.pointee_of(FIRST);
    AtomicIAdd AtomicISub AtomicSMin AtomicUMin AtomicSMax AtomicUMax AtomicAnd AtomicOr AtomicXor:
        (POINTER, SCOPE, SEMANTICS, SAME) -> ATOMIC_INT.pointee_of(FIRST);
    AtomicFAddEXT AtomicFMinEXT AtomicFMaxEXT:
        (POINTER, SCOPE, SEMANTICS, SAME) -> FLOATS.pointee_of(FIRST);

    // Subgroups
    GroupNonUniformElect: (SCOPE) -> BOOL;
    GroupNonUniformAll GroupNonUniformAny GroupAll GroupAny: (SCOPE, BOOL) -> BOOL;
    GroupNonUniformAllEqual: (SCOPE, PLAIN) -> BOOL;
    GroupNonUniformBroadcastFirst: (SCOPE, SAME) -> PLAIN;
    GroupNonUniformBroadcast GroupNonUniformShuffle GroupNonUniformShuffleXor
    GroupNonUniformShuffleUp GroupNonUniformShuffleDown GroupNonUniformQuadBroadcast
    GroupNonUniformQuadSwap: (SCOPE, SAME, UINT) -> PLAIN;
    GroupNonUniformRotateKHR: (SCOPE, SAME, UINT, UINT) -> PLAIN;
    GroupNonUniformBallot: (SCOPE, BOOL) -> BALLOT;
    GroupNonUniformInverseBallot: (SCOPE, BALLOT) -> BOOL;
    GroupNonUniformBallotBitExtract: (SCOPE, BALLOT, UINT) -> BOOL;
    GroupNonUniformBallotBitCount GroupNonUniformBallotFindLSB GroupNonUniformBallotFindMSB:
        (SCOPE, BALLOT) -> UINT;
    GroupNonUniformIAdd GroupNonUniformIMul GroupNonUniformSMin GroupNonUniformSMax
    GroupNonUniformBitwiseAnd GroupNonUniformBitwiseOr GroupNonUniformBitwiseXor:
        (SCOPE, SAME, INTS) -> INTS;
    GroupNonUniformUMin GroupNonUniformUMax: (SCOPE, SAME, INTS) -> UINTS;
    GroupNonUniformFAdd GroupNonUniformFMul GroupNonUniformFMin GroupNonUniformFMax:
        (SCOPE, SAME, INTS) -> FLOATS;
    GroupNonUniformLogicalAnd GroupNonUniformLogicalOr GroupNonUniformLogicalXor:
        (SCOPE, SAME, INTS) -> BOOLS;
    GroupNonUniformPartitionEXT: (PLAIN) -> BALLOT;
    GroupNonUniformQuadAllKHR GroupNonUniformQuadAnyKHR SubgroupAllKHR SubgroupAnyKHR:
        (BOOL) -> BOOL;
    SubgroupAllEqualKHR: (PLAIN) -> BOOL;
    SubgroupBallotKHR: (BOOL) -> I32.shape(C::VECTOR4);
    SubgroupFirstInvocationKHR: (SAME) -> PLAIN;
    SubgroupReadInvocationKHR: (SAME, I32) -> PLAIN;
    GroupIAdd GroupUMin GroupSMin GroupUMax GroupSMax GroupIAddNonUniformAMD GroupUMinNonUniformAMD
    GroupSMinNonUniformAMD GroupUMaxNonUniformAMD GroupSMaxNonUniformAMD GroupIMulKHR
    GroupBitwiseAndKHR GroupBitwiseOrKHR GroupBitwiseXorKHR: (SCOPE, SAME) -> INTS;
    GroupLogicalAndKHR GroupLogicalOrKHR GroupLogicalXorKHR: (SCOPE, SAME) -> BOOLS;
    GroupBroadcast: (SCOPE, SAME, INTS) -> PLAIN;
    GroupFAdd GroupFMin GroupFMax GroupFAddNonUniformAMD GroupFMinNonUniformAMD
    GroupFMaxNonUniformAMD GroupFMulKHR: (SCOPE, SAME) -> FLOATS;

    // Cooperative matrices
    CooperativeMatrixLoadKHR: (POINTER, I32, INT) -> COOPERATIVE;
    CooperativeMatrixStoreKHR: (POINTER, COOPERATIVE, I32, INT) -> NONE;
    CooperativeMatrixLoadNV: (POINTER, INT, BOOL) -> COOPERATIVE;
    CooperativeMatrixStoreNV: (POINTER, COOPERATIVE, INT, BOOL) -> NONE;
    CooperativeMatrixMulAddKHR CooperativeMatrixMulAddNV:
        (COOPERATIVE, COOPERATIVE, COOPERATIVE) -> COOPERATIVE;
    CooperativeMatrixLengthKHR CooperativeMatrixLengthNV: (NONE) -> U32;
    CooperativeMatrixConvertUseEXT CooperativeMatrixTransposeNV CooperativeMatrixReduceEXT
    CooperativeMatrixPerElementOpEXT: (COOPERATIVE) -> COOPERATIVE;
    CooperativeMatrixGetCoordinateEXT: (COOPERATIVE, INT) -> I32.shape(C::VECTOR2);
    CooperativeMatrixLoadTensorNV: (POINTER, SAME, TENSOR_LAYOUT) -> COOPERATIVE;
    CooperativeMatrixStoreTensorNV: (POINTER, COOPERATIVE, TENSOR_LAYOUT) -> NONE;

    // Cooperative vectors and tensors
    CooperativeVectorLoadNV: (POINTER, INT) -> VECTOR;
    CooperativeVectorStoreNV CooperativeVectorReduceSumAccumulateNV: (POINTER, INT, VECTOR) -> NONE;
    CooperativeVectorOuterProductAccumulateNV: (POINTER, INT, VECTOR, VECTOR) -> NONE;
    CooperativeVectorMatrixMulNV CooperativeVectorMatrixMulAddNV:
        (VECTOR, I32, POINTER, INT) -> VECTOR;
    CreateTensorLayoutNV: () -> TENSOR_LAYOUT;
    TensorLayoutSetDimensionNV TensorLayoutSetStrideNV TensorLayoutSliceNV
    TensorLayoutSetClampValueNV TensorLayoutSetBlockSizeNV: (SAME, I32) -> TENSOR_LAYOUT;
    CreateTensorViewNV: () -> TENSOR_VIEW;
    TensorViewSetDimensionNV TensorViewSetStrideNV TensorViewSetClipNV: (SAME, I32) -> TENSOR_VIEW;
    TensorReadARM: (TENSOR, ARRAY) -> PLAIN.or(C::ARRAY);
    TensorWriteARM: (TENSOR, ARRAY) -> NONE;
    TensorQuerySizeARM: (TENSOR, INT) -> INT;

    // Ray tracing
    TraceRayKHR: (SCENE, I32, I32, I32, I32, I32, F32X3, F32, F32X3, F32, POINTER) -> NONE;
    TraceRayMotionNV:
        (SCENE, I32, I32, I32, I32, I32, F32X3, F32, F32X3, F32, F32, POINTER) -> NONE;
    TraceNV: (SCENE, I32, I32, I32, I32, I32, F32X3, F32, F32X3, F32, I32) -> NONE;
    TraceMotionNV: (SCENE, I32, I32, I32, I32, I32, F32X3, F32, F32X3, F32, F32, I32) -> NONE;
    FetchMicroTriangleVertexPositionNV: (SCENE, I32, I32, I32, I32.shape(C::VECTOR2)) -> F32X3;
    FetchMicroTriangleVertexBarycentricNV: (SCENE, I32, I32, I32, I32.shape(C::VECTOR2)) -> F32X2;
    ExecuteCallableKHR: (U32, POINTER) -> NONE;
    ReportIntersectionKHR: (F32, U32) -> BOOL;
    ConvertUToAccelerationStructureKHR: (INT.or(C::VECTOR2).of_64_bits()) -> SCENE;

    // Ray queries
    RayQueryInitializeKHR: (QUERY, SCENE, I32, I32, F32X3, F32, F32X3, F32) -> NONE;
    RayQueryTerminateKHR RayQueryConfirmIntersectionKHR: (QUERY) -> NONE;
    RayQueryGenerateIntersectionKHR: (QUERY, F32) -> NONE;
    RayQueryProceedKHR RayQueryGetIntersectionCandidateAABBOpaqueKHR: (QUERY) -> BOOL;
    RayQueryGetRayTMinKHR: (QUERY) -> F32;
    RayQueryGetRayFlagsKHR: (QUERY) -> I32;
    RayQueryGetWorldRayDirectionKHR RayQueryGetWorldRayOriginKHR: (QUERY) -> F32X3;
    RayQueryGetIntersectionTypeKHR RayQueryGetIntersectionInstanceCustomIndexKHR
    RayQueryGetIntersectionInstanceIdKHR
    RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
    RayQueryGetIntersectionGeometryIndexKHR RayQueryGetIntersectionPrimitiveIndexKHR
    RayQueryGetIntersectionClusterIdNV: (QUERY, I32) -> I32;
    RayQueryGetIntersectionTKHR RayQueryGetIntersectionSphereRadiusNV
    RayQueryGetIntersectionLSSHitValueNV:
        (QUERY, I32) -> F32;
    RayQueryGetIntersectionBarycentricsKHR: (QUERY, I32) -> F32X2;
    RayQueryGetIntersectionFrontFaceKHR RayQueryIsSphereHitNV RayQueryIsLSSHitNV:
        (QUERY, I32) -> BOOL;
    RayQueryGetIntersectionObjectRayDirectionKHR RayQueryGetIntersectionObjectRayOriginKHR
    RayQueryGetIntersectionSpherePositionNV: (QUERY, I32) -> F32X3;
    RayQueryGetIntersectionObjectToWorldKHR RayQueryGetIntersectionWorldToObjectKHR:
        (QUERY, I32) -> F32.shape(C::MATRIX);
    RayQueryGetIntersectionTriangleVertexPositionsKHR RayQueryGetIntersectionLSSPositionsNV
    RayQueryGetIntersectionLSSRadiiNV: (QUERY, I32) -> ARRAY;

    // Hit objects
    HitObjectTraceRayNV HitObjectTraceRayEXT:
        (HIT, SCENE, I32, I32, I32, I32, I32, F32X3, F32, F32X3, F32, POINTER) -> NONE;
    HitObjectRecordEmptyNV HitObjectRecordEmptyEXT: (HIT) -> NONE;
    HitObjectRecordMissNV: (HIT, U32, F32X3, F32, F32X3, F32) -> NONE;
    HitObjectRecordMissEXT: (HIT, I32, U32, F32X3, F32, F32X3, F32) -> NONE;
    HitObjectExecuteShaderNV HitObjectExecuteShaderEXT HitObjectGetAttributesNV
    HitObjectGetAttributesEXT:
        (HIT, POINTER) -> NONE;
    HitObjectIsEmptyNV HitObjectIsHitNV HitObjectIsMissNV HitObjectIsEmptyEXT HitObjectIsHitEXT
    HitObjectIsMissEXT:
        (HIT) -> BOOL;
    HitObjectGetRayTMinNV HitObjectGetRayTMaxNV HitObjectGetCurrentTimeNV HitObjectGetRayTMinEXT
    HitObjectGetRayTMaxEXT HitObjectGetCurrentTimeEXT: (HIT) -> F32;
    HitObjectGetHitKindNV HitObjectGetPrimitiveIndexNV HitObjectGetGeometryIndexNV
    HitObjectGetInstanceIdNV HitObjectGetInstanceCustomIndexNV
    HitObjectGetShaderBindingTableRecordIndexNV HitObjectGetHitKindEXT HitObjectGetPrimitiveIndexEXT
    HitObjectGetGeometryIndexEXT HitObjectGetInstanceIdEXT HitObjectGetRayFlagsEXT
    HitObjectGetInstanceCustomIndexEXT HitObjectGetShaderBindingTableRecordIndexEXT: (HIT) -> I32;
    HitObjectGetWorldRayOriginNV HitObjectGetWorldRayDirectionNV HitObjectGetObjectRayOriginNV
    HitObjectGetObjectRayDirectionNV HitObjectGetWorldRayOriginEXT HitObjectGetWorldRayDirectionEXT
    HitObjectGetObjectRayOriginEXT HitObjectGetObjectRayDirectionEXT: (HIT) -> F32X3;
    HitObjectGetObjectToWorldNV HitObjectGetWorldToObjectNV HitObjectGetObjectToWorldEXT
    HitObjectGetWorldToObjectEXT:
        (HIT) -> F32.shape(C::MATRIX);
    ReorderThreadWithHitObjectNV ReorderThreadWithHitObjectEXT: (HIT, I32, I32) -> NONE;
    ReorderThreadWithHintNV ReorderThreadWithHintEXT: (I32, I32) -> NONE;
}

signatures! {
    fn of_glsl450(Glsl450);

    Round RoundEven Trunc FAbs FSign Floor Ceil Fract Sqrt InverseSqrt Normalize: (SAME) -> FLOATS;
    FMin FMax NMin NMax Step Reflect: (SAME, SAME) -> FLOATS;
    FClamp NClamp FMix SmoothStep Fma FaceForward: (SAME, SAME, SAME) -> FLOATS;
    Radians Degrees Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh Exp Log Exp2 Log2:
        (SAME) -> NARROW_FLOATS;
    Atan2 Pow: (SAME, SAME) -> NARROW_FLOATS;
    SAbs SSign FindILsb: (INTS.sized_as(RESULT)) -> INTS;
    FindSMsb FindUMsb: (INTS.sized_as(RESULT)) -> I32S;
    UMin SMin UMax SMax: (INTS.sized_as(RESULT), INTS.sized_as(RESULT)) -> INTS;
    UClamp SClamp: (INTS.sized_as(RESULT), INTS.sized_as(RESULT), INTS.sized_as(RESULT)) -> INTS;
    Determinant: (MATRIX) -> ANY.component_of(FIRST);
    MatrixInverse: (SAME) -> MATRIX;
    Modf: (SAME, SAME.behind_pointer()) -> FLOATS;
    Frexp: (SAME, INTS.as_long_as(RESULT).behind_pointer()) -> FLOATS;
    ModfStruct FrexpStruct: (FLOATS) -> STRUCT;
    Ldexp: (SAME, INTS.as_long_as(RESULT)) -> FLOATS;
    PackSnorm4x8 PackUnorm4x8: (F32X4) -> I32;
    PackSnorm2x16 PackUnorm2x16 PackHalf2x16: (F32X2) -> I32;
    PackDouble2x32: (I32.shape(C::VECTOR2)) -> FLOAT.width(C::BITS64);
    UnpackSnorm4x8 UnpackUnorm4x8: (I32) -> F32X4;
    UnpackSnorm2x16 UnpackUnorm2x16 UnpackHalf2x16: (I32) -> F32X2;
    UnpackDouble2x32: (FLOAT.width(C::BITS64)) -> I32.shape(C::VECTOR2);
    Length: (FLOATS) -> ANY.component_of(FIRST);
    Distance: (FLOATS, ANY.same_as(FIRST)) -> ANY.component_of(FIRST);
    Cross: (SAME, SAME) -> FLOAT.shape(C::VECTOR3);
    Refract: (SAME, SAME, FLOAT) -> FLOATS;
    InterpolateAtCentroid: (SAME.behind_pointer()) -> NARROW_FLOATS;
    InterpolateAtSample: (SAME.behind_pointer(), I32) -> NARROW_FLOATS;
    InterpolateAtOffset: (SAME.behind_pointer(), NARROW_FLOATS.shape(C::VECTOR2)) -> NARROW_FLOATS;
}
