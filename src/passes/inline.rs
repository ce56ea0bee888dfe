//! Replaces calls with their functions' bodies, and drops the functions that are left uncalled.
//!
//! Bodies go into the outermost caller directly, so a chain of calls costs its length and no more.

use super::{
    call_graph::CallGraph, clone::Cloner, merge_returns, place::OpaqueTypes, write_through,
};
use crate::{
    codes::{FunctionControl, Op, StorageClass},
    ir::{Exit, Function, Id, Module, Node, Region},
    source::limits,
};

#[derive(Clone, Copy)]
pub struct Policy {
    /// Inline the functions that pass handles, and those whose calls are not legal.
    pub legalises: bool,
    pub optional: Optional,
}

/// Which other functions to inline.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Optional {
    None,
    /// Those that do not refuse it, while there is room.
    WithinBudget,
    All,
}

/// The instructions that optional inlining may add: so many, and as many again as the module has.
const OPTIONAL_GROWTH: usize = 50_000;

pub fn run(module: &mut Module, functions: &mut Vec<Function>, policy: Policy) {
    let graph = CallGraph::new(module, functions);
    let pending = plan(module, functions, &graph, policy);
    let mut inliner = Inliner {
        cloner: Cloner::new(module),
        module,
        stays: graph.is_root.clone(),
        graph: &graph,
        callees: std::mem::take(functions)
            .into_iter()
            .zip(pending)
            .map(Callee::new)
            .collect(),
        variables: Vec::new(),
    };
    for &index in &graph.order {
        if inliner.stays[index]
            && let Some(mut function) = inliner.callees[index].function.take()
        {
            inliner.region(&mut function.body, Site::default());
            function.variables.append(&mut inliner.variables);
            functions.push(function);
        }
    }
}

/// For each function, the number of calls to inline, counting those in copies of its callers.
fn plan(module: &Module, functions: &[Function], graph: &CallGraph, policy: Policy) -> Vec<usize> {
    let mut required = uses_handles(module, functions, graph, policy.legalises);
    let mut sites = vec![0_usize; functions.len()];
    let mut optional_room = OPTIONAL_GROWTH + module.bound();
    let mut room = limits::EXPANDED_INSTRUCTIONS;
    for &index in &graph.order {
        let function = &functions[index];
        let mut size = function.parameters.len() + 1;
        function.body.for_each_inst(&mut |_| size += 1);
        let growth = size.saturating_mul(sites[index].saturating_sub(1));
        let is_refused = module.operands(function.id)[0]
            .literal()
            .is_some_and(|control| control & FunctionControl::DontInline.0 != 0);
        let is_wanted = match policy.optional {
            Optional::None => false,
            Optional::WithinBudget => !is_refused && growth <= optional_room,
            Optional::All => true,
        };
        let is_inlined = (is_wanted || required[index]) && growth <= room && sites[index] > 0;
        if is_inlined {
            (room, optional_room) = (room - growth, optional_room.saturating_sub(growth));
        } else {
            sites[index] = 0;
        }
        let copies = sites[index] + usize::from(!is_inlined || graph.is_root[index]);
        for &(call, callee) in &graph.calls[index] {
            sites[callee] = sites[callee].saturating_add(copies);
            required[callee] |=
                policy.legalises && !is_legal_call(module, call, &functions[callee], is_inlined);
        }
    }
    sites
}

/// Whether each argument has its parameter's type, and each pointer is a whole variable.
fn is_legal_call(module: &Module, call: Id, callee: &Function, caller_is_inlined: bool) -> bool {
    module
        .id_operands(call)
        .skip(1)
        .zip(&callee.parameters)
        .all(|(argument, &parameter)| {
            let ty = module.type_of(argument);
            let is_passable = match (module.pointer(ty), module[argument].op) {
                (None | Some((StorageClass::PhysicalStorageBuffer, _)), _) => true,
                (Some((StorageClass::Function, _)), Op::FunctionParameter) => !caller_is_inlined,
                (Some((StorageClass::Function, _)), Op::Variable) => true,
                _ => false,
            };
            is_passable && ty == module.type_of(parameter)
        })
}

