//! What HLSL forbids, though glslang lets it pass and it could be given a meaning.
//!
//! A shader that breaks one of these would not build for Direct3D. They are only checks: nothing
//! here changes what is built.

mod declarations;
mod entry_points;
mod operands;
mod registers;

use super::sema::Sema;
use crate::{check::Builder, syntax::ast::Name};

pub struct Restrictions<'c, 'a> {
    b: &'c mut Builder<'a>,
}

impl<'a> Sema<'a> {
    /// Runs some of the checks, in a dialect that has them.
    pub fn restrict(&mut self, check: impl FnOnce(&mut Restrictions<'_, 'a>)) {
        if self.conventions.enforces_restrictions {
            check(&mut Restrictions { b: &mut self.b });
        }
    }
}

impl Restrictions<'_, '_> {
    fn report(&mut self, name: Name, problem: &str) {
        let message = format!("`{}` {problem}", self.b.name(name.symbol));
        self.b.error(name.span, message);
    }
}
