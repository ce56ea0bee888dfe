//! Sets and bindings, as the tool that the shader was written for gives them.
//!
//! What the source or a flag places comes first, in every stage. The rest take the lowest free
//! binding.

use rustc_hash::FxHashMap;

use super::{
    Program,
    liveness::Liveness,
    matching::Declaration,
    numbers::Numbers,
    resource::{Resource, resources},
};
use crate::{
    options::{BindingPoint, Options, RegisterBinding, ResourceClass, Stage},
    source::{Lint, Session},
    tree::{BindingPolicy, BindingSource, Heap, LayoutKey, RegisterClass, Unit},
};

pub fn assign(program: &mut Program, options: &Options) {
    let mut assigned = Assigned::default();
    let unplaced: Vec<_> = program
        .iter_mut()
        .map(|(unit, session)| Binder::new(unit, session, options, &mut assigned).place_explicit())
        .collect();
    for ((unit, session), resources) in program.iter_mut().zip(unplaced) {
        if !resources.is_empty() && (options.bindings.auto_bind || unit.binding_policy.binds_all) {
            Binder::new(unit, session, options, &mut assigned).place_rest(resources);
        }
    }
}

/// A set, and the class that has its bindings to itself, if each has.
type Space = (u32, Option<ResourceClass>);

#[derive(Default)]
struct Assigned {
    taken: FxHashMap<Space, Numbers>,
    /// The set and binding that a name has been given, so that it has the same in every stage.
    named: FxHashMap<String, (u32, u32)>,
}

/// The order in which resources take free bindings.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    Early,
    /// A counter that only its first use, of this number, brings about.
    OnDemand(u32),
    Late,
    Heap(Heap),
    /// What the peer leaves unbound goes last, where it moves nothing else.
    Idle,
}

struct Binder<'a> {
    unit: &'a mut Unit,
    session: &'a mut Session,
    options: &'a Options,
    assigned: &'a mut Assigned,
    stage: Option<Stage>,
    policy: BindingPolicy,
}

impl<'a> Binder<'a> {
    fn new(
        unit: &'a mut Unit,
        session: &'a mut Session,
        options: &'a Options,
        assigned: &'a mut Assigned,
    ) -> Self {
        let stage = unit.entry_points.first().map(|entry| entry.stage);
        let policy = unit.binding_policy;
        Self {
            unit,
            session,
            options,
            assigned,
            stage,
            policy,
        }
    }

    /// Returns the resources that are left.
    fn place_explicit(&mut self) -> Vec<Resource> {
        let mut resources = resources(self.unit, self.options);
        let hlsl = &self.options.hlsl;
        // A flag reserves a heap's binding, whether or not the heap is used.
        for BindingPoint { set, binding } in [
            hlsl.resource_heap_binding,
            hlsl.sampler_heap_binding,
            hlsl.counter_heap_binding,
        ]
        .into_iter()
        .flatten()
        {
            self.assigned
                .taken
                .entry((set, None))
                .or_default()
                .take(binding, 1);
        }
        if self.policy.binds_in_declaration_order {
            // A counter that nothing uses does not exist, and leaves its binding free.
            let live = std::cell::LazyCell::new(|| Liveness::of(self.unit));
            let idle = resources.iter().filter(|it| {
                !it.declared
                    && it.get(self.unit, LayoutKey::Binding).is_some()
                    && !live.has(it.variable)
            });
            for counter in idle.map(|it| it.variable).collect::<Vec<_>>() {
                self.unit[counter].qualifiers.unset(LayoutKey::Binding);
            }
        }
        let mut placed = Vec::new();
        resources.retain(|resource| {
            let Some((set, binding)) = self.explicit_place(resource) else {
                return true;
            };
            self.place(resource, set, binding);
            let aliases_by_design = matches!(
                resource.source(self.unit),
                Some(BindingSource::LooseUniforms | BindingSource::Heap(_))
            );
            if !aliases_by_design {
                placed.push((*resource, set, binding));
            }
            false
        });
        self.warn_of_shared_bindings(&placed);
        resources
    }

