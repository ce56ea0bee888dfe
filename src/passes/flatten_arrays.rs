//! Gives each array of arrays of descriptors the one dimension that Vulkan allows.
//!
//! Runs first, when each access chain still starts at its variable. A row that is used as a whole
//! becomes a local array of handles, which legalisation then removes.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{
    codes::{Op, StorageClass},
    ir::{Flags, Function, Id, Module, Node, Operand},
    source::{Diagnostics, Span, limits},
};

/// An array type and each array type inside it, from the outermost.
type Dimensions = SmallVec<[Id; 3]>;

struct Flattener<'a> {
    module: &'a mut Module,
    diagnostics: &'a mut Diagnostics,
    /// The shape that each flattened variable had.
    shapes: FxHashMap<Id, Dimensions>,
    /// What the function gains, and the nodes of the region that is being rewritten.
    variables: Vec<Id>,
    nodes: Vec<Node>,
}

#[inline]
pub fn is_nested(module: &Module, variable: Id) -> bool {
    module.is_descriptor(variable)
        && module.target.is_vulkan()
        && dimensions(module, module.pointee(variable))
            .nth(1)
            .is_some()
}

pub fn run(
    module: &mut Module,
    functions: &mut [Function],
    variables: &[Id],
    diagnostics: &mut Diagnostics,
) {
    let shapes: Vec<(Id, Dimensions)> = (variables.iter())
        .map(|&it| (it, dimensions(module, module.pointee(it)).collect()))
        .collect();
    for (variable, shape) in &shapes {
        let (element, lengths) = (module.innermost_element(shape[0]), shape.iter());
        let lengths: Option<Vec<_>> = lengths.map(|&ty| module.id_operands(ty).nth(1)).collect();
        let length = lengths.and_then(|all| all.into_iter().reduce(|a, b| product(module, a, b)));
        let ty = match length {
            Some(length) => module.intern(Op::TypeArray, None, &[element.into(), length.into()]),
            None => module.intern(Op::TypeRuntimeArray, None, &[element.into()]),
        };
        let class = module.class_of(*variable).expect("a variable is a pointer");
        module[*variable].ty = Some(module.pointer_type(class, ty));
    }
    let mut flattener = Flattener {
        module,
        diagnostics,
        shapes: shapes.into_iter().collect(),
        variables: Vec::new(),
        nodes: Vec::new(),
    };
    for function in functions {
        function.body.for_each_region_mut(&mut |region| {
            for node in std::mem::take(&mut region.nodes) {
                if let Node::Inst(id) = node {
                    flattener.inst(id);
                }
                flattener.nodes.push(node);
            }
            region.nodes = std::mem::take(&mut flattener.nodes);
        });
        function.variables.append(&mut flattener.variables);
    }
}

fn dimensions(module: &Module, ty: Id) -> impl Iterator<Item = Id> {
    std::iter::successors(Some(ty), |&ty| module.part_type(ty, 0))
        .take_while(|&ty| module.is_array(ty))
}

/// Of two lengths, which may be specialisation constants.
fn product(module: &mut Module, a: Id, b: Id) -> Id {
    if let Some((a, b)) = module.constant_word(a).zip(module.constant_word(b)) {
        return module.uint(a.saturating_mul(b));
    }
    let (ty, op) = (module.int_type(32, false), u32::from(Op::IMul));
    module.intern(
        Op::SpecConstantOp,
        Some(ty),
        &[op.into(), a.into(), b.into()],
    )
}

