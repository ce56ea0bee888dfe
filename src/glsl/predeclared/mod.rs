//! What GLSL predeclares. Each variable, constant and type is made when the source first names it.

pub mod blocks;
pub mod constants;
pub mod redeclare;
pub mod structs;

use crate::{
    builtins::{NeedsId, Table, table},
    codes::{BuiltIn, Capability},
    glsl::{Binding, Checker, Sema, expr::calls, predeclared::blocks::members_of},
    options::{Limit, Stage},
    source::{Span, Symbol, SymbolMap},
    syntax::ast::Name,
    tree::{
        ExprId, Flags, LayoutKey, Length, Precision, Qualifiers, Scalar, Shape, Storage, TypeId,
        VariableId,
    },
};

pub struct Predeclared {
    pub kind: Kind,
    precision: Precision,
    ty: TypeId,
    /// Of an array; 0 if it has no size.
    length: Option<u16>,
    builtin: Option<BuiltIn>,
    values: [i32; 3],
    /// Where the options can change its value.
    limit: Option<Limit>,
    capability: Option<Capability>,
    flags: Flags,
    order: u16,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    In,
    Out,
    Uniform,
    Const,
    /// A constant that the options can change.
    Limit,
    /// A struct of OpenGL's state; its value says which.
    State,
    WorkgroupSize,
    /// The members of `gl_PerVertex` and of a mesh shader's primitives.
    VertexIn,
    VertexOut,
    PrimitiveOut,
    /// The arrays of those blocks.
    VerticesIn,
    VerticesOut,
    PrimitivesOut,
}

pub static VARIABLES: Table<Predeclared> = table!("glsl_variables");

/// Legacy built-ins whose types are not the ones that SPIR-V gives them.
const RESHAPED: [BuiltIn; 7] = [
    BuiltIn::ObjectToWorldKHR,
    BuiltIn::WorldToObjectKHR,
    BuiltIn::SubgroupEqMask,
    BuiltIn::SubgroupGeMask,
    BuiltIn::SubgroupGtMask,
    BuiltIn::SubgroupLeMask,
    BuiltIn::SubgroupLtMask,
];

#[derive(Default)]
pub struct Instances {
    bindings: SymbolMap<Option<Binding>>,
    /// The variable of each built-in, which all its names share.
    shared: Vec<(BuiltIn, Storage, VariableId)>,
    /// The specialisation constants of the workgroup's size.
    axes: [Option<VariableId>; 3],
}

impl Checker<'_, '_> {
    pub fn known_predeclared(&self, name: Symbol) -> Option<Binding> {
        self.predeclared.bindings.get(name)
    }

    pub fn bind_predeclared(&mut self, name: Symbol, binding: Binding) {
        *self.predeclared.bindings.slot(name) = Some(binding);
    }

    pub fn predeclared(&mut self, name: Name) -> Option<Binding> {
        let (needs, row) = predeclared_row(&self.sema, name.symbol)?;
        if !self.sema.features.meets(*needs) {
            self.sema.unavailable(
                &format!("`{}`", self.sema.b.name(name.symbol)),
                [*needs],
                name.span,
            );
            let advice = match self.sema.b.name(name.symbol) {
                "gl_FragColor" | "gl_FragData" => {
                    Some("declare an output: `layout(location = 0) out vec4 colour;`")
                }
                "gl_VertexID" if self.sema.stage == Stage::Vertex => {
                    Some("Vulkan has `gl_VertexIndex`")
                }
                "gl_InstanceID" if self.sema.stage == Stage::Vertex => {
                    Some("Vulkan has `gl_InstanceIndex`")
                }
                _ => None,
            };
            if let Some(error) = self.sema.b.session.diagnostics.last_mut() {
                error.helps.extend(advice.map(String::from));
            }
            if advice.is_some() || !self.sema.features.could_meet(needs.get()) {
                return Some(Binding::Unknown);
            }
        }
        self.sema.warn_of_extension(*needs, name.span);
        if let Some(known) = self.known_predeclared(name.symbol) {
            return Some(known);
        }
        self.sema.b.unit.capabilities.extend(row.capability);
        let variable = match row.kind {
            Kind::VertexOut if self.sema.features.is_from(150, 310) => {
                let members = self.block_members(Kind::VertexOut, Storage::Output);
                self.add_builtin_block(row.kind, self.sema.b.session.names.empty(), members, None);
                return self.known_predeclared(name.symbol);
            }
            Kind::VerticesIn | Kind::VerticesOut | Kind::PrimitivesOut => {
                let (kind, storage) = members_of(row.kind);
                let members = self.block_members(kind, storage);
                self.add_builtin_block(row.kind, name.symbol, members, Some(Length::Implicit))
            }
            Kind::Const | Kind::Limit => {
                constants::predeclared_constant(&mut self.sema, name.symbol, row)
            }
            Kind::WorkgroupSize => {
                self.sema.b.error(
                    name.span,
                    "`gl_WorkGroupSize` is used before `layout(local_size_x = …) in;`",
                );
                self.workgroup_size()
            }
            _ => self.predeclared_variable(name.symbol, row),
        };
        self.bind_predeclared(name.symbol, Binding::Variable(variable));
        Some(Binding::Variable(variable))
    }

