//! The semantics that are built-in variables, and the types that Vulkan gives those.

use super::{
    EntryPoints,
    interface::{Distances, Inherited, Interface, Leaf, Part, Route, noun},
    stage_name,
};
use crate::{
    builtins::{Table, table},
    check::nearest,
    codes::{BuiltIn, ExecutionMode, Kind},
    hlsl::modifiers::Keywords,
    options::Stage,
    source::Span,
    tree::{Flags, Scalar, Shape, Storage, TypeId, VariableId},
};

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Ways: u8 {
        const IN = 1;
        const OUT = 2;
    }
}

/// The type of a built-in variable.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Position,
    Float(u8),
    Integer(u8),
    Bool,
    /// A float, which may promise to move one way only.
    Depth(Option<ExecutionMode>),
    /// An array of that many floats.
    Levels(u32),
    /// An array of one integer.
    Mask,
    /// An array of floats that joins all those of its kind.
    Distances,
}

pub(in crate::hlsl) static SEMANTICS: Table<(Ways, BuiltIn, Form)> = table!("hlsl_semantics");

/// The system values that are plain data in a stage that does not interpret them, and the ways in
/// which a vertex shader may have them so.
const HANDED_ON: [(&str, Ways); 9] = [
    ("SV_POSITION", Ways::IN),
    ("SV_CLIPDISTANCE", Ways::IN),
    ("SV_CULLDISTANCE", Ways::IN),
    ("SV_INSTANCEID", Ways::OUT),
    ("SV_PRIMITIVEID", Ways::empty()),
    ("SV_ISFRONTFACE", Ways::empty()),
    ("SV_RENDERTARGETARRAYINDEX", Ways::IN),
    ("SV_VIEWPORTARRAYINDEX", Ways::IN),
    ("SV_SHADINGRATE", Ways::OUT),
];

/// In one system value. Devices have 8 clip distances.
const MOST_SCALARS: u32 = 1024;

impl EntryPoints<'_, '_> {
    pub(super) fn builtin_leaf(
        &mut self,
        interface: &mut Interface,
        mut route: Route,
        ty: TypeId,
        (mut builtin, form): (BuiltIn, Form),
        own: &Inherited,
    ) -> Result<Leaf, String> {
        let types = &self.sema.b.unit.types;
        let scalar = types.innermost(ty).scalar().unwrap_or(Scalar::F32);
        let count = (types.scalar_count(ty, MOST_SCALARS.into())).map_or(u32::MAX, |it| it as u32);
        if let Some(wanted) = self.wanted_instead(ty, scalar, count, builtin, form) {
            return Err(format!(
                "this system value must be {wanted}, and not `{}`",
                self.sema.b.type_name(ty)
            ));
        }
        let is_of_vertices = matches!(form, Form::Position | Form::Distances | Form::Float(1));
        if interface.entry.stage == Stage::Mesh
            && route.storage == Storage::Output
            && is_of_vertices == route.flags.contains(Flags::PER_PRIMITIVE)
        {
            return Err(format!(
                "this system value belongs to a mesh's `{}`",
                if is_of_vertices {
                    "vertices"
                } else {
                    "primitives"
                }
            ));
        }
        if let Form::Depth(bound) = form {
            for mode in [ExecutionMode::DepthReplacing].into_iter().chain(bound) {
                interface.entry.set_mode(mode, &[]);
            }
        }
        let index = own.semantic.as_ref().and_then(|semantic| semantic.1);
        let (stored, part) = self.stored_as(form, scalar, index.unwrap_or(0));
        if builtin == BuiltIn::BaryCoordKHR && own.keywords.contains(Keywords::NO_PERSPECTIVE) {
            builtin = BuiltIn::BaryCoordNoPerspKHR;
        }
        route.count = route
            .count
            .filter(|_| is_of_vertices || interface.entry.stage == Stage::Mesh);
        route
            .flags
            .set(Flags::PATCH, matches!(form, Form::Levels(_)));
        let kept = if matches!(form, Form::Float(3)) {
            Keywords::CENTROID | Keywords::SAMPLE
        } else {
            Keywords::empty()
        };
        let variable = self.stage_builtin(
            interface,
            route,
            builtin,
            stored,
            &Inherited {
                keywords: own.keywords & (kept | Keywords::PRECISE),
                ..own.clone()
            },
        );
        if let Part::Distances(index) = part
            && !interface
                .distances
                .iter()
                .any(|known| (known.variable, known.index) == (variable, index))
        {
            interface.distances.push(Distances {
                variable,
                index,
                start: 0,
                size: count,
            });
        }
        Ok(Leaf {
            variable,
            is_arrayed: route.count.is_some(),
            part,
        })
    }

    /// The type of a built-in, and where in it lies a value that is declared of `scalar`, with a
    /// semantic of this `index`.
    fn stored_as(&mut self, form: Form, scalar: Scalar, index: u32) -> (TypeId, Part) {
        let types = &mut self.sema.b.unit.types;
        let integer = if scalar == Scalar::I32 {
            scalar
        } else {
            Scalar::U32
        };
        match form {
            Form::Position => (TypeId::vector(Scalar::F32, 4), Part::Whole),
            Form::Float(size) => (TypeId::vector(Scalar::F32, size), Part::Whole),
            Form::Integer(size) => (TypeId::vector(integer, size), Part::Whole),
            Form::Bool => (TypeId::BOOL, Part::Whole),
            Form::Depth(_) => (TypeId::FLOAT, Part::Whole),
            Form::Levels(length) => (types.array(TypeId::FLOAT, length), Part::Elements),
            Form::Mask => (types.array(TypeId::of(integer), 1), Part::Elements),
            Form::Distances => (TypeId::FLOAT, Part::Distances(index)),
        }
    }

