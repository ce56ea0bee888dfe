//! A node's execution modes, and the variables of its input and its outputs.

use super::{Launch, NodeObject, RECORD_LAYOUT};
use crate::{
    codes::{Decoration, ExecutionMode, Op, StorageClass},
    hlsl::{
        entry::EntryPoints,
        modifiers::{Attribute, Modifiers, NodeAttribute, Setting},
        types::Object,
    },
    source::{Span, Symbol},
    tree::{
        Annotation, BinaryOp, EntryPoint, ExprId, ExprKind, FunctionId, Mode, Operand, Qualifiers,
        Scalar, Storage, Type, TypeId, VariableId,
    },
};

const LAUNCHES: [(&str, Launch); 3] = [
    ("broadcasting", Launch::Broadcasting),
    ("coalescing", Launch::Coalescing),
    ("thread", Launch::Thread),
];

impl EntryPoints<'_, '_> {
    fn node_setting(&self, modifiers: Modifiers, attribute: NodeAttribute) -> Option<Setting> {
        self.sema.setting(modifiers, Attribute::Node(attribute))
    }

    /// An attribute's argument as a `uint`, if it has that many. It may be a specialisation constant.
    fn node_number(&mut self, setting: Option<Setting>, position: usize) -> Option<ExprId> {
        let setting = setting?;
        let value = self.sema.implicit(
            *self.sema.b.unit[setting.values].get(position)?,
            TypeId::UINT,
        );
        if !self.sema.b.unit.is_constant(value) && !self.sema.b.is_error(value) {
            self.sema.report_name(
                setting.name,
                "takes only constants and specialisation constants",
            );
        }
        Some(value)
    }

    fn node_name(&mut self, name: Symbol, span: Span) -> Operand {
        Operand::Id(
            self.sema
                .b
                .leaf(ExprKind::String(name), TypeId::STRING, span),
        )
    }

    fn launch(&mut self, function: FunctionId) -> Launch {
        let setting = self.node_setting(self.functions[function].modifiers, NodeAttribute::Launch);
        (setting.and_then(|setting| self.choice(setting, &LAUNCHES)))
            .unwrap_or(Launch::Broadcasting)
    }

    /// Makes a node a compute shader: one that is launched as a thread is a workgroup of one.
    pub fn prepare_node(&mut self, function: FunctionId, shader: Setting) {
        self.functions[function].is_node = true;
        if !self.sema.dialect.has_spirv(4) {
            let message = "work graphs need SPIR-V 1.4: pass `-fspv-target-env=vulkan1.3`";
            self.sema.b.error(shader.name.span, message);
        }
        if self.launch(function) == Launch::Thread {
            let one = self.sema.b.uint(1, shader.name.span);
            let size = Setting {
                attribute: Attribute::NumThreads,
                values: self.sema.b.list(&[one; 3]),
                ..shader
            };
            let stated = self.sema.settings[self.functions[function].modifiers.settings].to_vec();
            self.functions[function].modifiers.settings =
                self.sema.settings.add([size].into_iter().chain(stated));
        }
    }

    pub fn set_node_modes(&mut self, entry: &mut EntryPoint, function: FunctionId) {
        use NodeAttribute::{
            DispatchGrid, Id, IsProgramEntry, MaxDispatchGrid, MaxRecursionDepth, ShareInputOf,
        };
        let (modifiers, span) = (
            self.functions[function].modifiers,
            self.sema.b.unit[function].span,
        );
        let stated = |this: &Self, attribute| this.node_setting(modifiers, attribute);
        let mut set = |mode, operands: &[Operand]| {
            let operands = operands.into();
            entry.modes.push(Mode { mode, operands });
        };
        let [zero, one] = [0, 1].map(|number| self.sema.b.uint(number, span));
        let mut set_grid = |this: &mut Self, mode, setting| {
            let sizes = [0, 1, 2].map(|axis| this.node_number(setting, axis).unwrap_or(one));
            set(mode, &sizes.map(Operand::Id));
        };
        match (
            self.launch(function),
            stated(self, DispatchGrid),
            stated(self, MaxDispatchGrid),
        ) {
            (Launch::Broadcasting, grid @ Some(_), None) | (Launch::Thread, grid @ None, None) => {
                set_grid(self, ExecutionMode::StaticNumWorkgroupsAMDX, grid)
            }
            (Launch::Broadcasting, None, most @ Some(_)) => {
                set_grid(self, ExecutionMode::MaxNumWorkgroupsAMDX, most)
            }
            (Launch::Coalescing, None, None) => set(ExecutionMode::CoalescingAMDX, &[]),
            _ => {
                let message = "a node has one of `NodeDispatchGrid` and `NodeMaxDispatchGrid` \
                               if it is broadcasting, and otherwise neither";
                self.sema.b.error(span, message);
            }
        }
        let index = self.node_number(stated(self, Id), 1).unwrap_or(zero);
        set(ExecutionMode::ShaderIndexAMDX, &[Operand::Id(index)]);
        if let Some(depth) = self.node_number(stated(self, MaxRecursionDepth), 0) {
            set(ExecutionMode::MaxNodeRecursionAMDX, &[Operand::Id(depth)]);
        }
        let shared = stated(self, ShareInputOf);
        if let Some(name) = shared.and_then(|shared| self.sema.string_in(shared, 0)) {
            let index = self.node_number(shared, 1).unwrap_or(zero);
            set(
                ExecutionMode::SharesInputWithAMDX,
                &[self.node_name(name, span), Operand::Id(index)],
            );
        }
        if shared.is_some() || stated(self, IsProgramEntry).is_some() {
            let is_entry = self
                .sema
                .b
                .scalar(Scalar::Bool, shared.is_none().into(), span);
            set(ExecutionMode::IsApiEntryAMDX, &[Operand::Id(is_entry)]);
        }
    }