    fn predeclared_type(&mut self, row: &Predeclared) -> TypeId {
        let element = if row.kind == Kind::State {
            self.predeclared_struct(row.values[0] as usize)
        } else {
            row.ty
        };
        match row.length {
            None => element,
            Some(0) => self.sema.b.unit.types.array(element, Length::Implicit),
            Some(length) => self.sema.b.unit.types.array(element, u32::from(length)),
        }
    }

    fn predeclared_qualifiers(&self, row: &Predeclared, storage: Storage) -> Qualifiers {
        let mut qualifiers = Qualifiers::new(storage);
        (qualifiers.flags, qualifiers.builtin) = (row.flags, row.builtin);
        qualifiers.inferred.is_predeclared = true;
        let is_low = matches!(
            row.builtin,
            Some(BuiltIn::PointCoord | BuiltIn::SamplePosition) | None
        ) || self.sema.features.version == 100
            && row.builtin != Some(BuiltIn::Position);
        qualifiers.precision = match row.precision {
            _ if !self.sema.features.has_precisions() || row.ty.scalar() == Some(Scalar::Bool) => {
                Precision::None
            }
            Precision::None if self.sema.features.is_es() => {
                if is_low {
                    Precision::Medium
                } else {
                    Precision::High
                }
            }
            stated => stated,
        };
        if (self.sema.stage, storage) == (Stage::Fragment, Storage::Input)
            && row.ty.scalar().is_some_and(Scalar::is_integer)
        {
            qualifiers.flags |= Flags::FLAT;
        }
        // A module has no built-in for `gl_FragColor` or `gl_FragData`: they are the first outputs.
        if (self.sema.stage, storage, row.builtin) == (Stage::Fragment, Storage::Output, None)
            && self.sema.features.target.is_some()
        {
            qualifiers.set(LayoutKey::Location, 0);
        }
        if storage == Storage::Output {
            self.defaults.start_output(&mut qualifiers);
        }
        qualifiers
    }

    fn predeclared_variable(&mut self, name: Symbol, row: &Predeclared) -> VariableId {
        let storage = match row.kind {
            Kind::In => Storage::Input,
            Kind::Uniform | Kind::State => Storage::Uniform,
            _ => Storage::Output,
        };
        let shared = self
            .predeclared
            .shared
            .iter()
            .find(|known| (Some(known.0), known.1) == (row.builtin, storage));
        if let Some(known) = shared {
            return known.2;
        }
        let ty = match row.builtin.filter(|builtin| RESHAPED.contains(builtin)) {
            Some(_) if row.ty.is_matrix() => TypeId::new(
                Scalar::F32,
                Shape::Matrix {
                    columns: 4,
                    rows: 3,
                },
            ),
            Some(_) => TypeId::vector(Scalar::U32, 4),
            None => self.predeclared_type(row),
        };
        let qualifiers = self.predeclared_qualifiers(row, storage);
        let variable = self.sema.b.add_variable(name, ty, qualifiers, Span::NONE);
        self.predeclared
            .shared
            .extend(row.builtin.map(|builtin| (builtin, storage, variable)));
        if row.length == Some(0)
            || self.sema.b.unit[variable]
                .qualifiers
                .get(LayoutKey::Location)
                .is_some()
        {
            self.add_global(variable);
        }
        variable
    }
}

/// Whether a member of `gl_PerVertex` is named without `gl_out[…]`.
fn has_own_vertex(sema: &Sema) -> bool {
    matches!(
        sema.stage,
        Stage::Vertex | Stage::TessEvaluation | Stage::Geometry
    )
}

/// The row of a name, whether or not its version or extension is enabled.
pub fn predeclared_row(sema: &Sema, name: Symbol) -> Option<&'static (NeedsId, Predeclared)> {
    let rows = VARIABLES
        .get(sema.b.name(name))
        .iter()
        .filter(|row| match row.1.kind {
            Kind::VertexOut => has_own_vertex(sema),
            kind => !matches!(kind, Kind::VertexIn | Kind::PrimitiveOut),
        });
    rows.min_by_key(|row| {
        (
            !sema.features.meets(row.0),
            !sema.features.could_meet(row.0.get()),
        )
    })
}

/// A built-in as the name that was used for it has it: transposed, or as one 64-bit mask.
pub fn reshaped(sema: &mut Sema, value: ExprId, name: Name) -> ExprId {
    let is_reshaped = sema
        .b
        .unit
        .qualifiers(value)
        .and_then(|it| it.builtin)
        .is_some_and(|builtin| RESHAPED.contains(&builtin));
    match predeclared_row(sema, name.symbol).map(|row| row.1.ty) {
        Some(ty) if is_reshaped && ty != sema.b.ty(value) => {
            let (function, argument) = if ty.is_matrix() {
                ("transpose", value)
            } else {
                ("packUint2x32", sema.b.truncate(value, 2))
            };
            calls::internal_call(sema, function, &[argument], name.span)
        }
        _ => value,
    }
}
