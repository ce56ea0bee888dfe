//! SPIR-V's grammar as plain data: rspirv's tables, amended by `tables/spirv.txt`.

use std::collections::{BTreeMap, BTreeSet};

use rspirv::{
    dr::Operand,
    grammar::{self, BaseInstruction, LogicalOperand, OperandQuantifier},
};

/// A kind of operand. The opcodes are one, and so is each extended instruction set.
pub struct Kind {
    pub name: String,
    pub category: &'static str,
    pub entries: BTreeMap<u32, Entry>,
}

#[derive(Default)]
pub struct Entry {
    /// The name, then its aliases.
    pub names: Vec<String>,
    /// Names of kinds, each with `?` if it is optional or `*` if it repeats.
    pub operands: Vec<String>,
    pub capabilities: Vec<String>,
    pub extensions: Vec<String>,
    /// The minor version that made it core.
    pub since: Option<u8>,
}

const VENDORS: [&str; 9] = [
    "KHR", "EXT", "NV", "AMD", "ARM", "QCOM", "INTEL", "ALTERA", "GOOGLE",
];

const PLAIN_KINDS: [(&str, &str); 14] = [
    ("IdResultType", "Id"),
    ("IdResult", "Id"),
    ("IdMemorySemantics", "Id"),
    ("IdScope", "Id"),
    ("IdRef", "Id"),
    ("LiteralInteger", "Literal"),
    ("LiteralString", "Literal"),
    ("LiteralFloat", "Literal"),
    ("LiteralContextDependentNumber", "Literal"),
    ("LiteralExtInstInteger", "Literal"),
    ("LiteralSpecConstantOpInteger", "Literal"),
    ("PairLiteralIntegerIdRef", "Pair"),
    ("PairIdRefLiteralInteger", "Pair"),
    ("PairIdRefIdRef", "Pair"),
];

const SETS: [&str; 14] = [
    "GLSL.std.450",
    "OpenCL.std",
    "DebugInfo",
    "OpenCL.DebugInfo.100",
    "NonSemantic.Shader.DebugInfo.100",
    "NonSemantic.DebugPrintf",
    "NonSemantic.ClspvReflection",
    "NonSemantic.VkspReflection",
    "SPV_AMD_gcn_shader",
    "SPV_AMD_shader_ballot",
    "SPV_AMD_shader_explicit_vertex_parameter",
    "SPV_AMD_shader_trinary_minmax",
    "Arm.MotionEngine.100",
    "TOSA.001000.1",
];

impl Kind {
    fn new(
        name: &str,
        category: &'static str,
        entries: impl IntoIterator<Item = (u32, Entry)>,
    ) -> Self {
        Self {
            name: name.into(),
            category,
            entries: entries.into_iter().collect(),
        }
    }

    /// Every name and alias with its number, sorted.
    pub fn names(&self) -> BTreeSet<(&str, u32)> {
        let entries = self.entries.iter();
        entries
            .flat_map(|(&number, entry)| entry.names.iter().map(move |name| (&**name, number)))
            .collect()
    }
}

impl Entry {
    fn new(
        names: Vec<String>,
        operands: &[LogicalOperand],
        capabilities: &[spirv::Capability],
        extensions: &[&str],
    ) -> Self {
        Self {
            names,
            operands: operands.iter().map(operand).collect(),
            capabilities: capabilities
                .iter()
                .map(|code| format!("{code:?}"))
                .collect(),
            extensions: extensions.iter().map(|&name| name.into()).collect(),
            since: None,
        }
    }
}

fn operand(operand: &LogicalOperand) -> String {
    // A set's own kinds print as `Set(Kind)`.
    let name = format!("{:?}", operand.kind);
    let name = name.trim_end_matches(')').rsplit('(').next().unwrap();
    match operand.quantifier {
        OperandQuantifier::One => name.into(),
        OperandQuantifier::ZeroOrOne => format!("{name}?"),
        OperandQuantifier::ZeroOrMore => format!("{name}*"),
    }
}

fn instruction<Op: Copy + Into<u32>>(row: &BaseInstruction<Op>) -> (u32, Entry) {
    let entry = Entry::new(
        vec![row.opname.into()],
        row.operands,
        row.capabilities,
        row.extensions,
    );
    (row.opcode.into(), entry)
}

fn enumerant(names: Vec<String>, operand: &Operand) -> Entry {
    Entry::new(
        names,
        &operand.additional_operands(),
        &operand.required_capabilities(),
        &operand.required_extensions(),
    )
}

/// `name`, then the same with each other vendor's suffix that `is_alias` accepts.
fn spellings(name: &str, is_alias: impl Fn(&str) -> bool) -> Vec<String> {
    let stem = VENDORS
        .iter()
        .find_map(|vendor| name.strip_suffix(vendor))
        .unwrap_or(name);
    let others = VENDORS.iter().map(|vendor| format!("{stem}{vendor}"));
    let aliases = others.filter(|other| other != name && is_alias(other));
    [name.into()].into_iter().chain(aliases).collect()
}

/// The specification's spelling of a flag that `bitflags` spells `MAKE_VISIBLE_KHR`.
fn camel_case(name: &str) -> String {
    let word = |word: &str| match VENDORS.contains(&word) {
        true => word.into(),
        false => format!("{}{}", &word[..1], word[1..].to_lowercase()),
    };
    name.trim_start_matches('_').split('_').map(word).collect()
}

