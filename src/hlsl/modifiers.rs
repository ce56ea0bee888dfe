//! Reads a declaration's qualifiers and attributes into one plain value.

use smallvec::SmallVec;

use super::Checker;
use crate::{
    builtins::{Table, table},
    check::nearest,
    codes::ExecutionMode,
    source::{Lint, List},
    syntax::ast::{self, Name},
    tree::{ExprId, ExprKind, TypeId},
};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Keywords: u64 {
        const CONST = 1;
        const STATIC = 1 << 1;
        const UNIFORM = 1 << 2;
        const GROUPSHARED = 1 << 3;
        const PRECISE = 1 << 4;
        const EXPORT = 1 << 5;
        const UNSIGNED = 1 << 6;
        const IN = 1 << 7;
        const OUT = 1 << 8;
        const ROW_MAJOR = 1 << 9;
        const COLUMN_MAJOR = 1 << 10;
        const COHERENT = 1 << 11;
        const TEXTURE_BUFFER = 1 << 12;
        const LINEAR = 1 << 13;
        const NO_INTERPOLATION = 1 << 14;
        const NO_PERSPECTIVE = 1 << 15;
        const CENTROID = 1 << 16;
        const SAMPLE = 1 << 17;
        const POINT = 1 << 18;
        const LINE = 1 << 19;
        const TRIANGLE = 1 << 20;
        const LINE_ADJACENT = 1 << 21;
        const TRIANGLE_ADJACENT = 1 << 22;
        const VERTICES = 1 << 23;
        const PRIMITIVES = 1 << 24;
        const INDICES = 1 << 25;
        const PAYLOAD = 1 << 26;
        // These four are said by a type's name, and not by a qualifier.
        const AUTO = 1 << 27;
        const INPUT_PATCH = 1 << 28;
        const OUTPUT_PATCH = 1 << 29;
        const ORDERED = 1 << 30;
        const VOLATILE = 1 << 31;
        const INLINE = 1 << 32;
        /// DXC's `decltype` of an lvalue. Only a template can tell it from the plain type.
        const REFERENCE = 1 << 33;
        /// `snorm` and `unorm`, which change nothing in SPIR-V.
        const NORMALISED = 1 << 34;

        /// What a template's argument keeps.
        const OF_TYPE = Self::CONST.bits() | Self::VOLATILE.bits() | Self::REFERENCE.bits();

        const INTERPOLATION = Self::LINEAR.bits()
            | Self::NO_INTERPOLATION.bits()
            | Self::NO_PERSPECTIVE.bits()
            | Self::CENTROID.bits()
            | Self::SAMPLE.bits();
        const PRIMITIVE = Self::POINT.bits()
            | Self::LINE.bits()
            | Self::TRIANGLE.bits()
            | Self::LINE_ADJACENT.bits()
            | Self::TRIANGLE_ADJACENT.bits();
        const MESH_OUTPUT = Self::VERTICES.bits() | Self::PRIMITIVES.bits() | Self::INDICES.bits();
    }

    /// Where an attribute may stand.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Places: u8 {
        const GLOBAL = 1;
        const MEMBER = 1 << 1;
        const PARAMETER = 1 << 2;
        const FUNCTION = 1 << 3;
        const LOCAL = 1 << 4;
        const VARYING = Self::MEMBER.bits() | Self::PARAMETER.bits() | Self::FUNCTION.bits();
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute {
    Inert,
    Unroll,
    DontUnroll,
    Flatten,
    Branch,
    Shader,
    NumThreads,
    Domain,
    Partitioning,
    OutputTopology,
    ControlPoints,
    PatchFunction,
    MaxVertexCount,
    Instance,
    NoInline,
    NoDiscard,
    Node(NodeAttribute),
    HelperLanes,
    Mode(ExecutionMode),
    ModeNumbered,
    Location,
    Index,
    BuiltIn,
    Binding,
    /// The set of glslang's `layout(set = 1)`.
    Set,
    CounterBinding,
    ConstantId,
    InputAttachment,
    GlobalsBinding,
    BuiltInInput,
    BuiltInOutput,
    PushConstant,
    /// With whether it is NVIDIA's.
    ShaderRecord(bool),
    CombinedSampler,
    Offset,
    /// An image format in a string, or at the end of the attribute's own name.
    FormatNamed,
    FormatSuffix,
    NonWritable,
    NonReadable,
    Instruction,
    TypeDefinition,
    Capability,
    Extension,
    Decorate,
    DecorateId,
    StorageClass,
    Literal,
    Reference,
}

