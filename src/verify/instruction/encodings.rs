//! The floats of SPV_EXT_ocp_microscaling_types, which can only be unpacked.

use crate::{
    codes::{FpEncoding as E, Op},
    ir::Id,
    verify::{
        context::Context,
        facts::Class,
        violation::{Verdict, prohibit},
    },
};

fn encoding(context: &Context, value: Id) -> Option<E> {
    let scalar = || context.scalar(context.module.type_of(value));
    (context.facts(value).is(Class::ENCODED_FLOAT))
        .then(|| context.module.float_encoding(scalar()))?
}

fn is_sub_byte(encoding: Option<E>) -> bool {
    matches!(
        encoding,
        Some(E::Float6E2M3EXT | E::Float6E3M2EXT | E::Float4E2M1EXT)
    )
}

fn is_microscaling(encoding: Option<E>) -> bool {
    is_sub_byte(encoding) || matches!(encoding, Some(E::Float8UnsignedE8M0EXT | E::MXInt8EXT))
}

pub fn conversion(context: &Context, id: Id) -> Verdict {
    let [to, from] =
        [id, context.module.operand(id, 0)].map(|it| is_microscaling(encoding(context, it)));
    prohibit! {
        (to || from) && context.module[id].op != Op::FConvert => "OpConvertFToU-12465",
            "a microscaling float cannot be converted to or from an integer";
        to => "OpFConvert-12466", "nothing can be converted to a microscaling float";
    }
    Ok(())
}

pub fn extraction(context: &Context, id: Id) -> Verdict {
    prohibit! {
        !is_sub_byte(encoding(context, id)) => "Result-12468",
            "only a float of four or six bits can be extracted from an integer";
    }
    Ok(())
}
