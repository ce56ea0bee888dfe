//! Semantic tokens. A skipped group is a comment, which every editor dims.

use lsp_types::*;
use shaderc_rs::SymbolKind;

use super::{queries, workspace::Workspace};

const TYPES: [SemanticTokenType; 12] = [
    SemanticTokenType::COMMENT,
    SemanticTokenType::VARIABLE,
    SemanticTokenType::PARAMETER,
    SemanticTokenType::PROPERTY,
    SemanticTokenType::FUNCTION,
    SemanticTokenType::METHOD,
    SemanticTokenType::TYPE,
    SemanticTokenType::INTERFACE,
    SemanticTokenType::NAMESPACE,
    SemanticTokenType::MACRO,
    SemanticTokenType::KEYWORD,
    SemanticTokenType::DECORATOR,
];

const MODIFIERS: [SemanticTokenModifier; 3] = [
    SemanticTokenModifier::DECLARATION,
    SemanticTokenModifier::READONLY,
    SemanticTokenModifier::DEFAULT_LIBRARY,
];

pub fn options() -> SemanticTokensOptions {
    SemanticTokensOptions {
        legend: SemanticTokensLegend {
            token_types: TYPES.into(),
            token_modifiers: MODIFIERS.into(),
        },
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..SemanticTokensOptions::default()
    }
}

pub fn full(
    workspace: &mut Workspace,
    asked: SemanticTokensParams,
) -> Option<SemanticTokensResult> {
    let view = workspace.view(&asked.text_document.uri)?;
    let (analysis, text) = (&view.checked.analysis, &view.text.text);
    let mut tokens = Vec::new();
    // A token cannot span lines.
    for group in analysis.skipped(&view.name) {
        let mut start = group.start;
        for line in text[group].split(['\n', '\r']) {
            tokens.extend((!line.is_empty()).then_some((start..start + line.len(), 0, 0)));
            start += line.len() + 1;
        }
    }
    tokens.extend(
        analysis
            .highlights(&view.name)
            .into_iter()
            .filter_map(|it| {
                let kind = TYPES
                    .iter()
                    .position(|kind| *kind == queries::kinds(it.kind).2)?;
                let flags = [
                    it.is_declaration,
                    it.kind == SymbolKind::Constant,
                    it.is_built_in,
                ];
                let modifiers = flags
                    .iter()
                    .rfold(0, |bits, &flag| bits << 1 | u32::from(flag));
                Some((it.bytes, kind as u32, modifiers))
            }),
    );
    tokens.sort_by_key(|token| token.0.start);
    let (mut data, mut previous, mut covered) = (Vec::new(), Position::default(), 0);
    for (bytes, token_type, token_modifiers_bitset) in tokens {
        let Range { start, end } = view.text.range(&bytes);
        if bytes.start < covered || start.line != end.line {
            continue;
        }
        let origin = if start.line == previous.line {
            previous.character
        } else {
            0
        };
        data.push(SemanticToken {
            delta_line: start.line - previous.line,
            delta_start: start.character - origin,
            length: end.character - start.character,
            token_type,
            token_modifiers_bitset,
        });
        (previous, covered) = (start, bytes.end);
    }
    Some(
        SemanticTokens {
            result_id: None,
            data,
        }
        .into(),
    )
}