/// Of work graphs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeAttribute {
    Launch,
    Id,
    IsProgramEntry,
    DispatchGrid,
    MaxDispatchGrid,
    MaxRecursionDepth,
    ShareInputOf,
    MaxRecords,
    MaxRecordsSharedWith,
    ArraySize,
    AllowSparse,
    Unbounded,
    TrackInputSharing,
}

pub static ATTRIBUTES: Table<(Attribute, usize, Places)> = table!("hlsl_attributes");
static QUALIFIERS: Table<Keywords> = table!("hlsl_qualifiers");

/// The entries of glslang's `layout(…)`.
const LAYOUTS: [(&str, Attribute); 7] = [
    ("binding", Attribute::Binding),
    ("set", Attribute::Set),
    ("location", Attribute::Location),
    ("offset", Attribute::Offset),
    ("constant_id", Attribute::ConstantId),
    ("input_attachment_index", Attribute::InputAttachment),
    ("push_constant", Attribute::PushConstant),
];

/// An attribute with its arguments.
#[derive(Clone, Copy)]
pub struct Setting {
    pub attribute: Attribute,
    pub name: Name,
    pub values: List<ExprId>,
}

#[derive(Clone, Copy, Default)]
pub struct Modifiers {
    pub keywords: Keywords,
    pub settings: List<Setting>,
    pub semantic: Option<Name>,
}

impl Keywords {
    pub fn named(qualifier: &str) -> Self {
        QUALIFIERS.get(qualifier).iter().map(|row| row.1).collect()
    }
}

impl Places {
    /// `globals, members`
    pub fn nouns(self) -> String {
        const NOUNS: [(Places, &str); 5] = [
            (Places::GLOBAL, "globals"),
            (Places::MEMBER, "members"),
            (Places::PARAMETER, "parameters"),
            (Places::FUNCTION, "functions"),
            (Places::LOCAL, "locals"),
        ];
        let nouns = NOUNS.iter().filter(|row| self.contains(row.0));
        nouns.map(|row| row.1).collect::<Vec<_>>().join(", ")
    }
}

impl Modifiers {
    pub fn has(self, keywords: Keywords) -> bool {
        self.keywords.intersects(keywords)
    }
}

impl Checker<'_, '_> {
    pub(super) fn keywords(&self, qualifiers: List<ast::Qualifier>) -> Keywords {
        let names = self.ast[qualifiers]
            .iter()
            .map(|it| self.sema.b.name(it.name.symbol));
        names.map(Keywords::named).collect()
    }

    pub(super) fn modifiers(&mut self, declaration: &ast::Declaration, place: Places) -> Modifiers {
        let ast = self.ast;
        self.sema
            .restrict(|it| it.declaration(self.ast, declaration, place));
        if declaration.attributes.is_empty() && declaration.qualifiers.is_empty() {
            return Modifiers::default();
        }
        let mut settings = self.attributes(declaration.attributes, place);
        for &entry in ast[declaration.qualifiers]
            .iter()
            .flat_map(|qualifier| &ast[qualifier.arguments])
        {
            settings.extend(self.layout_entry(entry));
        }
        Modifiers {
            keywords: self.keywords(declaration.qualifiers),
            settings: self.sema.settings.add(settings),
            semantic: None,
        }
    }

