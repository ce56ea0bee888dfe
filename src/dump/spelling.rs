//! glslang's names for things.

use crate::{
    codes::{BuiltIn, ImageFormat, Kind, Op, StorageClass},
    options::Stage,
    tree::{BinaryOp, Flags, Number, Precision, Qualifiers, Scalar, Shape, Storage, UnaryOp},
};

pub const FLAGS: [(Flags, &str); 29] = [
    (Flags::INVARIANT, " invariant"),
    (Flags::PRECISE, " noContraction"),
    (Flags::CENTROID, " centroid"),
    (Flags::SMOOTH, " smooth"),
    (Flags::FLAT, " flat"),
    (Flags::NO_PERSPECTIVE, " noperspective"),
    (Flags::EXPLICIT_INTERPOLATION, " __explicitInterpAMD"),
    (Flags::PER_VERTEX, " pervertexEXT"),
    (Flags::PER_PRIMITIVE, " perprimitiveNV"),
    (Flags::PER_VIEW, " perviewNV"),
    (Flags::PER_TASK, " taskNV"),
    (Flags::PATCH, " patch"),
    (Flags::SAMPLE, " sample"),
    (Flags::COHERENT, " coherent"),
    (Flags::DEVICE_COHERENT, " devicecoherent"),
    (Flags::QUEUE_FAMILY_COHERENT, " queuefamilycoherent"),
    (Flags::WORKGROUP_COHERENT, " workgroupcoherent"),
    (Flags::SUBGROUP_COHERENT, " subgroupcoherent"),
    (Flags::SHADER_CALL_COHERENT, " shadercallcoherent"),
    (Flags::NON_PRIVATE, " nonprivate"),
    (Flags::VOLATILE, " volatile"),
    (Flags::NONTEMPORAL, " nontemporal"),
    (Flags::RESTRICT, " restrict"),
    (Flags::READ_ONLY, " readonly"),
    (Flags::WRITE_ONLY, " writeonly"),
    (Flags::SPECIALISED, " specialization-constant"),
    (Flags::NON_UNIFORM, " nonuniform"),
    (Flags::ZEROED, " null-init"),
    (Flags::LITERAL, " spirv_literal"),
];

/// The built-ins that have a storage of their own, in the stages that have them so.
const OWN_STORAGE: [(BuiltIn, &str); 9] = [
    (BuiltIn::Position, "gl_Position"),
    (BuiltIn::PointSize, "gl_PointSize"),
    (BuiltIn::FragCoord, "gl_FragCoord"),
    (BuiltIn::PointCoord, "gl_PointCoord"),
    (BuiltIn::FrontFacing, "gl_FrontFacing"),
    (BuiltIn::FragDepth, "gl_FragDepth"),
    (BuiltIn::FragStencilRefEXT, "gl_FragStencilRefARB"),
    (BuiltIn::VertexId, "gl_VertexId"),
    (BuiltIn::InstanceId, "gl_InstanceId"),
];

/// The built-ins whose names are not SPIR-V's, with `KHR` as `NV`.
const BUILTINS: [(BuiltIn, &str); 26] = [
    (BuiltIn::FrontFacing, "Face"),
    (BuiltIn::PrimitiveId, "PrimitiveID"),
    (BuiltIn::InvocationId, "InvocationID"),
    (BuiltIn::NumWorkgroups, "NumWorkGroups"),
    (BuiltIn::WorkgroupSize, "WorkGroupSize"),
    (BuiltIn::WorkgroupId, "WorkGroupID"),
    (BuiltIn::LocalInvocationId, "LocalInvocationID"),
    (BuiltIn::GlobalInvocationId, "GlobalInvocationID"),
    (BuiltIn::DrawIndex, "DrawId"),
    (BuiltIn::SampleMask, "SampleMaskIn"),
    (BuiltIn::SubgroupId, "SubgroupID"),
    (BuiltIn::SubgroupLocalInvocationId, "SubgroupInvocationID"),
    (BuiltIn::FragStencilRefEXT, "FragStencilRef"),
    (BuiltIn::FullyCoveredEXT, "FragFullyCoveredNV"),
    (BuiltIn::RayTminKHR, "ObjectRayTminNV"),
    (BuiltIn::RayTmaxKHR, "ObjectRayTmaxNV"),
    (BuiltIn::RayGeometryIndexKHR, "GeometryIndexEXT"),
    (BuiltIn::HitLSSPositionsNV, "HitSpherePositionsNV"),
    (BuiltIn::BaryCoordKHR, "BaryCoordKHR"),
    (BuiltIn::BaryCoordNoPerspKHR, "BaryCoordNoPerspKHR"),
    (BuiltIn::ShadingRateKHR, "ShadingRateKHR"),
    (BuiltIn::PrimitiveShadingRateKHR, "PrimitiveShadingRateKHR"),
    (BuiltIn::IncomingRayFlagsKHR, "IncomingRayFlagsNV"),
    (BuiltIn::FragSizeEXT, "FragSizeEXT"),
    (BuiltIn::FragInvocationCountEXT, "FragInvocationCountEXT"),
    (BuiltIn::CullPrimitiveEXT, "CullPrimitiveEXT"),
];

