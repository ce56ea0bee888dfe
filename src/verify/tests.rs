//! Ill-formed modules that only a bug of ours could make.

use super::*;
use crate::{
    codes::Op,
    ir::{Exit, Id, If, Node, Region},
};

/// `abs`, with a change to its `if` and to the negation inside that.
fn absolute_value(damage: impl FnOnce(&mut Module, &mut If, Id) -> Option<Id>) -> Module {
    let mut module = Module::default();
    let (int, bool, zero) = (module.int_type(32, true), module.bool_type(), module.int(0));
    let signature = module.intern(Op::TypeFunction, None, &[int.into(), int.into()]);
    let mut add = |op, ty, operands: &[_]| module.add(op, Some(ty), operands, Span::NONE);
    let id = add(Op::Function, int, &[0.into(), signature.into()]);
    let x = add(Op::FunctionParameter, int, &[]);
    let condition = add(Op::SLessThan, bool, &[x.into(), zero.into()]);
    let negated = add(Op::SNegate, int, &[x.into()]);
    let result = add(Op::Phi, int, &[]);
    let arm = |nodes, value| Region {
        nodes,
        exit: Exit::Yield([value][..].into()),
        ..Region::default()
    };
    let mut branch = If {
        condition,
        control: 0,
        then: arm(vec![Node::Inst(negated)], negated),
        otherwise: arm(Vec::new(), x),
        results: [result][..].into(),
    };
    let returned = damage(&mut module, &mut branch, negated).unwrap_or(result);
    module.globals.push(id);
    module.functions.push(Function {
        id,
        parameters: vec![x],
        variables: Vec::new(),
        body: Region {
            nodes: vec![Node::Inst(condition), Node::If(Box::new(branch))],
            exit: Exit::Return(Some(returned)),
            ..Region::default()
        },
    });
    module
}

fn bug_in(module: &Module) -> Option<String> {
    let diagnostics = &mut Diagnostics::default();
    let outcome = run(module, BlockRules::default(), diagnostics);
    assert!(!diagnostics.has_errors(), "the source is not to blame");
    outcome.err().map(|bug| bug.message)
}

#[test]
fn a_sound_function_passes_and_prints() {
    let module = absolute_value(|_, _, _| None);
    assert_eq!(bug_in(&module), None);
    assert_eq!(
        module.display(&module.functions).to_string(),
        "\
fn %0(%1: i32) -> i32 {
    %2: bool = SLessThan %1 i32(0)
    %3: i32 = if %2 {
        %4: i32 = SNegate %1
        yield %4
    } else {
        yield %1
    }
    return %3
}
"
    );
}

#[test]
fn a_value_is_out_of_sight_after_its_region() {
    let module = absolute_value(|_, _, negated| Some(negated));
    assert_eq!(
        bug_in(&module).unwrap(),
        "an `OpSNegate` is used where it is not defined"
    );
}

#[test]
fn an_exit_passes_a_value_to_each_phi() {
    let module = absolute_value(|_, branch, _| {
        branch.otherwise.exit = Exit::default();
        None
    });
    assert_eq!(
        bug_in(&module).unwrap(),
        "an exit does not pass what its phis take"
    );
}

#[test]
#[cfg_attr(
    debug_assertions,
    should_panic = "after sroa: operand 1 of `OpLoad` must be a pointer, not `i32`"
)]
fn a_debug_build_names_the_pass_that_breaks_a_type() {
    let module = absolute_value(|module, _, negated| {
        module[negated].op = Op::Load;
        None
    });
    assert!(bug_in(&module).is_some());
    after_pass(&module, &module.functions, "sroa");
}
