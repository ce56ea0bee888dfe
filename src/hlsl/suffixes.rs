//! What follows the colons of a declarator: a semantic, a register, an offset or a bit-field's
//! width.

use super::Checker;
use crate::{
    source::{List, Span},
    syntax::ast::{self, Name},
    tree::RegisterClass,
};

/// `register(t3, space1)`
#[derive(Clone, Copy, Default)]
pub struct Register {
    pub slot: Option<(RegisterClass, u32)>,
    pub space: Option<u32>,
}

/// What follows the colons of a declarator.
#[derive(Clone, Copy, Default)]
pub struct Suffixes {
    pub semantic: Option<Name>,
    pub register: Register,
    /// Of `packoffset`, in bytes.
    pub offset: Option<u32>,
    pub width: Option<ast::ExprId>,
}

impl Checker<'_, '_> {
    pub(super) fn suffixes(&mut self, written: List<ast::Attribute>) -> Suffixes {
        let (mut suffixes, ast) = (Suffixes::default(), self.ast);
        for suffix in &ast[written] {
            let arguments = &ast[suffix.arguments];
            match self.sema.b.name(suffix.name.symbol) {
                "" => suffixes.width = arguments.first().copied(),
                "register" => self.register(arguments, &mut suffixes.register),
                "packoffset" => suffixes.offset = self.pack_offset(arguments, suffix.name.span),
                // A ray payload's access qualifiers, which SPIR-V does without.
                "read" | "write" => {}
                _ if !arguments.is_empty() => {
                    self.sema.restrict(|it| it.unknown_suffix(suffix.name))
                }
                _ => {
                    self.sema.restrict(|it| it.name(suffix.name));
                    suffixes.semantic = Some(suffix.name);
                }
            }
        }
        suffixes
    }

    /// `c12` as its letters and its number.
    fn lettered(&self, expr: ast::ExprId) -> Option<(String, u32)> {
        let (letters, digits) = split_index(self.sema.b.name(self.ast.last_name(expr)?.symbol));
        Some((
            letters.to_ascii_lowercase(),
            if digits.is_empty() {
                0
            } else {
                digits.parse().ok()?
            },
        ))
    }

    fn register(&mut self, arguments: &[ast::ExprId], register: &mut Register) {
        let (mut has_slot, mut has_space) = (false, false);
        for (position, &argument) in arguments.iter().enumerate() {
            let (name, extra) = match self.ast[argument].kind {
                ast::ExprKind::Index(name, extra) => {
                    let extra = self.expression(extra);
                    (
                        name,
                        self.sema
                            .constant_count(extra, "a register's offset")
                            .unwrap_or(0),
                    )
                }
                _ => (argument, 0),
            };
            let (lettered, span) = (self.lettered(name), self.ast[argument].span);
            match lettered
                .as_ref()
                .map(|(letters, number)| (letters.as_bytes(), *number))
            {
                Some((b"space", space)) => {
                    register.space = Some(space);
                    if std::mem::replace(&mut has_space, true) {
                        self.sema.restrict(|it| it.second_space(span));
                    }
                }
                Some((&[letter], number)) if let Some(class) = RegisterClass::of(letter.into()) => {
                    if std::mem::replace(&mut has_slot, true) {
                        self.sema.restrict(|it| it.second_register(span));
                    }
                    register.slot = Some((class, number.saturating_add(extra)))
                }
                Some(_)
                    if position + 1 < arguments.len()
                        && let Some((profile, _)) = &lettered =>
                {
                    self.sema.restrict(|it| it.profile(profile, span))
                }
                _ => {
                    _ = self.sema.b.error(
                        span,
                        "a register is `b`, `s`, `t`, `u` or `c` and a \
                     number, as in `register(t0, space1)`",
                    )
                }
            }
        }
    }

    fn pack_offset(&mut self, arguments: &[ast::ExprId], span: Span) -> Option<u32> {
        let parse = |&argument: &ast::ExprId| {
            let (register, component) = match self.ast[argument].kind {
                ast::ExprKind::Member(register, name) => (
                    register,
                    "xyzw"
                        .find(self.sema.b.name(name.symbol))
                        .or("rgba".find(self.sema.b.name(name.symbol)))?,
                ),
                _ => (argument, 0),
            };
            let (_, number) = self
                .lettered(register)
                .filter(|(letters, _)| letters == "c")?;
            number.checked_mul(16)?.checked_add(component as u32 * 4)
        };
        let offset = arguments.first().and_then(parse);
        if offset.is_none() {
            self.sema.b.error(
                span,
                "`packoffset` takes a register and perhaps a component, as in `packoffset(c1.y)`",
            );
        }
        offset
    }
}

/// `TEXCOORD` and `3`
pub fn split_index(name: &str) -> (&str, &str) {
    name.split_at(
        name.trim_end_matches(|letter: char| letter.is_ascii_digit())
            .len(),
    )
}
