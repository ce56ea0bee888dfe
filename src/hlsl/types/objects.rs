//! The predeclared types that are not plain numbers, from their names and template arguments.

use super::{Argument, Field, Object, Record, Typed, buffers::BufferKind, images::Layers};
use crate::{
    codes::{Dim, ExecutionMode},
    hlsl::{
        Checker, Site,
        modifiers::Keywords,
        names::{Meaning, ROOT},
        predeclared::FLOAT3,
        work_graphs::NodeObject,
    },
    source::{List, Span},
    syntax::ast::{self, Name},
    tree::{Length, Member, Opaque, Qualifiers, Scalar, Shape, Struct, Type, TypeId},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Generic {
    Void,
    String,
    Auto,
    TypeOf,
    Vector,
    Matrix,
    /// With whether it compares.
    Sampler(bool),
    Image(Access, Dim, Layers),
    Buffer(BufferKind),
    /// With whether it is the output.
    Patch(bool),
    Stream(ExecutionMode),
    Scene,
    RayQuery,
    RayDesc,
    TriangleAttributes,
    BufferPointer,
    SpirvType,
    SpirvOpaqueType,
    IntegralConstant,
    Literal,
    /// Is its argument.
    Transparent,
    /// `vk::ext_type`
    Numbered,
    Node(NodeObject),
    /// One whose records have no data.
    EmptyNode(NodeObject),
    IsSame,
    /// `std::true_type` or `std::false_type`.
    BoolConstant(bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Read,
    Write,
    /// Written in the order of rasterisation.
    Ordered,
    /// Read with a sampler of its own.
    Combined,
}

const FLOAT4: TypeId = TypeId::vector(Scalar::F32, 4);

impl Checker<'_, '_> {
    pub(in crate::hlsl) fn generic_type(
        &mut self,
        generic: Generic,
        written: List<ast::ExprId>,
        name: Name,
    ) -> Typed {
        let arguments = self.arguments(written);
        let made = arguments
            .as_ref()
            .map(|arguments| self.make_generic(generic, arguments, name));

        if let Some(Err(wanted)) = made {
            self.sema.b.error(
                name.span,
                format!(
                    "`{}` takes {wanted}",
                    self.sema.b.name(name.symbol).replace('.', "::")
                ),
            );
        }
        let keywords = match generic {
            Generic::Auto => Keywords::AUTO,
            Generic::Patch(false) => Keywords::INPUT_PATCH,
            Generic::Patch(true) => Keywords::OUTPUT_PATCH,
            Generic::Image(Access::Ordered, ..)
            | Generic::Buffer(
                BufferKind::Structured(Access::Ordered) | BufferKind::Bytes(Access::Ordered),
            ) => Keywords::ORDERED,
            _ => Keywords::empty(),
        };
        Typed {
            ty: made.and_then(Result::ok).unwrap_or(TypeId::ERROR),
            keywords,
        }
    }

    /// The type, or the arguments that it takes.
    fn make_generic(
        &mut self,
        generic: Generic,
        arguments: &[Argument],
        name: Name,
    ) -> Result<TypeId, &'static str> {
        use Argument::{Type as Of, Value};
        let types = &mut self.sema.b.unit.types;
        if let [Of(element), ..] = arguments
            && let Some((_, Length::Implicit)) = types.as_array(element.ty)
        {
            return Err("a type that has a size");
        }
        Ok(match (generic, arguments) {
            (Generic::Void | Generic::Auto, []) => TypeId::VOID,
            (Generic::String, []) => TypeId::STRING,
            (Generic::Vector | Generic::Matrix, _) => numeric_type(generic, arguments)?,
            (Generic::Sampler(comparison), []) => types.intern(Type::Sampler { comparison }),
            (Generic::Scene, []) => types.intern(Type::Opaque(Opaque::AccelerationStructure)),
            (Generic::RayQuery, []) => types.intern(Type::Opaque(Opaque::FlaggedRayQuery(0))),
            (Generic::RayQuery, &[Value(flags)] | &[Value(flags), Value(_)]) => {
                types.intern(Type::Opaque(Opaque::FlaggedRayQuery(flags as u32)))
            }
            (Generic::RayQuery, _) => return Err("constant ray flags"),
            (Generic::Image(access, dim, layers), []) => {
                let has_default = match access {
                    Access::Read => matches!(layers, Layers::One | Layers::Array),
                    _ => access == Access::Combined,
                };
                if !has_default && dim != Dim::DimSubpassData {
                    self.sema.restrict(|it| it.missing_texel(name));
                }
                self.sema.image_type(access, dim, layers, FLOAT4)?
            }
            (Generic::Image(access, dim, layers), &[Of(texel)] | &[Of(texel), Value(_)]) => {
                self.sema.image_type(access, dim, layers, texel.ty)?
            }
            (Generic::Buffer(kind), _) => self.written_buffer_type(kind, arguments, name)?,
            (Generic::Patch(_), &[Of(point), Value(count @ 1..=32)]) => {
                types.array(point.ty, count as u32)
            }
            (Generic::Patch(_), _) => {
                return Err("a type and a number of control points from 1 to 32");
            }
            (Generic::Stream(mode), &[Of(vertex)]) => {
                self.indexed_object(Object::Stream(mode, vertex.ty), name)
            }
            (Generic::RayDesc, []) => self.predeclared_struct(
                generic,
                name,
                &[
                    ("Origin", FLOAT3),
                    ("TMin", TypeId::FLOAT),
                    ("Direction", FLOAT3),
                    ("TMax", TypeId::FLOAT),
                ],
            ),
            (Generic::TriangleAttributes, []) => self.predeclared_struct(
                generic,
                name,
                &[("barycentrics", TypeId::vector(Scalar::F32, 2))],
            ),
            (Generic::BufferPointer, &[Of(pointee)]) => self.sema.pointer_type(pointee.ty, 0),
            (Generic::BufferPointer, &[Of(pointee), Value(alignment)])
                if (alignment as u32).is_power_of_two() =>
            {
                self.sema.pointer_type(pointee.ty, alignment as u32)
            }
            (Generic::BufferPointer, _) => {
                return Err("a type, and perhaps an alignment that is a power of two");
            }
            (Generic::Transparent, &[Of(inner)]) => inner.ty,
            (Generic::Numbered, &[Value(number)]) => self.numbered_type(number as u32, name),
            (Generic::Numbered, _) => return Err("the number of a `vk::ext_type_def`"),
            (Generic::IsSame, &[Of(a), Of(b)]) => {
                self.bool_constant(a.as_argument() == b.as_argument())
            }
            (Generic::Node(kind), &[Of(record)]) if record.ty != TypeId::VOID => {
                self.sema.written_node_type(kind, record.ty, name)?
            }
            (Generic::Node(_), _) => return Err("a struct"),
            (Generic::EmptyNode(kind), []) => {
                self.sema.written_node_type(kind, TypeId::VOID, name)?
            }
            (Generic::IsSame, _) => return Err("two types"),
            (Generic::BoolConstant(value), []) => self.bool_constant(value),
            (
                Generic::SpirvType
                | Generic::SpirvOpaqueType
                | Generic::IntegralConstant
                | Generic::Literal,
                _,
            ) => self.sema.spirv_type(generic, arguments, name)?,
            (Generic::Image(..) | Generic::Stream(_) | Generic::Transparent, _) => {
                return Err("one type between `<` and `>`");
            }
            _ => return Err("no template arguments"),
        })
    }

    fn written_buffer_type(
        &mut self,
        kind: BufferKind,
        arguments: &[Argument],
        name: Name,
    ) -> Result<TypeId, &'static str> {
        let element = match (kind, arguments) {
            (BufferKind::Bytes(_), []) => {
                return Ok(self.sema.buffer_type(kind, TypeId::UINT, None));
            }
            (BufferKind::Bytes(_), _) => return Err("no template arguments"),
            (_, &[Argument::Type(element)]) => element,
            _ => return Err("one type between `<` and `>`"),
        };
        let is_block = matches!(kind, BufferKind::Constant | BufferKind::Texture);
        if is_block && self.sema.facts.record(element.ty).is_none() {
            return Err("a struct");
        }
        if self.sema.b.unit.types.contains_resource(element.ty) {
            return Err("a type that holds no resource");
        }
        if self.complete(element.ty, name) == TypeId::ERROR {
            return Ok(TypeId::ERROR);
        }
        let order = self.matrix_order(element.ty, element.keywords, name.span);
        Ok(self.sema.buffer_type(kind, element.ty, order))
    }

    /// A type whose value is one number.
    pub(in crate::hlsl) fn indexed_object(&mut self, object: Object, name: Name) -> TypeId {
        self.sema.remembering(object, None, |this| {
            let members = this.lone_member(TypeId::UINT, Qualifiers::default());
            this.b
                .unit
                .types
                .add_struct(Struct {
                    name: name.symbol,
                    members,
                    block: None,
                    span: Span::NONE,
                })
                .1
        })
    }

    pub(in crate::hlsl) fn declare_ray_desc(&mut self) {
        let name = Name {
            symbol: self.sema.intern("RayDesc"),
            span: Span::NONE,
        };
        self.generic_type(Generic::RayDesc, List::EMPTY, name);
    }

    fn bool_constant(&mut self, value: bool) -> TypeId {
        let name = self
            .sema
            .made_name(if value { "true_type" } else { "false_type" }, Span::NONE);
        let ty = self.predeclared_struct(Generic::BoolConstant(value), name, &[]);
        let member = self.sema.made_name("value", Span::NONE);
        let value = Meaning::Value(self.sema.b.scalar(Scalar::Bool, value.into(), Span::NONE));
        if let Some(record) = self.sema.facts.record(ty) {
            self.names.set(record.context, member, value);
        }
        ty
    }

    fn predeclared_struct(
        &mut self,
        generic: Generic,
        name: Name,
        fields: &[(&str, TypeId)],
    ) -> TypeId {
        if let Some(known) = self.sema.facts.predeclared_struct(generic) {
            return known;
        }
        let record = self.within(Site::at(ROOT), |this| this.add_record(name, name.symbol));
        let Record { ty, context, .. } = self.sema.facts.records[record];
        for &(name, ty) in fields {
            let name = self.sema.made_name(name, Span::NONE);
            let member = self.add_member(
                record,
                Member {
                    name: name.symbol,
                    ty,
                    qualifiers: Qualifiers::default(),
                    span: Span::NONE,
                },
            );
            self.sema.facts.records[record]
                .fields
                .push(Field::plain(ty, member));
            self.names
                .set(context, name, Meaning::Field(record, member));
        }
        self.sema.facts.records[record].depth = Some(1);
        self.sema.facts.records[record].definition = super::Definition::Started;
        self.sema.facts.structs.push((generic, ty));
        ty
    }
}

/// `vector<…>` or `matrix<…>`, or the arguments that it takes.
fn numeric_type(generic: Generic, arguments: &[Argument]) -> Result<TypeId, &'static str> {
    use Argument::{Type as Of, Value};
    let side = |position: usize| match arguments.get(position) {
        None => Some(4),
        Some(&Value(size @ 1..=4)) => Some(size as u8),
        _ => None,
    };
    let scalar = match arguments.first() {
        None => Some(Scalar::F32),
        Some(Of(element)) => element.ty.scalar().filter(|_| element.ty.is_scalar()),
        _ => None,
    };
    match (generic, scalar, side(1), side(2), arguments.len()) {
        (Generic::Vector, Some(scalar), Some(size), _, ..=2) => {
            Ok(TypeId::new(scalar, Shape::Vector(size)))
        }
        (Generic::Vector, ..) => {
            Err("a scalar type and a size from 1 to 4; longer vectors are not supported")
        }
        (_, Some(scalar), Some(columns), Some(rows), ..=3) => {
            Ok(TypeId::new(scalar, Shape::Matrix { columns, rows }))
        }
        _ => Err("a scalar type and two sizes from 1 to 4"),
    }
}
