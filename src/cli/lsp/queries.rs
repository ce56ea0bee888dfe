//! The questions about one place, or one file, that its own analysis answers.

use std::{collections::BTreeMap, fs, path::Path};

use lsp_types::*;
use shaderc_rs::{OutlineItem, SymbolKind as Kind, native_path};

use super::{
    guess,
    text::Text,
    workspace::{View, Workspace},
};

/// An editor asks again as the name grows, and thousands of items would be most of the answer's time.
const COMPLETIONS: usize = 200;

pub fn at(workspace: &mut Workspace, place: &TextDocumentPositionParams) -> Option<(View, usize)> {
    let view = workspace.view(&place.text_document.uri)?;
    let offset = view.text.offset(place.position);
    Some((view, offset))
}

/// A name in a macro of this file may have its meaning from a use in any other.
pub fn in_whole(
    workspace: &mut Workspace,
    place: &TextDocumentPositionParams,
) -> Option<(View, usize)> {
    workspace.whole_view(&place.text_document.uri)?;
    at(workspace, place)
}

/// A fence that the code cannot close.
fn fenced(code: &str, language: &str) -> String {
    let longest = code.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{code}\n{fence}")
}

pub fn hover(workspace: &mut Workspace, asked: HoverParams) -> Option<Hover> {
    let (view, offset) = in_whole(workspace, &asked.text_document_position_params)?;
    let hover = view.checked.analysis.hover(&view.name, offset)?;
    let language = format!("{:?}", view.checked.analysis.language()).to_lowercase();
    let mut parts = vec![fenced(&hover.code, &language)];
    parts.extend(hover.facts.iter().map(|fact| format!("`{fact}`")));
    parts.extend((hover.expansion).map(|it| format!("Expands to\n{}", fenced(&it, &language))));
    Some(Hover {
        contents: HoverContents::Markup(MarkupContent {
            kind: MarkupKind::Markdown,
            value: parts.join("\n\n"),
        }),
        range: Some(view.text.range(&hover.bytes)),
    })
}

pub fn completion(
    workspace: &mut Workspace,
    asked: CompletionParams,
) -> Option<CompletionResponse> {
    let (view, offset) = at(workspace, &asked.text_document_position)?;
    if let Some(paths) = include_paths(&view, offset) {
        return Some(CompletionResponse::Array(paths));
    }
    let found = view
        .checked
        .analysis
        .completions(&view.name, offset, COMPLETIONS);
    // `a / b` and `a ? b : c` are no reason for a list to spring up.
    if found.is_any_name
        && asked
            .context
            .is_some_and(|it| it.trigger_character.is_some())
    {
        return None;
    }
    let items = found
        .items
        .into_iter()
        .enumerate()
        .map(|(rank, item)| CompletionItem {
            label: item.name,
            kind: Some(kinds(item.kind).0),
            detail: item.detail,
            sort_text: Some(format!("{rank:03}")),
            ..CompletionItem::default()
        });
    Some(CompletionResponse::List(CompletionList {
        is_incomplete: found.is_partial,
        items: items.collect(),
    }))
}

/// None unless the place is in the name after an `#include`.
fn include_paths(view: &View, offset: usize) -> Option<Vec<CompletionItem>> {
    let line = view.text.text[..offset].rsplit(['\n', '\r']).next()?;
    let directive = line.trim_start().strip_prefix('#')?.trim_start();
    let typed = directive
        .strip_prefix("include")?
        .trim_start()
        .strip_prefix(['"', '<'])?;
    let (inner, start) = Some(typed)
        .filter(|it| !it.contains(['"', '>']))?
        .rsplit_once('/')
        .unwrap_or(("", typed));
    let listed = view
        .checked
        .shader
        .task
        .include_folders
        .iter()
        .map(|it| native_path(it).into_owned());
    let folders = view
        .path
        .parent()
        .map(Path::to_owned)
        .into_iter()
        .chain(listed);
    let entries = folders
        .filter_map(|it| fs::read_dir(it.join(inner)).ok())
        .flatten()
        .flatten();
    let paths = entries.map(|entry| entry.path()).filter(|path| {
        let is_header = path.extension().is_some_and(|it| it == "h" || it == "inc");
        *path != view.path && (is_header || guess::may_be_main_file(path) || path.is_dir())
    });
    let named =
        paths.filter_map(|path| Some((path.file_name()?.to_str()?.to_owned(), path.is_dir())));
    let named: BTreeMap<_, _> = named.filter(|it| !it.0.starts_with('.')).collect();
    let range = view.text.range(&(offset - start.len()..offset));
    let items = named.into_iter().map(|(name, is_folder)| CompletionItem {
        kind: Some(if is_folder {
            CompletionItemKind::FOLDER
        } else {
            CompletionItemKind::FILE
        }),
        text_edit: Some(TextEdit::new(range, name.clone()).into()),
        label: name,
        ..CompletionItem::default()
    });
    Some(items.collect())
}