    /// What a system value must be, if its declared type will not do.
    fn wanted_instead(
        &self,
        ty: TypeId,
        scalar: Scalar,
        count: u32,
        builtin: BuiltIn,
        form: Form,
    ) -> Option<&'static str> {
        let is_vector = matches!(ty.shape(), Some(Shape::Scalar | Shape::Vector(_)));
        let is_float = scalar.is_float() && scalar != Scalar::F64;
        let (fits, wanted) = match form {
            _ if count > MOST_SCALARS => (false, "small"),
            _ if !self.sema.conventions.checks_semantics => return None,
            Form::Position => (
                is_vector && count == 4 && scalar.machine() == Scalar::F32,
                "a `float4`",
            ),
            Form::Distances => (
                is_float && !ty.is_matrix(),
                "a scalar, a vector or an array of floats",
            ),
            Form::Float(1) | Form::Depth(_) => (is_float && count == 1, "a `float`"),
            Form::Float(most) => (is_float && count <= most.into(), "a short vector of floats"),
            Form::Levels(most) => (is_float && count <= most, "a float for each edge or axis"),
            Form::Mask => (!scalar.is_float() && count == 1, "an integer"),
            Form::Bool if builtin == BuiltIn::FullyCoveredEXT => (ty == TypeId::UINT, "a `uint`"),
            Form::Bool if builtin == BuiltIn::HelperInvocation => (ty == TypeId::BOOL, "a `bool`"),
            Form::Bool => (!scalar.is_float() && count == 1, "a `bool`"),
            Form::Integer(size) => (
                !scalar.is_float() && count <= size.into(),
                if size == 1 {
                    "an integer"
                } else {
                    "up to three integers"
                },
            ),
        };
        (!fits).then_some(wanted)
    }

    /// The entry point's one variable for a built-in.
    pub(super) fn stage_builtin(
        &mut self,
        interface: &mut Interface,
        route: Route,
        builtin: BuiltIn,
        ty: TypeId,
        own: &Inherited,
    ) -> VariableId {
        let is_it = |&variable: &VariableId| {
            let known = &self.sema.b.unit[variable].qualifiers;
            known.builtin == Some(builtin) && known.storage == route.storage
        };
        let listed = interface.entry.interface.iter().copied().find(is_it);
        // Inline SPIR-V may have declared it as a global.
        let declared = || {
            self.sema
                .variables
                .builtins
                .iter()
                .map(|known| known.1)
                .find(is_it)
                .filter(|_| route.count.is_none() && route.storage == Storage::Input)
        };
        listed
            .or_else(|| declared().inspect(|&variable| interface.entry.interface.push(variable)))
            .unwrap_or_else(|| {
                let variable = self.add_stage_variable(interface, route, ty, own);
                let qualifiers = &mut self.sema.b.unit[variable].qualifiers;
                qualifiers.builtin = Some(builtin);
                if route.storage == Storage::Output {
                    qualifiers.flags -= Flags::FLAT;
                }
                variable
            })
    }

    /// A built-in that the wrapper needs for itself.
    pub(super) fn own_builtin(
        &mut self,
        interface: &mut Interface,
        route: Route,
        builtin: BuiltIn,
        ty: TypeId,
        span: Span,
    ) -> VariableId {
        let path = Kind::BuiltIn
            .entry(builtin.0)
            .map_or("", |entry| entry.name())
            .to_owned();
        self.stage_builtin(
            interface,
            route,
            builtin,
            ty,
            &Inherited {
                path,
                keywords: Keywords::empty(),
                semantic: None,
                spelled: None,
                location: None,
                is_decorated: false,
                is_member: false,
                span,
            },
        )
    }

    /// Places the parts of each array of distances in the order of their indices, and so gives it
    /// its size.
    pub(super) fn size_distances(&mut self, interface: &mut Interface) {
        interface
            .distances
            .sort_by_key(|part| (part.variable, part.index));
        for parts in interface
            .distances
            .chunk_by_mut(|first, second| first.variable == second.variable)
        {
            let mut end = 0_u32;
            for part in parts.iter_mut() {
                part.start = if self.sema.conventions.aligns_distances && end % 4 + part.size > 4 {
                    end.next_multiple_of(4)
                } else {
                    end
                };
                end = part.start + part.size;
            }
            let (array, variable) = (
                self.sema.b.unit.types.array(TypeId::FLOAT, end),
                parts[0].variable,
            );
            self.sema.b.unit[variable].ty = self
                .sema
                .b
                .unit
                .types
                .with_innermost(self.sema.b.unit.variables[variable].ty, array);
        }
    }
}

/// Why a semantic that is no built-in here cannot have a location instead.
pub(super) fn misplaced_system_value(name: &str, stage: Stage, route: Route) -> Option<String> {
    let known = || SEMANTICS.iter().map(|row| row.0).chain(["SV_TARGET"]);
    let way = if route.storage == Storage::Input {
        Ways::IN
    } else {
        Ways::OUT
    };
    if (stage, way) == (Stage::Fragment, Ways::OUT) {
        return (name != "SV_TARGET").then(|| {
            format!("a pixel shader cannot have the output `{name}`; its colours are `SV_Target`")
        });
    }
    let is_handed_on =
        |row: &(&str, Ways)| row.0 == name && (stage != Stage::Vertex || row.1.contains(way));
    if !name.starts_with("SV_") || HANDED_ON.iter().any(is_handed_on) {
        return None;
    }
    Some(match known().any(|known| known == name) {
        true => format!(
            "`{name}` cannot be an {} of a {} shader",
            noun(route),
            stage_name(stage)
        ),
        false => format!(
            "`{name}` is not a system value{}",
            nearest(name, known()).map_or(String::new(), |help| format!("; {help}"))
        ),
    })
}
