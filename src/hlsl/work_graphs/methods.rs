//! The methods and subscripts of a node's inputs, outputs and records.

use super::{Launch, NodeObject, Visibility};
use crate::{
    codes::{Op, Scope},
    hlsl::{
        intrinsics::{Call, Intrinsics},
        sema::Steps,
        types::Object,
    },
    source::Span,
    tree::{ExprId, ExprKind, TypeId},
};

impl Intrinsics<'_, '_> {
    /// None if the object has no such method, or it takes other arguments.
    pub fn node_method(
        &mut self,
        object: ExprId,
        (kind, record): (NodeObject, TypeId),
        call: &Call,
    ) -> Option<ExprId> {
        use NodeObject::{Input, Output, OutputRecords};
        let (span, has_data) = (call.span, record != TypeId::VOID);
        let pointer = self.sema.b.member(object, 0, span);
        Some(
            match (kind, self.sema.b.name(call.name.symbol), call.arguments) {
                (Input(..) | OutputRecords(_), "Get", []) if has_data => {
                    let first = self.sema.b.uint(0, span);
                    self.payload(pointer, (kind, record), first, span)
                }
                (Input(Launch::Coalescing, _) | OutputRecords(_), "Get", &[index]) if has_data => {
                    self.payload(pointer, (kind, record), index, span)
                }
                (Input(Launch::Coalescing, _), "Count", []) => self.instruction(
                    Op::NodePayloadArrayLengthAMDX,
                    &[pointer],
                    TypeId::UINT,
                    span,
                ),
                (Input(Launch::Broadcasting, true), "FinishedCrossGroupSharing", []) => {
                    if !self.sema.facts.record(record)?.tracks_input_sharing {
                        let name = self.sema.b.type_name(record);
                        let message =
                            format!("this needs `struct [NodeTrackRWInputSharing] {name}`");
                        return Some(self.sema.b.fail(span, message));
                    }
                    self.instruction(
                        Op::FinishWritingNodePayloadAMDX,
                        &[pointer],
                        TypeId::BOOL,
                        span,
                    )
                }
                (OutputRecords(_), "OutputComplete", []) => self.enqueue(pointer, span),
                (Output, "IsValid", []) => self.with_output(object, |this, output| {
                    this.instruction(Op::IsNodePayloadValidAMDX, &output, TypeId::BOOL, span)
                }),
                (Output, method, &[count]) => {
                    let (visibility, gives_records) = match method {
                        "GetThreadNodeOutputRecords" => (Visibility::Thread, true),
                        "GetGroupNodeOutputRecords" => (Visibility::Group, true),
                        "ThreadIncrementOutputCount" => (Visibility::Thread, false),
                        "GroupIncrementOutputCount" => (Visibility::Group, false),
                        _ => return None,
                    };
                    (gives_records == has_data)
                        .then(|| self.allocate(object, record, visibility, count))?
                }
                _ => return None,
            },
        )
    }

    /// None if `object` is none of those that can be indexed.
    pub fn node_subscript(&mut self, object: ExprId, index: ExprId, span: Span) -> Option<ExprId> {
        let Object::Node(kind, record) = self.sema.facts.object(self.sema.b.ty(object))? else {
            return None;
        };
        let pointer = self.sema.b.member(object, 0, span);
        match kind {
            NodeObject::OutputArray => {
                let name = if record == TypeId::VOID {
                    "EmptyNodeOutput"
                } else {
                    "NodeOutput"
                };
                let output = self.sema.node_type(NodeObject::Output, record, name);
                let index = self.sema.implicit(index, TypeId::UINT);
                Some(self.sema.b.construct(output, &[pointer, index], span))
            }
            NodeObject::Input(Launch::Coalescing, _) | NodeObject::OutputRecords(_) => {
                (record != TypeId::VOID).then(|| self.payload(pointer, (kind, record), index, span))
            }
            _ => None,
        }
    }

    /// The first argument of `Barrier`, with a node's memory counted among the buffers.
    pub fn barrier_memory(&mut self, memory: ExprId) -> ExprId {
        const UAV_MEMORY: i128 = 1;
        const NODE_MEMORY: i128 = 4 | 8;
        let flags = match (
            self.sema.facts.object(self.sema.b.ty(memory)),
            self.sema.b.unit.integer(memory),
        ) {
            (Some(Object::Node(..)), _) => UAV_MEMORY,
            (_, Some(flags)) if flags & NODE_MEMORY != 0 => flags | UAV_MEMORY,
            _ => return memory,
        };
        self.sema.b.uint(flags as u32, self.sema.b.span(memory))
    }

    fn payload(
        &mut self,
        pointer: ExprId,
        (kind, record): (NodeObject, TypeId),
        index: ExprId,
        span: Span,
    ) -> ExprId {
        let (array, index) = (
            self.sema.payload_array(record),
            self.sema.integer_index(index),
        );
        let array = self.sema.b.node(ExprKind::Deref(pointer), array, span);
        if let NodeObject::Input(_, false) = kind {
            self.wiring.read_only_inputs.insert(array);
        }
        self.sema.b.index(array, index, span)
    }

    /// Gives `build` the pointer and the node index of an output, which is evaluated once.
    fn with_output(
        &mut self,
        output: ExprId,
        build: impl FnOnce(&mut Self, [ExprId; 2]) -> ExprId,
    ) -> ExprId {
        let (mut steps, span) = (Steps::default(), self.sema.b.span(output));
        let held = steps.copy(&mut self.sema.b, output);
        let parts = [0, 1].map(|member| self.sema.b.member(held, member, span));
        let built = build(self, parts);
        steps.then(&mut self.sema.b, built)
    }

    /// Records without data have nothing to wait for, so they are enqueued at once.
    fn allocate(
        &mut self,
        output: ExprId,
        record: TypeId,
        visibility: Visibility,
        count: ExprId,
    ) -> ExprId {
        let span = self.sema.b.span(output);
        let (scope, name) = match visibility {
            Visibility::Thread => (Scope::Invocation, "ThreadNodeOutputRecords"),
            Visibility::Group => (Scope::Workgroup, "GroupNodeOutputRecords"),
        };
        let (scope, count) = (
            self.sema.b.uint(scope.0, span),
            self.sema.implicit(count, TypeId::UINT),
        );
        let pointer = self.with_output(output, |this, [variable, index]| {
            let operands = [scope, count, index, variable];
            this.instruction(
                Op::AllocateNodePayloadsAMDX,
                &operands,
                this.sema.b.ty(variable),
                span,
            )
        });
        if record == TypeId::VOID {
            return self.enqueue(pointer, span);
        }
        let records = self
            .sema
            .node_type(NodeObject::OutputRecords(visibility), record, name);
        self.sema.b.construct(records, &[pointer], span)
    }

    fn enqueue(&mut self, pointer: ExprId, span: Span) -> ExprId {
        self.instruction(Op::EnqueueNodePayloadsAMDX, &[pointer], TypeId::VOID, span)
    }
}
