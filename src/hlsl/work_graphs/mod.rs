//! Work graphs, as SPV_AMDX_shader_enqueue has them.
//!
//! A node is a compute shader. Its input and each of its outputs is a variable that holds an array
//! of records, and the objects of the source are structs of a pointer to one. So they can be passed
//! around as resources are, and legalisation finds the output that each allocation is for.
//! `passes::node_payloads` then turns the variables into the extension's types.

mod entry;
mod methods;

use super::{sema::Sema, types::Object};
use crate::{
    codes::{Op, StorageClass},
    source::Span,
    syntax::ast::Name,
    tree::{
        Length, MatrixOrder, Member, Packing, Parametric, Qualifiers, Struct, TypeArgument, TypeId,
        layout::Layout,
    },
};

/// Records are packed as in C, which is what an application writes for Direct3D.
const RECORD_LAYOUT: Layout = Layout {
    packing: Packing::DirectXStructured,
    order: MatrixOrder::Row,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Launch {
    Broadcasting,
    Coalescing,
    Thread,
}

/// The threads that share an allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Visibility {
    Thread,
    Group,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeObject {
    /// With whether it can be written.
    Input(Launch, bool),
    Output,
    OutputArray,
    OutputRecords(Visibility),
}

impl Sema<'_> {
    /// `record` is `void` for the objects whose names start with `Empty`.
    fn node_type(&mut self, kind: NodeObject, record: TypeId, name: &str) -> TypeId {
        self.remembering(Object::Node(kind, record), None, |this| {
            let name = match record {
                TypeId::VOID => this.intern(name),
                _ => this.intern(&format!("{name}<{}>", this.b.type_name(record))),
            };
            let node_index = matches!(kind, NodeObject::Output | NodeObject::OutputArray);
            let types = [this.payload_pointer(record)].into_iter();
            let member = |ty| Member {
                name: this.b.session.names.empty(),
                ty,
                qualifiers: Qualifiers::default(),
                span: Span::NONE,
            };
            let members = types
                .chain(node_index.then_some(TypeId::UINT))
                .map(member)
                .collect();
            let object = Struct {
                name,
                members,
                block: None,
                span: Span::NONE,
            };
            this.b.unit.types.add_struct(object).1
        })
    }

    /// `name<record>`, as the source writes it.
    pub fn written_node_type(
        &mut self,
        kind: NodeObject,
        record: TypeId,
        name: Name,
    ) -> Result<TypeId, &'static str> {
        let is_data =
            self.facts.record(record).is_some() && !self.b.unit.types.contains_resource(record);
        if !is_data && record != TypeId::VOID {
            return Err("a struct that holds no resource");
        }
        let name = self.b.name(name.symbol).to_owned();
        Ok(self.node_type(kind, record, &name))
    }

    fn payload_array(&mut self, record: TypeId) -> TypeId {
        let record = match record {
            TypeId::VOID => self.empty_record(),
            record => record,
        };
        self.b.unit.types.array(record, Length::Runtime)
    }

    fn payload_pointer(&mut self, record: TypeId) -> TypeId {
        let arguments = vec![
            TypeArgument::Literal(StorageClass::NodePayloadAMDX.0),
            TypeArgument::Stored(self.payload_array(record), RECORD_LAYOUT),
        ];
        self.b.unit.types.add_parametric(Parametric {
            op: Op::TypePointer,
            name: self.b.session.names.empty(),
            arguments,
            footprint: None,
        })
    }

    /// What the payloads of an `EmptyNodeOutput` are.
    fn empty_record(&mut self) -> TypeId {
        let name = self.intern("EmptyRecord");
        let record = Struct {
            name,
            members: Vec::new(),
            block: None,
            span: Span::NONE,
        };
        *(self.facts.empty_record).get_or_insert_with(|| self.b.unit.types.add_struct(record).1)
    }
}