    /// The arguments of those parameters of a node that are its input and its outputs.
    pub fn node_arguments(
        &mut self,
        entry: &mut EntryPoint,
        function: FunctionId,
    ) -> Vec<Option<ExprId>> {
        let parameters = self.sema.b.unit[function].parameters.clone();
        let variables: Vec<_> = parameters
            .iter()
            .map(|&it| self.payload_variable(it))
            .collect();
        let argument = |(index, &parameter): (usize, &VariableId)| {
            let (variable, kind, record) = variables[index]?;
            let (ty, span) = (
                self.sema.b.unit[parameter].ty,
                self.sema.b.unit[parameter].span,
            );
            self.mark_dispatch_grid(record);
            let is_tracked = self
                .sema
                .facts
                .record(record)
                .is_some_and(|it| it.tracks_input_sharing);
            let mut annotations = Vec::from_iter(
                is_tracked.then(|| annotation(Decoration::TrackFinishWritingAMDX, [])),
            );
            match kind {
                NodeObject::Input(launch, _) if launch == self.launch(function) => {
                    entry.interface.push(variable)
                }
                NodeObject::Output | NodeObject::OutputArray => {
                    annotations.extend(self.output_annotations(function, index, kind))
                }
                _ => {
                    _ = self
                        .sema
                        .b
                        .error(span, "a node that is launched in this way cannot take this")
                }
            }
            annotations
                .extend(self.limit_annotations(function, index, |it| Some(variables[it]?.0)));
            self.sema.b.unit[variable]
                .qualifiers
                .annotations
                .extend(annotations);
            let (place, pointer) = (
                self.sema.b.variable(variable, span),
                self.sema.payload_pointer(record),
            );
            let parts = [self.address_of(place, pointer), self.sema.b.uint(0, span)];
            let count = self.sema.b.unit.types.part_count(ty)? as usize;
            Some(self.sema.b.construct(ty, &parts[..count], span))
        };
        parameters.iter().enumerate().map(argument).collect()
    }

    fn payload_variable(
        &mut self,
        parameter: VariableId,
    ) -> Option<(VariableId, NodeObject, TypeId)> {
        let crate::tree::Variable { name, ty, span, .. } = self.sema.b.unit[parameter];
        let Object::Node(kind, record) = self.sema.facts.object(ty)? else {
            return None;
        };
        let mut qualifiers = Qualifiers::new(Storage::Class(StorageClass::NodePayloadAMDX));
        qualifiers.packing = Some(RECORD_LAYOUT.packing);
        qualifiers.matrix_order = Some(RECORD_LAYOUT.order);
        let array = self.sema.payload_array(record);
        Some((
            self.sema.b.add_variable(name, array, qualifiers, span),
            kind,
            record,
        ))
    }

    fn address_of(&mut self, place: ExprId, pointer: TypeId) -> ExprId {
        let (span, ty) = (self.sema.b.span(place), self.sema.b.ty(place));
        let function =
            self.functions
                .made_instruction(&mut self.sema.b, Op::CopyObject, &[ty], pointer, span);
        let parameter = self.sema.b.unit[function].parameters[0];
        self.sema.b.unit[parameter].qualifiers.storage = Storage::ParameterReference;
        self.sema
            .b
            .call(None, function, &[place], span, |_, place, _| place)
    }

