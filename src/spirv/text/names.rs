//! The names that assembly gives to ids: from `OpName`, from built-ins, and from what a type or a
//! constant is.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::numbers;
use crate::{
    codes::{BuiltIn, Decoration, FpEncoding, Kind, Op},
    spirv::read::{Binary, Instruction, Operand},
};

/// The built-ins that are named as in GLSL, where that is not `gl_` and SPIR-V's name.
const RESPELLED: [(BuiltIn, &str); 10] = [
    (BuiltIn::VertexId, "gl_VertexID"),
    (BuiltIn::InstanceId, "gl_InstanceID"),
    (BuiltIn::PrimitiveId, "gl_PrimitiveID"),
    (BuiltIn::InvocationId, "gl_InvocationID"),
    (BuiltIn::SampleId, "gl_SampleID"),
    (BuiltIn::NumWorkgroups, "gl_NumWorkGroups"),
    (BuiltIn::WorkgroupSize, "gl_WorkGroupSize"),
    (BuiltIn::WorkgroupId, "gl_WorkGroupID"),
    (BuiltIn::LocalInvocationId, "gl_LocalInvocationID"),
    (BuiltIn::GlobalInvocationId, "gl_GlobalInvocationID"),
];

const ENCODINGS: [(FpEncoding, &str); 8] = [
    (FpEncoding::BFloat16KHR, "bfloat16"),
    (FpEncoding::Float8E4M3EXT, "fp8e4m3"),
    (FpEncoding::Float8E5M2EXT, "fp8e5m2"),
    (FpEncoding::Float6E2M3EXT, "fp6e2m3"),
    (FpEncoding::Float6E3M2EXT, "fp6e3m2"),
    (FpEncoding::Float4E2M1EXT, "fp4e2m1"),
    (FpEncoding::Float8UnsignedE8M0EXT, "fp8e8m0"),
    (FpEncoding::MXInt8EXT, "mxint8"),
];

/// Names are made of their parts' names, so a deep type could otherwise take quadratic space.
const LONGEST_DERIVED: usize = 4096;

#[derive(Default)]
pub struct Names {
    by_id: FxHashMap<u32, String>,
    taken: FxHashSet<String>,
    /// For a name that is taken, the next suffix to try.
    suffixes: FxHashMap<String, u32>,
    /// Whether some name is all digits.
    has_numbers: bool,
}

