//! What HLSL knows of a type beyond what the tree does.

mod buffers;
mod images;
mod numbered;
mod objects;
mod resolve;
mod spelled;

use rustc_hash::FxHashMap;

pub use buffers::BufferKind;
pub use images::Layers;
pub use numbered::NumberedType;
pub use objects::{Access, Generic};

use super::{
    dialect::Dialect,
    modifiers::{Keywords, Modifiers, Setting},
    names::DeclContextId,
    templates::{Instance, TemplateId},
    work_graphs::NodeObject,
};
use crate::{
    codes::ExecutionMode,
    source::{Arena, Handle, List},
    syntax::ast,
    tree::{ExprId, MatrixOrder, StructId, TypeId},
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

impl Typed {
    /// As in DXC, a template's argument loses `row_major` and the like.
    pub fn as_argument(self) -> Argument {
        Argument::Type(Self {
            keywords: self.keywords & Keywords::OF_TYPE,
            ..self
        })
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
    pub instance: Option<Instance>,
    pub definition: Definition,
    pub is_nodiscard: bool,
    /// `[NodeTrackRWInputSharing]`
    pub tracks_input_sharing: bool,
    /// Of an anonymous struct, the field of the struct around it that it is.
    pub host: Option<(RecordId, u32)>,
}

/// Where a struct's members are to come from.
#[derive(Clone, Copy)]
pub enum Definition {
    /// A later declaration.
    Absent,
    /// Its template, when they are needed.
    FromTemplate,
    /// This text in a template's instance, when they are needed.
    Deferred(ast::TypeId),
    /// They have come, or are coming now.
    Started,
}

impl Record {
    pub fn is_only_declared(&self) -> bool {
        !matches!(self.definition, Definition::Started)
    }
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
    /// With the type of its records.
    Node(NodeObject, TypeId),
    /// An element of a descriptor heap that has not yet been given a type: a struct of its index.
    HeapEntry {
        is_sampler: bool,
    },
}

impl Object {
    /// The type between its `<` and `>`.
    pub fn element(self) -> Option<TypeId> {
        match self {
            Self::Block(ty)
            | Self::Buffer(_, ty)
            | Self::Stream(_, ty)
            | Self::Node(_, ty)
            | Self::Pointer { pointee: ty, .. } => Some(ty),
            Self::Record(_) | Self::HeapEntry { .. } => None,
        }
    }
}

#[derive(Default)]
pub struct Facts {
    pub records: Arena<Record>,
    objects: FxHashMap<TypeId, Object>,
    made: FxHashMap<(Object, Option<MatrixOrder>), TypeId>,
    /// The predeclared structs that have been named.
    structs: Vec<(Generic, TypeId)>,
    /// By the number that `vk::ext_type_def` gives.
    pub numbered_types: FxHashMap<u32, NumberedType>,
    counter_block: Option<StructId>,
    pub empty_record: Option<TypeId>,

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

    /// A predeclared struct, once it has been named.
    pub fn predeclared_struct(&self, generic: Generic) -> Option<TypeId> {
        let known = self.structs.iter().find(|known| known.0 == generic)?;
        Some(known.1)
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

    /// The template and the arguments that made this very struct.
    pub fn instance(&self, ty: TypeId) -> Option<&Instance> {
        match self.object(ty)? {
            Object::Record(id) => self.records[id].instance.as_ref(),
            _ => None,
        }
    }
}