pub fn signature_help(
    workspace: &mut Workspace,
    asked: SignatureHelpParams,
) -> Option<SignatureHelp> {
    let (view, offset) = at(workspace, &asked.text_document_position_params)?;
    let found = view.checked.analysis.signatures(&view.name, offset)?;
    let signatures = found.overloads.into_iter().map(|overload| {
        let column = |at: usize| workspace.encoding.measure(&overload.text[..at]);
        let parameters = overload
            .parameters
            .iter()
            .map(|bytes| ParameterInformation {
                label: ParameterLabel::LabelOffsets([column(bytes.start), column(bytes.end)]),
                documentation: None,
            });
        SignatureInformation {
            parameters: Some(parameters.collect()),
            label: overload.text,
            documentation: None,
            active_parameter: None,
        }
    });
    Some(SignatureHelp {
        signatures: signatures.collect(),
        active_signature: Some(found.chosen as u32),
        active_parameter: Some(found.argument as u32),
    })
}

pub fn document_symbols(
    workspace: &mut Workspace,
    asked: DocumentSymbolParams,
) -> Option<DocumentSymbolResponse> {
    let view = workspace.view(&asked.text_document.uri)?;
    Some(symbols(view.checked.analysis.outline(&view.name), &view.text).into())
}

fn symbols(items: Vec<OutlineItem>, text: &Text) -> Vec<DocumentSymbol> {
    #[allow(deprecated, reason = "the struct has no default")]
    let symbol = |item: OutlineItem| DocumentSymbol {
        name: item.name,
        detail: item.detail,
        kind: kinds(item.kind).1,
        tags: None,
        deprecated: None,
        range: text.range(&item.whole),
        selection_range: text.range(&item.bytes),
        children: Some(symbols(item.children, text)),
    };
    items.into_iter().map(symbol).collect()
}

/// The protocol has three lists of kinds.
pub fn kinds(kind: Kind) -> (CompletionItemKind, SymbolKind, SemanticTokenType) {
    use {CompletionItemKind as C, SemanticTokenType as T, SymbolKind as S};
    match kind {
        Kind::Parameter => (C::VARIABLE, S::VARIABLE, T::PARAMETER),
        Kind::Constant => (C::CONSTANT, S::CONSTANT, T::VARIABLE),
        Kind::Field => (C::FIELD, S::FIELD, T::PROPERTY),
        Kind::Function => (C::FUNCTION, S::FUNCTION, T::FUNCTION),
        Kind::Method => (C::METHOD, S::METHOD, T::METHOD),
        Kind::Type => (C::STRUCT, S::STRUCT, T::TYPE),
        Kind::Block => (C::INTERFACE, S::INTERFACE, T::INTERFACE),
        Kind::Namespace => (C::MODULE, S::NAMESPACE, T::NAMESPACE),
        Kind::Macro => (C::CONSTANT, S::CONSTANT, T::MACRO),
        Kind::Keyword => (C::KEYWORD, S::KEY, T::KEYWORD),
        Kind::Attribute => (C::PROPERTY, S::PROPERTY, T::DECORATOR),
        _ => (C::VARIABLE, S::VARIABLE, T::VARIABLE),
    }
}
