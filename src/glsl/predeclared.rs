//! The built-in variables and constants. Each is made when the source first names it.

use super::{Binding, Checker};
use crate::{
    builtins::{Extension, NeedsId, Table, table},
    codes::BuiltIn,
    options::Stage,
    source::{Span, Symbol, SymbolMap},
    syntax::ast::Name,
    tree::{
        ExprId, Flags, LayoutKey, Length, Member, Number, Precision, Qualifiers, Scalar, Shape,
        Storage, Struct, TypeId, VariableId,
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

/// A limit by its name in a configuration file, where a vector is `…X`, `…Y_EXT` and so on.
pub fn default_limit(name: &str) -> Option<i32> {
    let value = |name: &str, axis: usize| {
        VARIABLES
            .get(&format!("gl_{name}"))
            .iter()
            .find(|row| row.1.kind == Kind::Limit)
            .map(|row| row.1.values[axis])
    };
    value(name, 0).or_else(|| {
        let (stem, vendor) = name.split_once('_').unwrap_or((name, ""));
        let axis = ['X', 'Y', 'Z']
            .iter()
            .position(|&axis| stem.ends_with(axis))?;
        value(&format!("{}{vendor}", &stem[..stem.len() - 1]), axis)
    })
}

impl Checker<'_> {
    pub(super) fn limit(&self, name: &str) -> u32 {
        let changed = self
            .options
            .glsl
            .limits
            .iter()
            .rfind(|limit| limit.0 == name)
            .map(|limit| limit.1);
        changed
            .or_else(|| default_limit(name))
            .unwrap_or(0)
            .cast_unsigned()
    }

    /// Whether a member of `gl_PerVertex` is named without `gl_out[…]`.
    fn has_own_vertex(&self) -> bool {
        matches!(
            self.stage,
            Stage::Vertex | Stage::TessEvaluation | Stage::Geometry
        )
    }

    /// The row of a name, whether or not its version or extension is enabled.
    pub(super) fn predeclared_row(&self, name: Symbol) -> Option<&'static (NeedsId, Predeclared)> {
        let rows = VARIABLES
            .get(self.b.name(name))
            .iter()
            .filter(|row| match row.1.kind {
                Kind::VertexOut => self.has_own_vertex(),
                kind => !matches!(kind, Kind::VertexIn | Kind::PrimitiveOut),
            });
        rows.min_by_key(|row| {
            (
                !self.features.meets(row.0),
                !self.features.could_meet(row.0.get()),
            )
        })
    }

    pub(super) fn known_predeclared(&self, name: Symbol) -> Option<Binding> {
        self.predeclared.bindings.get(name)
    }

    pub(super) fn bind_predeclared(&mut self, name: Symbol, binding: Binding) {
        *self.predeclared.bindings.slot(name) = Some(binding);
    }

    pub(super) fn predeclared(&mut self, name: Name) -> Option<Binding> {
        let (needs, row) = self.predeclared_row(name.symbol)?;
        if !self.features.meets(*needs) {
            self.unavailable(
                &format!("`{}`", self.b.name(name.symbol)),
                [*needs],
                name.span,
            );
            let advice = match self.b.name(name.symbol) {
                "gl_FragColor" | "gl_FragData" => {
                    Some("declare an output: `layout(location = 0) out vec4 colour;`")
                }
                "gl_VertexID" if self.stage == Stage::Vertex => Some("Vulkan has `gl_VertexIndex`"),
                "gl_InstanceID" if self.stage == Stage::Vertex => {
                    Some("Vulkan has `gl_InstanceIndex`")
                }
                _ => None,
            };
            if let Some(error) = self.b.session.diagnostics.last_mut() {
                error.helps.extend(advice.map(String::from));
            }
            if advice.is_some() || !self.features.could_meet(needs.get()) {
                return Some(Binding::Unknown);
            }
        }
        self.warn_of_extension(*needs, name.span);
        if let Some(known) = self.known_predeclared(name.symbol) {
            return Some(known);
        }
        let variable = match row.kind {
            Kind::VertexOut if self.features.is_from(150, 310) => {
                let members = self.block_members(Kind::VertexOut, Storage::Output);
                self.add_builtin_block(row.kind, self.b.session.names.empty(), members, None);
                return self.known_predeclared(name.symbol);
            }
            Kind::VerticesIn | Kind::VerticesOut | Kind::PrimitivesOut => {
                let (kind, storage) = members_of(row.kind);
                let members = self.block_members(kind, storage);
                self.add_builtin_block(row.kind, name.symbol, members, Some(Length::Implicit))
            }
            Kind::Const | Kind::Limit => self.predeclared_constant(name.symbol, row),
            Kind::WorkgroupSize => {
                self.b.error(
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
            Some(0) => self.b.unit.types.array(element, Length::Implicit),
            Some(length) => self.b.unit.types.array(element, u32::from(length)),
        }
    }

    fn predeclared_qualifiers(&self, row: &Predeclared, storage: Storage) -> Qualifiers {
        let mut qualifiers = Qualifiers::new(storage);
        (qualifiers.flags, qualifiers.builtin) = (row.flags, row.builtin);
        let is_low = matches!(
            row.builtin,
            Some(BuiltIn::PointCoord | BuiltIn::SamplePosition) | None
        ) || self.features.version == 100 && row.builtin != Some(BuiltIn::Position);
        qualifiers.precision = match row.precision {
            _ if !self.precisions.apply || row.ty.scalar() == Some(Scalar::Bool) => Precision::None,
            Precision::None if self.features.is_es() => {
                if is_low {
                    Precision::Medium
                } else {
                    Precision::High
                }
            }
            stated => stated,
        };
        if (self.stage, storage) == (Stage::Fragment, Storage::Input)
            && row.ty.scalar().is_some_and(Scalar::is_integer)
        {
            qualifiers.flags |= Flags::FLAT;
        }
        // A module has no built-in for `gl_FragColor` or `gl_FragData`: they are the first outputs.
        if (self.stage, storage, row.builtin) == (Stage::Fragment, Storage::Output, None)
            && self.features.target.is_some()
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
        let variable = self.b.add_variable(name, ty, qualifiers, Span::NONE);
        self.predeclared
            .shared
            .extend(row.builtin.map(|builtin| (builtin, storage, variable)));
        if row.length == Some(0)
            || self.b.unit[variable]
                .qualifiers
                .get(LayoutKey::Location)
                .is_some()
        {
            self.add_global(variable);
        }
        variable
    }

    /// A built-in as the name that was used for it has it: transposed, or as one 64-bit mask.
    pub(super) fn reshaped(&mut self, value: ExprId, name: Name) -> ExprId {
        let is_reshaped = self
            .b
            .unit
            .qualifiers(value)
            .and_then(|it| it.builtin)
            .is_some_and(|builtin| RESHAPED.contains(&builtin));
        match self.predeclared_row(name.symbol).map(|row| row.1.ty) {
            Some(ty) if is_reshaped && ty != self.b.ty(value) => {
                let (function, argument) = if ty.is_matrix() {
                    ("transpose", value)
                } else {
                    ("packUint2x32", self.b.truncate(value, 2))
                };
                self.internal_call(function, &[argument], name.span)
            }
            _ => value,
        }
    }

    fn add_constant(&mut self, name: Symbol, value: ExprId, precision: Precision) -> VariableId {
        let mut qualifiers = Qualifiers::new(Storage::Constant);
        qualifiers.flags = Flags::PREDECLARED;
        qualifiers
            .flags
            .set(Flags::SPECIALISED, self.b.unit.is_specialised(value));
        qualifiers.precision = if self.precisions.apply {
            precision
        } else {
            Precision::None
        };
        let variable = self
            .b
            .add_variable(name, self.b.ty(value), qualifiers, Span::NONE);
        self.b.unit[variable].value = Some(value);
        variable
    }

    fn predeclared_constant(&mut self, name: Symbol, row: &Predeclared) -> VariableId {
        let (scalar, shape) = row.ty.numeric().unwrap_or((Scalar::I32, Shape::Scalar));
        let stem = &self.b.name(name)["gl_".len()..];
        let values: Vec<_> = (0..shape.components())
            .map(|axis| match (row.kind, shape) {
                (Kind::Const, _) => row.values[usize::from(axis)],
                (_, Shape::Scalar) => self.limit(stem).cast_signed(),
                _ => {
                    let split = stem.rfind(char::is_lowercase).map_or(0, |last| last + 1);
                    let (stem, vendor) = stem.split_at(split);
                    self.limit(
                        format!("{stem}{}_{vendor}", char::from(b'X' + axis)).trim_end_matches('_'),
                    )
                    .cast_signed()
                }
            })
            .collect();
        let value = self.b.constant(
            row.ty,
            values
                .into_iter()
                .map(|value| scalar.encode(Number::Int(value.into()))),
            Span::NONE,
        );
        self.add_constant(
            name,
            value,
            if self.features.is_es() && row.kind == Kind::Limit && shape == Shape::Scalar {
                Precision::Medium
            } else if row.kind == Kind::Const && !self.features.is_es() {
                Precision::None
            } else {
                Precision::High
            },
        )
    }

    /// `gl_WorkGroupSize`, as the layouts so far have it.
    pub(super) fn workgroup_size(&mut self) -> VariableId {
        let axes = [0, 1, 2].map(|axis| {
            let size = self
                .b
                .uint(self.shader.local_size[axis].unwrap_or(1), Span::NONE);
            let Some(id) = self.shader.local_size_ids[axis] else {
                return size;
            };
            let empty = self.b.session.names.empty();
            let constant = self.predeclared.axes[axis]
                .unwrap_or_else(|| self.add_constant(empty, size, Precision::None));
            self.predeclared.axes[axis] = Some(constant);
            let variable = &mut self.b.unit[constant];
            (variable.value, variable.qualifiers.flags) = (Some(size), Flags::SPECIALISED);
            variable.qualifiers.set(LayoutKey::ConstantId, id);
            self.b.variable(constant, Span::NONE)
        });
        let value = self
            .b
            .construct(TypeId::vector(Scalar::U32, 3), &axes, Span::NONE);
        let name = self.b.session.names.intern("gl_WorkGroupSize");
        let Some(Binding::Variable(size)) = self.known_predeclared(name) else {
            let size = self.add_constant(name, value, Precision::High);
            self.b.unit[size].qualifiers.builtin = Some(BuiltIn::WorkgroupSize);
            self.b.unit.globals.push(size);
            self.bind_predeclared(name, Binding::Variable(size));
            return size;
        };
        let is_specialised = self.b.unit.is_specialised(value);
        self.b.unit[size]
            .qualifiers
            .flags
            .set(Flags::SPECIALISED, is_specialised);
        self.b.unit[size].value = Some(value);
        size
    }

    /// The members that this version gives a built-in block, with those that an extension could add.
    pub(super) fn block_members(&mut self, kind: Kind, storage: Storage) -> Vec<Member> {
        let features = &self.features;
        let is_offered = |needs: NeedsId| {
            features.could_meet(needs.get())
                && needs.get().extensions.iter().any(|extension| {
                    features.predefined(extension.name()).is_some()
                        && extension != Extension::EXT_clip_cull_distance
                })
                && features.is_from(450, 0)
        };
        let all = VARIABLES.rows.iter().enumerate();
        let mut rows: Vec<_> = all
            .filter(|(_, row)| row.1.kind == kind && (features.meets(row.0) || is_offered(row.0)))
            .map(|(index, row)| (VARIABLES.name_of_row(index), row))
            .collect();
        rows.sort_by_key(|(_, row)| row.1.order);
        rows.into_iter()
            .map(|(name, (needs, row))| {
                let mut qualifiers = self.predeclared_qualifiers(row, storage);
                qualifiers
                    .flags
                    .set(Flags::OMITTED, !self.features.meets(*needs));
                qualifiers
                    .flags
                    .set(Flags::PER_PRIMITIVE, kind == Kind::PrimitiveOut);
                let mut ty = self.predeclared_type(row);
                if qualifiers.has(Flags::PER_VIEW) {
                    // The row's own dimension is the views', unless each view has an array.
                    let has_arrays = matches!(
                        row.builtin,
                        Some(
                            BuiltIn::ClipDistancePerViewNV
                                | BuiltIn::CullDistancePerViewNV
                                | BuiltIn::ViewportMaskPerViewNV
                        )
                    );
                    let views = self
                        .b
                        .unit
                        .types
                        .array(if has_arrays { ty } else { row.ty }, Length::Implicit);
                    ty = self.sized_by_views(views);
                }
                Member {
                    name: self.b.session.names.intern(name),
                    ty,
                    qualifiers,
                    span: Span::NONE,
                }
            })
            .collect()
    }

    /// The variable of a built-in block, which is an array if it has a length.
    pub(super) fn add_builtin_block(
        &mut self,
        kind: Kind,
        instance: Symbol,
        members: Vec<Member>,
        length: Option<Length>,
    ) -> VariableId {
        let (member_kind, storage) = members_of(kind);
        let mut qualifiers = Qualifiers::new(storage);
        qualifiers.flags = Flags::PREDECLARED;
        qualifiers
            .flags
            .set(Flags::PER_PRIMITIVE, member_kind == Kind::PrimitiveOut);
        if storage == Storage::Output {
            self.defaults.start_output(&mut qualifiers);
            qualifiers.flags -= Flags::INVARIANT;
        }
        let name = self.builtin_block_name(kind);
        let names: Vec<_> = members.iter().map(|member| member.name).collect();
        let (_, block) = self.b.unit.types.add_struct(Struct {
            name,
            members,
            block: Some(qualifiers.clone()),
            span: Span::NONE,
        });
        let ty = length.map_or(block, |length| self.b.unit.types.array(block, length));
        let variable = self.b.add_variable(instance, ty, qualifiers, Span::NONE);
        if length.is_none() {
            names.into_iter().zip(0..).for_each(|(name, index)| {
                self.bind_predeclared(name, Binding::Member(variable, index))
            });
        }
        self.add_global(variable);
        variable
    }

    pub(super) fn builtin_block_name(&mut self, kind: Kind) -> Symbol {
        let vendor = if self.features.enables(Extension::NV_mesh_shader) {
            "NV"
        } else {
            "EXT"
        };
        let name = match kind {
            Kind::PrimitivesOut => format!("gl_MeshPerPrimitive{vendor}"),
            _ if self.stage == Stage::Mesh => format!("gl_MeshPerVertex{vendor}"),
            _ => "gl_PerVertex".to_owned(),
        };
        self.b.session.names.intern(&name)
    }
}

/// The kind of the members of a block, and its storage.
pub fn members_of(block: Kind) -> (Kind, Storage) {
    match block {
        Kind::VerticesIn => (Kind::VertexIn, Storage::Input),
        Kind::PrimitivesOut => (Kind::PrimitiveOut, Storage::Output),
        _ => (Kind::VertexOut, Storage::Output),
    }
}