    /// Which node an output is for.
    fn output_annotations(
        &mut self,
        function: FunctionId,
        index: usize,
        kind: NodeObject,
    ) -> Vec<Annotation> {
        use NodeAttribute::{AllowSparse, ArraySize, Id, Unbounded};
        let parameter = &self.sema.b.unit[self.sema.b.unit[function].parameters[index]];
        let (own_name, span) = (parameter.name, parameter.span);
        let modifiers = self.functions[function].parameters[index].modifiers;
        let [id, size, sparse, unbounded] =
            [Id, ArraySize, AllowSparse, Unbounded].map(|it| self.node_setting(modifiers, it));
        let name = id
            .and_then(|id| self.sema.string_in(id, 0))
            .unwrap_or(own_name);
        let mut all = vec![annotation(
            Decoration::PayloadNodeNameAMDX,
            [self.node_name(name, span)],
        )];
        let base = self.node_number(id, 1);
        all.extend(
            base.map(|it| annotation(Decoration::PayloadNodeBaseIndexAMDX, [Operand::Id(it)])),
        );
        if sparse.or(unbounded).is_some() {
            all.push(annotation(Decoration::PayloadNodeSparseArrayAMDX, []));
        }
        let size = match (self.node_number(size, 0), kind) {
            _ if unbounded.is_some() => return all,
            (Some(size), _) => size,
            (None, NodeObject::Output) => self.sema.b.uint(1, span),
            (None, _) => self
                .sema
                .b
                .fail(span, "an array of outputs needs `[NodeArraySize(n)]`"),
        };
        let end = base.map_or(size, |base| {
            self.sema.b.binary(BinaryOp::Add, base, size, span)
        });
        all.push(annotation(
            Decoration::PayloadNodeArraySizeAMDX,
            [Operand::Id(end)],
        ));
        all
    }

    /// How many records a parameter can have, and whose allowance they count against.
    fn limit_annotations(
        &mut self,
        function: FunctionId,
        index: usize,
        variable_of: impl Fn(usize) -> Option<VariableId>,
    ) -> Vec<Annotation> {
        let span = self.sema.b.unit[self.sema.b.unit[function].parameters[index]].span;
        let stated = |this: &Self, index: usize, attribute| {
            this.node_setting(
                this.functions[function].parameters[index].modifiers,
                attribute,
            )
        };
        let (mut all, mut owner) = (Vec::new(), index);
        if let Some(shared) = stated(self, index, NodeAttribute::MaxRecordsSharedWith)
            && let Some(name) = self.sema.string_in(shared, 0)
        {
            let parameters = &self.sema.b.unit[function].parameters;
            let other = parameters
                .iter()
                .position(|&it| self.sema.b.unit[it].name == name);
            let other =
                other.filter(|&it| stated(self, it, NodeAttribute::MaxRecordsSharedWith).is_none());
            let Some((other, variable)) = other.and_then(|it| Some((it, variable_of(it)?))) else {
                self.sema.report_name(
                    shared.name,
                    "must name another output, which has its own limit",
                );
                return all;
            };
            let variable = Operand::Id(self.sema.b.variable(variable, span));
            all.push(annotation(
                Decoration::NodeSharesPayloadLimitsWithAMDX,
                [variable],
            ));
            owner = other;
        }
        let most = self.node_number(stated(self, owner, NodeAttribute::MaxRecords), 0);
        let most = most.unwrap_or_else(|| self.sema.b.uint(1, span));
        all.push(annotation(
            Decoration::NodeMaxPayloadsAMDX,
            [Operand::Id(most)],
        ));
        all
    }

    /// Decorates the member that is `SV_DispatchGrid`, at any depth. Gives whether there is one.
    fn mark_dispatch_grid(&mut self, ty: TypeId) -> bool {
        let (Type::Struct(id), Some(record)) =
            (self.sema.b.unit.types.get(ty), self.sema.facts.record(ty))
        else {
            return false;
        };
        record.fields.clone().into_iter().any(|field| {
            let semantic = field
                .modifiers
                .semantic
                .map(|it| self.sema.b.name(it.symbol));
            if !semantic.is_some_and(|name| name.eq_ignore_ascii_case("SV_DispatchGrid")) {
                return self.mark_dispatch_grid(field.ty);
            }
            let member = &mut self.sema.b.unit.types[id].members[field.member as usize];
            let (all, mark) = (
                &mut member.qualifiers.annotations,
                Decoration::PayloadDispatchIndirectAMDX,
            );
            all.retain(|it| it.decoration != mark);
            all.push(annotation(mark, []));
            true
        })
    }
}

fn annotation(decoration: Decoration, operands: impl IntoIterator<Item = Operand>) -> Annotation {
    Annotation {
        decoration,
        operands: operands.into_iter().collect(),
    }
}