macro_rules! value_kinds {
    ($($kind:ident)*) => {[$(
        Kind::new(stringify!($kind), "Value", (0..8192).filter_map(|number| {
            let value = spirv::$kind::from_u32(number)?;
            let name = format!("{value:?}");
            let name = name.strip_prefix("Dim").unwrap_or(&name);
            let names = spellings(name, |other| other.parse() == Ok(value));
            Some((number, enumerant(names, &Operand::$kind(value))))
        }))
    ),*]};
}

fn mask_bits() -> impl Iterator<Item = u32> {
    (0..32).map(|bit| 1 << bit).chain([0])
}

macro_rules! mask_kinds {
    ($($kind:ident)*) => {[$(
        Kind::new(stringify!($kind), "Mask", mask_bits().filter_map(|bits| {
            let flag = spirv::$kind::from_bits(bits)?;
            let name = flag.iter_names().next().map_or("NONE", |(name, _)| name);
            let was_intel = |other: &str| name.ends_with("ALTERA") && other.ends_with("INTEL");
            let names = spellings(&camel_case(name), was_intel);
            Some((bits, enumerant(names, &Operand::$kind(flag))))
        }))
    ),*]};
}

pub fn load() -> Vec<Kind> {
    let opcodes = grammar::INSTRUCTION_TABLE.iter().map(|row| {
        let (number, mut entry) = instruction(row);
        entry.names = spellings(row.opname, |other| {
            row.opname.ends_with("ALTERA") && other.ends_with("INTEL")
        });
        (number, entry)
    });
    let mut kinds = vec![Kind::new("Op", "Value", opcodes)];
    kinds.extend(PLAIN_KINDS.map(|(name, category)| Kind::new(name, category, [])));
    kinds.extend(SETS.map(|set| {
        Kind::new(
            set,
            "Set",
            grammar::ext_inst_table(set)
                .unwrap()
                .iter()
                .map(instruction),
        )
    }));
    kinds.extend(value_kinds! {
        SourceLanguage ExecutionModel AddressingModel MemoryModel ExecutionMode StorageClass Dim
        SamplerAddressingMode SamplerFilterMode ImageFormat ImageChannelOrder ImageChannelDataType
        FPRoundingMode FPDenormMode QuantizationModes FPOperationMode OverflowModes LinkageType
        AccessQualifier HostAccessQualifier FunctionParameterAttribute Decoration BuiltIn Scope
        GroupOperation KernelEnqueueFlags Capability RayQueryIntersection PackedVectorFormat
        RayQueryCommittedIntersectionType RayQueryCandidateIntersectionType CooperativeMatrixLayout
        CooperativeMatrixUse TensorClampMode InitializationModeQualifier LoadCacheControl
        StoreCacheControl NamedMaximumNumberOfRegisters FPEncoding CooperativeVectorMatrixLayout
        ComponentType
    });
    kinds.extend(mask_kinds! {
        ImageOperands FPFastMathMode SelectionControl LoopControl FunctionControl MemorySemantics
        MemoryAccess RayFlags KernelProfilingInfo RawAccessChainOperands CooperativeMatrixOperands
        CooperativeMatrixReduce TensorAddressingOperands MatrixMultiplyAccumulateOperands
        TensorOperands
    });
    amend(&mut kinds, include_str!("../../tables/spirv.txt"));
    kinds
}

/// Applies our table, whose header explains its rows.
fn amend(kinds: &mut Vec<Kind>, table: &str) {
    let mut current = 0;
    for line in table
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        let mut words = line.split_whitespace();
        let first = words.next().unwrap();
        if let Some(name) = first
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'))
        {
            current = kinds
                .iter()
                .position(|kind| kind.name == name)
                .unwrap_or_else(|| {
                    let category = if words.next() == Some("mask") {
                        "Mask"
                    } else {
                        "Value"
                    };
                    kinds.push(Kind::new(name, category, []));
                    kinds.len() - 1
                });
        } else if let Some(minor) = first.strip_prefix("1.") {
            for name in words {
                let mut entries = kinds[current].entries.values_mut();
                let entry = entries.find(|entry| entry.names[0] == name);
                entry
                    .unwrap_or_else(|| panic!("spirv.txt: no {name}"))
                    .since = minor.parse().ok();
            }
        } else {
            let entry = kinds[current]
                .entries
                .entry(first.parse().unwrap())
                .or_default();
            amend_entry(entry, line[first.len()..].split('|'));
        }
    }
}

fn amend_entry<'a>(entry: &mut Entry, columns: impl Iterator<Item = &'a str>) {
    let Entry {
        names,
        operands,
        capabilities,
        extensions,
        ..
    } = entry;
    for (field, column) in [names, operands, capabilities, extensions]
        .into_iter()
        .zip(columns)
    {
        match column.trim() {
            "" => {}
            "-" => field.clear(),
            words => *field = words.split_whitespace().map(String::from).collect(),
        }
    }
}

/// Every extension that the grammar names, and those that only have rules, sorted.
pub fn extensions(kinds: &[Kind]) -> BTreeSet<&str> {
    let entries = kinds.iter().flat_map(|kind| kind.entries.values());
    let named = entries
        .flat_map(|entry| &entry.extensions)
        .map(String::as_str);
    named
        .chain([
            "SPV_KHR_non_semantic_info",
            "SPV_AMD_gpu_shader_half_float",
            "SPV_AMD_gpu_shader_int16",
        ])
        .collect()
}
