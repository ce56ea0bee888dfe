//! The integer expressions of `#if` and `#line`: 32 bits wide in GLSL, and 64 in HLSL.

use super::{
    Punct, TokenKind,
    lexer::Lexeme,
    macros::{Body, Computed},
    reader::Preprocessor,
};
use crate::source::{Span, Symbol, limits};

#[derive(Clone, Copy)]
struct Value {
    bits: i64,
    unsigned: bool,
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self {
            bits: truth.into(),
            unsigned: false,
        }
    }
}

/// Reads the expressions of one directive, whose tokens are the preprocessor's whole input.
pub struct Evaluator<'p, 'a> {
    preprocessor: &'p mut Preprocessor<'a>,
    pub next: Option<Lexeme>,
    directive: Span,
    depth: u16,
}

impl<'a> Preprocessor<'a> {
    pub fn condition(&mut self, directive: Span) -> bool {
        let value = self.evaluate_line(directive, |evaluator| evaluator.integer());
        value.is_some_and(|value| value != 0)
    }

    /// Gives `read` the rest of the line, all of which it must use.
    pub fn evaluate_line<T>(
        &mut self,
        directive: Span,
        read: impl FnOnce(&mut Evaluator<'_, 'a>) -> Option<T>,
    ) -> Option<T> {
        self.within_line(|preprocessor| {
            let next = preprocessor.next_expanded();
            let mut evaluator = Evaluator {
                preprocessor,
                next,
                directive,
                depth: 0,
            };
            let result = read(&mut evaluator)?;
            match evaluator.next {
                None => Some(result),
                Some(_) => evaluator.expected("an operator or the end of the line"),
            }
        })
    }
}

fn precedence(operator: Punct) -> Option<u8> {
    use Punct::*;
    Some(match operator {
        Question => 1,
        PipePipe => 2,
        AmpAmp => 3,
        Pipe => 4,
        Caret => 5,
        Amp => 6,
        EqualEqual | BangEqual => 7,
        Less | Greater | LessEqual | GreaterEqual => 8,
        ShiftLeft | ShiftRight => 9,
        Plus | Minus => 10,
        Star | Slash | Percent => 11,
        _ => return None,
    })
}

const UNARY_PRECEDENCE: u8 = 12;

/// None for a division by zero.
fn apply(operator: Punct, left: Value, right: Value) -> Option<Value> {
    use Punct::*;
    let shifts = matches!(operator, ShiftLeft | ShiftRight);
    let unsigned = left.unsigned || (right.unsigned && !shifts);
    let widen = |value: Value| {
        if unsigned {
            i128::from(value.bits as u64)
        } else {
            value.bits.into()
        }
    };
    let (a, b) = (widen(left), widen(right));
    let count = (right.bits as u64).min(64);
    let wide = match operator {
        PipePipe => return Some((a != 0 || b != 0).into()),
        AmpAmp => return Some((a != 0 && b != 0).into()),
        EqualEqual => return Some((a == b).into()),
        BangEqual => return Some((a != b).into()),
        Less => return Some((a < b).into()),
        Greater => return Some((a > b).into()),
        LessEqual => return Some((a <= b).into()),
        GreaterEqual => return Some((a >= b).into()),
        Pipe => a | b,
        Caret => a ^ b,
        Amp => a & b,
        ShiftLeft => a << count,
        ShiftRight => a >> count,
        Plus => a + b,
        Minus => a - b,
        Star => a.wrapping_mul(b),
        Slash => a.checked_div(b)?,
        _ => a.checked_rem(b)?,
    };
    Some(Value {
        bits: wide as i64,
        unsigned,
    })
}

fn literal(text: &str) -> Option<Value> {
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let bits = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => u64::from_str_radix(&digits[2..], 16),
        [b'0', b'b' | b'B', ..] => u64::from_str_radix(&digits[2..], 2),
        [b'0', ..] => u64::from_str_radix(digits, 8),
        _ => digits.parse(),
    };
    let bits = bits.ok()? as i64;
    Some(Value {
        bits,
        unsigned: bits < 0 || text.contains(['u', 'U']),
    })
}

impl Evaluator<'_, '_> {
    pub fn integer(&mut self) -> Option<i64> {
        Some(self.expression(0, true)?.bits)
    }

    pub fn advance(&mut self) {
        self.next = self.preprocessor.next_expanded();
    }

    fn expect(&mut self, punct: Punct) -> Option<()> {
        match self.next {
            Some(lexeme) if lexeme.kind == TokenKind::Punct(punct) => self.advance(),
            _ => self.expected(&format!("`{}`", punct.text()))?,
        }
        Some(())
    }

    fn expected<T>(&mut self, what: &str) -> Option<T> {
        let (span, found) = match self.next {
            Some(lexeme) => (
                lexeme.span,
                format!(
                    "`{}`",
                    lexeme.kind.spelling(&self.preprocessor.session.names)
                ),
            ),
            None => (self.directive, "the end of the line".to_owned()),
        };
        self.fail(span, format!("expected {what}, found {found}"))
    }

