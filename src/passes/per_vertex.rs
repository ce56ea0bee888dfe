//! Makes each flat input that is read at a vertex an array, with an element for each vertex.
//!
//! Such a read is an `InterpolateAtVertexAMD`, which legalisation has traced to its input. Afterwards
//! only the inputs that ask for AMD's extension are read so.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::place::{self, Place};
use crate::{
    codes::{Decoration, Op, StorageClass},
    ir::{Function, Id, Module, Operand},
    source::Diagnostics,
};

const VERTICES_OF_TRIANGLE: u32 = 3;
/// The operand after the input.
const VERTEX: usize = 3;

/// Returns whether it changed anything.
pub fn run(module: &mut Module, functions: &mut [Function], diagnostics: &mut Diagnostics) -> bool {
    let inputs = flat_inputs(module, functions, diagnostics);
    for &input in &inputs {
        let (element, length) = (module.pointee(input), module.uint(VERTICES_OF_TRIANGLE));
        let array = module.intern(Op::TypeArray, None, &[element.into(), length.into()]);
        module[input].ty = Some(module.pointer_type(StorageClass::Input, array));
        module.decorate(input, None, Decoration::PerVertexKHR, &[]);
    }
    if inputs.is_empty() {
        return false;
    }
    for function in functions {
        (function.body).insert_before(|id| use_first_vertex(module, id, &inputs));
        (function.body).insert_before(|id| load_vertex(module, id, &inputs));
    }
    true
}

/// The flat inputs that are read at a vertex, in the order of their first reads.
fn flat_inputs(module: &Module, functions: &[Function], diagnostics: &mut Diagnostics) -> Vec<Id> {
    let decorated = |decoration| -> FxHashSet<Id> {
        let found = module.decorations();
        let found = found.filter(|it| it.decoration == decoration);
        found.map(|it| it.target).collect()
    };
    let flat = LazyCell::new(|| decorated(Decoration::Flat));
    let explicit = LazyCell::new(|| decorated(Decoration::ExplicitInterpAMD));
    let mut inputs = Vec::new();
    for function in functions {
        function.body.for_each_inst(&mut |id| {
            let Some(pointer) = module.vertex_read(id) else {
                return;
            };
            match place::root(module, pointer) {
                input if explicit.contains(&input) || inputs.contains(&input) => {}
                input if flat.contains(&input) => inputs.push(input),
                _ => {
                    let message = "`GetAttributeAtVertex` needs a `nointerpolation` input";
                    (diagnostics.error(module[id].span, message))
                        .help("an input that is read by vertex is no longer interpolated");
                }
            }
        });
    }
    inputs
}

/// A flat input has the value of the first vertex.
fn use_first_vertex(module: &mut Module, id: Id, inputs: &[Id]) -> Option<Id> {
    let input = module.id_operands(id).find(|it| inputs.contains(it))?;
    let element = module.part_type(module.pointee(input), 0)?;
    let ty = module.pointer_type(StorageClass::Input, element);
    let operands = [input.into(), module.uint(0).into()];
    let first = module.add(Op::AccessChain, Some(ty), &operands, module[id].span);
    module.map_operands(id, |it| if it == input { first } else { it });
    Some(first)
}

/// Turns a read at a vertex into a load, and gives the pointer for that.
fn load_vertex(module: &mut Module, id: Id, inputs: &[Id]) -> Option<Id> {
    let of_first = module.vertex_read(id)?;
    let Place { root, mut indices } = Place::of(module, of_first);
    if !inputs.contains(&root) {
        return None;
    }
    indices[0] = module.operand(id, VERTEX);
    let operands: Vec<_> = [root].into_iter().chain(indices).map(Operand::Id).collect();
    let (ty, span) = (module[of_first].ty, module[id].span);
    let pointer = module.add(Op::AccessChain, ty, &operands, span);
    module.rewrite(id, Op::Load, &[pointer.into()]);
    Some(pointer)
}