    /// glslang also takes `: layout(…)` after a name.
    pub(super) fn with_trailing_layout(
        &mut self,
        mut modifiers: Modifiers,
        suffixes: List<ast::Attribute>,
    ) -> Modifiers {
        let ast = self.ast;
        if let Some(layout) = ast[suffixes]
            .iter()
            .find(|suffix| self.sema.b.name(suffix.name.symbol) == "layout")
        {
            let mut settings = self.sema.settings[modifiers.settings].to_vec();
            settings.extend(
                ast[layout.arguments]
                    .iter()
                    .filter_map(|&entry| self.layout_entry(entry)),
            );
            modifiers.settings = self.sema.settings.add(settings);
        }
        modifiers
    }

    pub(super) fn attributes(
        &mut self,
        attributes: List<ast::Attribute>,
        place: Places,
    ) -> SmallVec<[Setting; 2]> {
        let ast = self.ast;
        ast[attributes]
            .iter()
            .filter_map(|attribute| self.attribute(attribute, place))
            .collect()
    }

    fn attribute(&mut self, written: &ast::Attribute, place: Places) -> Option<Setting> {
        let (name, ast) = (written.name, self.ast);
        let key = match written.namespace {
            Some(namespace) => format!(
                "{}.{}",
                self.sema.b.name(namespace),
                self.sema.b.name(name.symbol)
            ),
            None => {
                self.sema.restrict(|it| it.name(name));
                self.sema.b.name(name.symbol).to_owned()
            }
        };
        let (shown, key) = (key.replace('.', "::"), key.to_ascii_lowercase());
        let Some(&(_, (attribute, least, places))) = ATTRIBUTES.get(&key).first() else {
            let help = nearest(&key, ATTRIBUTES.iter().map(|row| row.0))
                .map(|help| help.replace('.', "::"));
            self.sema
                .b
                .session
                .diagnostics
                .warn(
                    Lint::Ignored,
                    name.span,
                    format!("the attribute `{shown}` is not known, and has no effect"),
                )
                .helps
                .extend(help);
            return None;
        };
        if attribute == Attribute::Inert {
            return None;
        }
        if !places.contains(place) && !self.sema.conventions.ignores_misplaced_attributes {
            self.sema.b.error(
                name.span,
                format!("`{shown}` applies only to {}", places.nouns()),
            );
            return None;
        }
        if written.arguments.len() < least {
            self.sema
                .b
                .error(name.span, format!("`{shown}` needs an argument"));
            return None;
        }
        let values: SmallVec<[ExprId; 3]> = ast[written.arguments]
            .iter()
            .map(|&argument| match ast[argument].kind {
                // It names a parameter, which is not yet in scope.
                ast::ExprKind::Name(other)
                    if attribute == Attribute::Node(NodeAttribute::MaxRecordsSharedWith) =>
                {
                    self.sema
                        .b
                        .leaf(ExprKind::String(other), TypeId::STRING, ast[argument].span)
                }
                _ => self.expression(argument),
            })
            .collect();
        Some(Setting {
            attribute,
            name,
            values: self.sema.b.list(&values),
        })
    }

    fn layout_entry(&mut self, entry: ast::ExprId) -> Option<Setting> {
        let (key, value) = match self.ast[entry].kind {
            ast::ExprKind::Assign(_, key, value) => (key, Some(self.expression(value))),
            _ => (entry, None),
        };
        let name = self.ast.last_name(key)?;
        let text = self.sema.b.name(name.symbol);
        let Some(&(_, attribute)) = LAYOUTS.iter().find(|row| row.0 == text) else {
            let message = format!("the layout `{text}` has no effect in HLSL");
            self.sema
                .b
                .session
                .diagnostics
                .warn(Lint::Ignored, name.span, message);
            return None;
        };
        Some(Setting {
            attribute,
            name,
            values: self.sema.b.list(value.as_slice()),
        })
    }
}
