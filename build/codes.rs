//! Turns SPIR-V's grammar into named constants and pointer-free tables.

#[path = "codes/grammar.rs"]
mod grammar;

use std::{collections::HashMap, fmt::Write};

use grammar::{Entry, Kind};

/// The kinds that have a newtype in `src/codes`: its name, and the grammar's.
const NAMED: [(&str, &str); 23] = [
    ("Op", "Op"),
    ("Glsl450", "GLSL.std.450"),
    ("DebugOp", "NonSemantic.Shader.DebugInfo.100"),
    ("AddressingModel", "AddressingModel"),
    ("BuiltIn", "BuiltIn"),
    ("Capability", "Capability"),
    ("Decoration", "Decoration"),
    ("Dim", "Dim"),
    ("ExecutionMode", "ExecutionMode"),
    ("ExecutionModel", "ExecutionModel"),
    ("FpEncoding", "FPEncoding"),
    ("GroupOperation", "GroupOperation"),
    ("ImageFormat", "ImageFormat"),
    ("MemoryModel", "MemoryModel"),
    ("Scope", "Scope"),
    ("SourceLanguage", "SourceLanguage"),
    ("StorageClass", "StorageClass"),
    ("FunctionControl", "FunctionControl"),
    ("ImageOperands", "ImageOperands"),
    ("LoopControl", "LoopControl"),
    ("MemoryAccess", "MemoryAccess"),
    ("MemorySemantics", "MemorySemantics"),
    ("SelectionControl", "SelectionControl"),
];

pub fn generate() -> String {
    let kinds = grammar::load();
    constants(&kinds) + &Tables::new(&kinds).render()
}

fn identifier(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric(), "")
}

fn constants(kinds: &[Kind]) -> String {
    let mut out = String::new();
    let mut block = |ty: &str, items: &mut dyn Iterator<Item = (String, usize)>| {
        writeln!(out, "#[allow(dead_code)] impl {ty} {{").unwrap();
        for (name, number) in items {
            writeln!(out, "pub const {name}: Self = Self({number});").unwrap();
        }
        out.push_str("}\n");
    };
    for (ours, theirs) in NAMED {
        let kind = kinds.iter().find(|kind| kind.name == theirs).unwrap();
        // `1D` is no identifier.
        let prefix = if ours == "Dim" { ours } else { "" };
        let names = kind.names();
        let mut items = names
            .iter()
            .map(|&(name, number)| (format!("{prefix}{name}"), number as usize));
        block(ours, &mut items);
    }
    let names = kinds.iter().map(|kind| identifier(&kind.name));
    block("Kind", &mut names.zip(0..));
    let extensions = grammar::extensions(kinds);
    let names = extensions.iter().map(|name| name["SPV_".len()..].into());
    block("Extension", &mut names.zip(0..));
    out
}

/// A table's items as Rust expressions. Equal runs are stored once.
#[derive(Default)]
struct Pool {
    items: Vec<String>,
    runs: HashMap<Vec<String>, usize>,
}

impl Pool {
    fn run(&mut self, items: impl Iterator<Item = String>) -> String {
        let items: Vec<_> = items.collect();
        let len = items.len();
        let start = self.runs.entry(items).or_insert_with_key(|items| {
            self.items.extend_from_slice(items);
            self.items.len() - len
        });
        format!("Run({start},{len})")
    }
}

#[derive(Default)]
struct Tables {
    text: String,
    kinds: Pool,
    entries: Pool,
    names: Pool,
    slots: Pool,
    capabilities: Pool,
    extension_lists: Pool,
    extensions: Pool,
}

impl Tables {
    fn new(kinds: &[Kind]) -> Self {
        let mut tables = Self::default();
        for name in grammar::extensions(kinds) {
            let name = tables.text(name);
            tables.extensions.items.push(name);
        }
        for kind in kinds {
            let entries: Vec<_> = kind.entries.iter().map(|row| tables.entry(row)).collect();
            let entries = tables.entries.run(entries.into_iter());
            let names: Vec<_> = (kind.names().into_iter())
                .map(|(name, number)| format!("({},{number})", tables.text(name)))
                .collect();
            let names = tables.names.run(names.into_iter());
            let (name, category) = (tables.text(&kind.name), kind.category);
            let fields = format!("name:{name},entries:{entries},names:{names}");
            tables
                .kinds
                .items
                .push(format!("KindRow{{{fields},category:Category::{category}}}"));
        }
        tables
    }

    fn text(&mut self, text: &str) -> String {
        let start = self.text.find(text).unwrap_or_else(|| {
            self.text.push_str(text);
            self.text.len() - text.len()
        });
        format!("Run({start},{})", text.len())
    }

    fn entry(&mut self, (number, entry): (&u32, &Entry)) -> String {
        let name = self.text(&entry.names[0]);
        let slots = self.slots.run(entry.operands.iter().map(|operand| {
            let count = match operand.chars().last() {
                Some('?') => "Optional",
                Some('*') => "Many",
                _ => "One",
            };
            format!(
                "Slot{{kind:Kind::{},count:Count::{count}}}",
                identifier(operand)
            )
        }));
        let capabilities = entry.capabilities.iter();
        let capabilities =
            (self.capabilities).run(capabilities.map(|name| format!("Capability::{name}")));
        let extensions = entry.extensions.iter();
        let extensions =
            (self.extension_lists).run(extensions.map(|name| name.replace("SPV_", "Extension::")));
        let since = entry.since.or(entry.extensions.is_empty().then_some(0));
        format!(
            "Entry{{number:{number},name:{name},slots:{slots},capabilities:{capabilities},\
             extensions:{extensions},since:{since:?}}}"
        )
    }

    fn render(&self) -> String {
        let mut out = format!("const TEXT: &str = {:?};\n", self.text);
        for (name, ty, pool) in [
            ("KINDS", "KindRow", &self.kinds),
            ("ENTRIES", "Entry", &self.entries),
            ("NAMES", "(Run, u32)", &self.names),
            ("SLOTS", "Slot", &self.slots),
            ("CAPABILITIES", "Capability", &self.capabilities),
            ("EXTENSION_LISTS", "Extension", &self.extension_lists),
            ("EXTENSIONS", "Run", &self.extensions),
        ] {
            let (len, items) = (pool.items.len(), pool.items.join(",\n"));
            writeln!(out, "static {name}: [{ty}; {len}] = [\n{items}];").unwrap();
        }
        out
    }
}