impl Flattener<'_> {
    fn inst(&mut self, id: Id) {
        let mut operands: SmallVec<[Operand; 8]> = self.module.operands(id).into();
        let span = self.module[id].span;
        if self.module[id].op != Op::AccessChain {
            for (position, operand) in operands.into_iter().enumerate() {
                if let Some(variable) = operand.id().filter(|it| self.shapes.contains_key(it)) {
                    self.module.operands_mut(id)[position] = self.copy(variable, &[], span).into();
                }
            }
            return;
        }
        let variable = self.module.operand(id, 0);
        let Some(count) = self.shapes.get(&variable).map(|shape| shape.len()) else {
            return;
        };
        let indices: SmallVec<[Id; 4]> = self.module.id_operands(id).skip(1).take(count).collect();
        if indices.len() == count {
            operands.drain(1..count);
            operands[1] = self.flat_index(variable, &indices, span).into();
            self.module.set_operands(id, &operands);
        } else {
            let copy = self.copy(variable, &indices, span);
            self.module.rewrite(id, Op::CopyObject, &[copy.into()]);
            self.module[id].flags = Flags::empty();
        }
    }

    fn flat_index(&mut self, variable: Id, indices: &[Id], span: Span) -> Id {
        let (shape, mut flat) = (self.shapes[&variable].clone(), self.module.uint(0));
        for (&ty, &index) in shape.iter().zip(indices) {
            let length = self.module.id_operands(ty).nth(1).unwrap_or(flat);
            flat = self.multiply_add(flat, length, index, span);
        }
        flat
    }

    fn multiply_add(&mut self, a: Id, b: Id, mut c: Id, span: Span) -> Id {
        let (module, nodes) = (&mut *self.module, &mut self.nodes);
        let uint = Some(module.int_type(32, false));
        if module.width(module.type_of(c)) != 32 {
            c = module.append(nodes, Op::UConvert, uint, &[c.into()], span);
        }
        let product = match [a, b, c].map(|value| module.constant_word(value)) {
            [Some(0), ..] => return c,
            [Some(a), Some(b), Some(c)] => return module.uint(a.wrapping_mul(b).wrapping_add(c)),
            [Some(_), Some(_), _] => product(module, a, b),
            _ => module.append(nodes, Op::IMul, uint, &[a.into(), b.into()], span),
        };
        module.append(nodes, Op::IAdd, uint, &[product.into(), c.into()], span)
    }

    /// A local variable that holds the part of `variable` at too few indices.
    fn copy(&mut self, variable: Id, indices: &[Id], span: Span) -> Id {
        let shape = &self.shapes[&variable][indices.len()..];
        let count = shape.iter().try_fold(1_usize, |count, &ty| {
            count.checked_mul(self.module.part_count(ty)? as usize)
        });
        let local = self.module.variable(StorageClass::Function, shape[0], span);
        self.variables.push(local);
        if count.is_none_or(|count| count > limits::LISTED_ELEMENTS)
            || self.module.bound() > limits::INSTRUCTIONS
        {
            self.diagnostics
                .error(
                    span,
                    "this array of arrays of resources must be indexed in every dimension",
                )
                .help("only a short array of a fixed size can be used as a whole");
            return local;
        }
        let operands = [
            local.into(),
            self.load(variable, &mut indices.to_vec(), span).into(),
        ];
        self.module
            .append(&mut self.nodes, Op::Store, None, &operands, span);
        local
    }

    fn load(&mut self, variable: Id, indices: &mut Vec<Id>, span: Span) -> Id {
        let Some(&ty) = self.shapes[&variable].get(indices.len()) else {
            let element = self.module.innermost_element(self.module.pointee(variable));
            let ty = self
                .module
                .pointer_type(StorageClass::UniformConstant, element);
            let operands = [
                variable.into(),
                self.flat_index(variable, indices, span).into(),
            ];
            let pointer =
                self.module
                    .append(&mut self.nodes, Op::AccessChain, Some(ty), &operands, span);
            return self.module.append(
                &mut self.nodes,
                Op::Load,
                Some(element),
                &[pointer.into()],
                span,
            );
        };
        let mut elements = Vec::new();
        for index in 0..self.module.part_count(ty).unwrap_or(0) {
            indices.push(self.module.uint(index));
            elements.push(self.load(variable, indices, span).into());
            indices.pop();
        }
        self.module.append(
            &mut self.nodes,
            Op::CompositeConstruct,
            Some(ty),
            &elements,
            span,
        )
    }
}