impl Names {
    pub fn new(binary: &Binary) -> Self {
        let mut names = Self::default();
        for inst in binary.instructions() {
            match (inst.op, inst.result, inst.word(0)) {
                (Op::Name, _, Some(target)) => {
                    names.give(target, &inst.text(1).unwrap_or_default())
                }
                (Op::Decorate, _, Some(target)) if inst.word(1) == Some(Decoration::BuiltIn.0) => {
                    if let Some(name) = inst.word(2).and_then(built_in) {
                        names.give(target, &name);
                    }
                }
                (_, Some(id), _) if !names.by_id.contains_key(&id) => {
                    match names.derive(inst, id) {
                        Some(name) if name.len() <= LONGEST_DERIVED => names.give(id, &name),
                        // It keeps its number, unless `OpName` has given that to another.
                        _ if names.has_numbers && names.taken.contains(&id.to_string()) => {
                            names.give(id, &id.to_string())
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        names
    }

    pub fn get(&self, id: u32) -> Option<&str> {
        self.by_id.get(&id).map(String::as_str)
    }

    fn give(&mut self, id: u32, wanted: &str) {
        if self.by_id.contains_key(&id) {
            return;
        }
        let mut name: String = wanted
            .bytes()
            .map(|byte| {
                if byte.is_ascii_alphanumeric() {
                    byte.into()
                } else {
                    '_'
                }
            })
            .collect();
        if name.is_empty() {
            name.push('_');
        }
        self.has_numbers |= name.bytes().all(|byte| byte.is_ascii_digit());
        if self.taken.contains(&name) {
            let next = self.suffixes.entry(name.clone()).or_default();
            let candidates = std::iter::repeat_with(|| {
                *next += 1;
                format!("{name}_{}", *next - 1)
            });
            name = { candidates }
                .find(|candidate| !self.taken.contains(candidate))
                .unwrap_or_default();
        }
        self.taken.insert(name.clone());
        self.by_id.insert(id, name);
    }

    fn of(&self, id: u32) -> Cow<'_, str> {
        self.get(id)
            .map_or_else(|| id.to_string().into(), Cow::from)
    }

    fn derive(&self, inst: Instruction, id: u32) -> Option<String> {
        let part = |index| inst.word(index).map(|id| self.of(id));
        let enumerant = |kind: Kind| Some(kind.entry(inst.word(0)?)?.name());
        Some(match inst.op {
            Op::TypeVoid => "void".into(),
            Op::TypeBool => "bool".into(),
            Op::TypeInt => integer(inst.word(0)?, inst.word(1)? != 0),
            Op::TypeFloat => float(inst.word(0)?, inst.word(1).map(FpEncoding)),
            Op::TypeVector => format!("v{}{}", inst.word(1)?, part(0)?),
            Op::TypeMatrix => format!("mat{}{}", inst.word(1)?, part(0)?),
            Op::TypeArray => format!("_arr_{}_{}", part(0)?, part(1)?),
            Op::TypeRuntimeArray => format!("_runtimearr_{}", part(0)?),
            Op::TypeNodePayloadArrayAMDX => format!("_payloadarr_{}", part(0)?),
            Op::TypePointer => format!("_ptr_{}_{}", enumerant(Kind::StorageClass)?, part(1)?),
            Op::TypeUntypedPointerKHR => format!("_ptr_{}", enumerant(Kind::StorageClass)?),
            Op::TypePipe => format!("Pipe{}", enumerant(Kind::AccessQualifier)?),
            Op::TypeEvent
            | Op::TypeDeviceEvent
            | Op::TypeReserveId
            | Op::TypeQueue
            | Op::TypePipeStorage
            | Op::TypeNamedBarrier => inst.name["Type".len()..].into(),
            Op::TypeOpaque => format!("Opaque_{}", inst.text(0)?),
            Op::TypeStruct => format!("_struct_{id}"),
            Op::ConstantTrue => "true".into(),
            Op::ConstantFalse => "false".into(),
            Op::Constant => {
                let &[Operand::Number(bits, ty)] = inst.operands else {
                    return None;
                };
                let mut value = String::new();
                numbers::push_number(&mut value, bits, ty);
                format!("{}_{}", self.of(inst.ty?), value.replace('-', "n"))
            }
            _ => return None,
        })
    }
}

fn integer(bits: u32, signed: bool) -> String {
    let sign = if signed { "" } else { "u" };
    match bits {
        8 => format!("{sign}char"),
        16 => format!("{sign}short"),
        32 => format!("{sign}int"),
        64 => format!("{sign}long"),
        _ => format!("{}{bits}", if signed { "i" } else { "u" }),
    }
}

fn float(bits: u32, encoding: Option<FpEncoding>) -> String {
    match (bits, ENCODINGS.iter().find(|row| Some(row.0) == encoding)) {
        (_, Some(&(_, name))) => name.into(),
        (16, _) => "half".into(),
        (32, _) => "float".into(),
        (64, _) => "double".into(),
        _ => format!("fp{bits}"),
    }
}

fn built_in(number: u32) -> Option<String> {
    let (built_in, name) = (BuiltIn(number), Kind::BuiltIn.entry(number)?.name());
    let within = |first, last| (first..=last).contains(&built_in);
    Some(match RESPELLED.iter().find(|row| row.0 == built_in) {
        Some(&(_, name)) => name.into(),
        None if within(BuiltIn::WorkDim, BuiltIn::SubgroupLocalInvocationId) => name.into(),
        None if within(BuiltIn::SubgroupEqMask, BuiltIn::SubgroupLtMask) => format!("{name}KHR"),
        None if built_in <= BuiltIn::InstanceIndex || built_in == BuiltIn::BaseInstance => {
            format!("gl_{name}")
        }
        None => return None,
    })
}