/// The built-ins that an older extension gave another name.
const OLDER_BUILTINS: [(BuiltIn, &str, &str); 4] = [
    (
        BuiltIn::SubgroupSize,
        "GL_ARB_shader_ballot",
        "SubGroupSize",
    ),
    (
        BuiltIn::SubgroupLocalInvocationId,
        "GL_ARB_shader_ballot",
        "SubGroupInvocation",
    ),
    (
        BuiltIn::FragSizeEXT,
        "GL_NV_shading_rate_image",
        "FragmentSizeNV",
    ),
    (
        BuiltIn::FragInvocationCountEXT,
        "GL_NV_shading_rate_image",
        "InvocationsPerPixelNV",
    ),
];

pub fn builtin(builtin: BuiltIn, extensions: &[&str]) -> String {
    if let Some(row) = OLDER_BUILTINS
        .iter()
        .find(|row| row.0 == builtin && extensions.contains(&row.1))
    {
        return row.2.into();
    }
    let named = BUILTINS
        .iter()
        .find(|row| row.0 == builtin)
        .map(|row| row.1.to_owned());
    named.unwrap_or_else(|| {
        Kind::BuiltIn
            .entry(builtin.0)
            .map_or("", |entry| entry.name())
            .replace("KHR", "NV")
    })
}

fn own_storage(qualifiers: &Qualifiers, stage: Option<Stage>) -> Option<&'static str> {
    let is_own = matches!(
        (stage?, qualifiers.storage),
        (
            Stage::Vertex | Stage::Fragment,
            Storage::Input | Storage::Output
        ) | (Stage::TessEvaluation | Stage::Geometry, Storage::Output)
    );
    OWN_STORAGE
        .iter()
        .find(|row| {
            Some(row.0) == qualifiers.builtin && is_own && qualifiers.inferred.is_predeclared
        })
        .map(|row| row.1)
}

/// A built-in between the stages that interpolate is `smooth`, as the source's own variables are.
pub fn implied_flags(qualifiers: &Qualifiers, stage: Option<Stage>, is_of_block: bool) -> Flags {
    let is_varying = matches!(
        (stage, qualifiers.storage),
        (Some(Stage::Vertex), Storage::Output) | (Some(Stage::Fragment), Storage::Input)
    );
    let is_plain = (qualifiers.inferred.is_predeclared || qualifiers.has(Flags::PER_VERTEX))
        && !qualifiers.has(Flags::INTERPOLATION)
        && qualifiers.builtin != Some(BuiltIn::HelperInvocation);
    if is_varying && is_plain && !is_of_block && own_storage(qualifiers, stage).is_none() {
        Flags::SMOOTH
    } else {
        Flags::empty()
    }
}

pub fn storage(qualifiers: &Qualifiers, stage: Option<Stage>) -> &'static str {
    own_storage(qualifiers, stage).unwrap_or(match qualifiers.storage {
        Storage::Local | Storage::Private | Storage::ParameterIn
            if qualifiers.has(Flags::IMMUTABLE) =>
        {
            "const (read only)"
        }
        Storage::Local => "temp",
        Storage::Private => "global",
        Storage::Constant => "const",
        Storage::Input | Storage::ParameterIn => "in",
        Storage::Output | Storage::ParameterOut => "out",
        Storage::ParameterInOut | Storage::ParameterReference => "inout",
        Storage::Uniform
        | Storage::PushConstant
        | Storage::Class(StorageClass::TileAttachmentQCOM) => "uniform",
        Storage::Buffer | Storage::ShaderRecord => "buffer",
        Storage::Workgroup => "shared",
        Storage::ResourceHeap => "resourceheap",
        Storage::SamplerHeap => "samplerheap",
        Storage::TaskPayload => "taskPayloadSharedEXT",
        Storage::RayPayload => "rayPayloadNV",
        Storage::IncomingRayPayload => "rayPayloadInNV",
        Storage::HitAttribute => "hitAttributeNV",
        Storage::CallableData => "callableDataNV",
        Storage::IncomingCallableData => "callableDataInNV",
        Storage::Class(StorageClass::HitObjectAttributeNV) => "hitObjectAttributeNV",
        Storage::Class(StorageClass::HitObjectAttributeEXT) => "hitObjectAttributeEXT",
        Storage::Class(_) => "spirv_storage_class",
    })
}

pub fn format(format: ImageFormat) -> String {
    let name = Kind::ImageFormat
        .entry(format.into())
        .map_or("", |entry| entry.name())
        .to_lowercase();
    let split = name
        .replace("snorm", "_snorm")
        .replace("a2", "_a2")
        .replace("fg", "f_g")
        .replace("fb", "f_b");
    format!(" {split}")
}

