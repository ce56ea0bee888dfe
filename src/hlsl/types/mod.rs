//! Types as the source writes them, and what HLSL knows of a type beyond what the tree does.

mod buffers;
mod images;
mod objects;
mod spelled;

use rustc_hash::FxHashMap;

pub use buffers::BufferKind;
pub use images::Layers;
pub use objects::{Access, Generic};

use super::{
    Checker,
    dialect::Dialect,
    modifiers::{Keywords, Modifiers, Setting},
    names::{DeclContextId, Found, Meaning},
    templates::TemplateId,
};
use crate::{
    codes::ExecutionMode,
    source::{Arena, Handle, List, Span, limits},
    syntax::ast::{self, Name},
    tree::{ExprId, Length, MatrixOrder, Scalar, StructId, TypeId},
};

/// A type with what its spelling says beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Typed {
    pub ty: TypeId,
    pub keywords: Keywords,
}

impl From<TypeId> for Typed {
    fn from(ty: TypeId) -> Self {
        Self {
            ty,
            keywords: Keywords::empty(),
        }
    }
}

/// Of a template.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    Type(Typed),
    Value(i128),
    Template(TemplateId),
}

pub type RecordId = Handle<Record>;

/// A struct that the source declares.
pub struct Record {
    pub id: StructId,
    pub ty: TypeId,
    pub context: DeclContextId,
    /// Its bases, and then its own data.
    pub fields: Vec<Field>,
    pub bases: usize,
    /// How deeply structs nest in it; none until its definition ends.
    pub depth: Option<u16>,
    /// Its last member, while that can take more bit-fields.
    pub open_word: Option<OpenWord>,
    pub instance: Option<(TemplateId, Vec<Argument>)>,
}

#[derive(Clone, Copy)]
pub struct OpenWord {
    pub member: u32,
    pub used: u32,
    /// The bits in use as `sizeof` counts them, for which an `int` and a `uint` share a word.
    pub used_in_size: u32,
}

#[derive(Clone, Copy)]
pub struct Field {
    pub ty: TypeId,

    /// Bit-fields share a member.
    pub member: u32,
    pub bits: Option<BitRange>,
    pub modifiers: Modifiers,
}

