//! The order of matrices that state none, which `#pragma pack_matrix` changes as the source goes
//! on.

use crate::{
    options::Options,
    preprocess::{DirectiveKind, Preprocessed, TokenKind},
    source::{Session, Span},
    tree::MatrixOrder,
};

pub struct MatrixOrders {
    default: MatrixOrder,
    /// What the last pragma said.
    stated: Option<MatrixOrder>,
    /// The pragmas to come, the next one last: how many tokens precede it, where the next token
    /// starts, and its order.
    pending: Vec<(u32, u32, MatrixOrder)>,
    /// How many tokens there are up to the end of the declaration that is being checked.
    item_end: u32,
}

/// HLSL's rows are SPIR-V's columns.
const ORDERS: [(&str, MatrixOrder); 2] = [
    ("row_major", MatrixOrder::Column),
    ("column_major", MatrixOrder::Row),
];

impl MatrixOrders {
    pub fn new(source: &Preprocessed, options: &Options, session: &Session) -> Self {
        let pragmas = source.directives.iter().rev().filter_map(|directive| {
            let DirectiveKind::Pragma(tokens) = &directive.kind else {
                return None;
            };
            let word = |at: usize| match tokens.get(at)?.kind {
                TokenKind::Identifier(word) => Some(&session.names[word]),
                _ => None,
            };
            word(0).filter(|name| name.eq_ignore_ascii_case("pack_matrix"))?;
            let &(_, order) = ORDERS
                .iter()
                .find(|row| word(2).is_some_and(|word| word.eq_ignore_ascii_case(row.0)))?;
            Some((
                directive.position,
                source.tokens.get(directive.position as usize)?.span.start,
                order,
            ))
        });
        Self {
            default: ORDERS[usize::from(!options.hlsl.row_major)].1,
            stated: None,
            pending: pragmas.collect(),
            item_end: 0,
        }
    }

    pub fn start_item(&mut self, end: u32) {
        let start = std::mem::replace(&mut self.item_end, end);
        self.obey(|position, _| position <= start);
    }

    pub fn at(&mut self, span: Span) -> MatrixOrder {
        self.stated_at(span).unwrap_or(self.default)
    }

    pub fn stated_at(&mut self, span: Span) -> Option<MatrixOrder> {
        let end = self.item_end;
        self.obey(|position, next| position < end && next <= span.start);
        self.stated
    }

    fn obey(&mut self, is_due: impl Fn(u32, u32) -> bool) {
        while let Some((.., order)) = self
            .pending
            .pop_if(|&mut (position, next, _)| is_due(position, next))
        {
            self.stated = Some(order);
        }
    }
}
