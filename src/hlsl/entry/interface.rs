//! Flattens what an entry point takes and gives into input and output variables, by its semantics.

use rustc_hash::FxHashMap;

use super::{
    EntryPoints, stage_name,
    system_values::{SEMANTICS, Ways, misplaced_system_value},
};
use crate::{
    codes::{BuiltIn, Decoration},
    hlsl::{
        conventions::Naming,
        modifiers::{Attribute, Keywords, Modifiers},
        suffixes::split_index,
    },
    options::{Stage, Stages},
    source::{Span, Symbol, limits},
    syntax::ast::Name,
    tree::{
        Annotation, EntryPoint, ExprId, Flags, LayoutKey, Operand, Qualifiers, Scalar, Storage,
        TypeId, VariableId,
    },
};

const INTERPOLATIONS: [(Keywords, Flags); 4] = [
    (Keywords::NO_INTERPOLATION, Flags::FLAT),
    (Keywords::NO_PERSPECTIVE, Flags::NO_PERSPECTIVE),
    (Keywords::CENTROID, Flags::CENTROID),
    (Keywords::SAMPLE, Flags::SAMPLE),
];

/// The variables of one value.
#[derive(Clone)]
pub enum StageValue {
    /// One for each field or element.
    Pieces(Vec<StageValue>),
    Leaf(Leaf),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Leaf {
    pub variable: VariableId,
    /// Whether the variable has an element for each vertex.
    pub is_arrayed: bool,
    pub part: Part,
}

/// Where in its variable a leaf's value lies.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Whole,
    /// Its scalars are the leading elements.
    Elements,
    /// Its scalars follow those of the distances with a lower index.
    Distances(u32),
    /// The scalars of all vertices are one array.
    Packed,
}

/// How values go in or out.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Route {
    pub storage: Storage,
    /// How many there are, if there is one for each vertex or primitive.
    pub count: Option<u32>,
    pub flags: Flags,
    pub stream: Option<u32>,
}

