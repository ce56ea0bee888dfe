//! Definitions: in the shader that a file is checked as part of, or else in another that includes it.

use std::{cell::RefCell, path::PathBuf, sync::Arc};

use lsp_types::{GotoDefinitionParams, GotoDefinitionResponse};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    queries::in_whole,
    shader::{Checked, Shader},
    workspace::{View, Workspace},
};

/// How many are checked for a definition that a header's own shader lacks.
const OTHER_SHADERS: usize = 8;

pub fn find(
    workspace: &mut Workspace,
    asked: GotoDefinitionParams,
) -> Option<GotoDefinitionResponse> {
    let (view, offset) = in_whole(workspace, &asked.text_document_position_params)?;
    let locations = |checked: &Checked| {
        let found = checked
            .analysis
            .definitions(checked.name_of(&view.path)?, offset);
        let found = found
            .iter()
            .filter_map(|it| workspace.location(checked, &it.file, &it.bytes));
        Some(found.collect::<Vec<_>>()).filter(|it| !it.is_empty())
    };
    let in_others = || {
        let may_differ = view
            .checked
            .analysis
            .depends_on_includer(&view.name, offset);
        let word = word_at(&view.text.text, offset).filter(|_| may_differ)?;
        let mut others = shaders_that_add(workspace, &view, word);
        others.find_map(|it| locations(&it.check(&workspace.compiler, &workspace.overlay)))
    };
    Some(
        locations(&view.checked)
            .or_else(in_others)
            .unwrap_or_default()
            .into(),
    )
}

fn word_at(text: &str, offset: usize) -> Option<&str> {
    let is_letter = |it: char| it.is_ascii_alphanumeric() || it == '_';
    let start = text[..offset].trim_end_matches(is_letter).len();
    text[start..]
        .split(|it| !is_letter(it))
        .next()
        .filter(|it| !it.is_empty())
}

/// Other shaders that include a header, and have a word of it in a file that its own shader lacks.
/// A macro that it tests, or a name in a macro that it defines, may have a meaning only there.
fn shaders_that_add<'a>(
    workspace: &'a Workspace,
    view: &'a View,
    word: &'a str,
) -> impl Iterator<Item = &'a Arc<Shader>> {
    let known = RefCell::new(FxHashMap::<PathBuf, bool>::default());
    let adds = move |path: &PathBuf| {
        *known.borrow_mut().entry(path.clone()).or_insert_with(|| {
            let text = || workspace.overlay.read(path).ok().flatten();
            view.checked.name_of(path).is_none() && text().is_some_and(|it| it.contains(word))
        })
    };
    let is_wanted =
        move |files: &FxHashSet<PathBuf>| files.contains(&view.path) && files.iter().any(&adds);
    let (is_guessed, tools) = (
        view.checked.shader.is_guessed,
        (&*workspace.compiler, &workspace.overlay),
    );
    let is_header = view.checked.shader.path != view.path;
    let readers = workspace.project.readers(is_guessed, is_wanted, tools);
    readers.take(if is_header { OTHER_SHADERS } else { 0 })
}