pub fn scalar(scalar: Scalar) -> &'static str {
    scalar.machine().name()
}

/// As C's `%f`, or `%.13e` for what is very small or very large.
pub fn float(value: f64, scalar: Scalar) -> String {
    // The fewest digits that give the same bits are most likely the ones that the source wrote.
    let mut shortened = (0..17).filter_map(|digits| format!("{value:.digits$e}").parse().ok());
    let is_same =
        |short: &f64| scalar.encode(Number::Float(*short)) == scalar.encode(Number::Float(value));
    let value = shortened
        .find(is_same)
        .filter(|_| scalar.bits() >= 16)
        .unwrap_or(value);
    match value.abs() {
        size if size.is_nan() => "1.#IND".into(),
        f64::INFINITY => if value < 0.0 { "-1.#INF" } else { "+1.#INF" }.into(),
        size if size > 0.0 && !(1e-5..=1e12).contains(&size) => {
            let text = format!("{value:.13e}");
            let (digits, exponent) = text.split_once('e').unwrap_or_default();
            format!("{digits}e{:+03}", exponent.parse().unwrap_or(0))
        }
        _ => format!("{value:.6}"),
    }
}

pub fn parametric_constructor(op: Op) -> &'static str {
    match op {
        Op::TypeCooperativeMatrixNV => "cooperative matrix NV",
        Op::TypeCooperativeMatrixKHR => "cooperative matrix KHR",
        _ => "cooperative vector NV",
    }
}

pub fn unary(op: UnaryOp) -> &'static str {
    match op {
        UnaryOp::Negate => "Negate value",
        UnaryOp::Not => "Negate conditional",
        UnaryOp::Complement => "Bitwise not",
        UnaryOp::PreIncrement => "Pre-Increment",
        UnaryOp::PreDecrement => "Pre-Decrement",
        UnaryOp::PostIncrement => "Post-Increment",
        UnaryOp::PostDecrement => "Post-Decrement",
    }
}

pub fn binary(op: BinaryOp, shapes: [Shape; 2], scalar: Option<Scalar>) -> &'static str {
    use Shape::{Matrix, Scalar as One, Vector};
    match (op, shapes) {
        (BinaryOp::Add, _) => "add",
        (BinaryOp::Subtract, _) => "subtract",
        (BinaryOp::Multiply, [One, Vector(_)] | [Vector(_), One]) => "vector-scale",
        (BinaryOp::Multiply, [One, Matrix { .. }] | [Matrix { .. }, One]) => "matrix-scale",
        (BinaryOp::Multiply, _) => "component-wise multiply",
        (BinaryOp::MatrixProduct, [Vector(_), _]) => "vector-times-matrix",
        (BinaryOp::MatrixProduct, [_, Vector(_)]) => "matrix-times-vector",
        (BinaryOp::MatrixProduct, _) => "matrix-multiply",
        (BinaryOp::Divide, _) => "divide",
        (BinaryOp::Remainder | BinaryOp::Modulo, _) => "mod",
        (BinaryOp::ShiftLeft, _) => "left-shift",
        (BinaryOp::ShiftRight, _) => "right-shift",
        (BinaryOp::And, _) => "bitwise and",
        (BinaryOp::Or, _) => "inclusive-or",
        (BinaryOp::Xor, _) if scalar == Some(Scalar::Bool) => "logical-xor",
        (BinaryOp::Xor, _) => "exclusive-or",
        (BinaryOp::LogicalAnd, _) => "logical-and",
        (BinaryOp::LogicalOr, _) => "logical-or",
        (BinaryOp::Equal, _) => "Compare Equal",
        (BinaryOp::NotEqual, _) => "Compare Not Equal",
        (BinaryOp::Less, _) => "Compare Less Than",
        (BinaryOp::Greater, _) => "Compare Greater Than",
        (BinaryOp::LessEqual, _) => "Compare Less Than or Equal",
        (BinaryOp::GreaterEqual, _) => "Compare Greater Than or Equal",
        (BinaryOp::Comma, _) => "Comma",
    }
}

pub fn assignment(op: Option<BinaryOp>, shapes: [Shape; 2]) -> String {
    let Some(op) = op else {
        return "move second child to first child".into();
    };
    let verb = match (op, binary(op, shapes, None)) {
        (BinaryOp::MatrixProduct, _) => "matrix mult",
        (_, "component-wise multiply") => "multiply",
        (BinaryOp::And, _) => "and",
        (BinaryOp::Or, _) => "or",
        (_, name) => name,
    };
    format!("{} second child into first child", verb.replace('-', " "))
}

pub fn precision(precision: Precision) -> &'static str {
    ["", " lowp", " mediump", " highp"][precision as usize]
}