/// The functions that take or return a handle, or that can reach one in a `Private` variable.
pub fn uses_handles(
    module: &Module,
    functions: &[Function],
    graph: &CallGraph,
    legalises: bool,
) -> Vec<bool> {
    let mut found = vec![false; functions.len()];
    if !legalises {
        return found;
    }
    let opaque = OpaqueTypes::new(module);
    let is_unstorable = |value: Id| {
        let ty = module.type_of(value);
        opaque.is_unstorable(
            module,
            module.pointer(ty).map_or(ty, |(_, pointee)| pointee),
        )
    };
    let holds_handle =
        |id| module.global_class(id) == Some(StorageClass::Private) && is_unstorable(id);
    if module.ids().any(holds_handle) {
        for &index in graph.order.iter().rev() {
            found[index] = graph.calls[index].iter().any(|&(_, callee)| found[callee]);
            (functions[index].body)
                .for_each_inst(&mut |id| found[index] |= module.id_operands(id).any(holds_handle));
        }
    }
    for (function, found) in functions.iter().zip(&mut found) {
        *found |= opaque.holds_handle(module, module.type_of(function.id))
            || function.parameters.iter().copied().any(is_unstorable)
            || write_through::may_receive(module, function);
    }
    found
}

struct Callee {
    function: Option<Function>,
    /// The calls that are still to be inlined. The last one takes the body, and needs no copy.
    pending: usize,
    /// Known once it has one return: its depth, and whether it can end the invocation.
    shape: Option<(usize, bool)>,
}

impl Callee {
    fn new((function, pending): (Function, usize)) -> Self {
        Self {
            function: Some(function),
            pending,
            shape: None,
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Site {
    depth: usize,
    /// SPIR-V lets nothing end the invocation there.
    in_continuing: bool,
}

struct Inliner<'a> {
    module: &'a mut Module,
    graph: &'a CallGraph,
    callees: Vec<Callee>,
    stays: Vec<bool>,
    cloner: Cloner,
    /// The variables that the caller gains.
    variables: Vec<Id>,
}

impl Inliner<'_> {
    fn region(&mut self, region: &mut Region, site: Site) {
        let mut rest = std::mem::take(&mut region.nodes);
        region.nodes.reserve(rest.len());
        rest.reverse();
        while let Some(mut node) = rest.pop() {
            if let Node::Inst(id) = node {
                match self.body_for(id, site) {
                    Some(function) => self.splice(id, function, &mut region.nodes, &mut rest),
                    None => region.nodes.push(node),
                }
                continue;
            }
            let is_loop = matches!(node, Node::Loop(_));
            for (index, inner) in node.regions_mut().enumerate() {
                self.region(
                    inner,
                    Site {
                        depth: site.depth + 1,
                        in_continuing: site.in_continuing || is_loop && index == 1,
                    },
                );
            }
            region.nodes.push(node);
        }
    }

    /// What replaces an instruction, if anything does.
    fn body_for(&mut self, id: Id, site: Site) -> Option<Function> {
        let callee = self.graph.callee(self.module, id)?;
        let function = self.instantiate(callee, site);
        self.stays[callee] |= function.is_none();
        function
    }

    /// A body of its own for one call, if the call is to be inlined and can be.
    fn instantiate(&mut self, index: usize, site: Site) -> Option<Function> {
        let callee = &mut self.callees[index];
        let function = callee.function.as_mut().filter(|_| callee.pending > 0)?;
        let (depth, terminates) = *callee.shape.get_or_insert_with(|| {
            merge_returns::run(self.module, function);
            let mut terminates = false;
            function.body.for_each_region(&mut |region| {
                terminates |= matches!(region.exit, Exit::Terminate(_))
            });
            (function.body.depth(), terminates)
        });
        if site.depth + depth > limits::CONTROL_FLOW_NESTING || terminates && site.in_continuing {
            return None;
        }
        callee.pending -= 1;
        if callee.pending == 0 && !self.stays[index] {
            return callee.function.take();
        }
        let (mut parameters, mut variables) =
            (function.parameters.clone(), function.variables.clone());
        self.cloner.renew_all(self.module, &mut parameters);
        self.cloner.renew_all(self.module, &mut variables);
        let body = self.cloner.contents(self.module, &function.body);
        Some(Function {
            id: function.id,
            parameters,
            variables,
            body,
        })
    }

    /// The parameters become copies of the arguments, and the call a copy of the result.
    fn splice(&mut self, call: Id, function: Function, done: &mut Vec<Node>, rest: &mut Vec<Node>) {
        for (index, parameter) in function.parameters.into_iter().enumerate() {
            self.module
                .make_copy(parameter, self.module.operand(call, index + 1));
            done.push(Node::Inst(parameter));
        }
        self.variables.extend(function.variables);
        let ty = self.module.type_of(call);
        if self.module[ty].op != Op::TypeVoid {
            let result = match function.body.exit {
                Exit::Return(Some(value)) => value,
                _ => self.module.undef(ty),
            };
            self.module.rewrite(call, Op::CopyObject, &[result.into()]);
            rest.push(Node::Inst(call));
        }
        rest.extend(function.body.nodes.into_iter().rev());
    }
}