impl Field {
    pub fn plain(ty: TypeId, member: u32) -> Self {
        Self {
            ty,
            member,
            bits: None,
            modifiers: Modifiers::default(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct BitRange {
    pub start: u32,
    pub width: u32,
}

/// What a struct, buffer or reference type of the tree is in HLSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Object {
    Record(RecordId),
    /// A block that has the members of a struct.
    Block(TypeId),
    Buffer(BufferKind, TypeId),
    /// A geometry shader's output: a struct of the stream's number.
    Stream(ExecutionMode, TypeId),
    Pointer {
        pointee: TypeId,
        alignment: u32,
    },
    /// An element of a descriptor heap that has not yet been given a type: a struct of its index.
    HeapEntry {
        is_sampler: bool,
    },
}

#[derive(Default)]
pub struct Facts {
    pub records: Arena<Record>,
    objects: FxHashMap<TypeId, Object>,
    made: FxHashMap<(Object, Option<MatrixOrder>), TypeId>,
    /// The predeclared structs that have been named.
    structs: Vec<(Generic, TypeId)>,
    counter_block: Option<StructId>,

    /// The attributes of aliases, which take effect where a variable has the type.
    pub type_settings: FxHashMap<TypeId, List<Setting>>,
    /// Literals whose value a `float` cannot hold, in the order of their ids.
    pub long_literals: Vec<(ExprId, f64)>,
    /// The literals that the two sides of a `?:` were converted from.
    pub literal_arms: FxHashMap<(ExprId, ExprId), [ExprId; 2]>,
    /// Aggregates with the same scalars convert implicitly, as before HLSL 2021.
    pub has_loose_aggregates: bool,
}

impl Facts {
    pub fn new(dialect: &Dialect) -> Self {
        Self {
            has_loose_aggregates: dialect.year < 2021,
            ..Self::default()
        }
    }

    pub fn object(&self, ty: TypeId) -> Option<Object> {
        self.objects.get(&ty).copied()
    }

    pub fn add_record(&mut self, record: Record) -> RecordId {
        let ty = record.ty;
        let id = self.records.push(record);
        self.objects.insert(ty, Object::Record(id));
        id
    }

    /// The struct that a block or a `ConstantBuffer` stands for.
    pub fn contents(&self, ty: TypeId) -> Option<TypeId> {
        match self.object(ty)? {
            Object::Block(contents)
            | Object::Buffer(BufferKind::Constant | BufferKind::Texture, contents) => {
                Some(contents)
            }
            _ => None,
        }
    }

    /// The struct whose members a value of the type has.
    pub fn record_id(&self, ty: TypeId) -> Option<RecordId> {
        match self.object(ty)? {
            Object::Record(id) => Some(id),
            _ => self.record_id(self.contents(ty)?),
        }
    }

    pub fn record(&self, ty: TypeId) -> Option<&Record> {
        self.record_id(ty).map(|id| &self.records[id])
    }

    pub fn template_of(&self, ty: TypeId) -> Option<TemplateId> {
        Some(self.record(ty)?.instance.as_ref()?.0)
    }
}

impl Checker<'_> {
    pub(super) fn resolve_type(&mut self, id: ast::TypeId) -> Typed {
        let written = self.ast[id];
        let mut typed = match written.kind {
            ast::TypeKind::Named(symbol) | ast::TypeKind::Scoped(_, symbol) => {
                let found = self.find_written(
                    id,
                    Name {
                        symbol,
                        span: written.span,
                    },
                );
                self.as_type(found).unwrap_or_else(|| {
                    self.b.error(
                        written.span,
                        format!("`{}` is not a type", self.b.name(symbol)),
                    );
                    TypeId::ERROR.into()
                })
            }
            ast::TypeKind::Qualified(qualifiers, plain) => {
                let (typed, keywords) = (self.resolve_type(plain), self.keywords(qualifiers));
                with_keywords(typed, keywords)
            }
            ast::TypeKind::Class {
                name,
                bases,
                members,
            } => self
                .declare_record(name, bases, members, written.span)
                .into(),
            ast::TypeKind::Enum {
                name,
                is_scoped,
                underlying,
                values,
            } => self.declare_enum(name, is_scoped, underlying, values),
            _ => {
                self.b.error(written.span, "expected a type");
                TypeId::ERROR.into()
            }
        };
        typed.ty = self.dimensioned(typed.ty, written.dimensions);
        typed
    }

    /// The type of a declaration, whose own keywords and the type's become one set.
    pub(super) fn declared_type(&mut self, id: ast::TypeId, modifiers: &mut Modifiers) -> Typed {
        let typed = with_keywords(self.resolve_type(id), modifiers.keywords);
        modifiers.keywords = typed.keywords;
        typed
    }

    /// None if what was found is not a type.
    pub(super) fn as_type(&mut self, found: Found) -> Option<Typed> {
        match found.meaning {
            Meaning::Type(typed) => Some(typed),
            Meaning::Generic(generic) => Some(self.generic_type(generic, List::EMPTY, found.name)),
            Meaning::Template(template) => {
                let meaning = self.instantiate_written(template, List::EMPTY, found.name);
                self.as_type(Found { meaning, ..found })
            }
            Meaning::Error => Some(TypeId::ERROR.into()),
            _ => None,
        }
    }

    pub(super) fn dimensioned(&mut self, element: TypeId, dimensions: List<ast::ExprId>) -> TypeId {
        let ast = self.ast;
        ast[dimensions]
            .iter()
            .rfold(element, |element, &dimension| {
                self.array_of(element, dimension)
            })
    }

    fn array_of(&mut self, element: TypeId, dimension: ast::ExprId) -> TypeId {
        let (span, types) = (self.ast[dimension].span, &self.b.unit.types);
        let mut inner = std::iter::successors(types.as_array(element), |&(element, _)| {
            types.as_array(element)
        });
        let problem = match inner.next() {
            _ if element == TypeId::VOID => "an array cannot hold `void`".to_owned(),
            Some((_, Length::Implicit)) => {
                "only the first size of an array can be left out".to_owned()
            }
            _ if inner.count() >= limits::NESTING.into() => {
                format!("an array can have {} dimensions", limits::NESTING)
            }
            _ if matches!(self.ast[dimension].kind, ast::ExprKind::Absent) => {
                return self.b.unit.types.array(element, Length::Implicit);
            }
            _ => {
                let size = self.expression(dimension);
                let size = if self.b.unit.constant(size).is_some() && self.b.ty(size).is_scalar() {
                    self.b.convert(size, TypeId::of(Scalar::I64))
                } else {
                    size
                };
                match self.b.extent(size) {
                    Some(extent) if extent.value > 0 => {
                        return self.b.unit.types.array(element, Length::Known(extent));
                    }
                    _ if self.b.is_error(size) => return TypeId::ERROR,
                    _ => "an array's size must be a constant integer above 0".to_owned(),
                }
            }
        };
        self.b.error(span, problem);
        TypeId::ERROR
    }

    /// An expression that names a type, as the argument of a template or of `sizeof` may. Else its
    /// value.
    pub(super) fn type_or_value(&mut self, expr: ast::ExprId) -> Result<Typed, ExprId> {
        match self.ast[expr].kind {
            ast::ExprKind::Type(ty)
                if matches!(self.ast[ty].kind, ast::TypeKind::Qualified(..)) =>
            {
                Ok(self.resolve_type(ty))
            }
            ast::ExprKind::Index(..) => {
                let mut dimensions = Vec::new();
                let mut base = expr;
                while let ast::ExprKind::Index(inner, dimension) = self.ast[base].kind {
                    dimensions.push(dimension);
                    base = inner;
                }
                match self.find(base).and_then(|found| self.as_type(found)) {
                    Some(typed) => Ok(Typed {
                        ty: dimensions
                            .into_iter()
                            .fold(typed.ty, |element, size| self.array_of(element, size)),
                        ..typed
                    }),
                    None => Err(self.expression(expr)),
                }
            }
            _ => match self.find(expr) {
                Some(found) => self.as_type(found).ok_or_else(|| self.value_of(found)),
                None => Err(self.expression(expr)),
            },
        }
    }

    /// None after an error.
    pub(super) fn argument(&mut self, expr: ast::ExprId) -> Option<Argument> {
        if let Some(template) = self.named_template(expr) {
            return Some(Argument::Template(template));
        }
        match self.type_or_value(expr) {
            Ok(typed) => (typed.ty != TypeId::ERROR).then_some(Argument::Type(typed)),
            Err(value) => {
                let number = self.b.unit.number(value);
                if number.is_none() && !self.b.is_error(value) {
                    self.b.error(
                        self.b.span(value),
                        "a template's argument must be a type or a constant",
                    );
                }
                Some(Argument::Value(number?.to_int()))
            }
        }
    }

    /// A template's name with no arguments after it.
    fn named_template(&mut self, expr: ast::ExprId) -> Option<TemplateId> {
        let meaning = match self.ast[expr].kind {
            ast::ExprKind::Name(name) => self.lookup(name)?,
            ast::ExprKind::Type(path) if self.ast[path].arguments.is_none() => {
                self.sfinae(|this| this.find(expr))?.meaning
            }
            _ => return None,
        };
        if let Meaning::Template(template) = meaning {
            Some(template)
        } else {
            None
        }
    }

    pub(super) fn arguments(&mut self, written: List<ast::ExprId>) -> Option<Vec<Argument>> {
        let ast = self.ast;
        ast[written]
            .iter()
            .map(|&argument| self.argument(argument))
            .collect()
    }

    /// The type, if a value can have it; else an error about `subject`.
    pub(super) fn complete(&mut self, ty: TypeId, subject: Name) -> TypeId {
        let innermost = self.b.unit.types.innermost(ty);
        let problem = match self.facts.object(innermost) {
            _ if innermost == TypeId::VOID => "cannot be `void`".to_owned(),
            _ if innermost == TypeId::STRING => {
                "cannot hold a string; only a plain variable can".to_owned()
            }
            Some(Object::Record(id)) if self.facts.records[id].depth.is_none() => format!(
                "is a `{}`, which is not yet defined",
                self.b.type_name(innermost)
            ),
            _ => return ty,
        };
        self.b.error(
            subject.span,
            format!("`{}` {problem}", self.b.name(subject.symbol)),
        );
        TypeId::ERROR
    }

    /// The order that a member must state, if it holds a matrix.
    pub(super) fn matrix_order(
        &mut self,
        ty: TypeId,
        keywords: Keywords,
        span: Span,
    ) -> Option<MatrixOrder> {
        self.b
            .unit
            .types
            .innermost(ty)
            .is_matrix()
            .then(|| match keywords {
                _ if keywords.contains(Keywords::ROW_MAJOR) => MatrixOrder::Column,
                _ if keywords.contains(Keywords::COLUMN_MAJOR) => MatrixOrder::Row,
                _ => self.orders.at(span),
            })
    }
}

fn with_keywords(mut typed: Typed, keywords: Keywords) -> Typed {
    if let Some((scalar, shape)) = typed
        .ty
        .numeric()
        .filter(|(scalar, _)| keywords.contains(Keywords::UNSIGNED) && scalar.is_integer())
    {
        let unsigned = if scalar.is_relaxed() {
            Scalar::Min16Uint
        } else {
            Scalar::integer(scalar.bits(), false)
        };
        typed.ty = TypeId::new(unsigned, shape);
    }
    if keywords.intersects(Keywords::ROW_MAJOR | Keywords::COLUMN_MAJOR) {
        typed.keywords -= Keywords::ROW_MAJOR | Keywords::COLUMN_MAJOR;
    }
    typed.keywords |= keywords - Keywords::UNSIGNED;
    typed
}