    fn fail<T>(&mut self, span: Span, message: String) -> Option<T> {
        if !self.preprocessor.is_abandoned() {
            self.preprocessor.error(span, message);
        }
        None
    }

    fn narrow(&self, value: Value) -> Value {
        match self.preprocessor.rules.is_glsl() {
            true => Value {
                bits: (value.bits as i32).into(),
                unsigned: false,
            },
            false => value,
        }
    }

    /// Operators that bind at least as tightly as `least`. What is not `evaluated` cannot be wrong.
    fn expression(&mut self, least: u8, evaluated: bool) -> Option<Value> {
        if self.depth == limits::NESTING {
            let message = format!("the condition is nested more than {} deep", limits::NESTING);
            return self.fail(self.directive, message);
        }
        self.depth += 1;
        let mut left = self.operand(evaluated).map(|value| self.narrow(value))?;
        while let Some(Lexeme {
            kind: TokenKind::Punct(operator),
            span,
            ..
        }) = self.next
            && let Some(level) = precedence(operator).filter(|&level| level >= least)
        {
            self.advance();
            let truth = left.bits != 0;
            if operator == Punct::Question {
                let then = self.expression(0, evaluated && truth)?;
                self.expect(Punct::Colon)?;
                let otherwise = self.expression(level, evaluated && !truth)?;
                left = if truth { then } else { otherwise };
                continue;
            }
            let decided = operator
                == if truth {
                    Punct::PipePipe
                } else {
                    Punct::AmpAmp
                };
            let right = self.expression(level + 1, evaluated && !decided)?;
            left = match apply(operator, left, right) {
                Some(value) => self.narrow(value),
                None if evaluated => return self.fail(span, "division by zero".to_owned()),
                None => left,
            };
        }
        self.depth -= 1;
        Some(left)
    }

    fn operand(&mut self, evaluated: bool) -> Option<Value> {
        let value = match self.next.map(|lexeme| (lexeme.kind, lexeme.span)) {
            Some((TokenKind::Identifier(name), span)) => self.name(name, span, evaluated)?,
            Some((TokenKind::Number(text), _)) => {
                match literal(&self.preprocessor.session.names[text]) {
                    Some(value) => value,
                    None => self.expected("an integer")?,
                }
            }
            Some((TokenKind::Character(text), _)) => {
                match self.preprocessor.session.names[text].as_bytes() {
                    &[byte] => Value {
                        bits: byte.into(),
                        unsigned: false,
                    },
                    _ => self.expected("an integer")?,
                }
            }
            Some((TokenKind::Punct(Punct::LeftParen), _)) => {
                self.advance();
                let value = self.expression(0, evaluated)?;
                return self.expect(Punct::RightParen).map(|()| value);
            }
            Some((
                TokenKind::Punct(sign @ (Punct::Plus | Punct::Minus | Punct::Tilde | Punct::Bang)),
                _,
            )) => {
                self.advance();
                let value = self.expression(UNARY_PRECEDENCE, evaluated)?;
                return Some(match sign {
                    Punct::Minus => Value {
                        bits: value.bits.wrapping_neg(),
                        ..value
                    },
                    Punct::Tilde => Value {
                        bits: !value.bits,
                        ..value
                    },
                    Punct::Bang => (value.bits == 0).into(),
                    _ => value,
                });
            }
            _ => self.expected("a value")?,
        };
        self.advance();
        Some(value)
    }

    /// A name that expansion has left: an operator, or zero.
    fn name(&mut self, name: Symbol, span: Span, evaluated: bool) -> Option<Value> {
        let preprocessor = &mut *self.preprocessor;
        let id = preprocessor.find_macro(name);
        if id.is_some_and(|id| {
            matches!(
                preprocessor.macros[id].body,
                Body::Computed(Computed::HasInclude)
            )
        }) {
            return match preprocessor.has_include() {
                Some(found) => Some(found.into()),
                None => self.fail(
                    span,
                    "expected a file's name in parentheses after `__has_include`".to_owned(),
                ),
            };
        }
        match &preprocessor.session.names[name] {
            "defined" => self.defined(),
            "true" if !preprocessor.rules.is_glsl() => Some(true.into()),
            text if evaluated && preprocessor.rules.is_es() => {
                let message =
                    format!("`{text}` is not defined, and in GLSL ES that does not make it 0");
                preprocessor
                    .error(span, message)
                    .help("test it with `defined` first");
                Some(false.into())
            }
            _ => Some(false.into()),
        }
    }

    fn defined(&mut self) -> Option<Value> {
        let parenthesised = self.preprocessor.accept(Punct::LeftParen);
        self.next = self.preprocessor.next_unexpanded();
        let Some(Lexeme {
            kind: TokenKind::Identifier(name),
            ..
        }) = self.next
        else {
            return self.expected("the name of a macro");
        };
        if parenthesised && !self.preprocessor.accept(Punct::RightParen) {
            self.advance();
            return self.expected("`)`");
        }
        Some(self.preprocessor.find_macro(name).is_some().into())
    }
}