impl Route {
    pub fn new(storage: Storage) -> Self {
        Self {
            storage,
            count: None,
            flags: Flags::empty(),
            stream: None,
        }
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Semantic {
    /// In upper case.
    pub name: String,
    pub index: u32,
}

/// A variable that needs a location.
pub struct Varying {
    pub variable: VariableId,
    /// For one vertex.
    pub ty: TypeId,
    pub semantic: Option<Semantic>,
    pub location: Option<u32>,
    /// The location is inline SPIR-V's, which says nothing of the others.
    pub is_decorated: bool,
    pub is_member: bool,
}

/// The clip or cull distances of one semantic, as a run of their variable's floats.
pub struct Distances {
    pub variable: VariableId,
    pub index: u32,
    pub start: u32,
    pub size: u32,
}

pub struct Interface {
    pub entry: EntryPoint,
    /// The values of the parameters that are no inputs, but uniforms.
    pub uniforms: Vec<(VariableId, ExprId)>,
    pub varyings: Vec<Varying>,
    /// How many fields and elements have been flattened.
    pub pieces: usize,
    pub distances: Vec<Distances>,
    /// The semantics of the function whose parameters are being read, by their route.
    pub seen: FxHashMap<(Route, Semantic), Span>,
}

/// What the structs around a value, and its own declaration, say of it.
#[derive(Clone)]
pub(super) struct Inherited {
    /// glslang's name for it: `input.color`.
    pub path: String,
    pub keywords: Keywords,
    /// The semantic as it is spelled, with the index that the next leaf has.
    pub semantic: Option<(String, Option<u32>)>,
    /// The semantic in names, which all the rows and elements of one value have alike.
    pub spelled: Option<String>,
    pub location: Option<u32>,
    pub is_decorated: bool,
    pub is_member: bool,
    pub span: Span,
}

impl EntryPoints<'_, '_> {
    pub(super) fn stage_value(
        &mut self,
        interface: &mut Interface,
        route: Route,
        ty: TypeId,
        name: Name,
        modifiers: Modifiers,
    ) -> StageValue {
        let mut outer = Inherited {
            path: self.sema.b.name(name.symbol).to_owned(),
            keywords: Keywords::empty(),
            semantic: None,
            spelled: None,
            is_decorated: false,
            location: None,
            is_member: false,
            span: name.span,
        };
        self.nested_stage_value(interface, route, ty, modifiers, &mut outer)
    }

    fn nested_stage_value(
        &mut self,
        interface: &mut Interface,
        route: Route,
        ty: TypeId,
        modifiers: Modifiers,
        outer: &mut Inherited,
    ) -> StageValue {
        let mut own = outer.clone();
        if modifiers.has(Keywords::INTERPOLATION) {
            own.keywords -= Keywords::INTERPOLATION;
        }
        own.keywords |= modifiers.keywords;

        let is_overridden = outer.semantic.as_ref().is_some_and(|(text, _)| {
            self.sema.conventions.outer_semantic_wins
                || text.eq_ignore_ascii_case("SV_Target")
                    && modifiers.semantic.is_some_and(|own| {
                        split_index(self.sema.b.name(own.symbol))
                            .0
                            .eq_ignore_ascii_case(text)
                    })
        });
        let semantic = modifiers.semantic.filter(|_| !is_overridden).map(|name| {
            let (text, digits) = split_index(self.sema.b.name(name.symbol));
            (text.to_owned(), digits.parse().ok())
        });
        let states_semantic = semantic.is_some();
        let decorated = self.sema.decorated(modifiers, Decoration::Location);
        own.is_decorated |= decorated.is_some();
        let location = self
            .sema
            .number_of(modifiers, Attribute::Location)
            .or(decorated);
        (own.semantic, own.location) = (semantic.or(own.semantic), location.or(own.location));
        if self.sema.b.unit.types.innermost(ty).numeric().is_some()
            && (own.spelled.is_none() || self.sema.conventions.naming == Naming::AfterSource)
        {
            own.spelled = own
                .semantic
                .as_ref()
                .map(|(text, index)| index.map_or(text.clone(), |index| format!("{text}{index}")));
        }

        let is_system_value = own
            .semantic
            .as_ref()
            .is_some_and(|(text, _)| !SEMANTICS.get(&text.to_ascii_uppercase()).is_empty())
            || self.sema.setting(modifiers, Attribute::BuiltIn).is_some();
        let is_whole = match self.packs(interface.entry.stage, route.storage) {
            _ if is_system_value => true,
            // A matrix cannot share its locations, but its rows can.
            true => ty.shape().is_some_and(|shape| !shape.machine().is_matrix()),
            false => {
                !self.sema.conventions.flattens_member_arrays
                    || !own.is_member
                    || ty.numeric().is_some()
            }
        };
        let stage_value = match self
            .sema
            .b
            .unit
            .types
            .innermost(ty)
            .numeric()
            .filter(|_| is_whole)
        {
            Some(_) => self
                .leaf(interface, route, ty, modifiers, &mut own)
                .map_or(StageValue::Pieces(Vec::new()), StageValue::Leaf),
            None => StageValue::Pieces(self.piece_stage_values(interface, route, ty, &mut own)),
        };
        if !states_semantic {
            outer.semantic = own.semantic;
        }
        if location.is_none() {
            outer.location = own.location;
        }
        stage_value
    }

    fn piece_stage_values(
        &mut self,
        interface: &mut Interface,
        route: Route,
        ty: TypeId,
        own: &mut Inherited,
    ) -> Vec<StageValue> {
        let Some(count) = self.sema.piece_count(ty) else {
            if !self.sema.b.unit.types.contains_resource(ty)
                || self.sema.conventions.checks_semantics
            {
                self.sema.b.error(
                    own.span,
                    format!(
                        "a `{}` cannot be an input or an output",
                        self.sema.b.type_name(ty)
                    ),
                );
            }
            return Vec::new();
        };
        let (path, mut stage_values) = (own.path.clone(), Vec::new());
        own.is_member = true;
        for index in 0..count {
            interface.pieces += 1;
            if interface.pieces > limits::MEMBERS {
                self.sema.b.error(
                    own.span,
                    format!(
                        "an entry point can have {} inputs and outputs",
                        limits::MEMBERS
                    ),
                );
            }
            if interface.pieces > limits::MEMBERS || self.sema.b.session.diagnostics.is_full() {
                break;
            }
            let field = self
                .sema
                .facts
                .record(ty)
                .map(|record| (record.fields[index as usize], record.id));
            own.path = format!("{path}[{index}]");
            if let Some((field, id)) = field {
                let member = &self.sema.b.unit.types[id].members[field.member as usize];
                (own.path, own.span) = (
                    format!("{path}.{}", self.sema.b.name(member.name)),
                    if member.span.is_none() {
                        own.span
                    } else {
                        member.span
                    },
                );
            }
            stage_values.push(self.nested_stage_value(
                interface,
                route,
                self.sema.piece_type(ty, index),
                field.map_or(Modifiers::default(), |field| field.0.modifiers),
                own,
            ));
        }
        stage_values
    }

    fn leaf(
        &mut self,
        interface: &mut Interface,
        route: Route,
        ty: TypeId,
        modifiers: Modifiers,
        own: &mut Inherited,
    ) -> Option<Leaf> {
        let semantic = own.semantic.as_ref().map(|(text, index)| Semantic {
            name: text.to_ascii_uppercase(),
            index: index.unwrap_or(0),
        });
        let stated = self
            .sema
            .setting(modifiers, Attribute::BuiltIn)
            .and_then(|setting| self.sema.string_in(setting, 0))
            .map(|text| format!("vk.{}", self.sema.b.name(text)));
        if self.sema.conventions.checks_semantics {
            let is_builtin = stated.is_some()
                || self
                    .sema
                    .decorated(modifiers, Decoration::BuiltIn)
                    .is_some();
            self.check_semantic(interface, route, semantic.clone(), is_builtin, own)?;
        }
        let (stage, way) = (
            interface.entry.stage,
            if route.storage == Storage::Input {
                Ways::IN
            } else {
                Ways::OUT
            },
        );
        let rows = stated
            .as_deref()
            .or(semantic.as_ref().map(|semantic| &*semantic.name))
            .map_or(&[][..], |key| SEMANTICS.get(key));
        let builtin = rows.iter().find(|(needs, row)| {
            self.sema.dialect.has(*needs)
                && needs.get().stages.contains(stage)
                && row.0.contains(way)
        });
        let leaf = match (builtin, stated) {
            _ if let Some(number) = self.sema.decorated(modifiers, Decoration::BuiltIn) => {
                let variable = self.stage_builtin(interface, route, BuiltIn(number), ty, own);
                self.sema.request_features(modifiers.settings);
                Ok(Leaf {
                    variable,
                    is_arrayed: route.count.is_some(),
                    part: Part::Whole,
                })
            }
            (Some(&(_, (_, builtin, form))), stated)
                if stated.is_none() || own.location.is_none() =>
            {
                self.builtin_leaf(interface, route, ty, (builtin, form), own)
            }
            (Some(_), _) => Err("a built-in cannot have a location".to_owned()),
            // A vertex shader's outputs are often reused as a pixel shader's inputs, which have no
            // point size.
            (None, Some(stated))
                if stage == Stage::Fragment && way == Ways::IN && stated == "vk.PointSize" =>
            {
                return None;
            }
            _ if stage == Stage::Compute && !self.sema.conventions.checks_semantics => return None,
            (None, Some(stated)) if self.sema.conventions.checks_semantics => Err(format!(
                "the built-in `{}` cannot be an {} of a {} shader",
                &stated[3..],
                noun(route),
                stage_name(stage)
            )),
            _ if Stages::WORKGROUP.contains(stage) && route.count.is_none() => Err(format!(
                "a {} shader cannot have this {}: it takes system values only",
                stage_name(stage),
                noun(route)
            )),
            _ if self.sema.conventions.checks_semantics
                && let Some(problem) = semantic
                    .as_ref()
                    .and_then(|semantic| misplaced_system_value(&semantic.name, stage, route)) =>
            {
                Err(problem)
            }
            _ => self.varying_leaf(interface, route, ty, modifiers, semantic, own),
        };
        let size = self.location_count(ty);
        own.semantic
            .iter_mut()
            .for_each(|(_, index)| *index = Some(index.unwrap_or(0).saturating_add(size)));
        own.location = own.location.map(|location| location.saturating_add(size));
        leaf.map_err(|problem| _ = self.sema.b.error(own.span, problem))
            .ok()
    }

    fn check_semantic(
        &mut self,
        interface: &mut Interface,
        route: Route,
        semantic: Option<Semantic>,
        is_builtin: bool,
        own: &Inherited,
    ) -> Option<()> {
        let Some(semantic) = semantic else {
            if !is_builtin {
                self.sema
                    .b
                    .error(own.span, format!("this {} needs a semantic", noun(route)))
                    .help("write one after its name, as in `float4 color : COLOR`");
            }
            return is_builtin.then_some(());
        };
        if route.storage == Storage::Input && Stages::WORKGROUP.contains(interface.entry.stage) {
            return Some(());
        }
        let message = format!(
            "two {}s have the semantic `{}{}`",
            noun(route),
            semantic.name,
            semantic.index
        );
        if let Some(earlier) = interface.seen.insert(
            (
                Route {
                    count: None,
                    flags: route.flags & Flags::PATCH,
                    ..route
                },
                // Direct3D ignores the case, but DXC gives each spelling a location.
                match own.semantic.clone().filter(|_| !is_builtin) {
                    Some((name, _)) => Semantic { name, ..semantic },
                    None => semantic,
                },
            ),
            own.span,
        ) {
            self.sema
                .b
                .error(own.span, message)
                .label(earlier, "the other one");
        }
        Some(())
    }

    pub(super) fn add_stage_variable(
        &mut self,
        interface: &mut Interface,
        route: Route,
        ty: TypeId,
        own: &Inherited,
    ) -> VariableId {
        let (mut qualifiers, stage, is_input) = (
            Qualifiers::new(route.storage),
            interface.entry.stage,
            route.storage == Storage::Input,
        );
        let is_interpolated = match stage {
            Stage::Fragment => is_input,
            Stage::Vertex => !is_input,
            Stage::Mesh => !is_input && self.sema.conventions.interpolates_mesh_outputs,
            Stage::Geometry => !is_input && self.sema.conventions.interpolates_geometry_outputs,
            _ => false,
        };
        qualifiers.flags = route.flags
            | INTERPOLATIONS
                .iter()
                .filter(|row| is_interpolated && own.keywords.contains(row.0))
                .map(|row| row.1)
                .collect();
        qualifiers
            .flags
            .set(Flags::PRECISE, own.keywords.contains(Keywords::PRECISE));
        if is_interpolated
            && (is_input
                || stage == Stage::Vertex && self.sema.conventions.integer_outputs_are_flat)
            && self
                .sema
                .b
                .unit
                .types
                .innermost(ty)
                .scalar()
                .is_some_and(|scalar| scalar.is_integer() || scalar == Scalar::F64)
        {
            qualifiers.flags |= Flags::FLAT;
        }
        route
            .stream
            .into_iter()
            .for_each(|stream| qualifiers.set(LayoutKey::Stream, stream));
        let name = match own.spelled.as_ref() {
            Some(spelled) if self.sema.conventions.naming == Naming::Prefixed => {
                format!("{}.var.{spelled}", if is_input { "in" } else { "out" })
            }
            _ => own.path.clone(),
        };
        if let Some(text) = own
            .spelled
            .as_ref()
            .filter(|_| self.sema.dialect.options.hlsl.reflection_decorations)
        {
            let text = self
                .sema
                .intern(&if self.sema.conventions.naming == Naming::Prefixed {
                    text.clone()
                } else {
                    text.to_ascii_uppercase()
                });
            qualifiers.annotations.push(Annotation {
                decoration: Decoration::UserSemantic,
                operands: vec![Operand::String(text)],
            });
        }
        let (name, ty) = (
            self.sema.intern(&name),
            route
                .count
                .map_or(ty, |count| self.sema.b.unit.types.array(ty, count)),
        );
        self.list_variable(interface, name, ty, qualifiers, own.span)
    }

    pub(super) fn list_variable(
        &mut self,
        interface: &mut Interface,
        name: Symbol,
        ty: TypeId,
        qualifiers: Qualifiers,
        span: Span,
    ) -> VariableId {
        let variable = self.sema.b.add_variable(name, ty, qualifiers, span);
        self.sema.b.unit.globals.push(variable);
        interface.entry.interface.push(variable);
        variable
    }

    fn varying_leaf(
        &mut self,
        interface: &mut Interface,
        route: Route,
        ty: TypeId,
        modifiers: Modifiers,
        semantic: Option<Semantic>,
        own: &Inherited,
    ) -> Result<Leaf, String> {
        let (stage, index, innermost) = (
            interface.entry.stage,
            self.sema.number_of(modifiers, Attribute::Index),
            self.sema.b.unit.types.innermost(ty),
        );
        let is_blended = own
            .keywords
            .intersects(Keywords::INTERPOLATION - Keywords::NO_INTERPOLATION);
        if self.sema.conventions.checks_semantics
            && stage == Stage::Fragment
            && route.storage == Storage::Input
            && is_blended
            && innermost.scalar().is_some_and(|scalar| !scalar.is_float())
        {
            return Err("an integer input cannot be interpolated".into());
        }
        if index.is_some()
            && (stage != Stage::Fragment
                || route.storage == Storage::Input
                || own.location.is_none())
        {
            return Err(
                "`vk::index` goes with `vk::location` on an output of a pixel shader".into(),
            );
        }
        if index > Some(1) {
            return Err("`vk::index` is 0 or 1".into());
        }
        // A boolean has no size, so it travels as an integer.
        let stored = match innermost.numeric() {
            Some((Scalar::Bool, shape)) => self
                .sema
                .b
                .unit
                .types
                .with_innermost(ty, TypeId::new(Scalar::U32, shape)),
            _ => ty,
        };
        let variable = self.add_stage_variable(interface, route, stored, own);
        let mut qualifiers = self.sema.b.unit[variable].qualifiers.clone();
        self.sema.common_qualifiers(
            Modifiers {
                keywords: own.keywords,
                ..modifiers
            },
            &mut qualifiers,
        );
        index
            .into_iter()
            .for_each(|index| qualifiers.set(LayoutKey::Index, index));
        self.sema.b.unit[variable].qualifiers = qualifiers;
        interface.varyings.push(Varying {
            variable,
            ty: stored,
            semantic,
            location: own.location,
            is_decorated: own.is_decorated,
            is_member: own.is_member,
        });
        Ok(Leaf {
            variable,
            is_arrayed: route.count.is_some(),
            part: Part::Whole,
        })
    }
}

pub(super) fn noun(route: Route) -> &'static str {
    if route.storage == Storage::Input {
        "input"
    } else {
        "output"
    }
}