    fn warn_of_shared_bindings(&mut self, placed: &[(Resource, u32, u32)]) {
        let (mut classes, mut users) = (FxHashMap::default(), FxHashMap::default());
        let is_mixed = placed.iter().any(|&(resource, set, binding)| {
            *classes.entry((set, binding)).or_insert(resource.class) != resource.class
        });
        let Some(live) = is_mixed.then(|| Liveness::of(self.unit)) else {
            return;
        };
        for &(resource, set, binding) in placed.iter().filter(|it| live.has(it.0.variable)) {
            let place = (self.space(&resource, set), binding);
            let earlier = *users.entry(place).or_insert(resource);
            self.warn_of_sharing(&earlier, &resource, set, binding);
        }
    }

    /// Aliases of one class, and a texture with its sampler, share a binding on purpose.
    fn warn_of_sharing(&mut self, earlier: &Resource, later: &Resource, set: u32, binding: u32) {
        use ResourceClass::{Sampler, Texture};
        let vulkan = self.options.target.is_some_and(|target| target.is_vulkan());
        let pair = (earlier.class, later.class);
        if vulkan && pair.0 != pair.1 && !matches!(pair, (Texture, Sampler) | (Sampler, Texture)) {
            let message =
                format!("two resources of different kinds have binding {binding} of set {set}");
            let warning = self.session.diagnostics.warn(
                Lint::SharedBinding,
                self.unit[later.variable].span,
                message,
            );
            warning.label(self.unit[earlier.variable].span, "the other one");
        }
    }

    fn explicit_place(&mut self, resource: &Resource) -> Option<(u32, u32)> {
        let (hlsl, bindings) = (&self.options.hlsl, &self.options.bindings);
        let (number, source) = (
            resource.get(self.unit, LayoutKey::Binding),
            resource.source(self.unit),
        );
        let (by_flag, class) = match source {
            Some(BindingSource::Register(class)) => (None, Some(class)),
            Some(BindingSource::LooseUniforms) => (
                hlsl.globals_binding
                    .map(|BindingPoint { set, binding }| BindingPoint {
                        set,
                        binding: binding.saturating_add(self.inferred_shift(resource, set)),
                    }),
                None,
            ),
            Some(BindingSource::Heap(Heap::Resources)) => (hlsl.resource_heap_binding, None),
            Some(BindingSource::Heap(Heap::Samplers)) => (hlsl.sampler_heap_binding, None),
            Some(BindingSource::Heap(Heap::Counters)) => (hlsl.counter_heap_binding, None),
            None => (None, None),
        };
        let space = resource.get(self.unit, LayoutKey::Set).unwrap_or(0);
        let by_register = bindings.registers.iter().rfind(|register| {
            class.is_some()
                && (RegisterClass::of(register.kind), Some(register.number)) == (class, number)
                && register.space.is_none_or(|only| only == space)
                && register.stage.is_none_or(|only| Some(only) == self.stage)
        });
        if let Some(BindingPoint { set, binding }) = by_flag
            .or(by_register
                .map(|&RegisterBinding { set, binding, .. }| BindingPoint { set, binding }))
        {
            return Some((set, binding));
        }
        if self.policy.register_flags_are_exhaustive
            && !bindings.registers.is_empty()
            && resource.owner.is_none()
        {
            let variable = &self.unit[resource.variable];
            let message = format!(
                "no flag gives `{}` a binding",
                &self.session.names[variable.name]
            );
            let error = self.session.diagnostics.error(variable.span, message);
            error.help(
                "with `-fvk-bind-register`, every resource needs \
                     a register and a `-fvk-bind-` flag",
            );
        }
        let set = self.set(resource);
        let shift = match class {
            _ if !self.policy.shifts_registers_only => self.shift(resource, resource.register, set),
            Some(class) => self.shift(resource, class, set),
            None => 0,
        };
        Some((set, number?.saturating_add(shift)))
    }

    fn place_rest(&mut self, mut resources: Vec<Resource>) {
        let live = Liveness::of(self.unit);

        resources.sort_by_key(|resource| self.turn(resource, live.first_use(resource.variable)));
        let mut of_this_stage = Vec::new();
        let mut heaps = FxHashMap::default();
        let mut next_in_run = (0, 0);
        for resource in &resources {
            let heap = match resource.source(self.unit) {
                Some(BindingSource::Heap(heap)) => Some(heap),
                _ => None,
            };
            let name = Declaration::new(
                self.unit,
                &self.session.names,
                &self.unit[resource.variable],
            )
            .name()
            .to_owned();
            let known = heaps
                .get(&heap)
                .or_else(|| self.assigned.named.get(&name))
                .copied();
            let (set, binding) = match resource.get(self.unit, LayoutKey::BindingRun) {
                None => known.unwrap_or_else(|| self.free_place(resource)),
                Some(run) => {
                    if run > 0 {
                        let whole = Resource {
                            width: run,
                            ..*resource
                        };
                        next_in_run = self.free_place(&whole);
                        self.place(&whole, next_in_run.0, next_in_run.1);
                    }
                    let (set, binding) = next_in_run;
                    next_in_run.1 = binding.saturating_add(resource.width);
                    (set, binding)
                }
            };
            self.place(resource, set, binding);
            heaps.extend(heap.map(|_| (heap, (set, binding))));
            of_this_stage.push((name, (set, binding)));
        }
        self.assigned.named.extend(of_this_stage);
    }

    fn turn(&self, resource: &Resource, first_use: Option<u32>) -> Turn {
        let is_used = first_use.is_some();
        let in_order = self.policy.binds_in_declaration_order;
        match resource.source(self.unit) {
            Some(BindingSource::Heap(heap)) if is_used || heap != Heap::Counters => {
                Turn::Heap(heap)
            }
            _ if in_order && resource.declared => Turn::Early,
            _ if !is_used => Turn::Idle,
            _ if in_order && let Some(first) = first_use => Turn::OnDemand(first),
            _ if resource.get(self.unit, LayoutKey::Set).is_some() => Turn::Early,
            _ => Turn::Late,
        }
    }

    /// The shift of a resource without a register, where an option asks for one.
    fn inferred_shift(&self, resource: &Resource, set: u32) -> u32 {
        match self.options.bindings.shift_unregistered && resource.infers_register {
            true => self.shift(resource, resource.register, set),
            false => 0,
        }
    }

    fn free_place(&self, resource: &Resource) -> (u32, u32) {
        let set = self.set(resource);
        let base = match self.policy.shifts_registers_only {
            true => self.inferred_shift(resource, set),
            false => self.shift(resource, resource.register, set),
        };
        let taken = self.assigned.taken.get(&self.space(resource, set));
        (
            set,
            taken.map_or(base, |taken| taken.first_free(base, resource.width)),
        )
    }

    /// A counter is in its buffer's set.
    fn set(&self, resource: &Resource) -> u32 {
        let bindings = &self.options.bindings;
        let own = self.unit[resource.owner.unwrap_or(resource.variable)]
            .qualifiers
            .get(LayoutKey::Set);
        let of_stage = bindings
            .stage_sets
            .iter()
            .rfind(|&&(stage, _)| Some(stage) == self.stage);
        own.or(of_stage.map(|&(_, set)| set))
            .or(bindings.default_set)
            .unwrap_or(0)
    }

    fn shift(&self, resource: &Resource, register: RegisterClass, set: u32) -> u32 {
        let by_register = self.policy.shifts_registers_only
            || (self.options.hlsl.shift_by_register
                && resource.class != ResourceClass::CombinedSampler);
        let class = match register {
            _ if !by_register => resource.class,
            RegisterClass::Sampler => ResourceClass::Sampler,
            RegisterClass::ShaderResource => ResourceClass::Texture,
            RegisterClass::UnorderedAccess => ResourceClass::UnorderedAccess,
            _ => ResourceClass::UniformBuffer,
        };
        let shifts = self.options.bindings.shifts.iter().filter(|shift| {
            shift.class == class
                && shift.set.is_none_or(|only| only == set)
                && shift.stage.is_none_or(|only| Some(only) == self.stage)
        });
        shifts
            .max_by_key(|shift| shift.set.is_some())
            .map_or(0, |shift| shift.by)
    }

    fn space(&self, resource: &Resource, set: u32) -> Space {
        (
            set,
            self.options
                .bindings
                .count_by_class
                .then_some(resource.class),
        )
    }

    fn place(&mut self, resource: &Resource, set: u32, binding: u32) {
        let space = self.space(resource, set);
        self.assigned
            .taken
            .entry(space)
            .or_default()
            .take(binding, resource.width);
        let qualifiers = &mut self.unit[resource.variable].qualifiers;
        qualifiers.set(LayoutKey::Set, set);
        qualifiers.set(LayoutKey::Binding, binding);
    }
}
