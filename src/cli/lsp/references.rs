//! References and renaming, over every shader of the workspace that shares a file with the name.
//!
//! A renaming is tried before it is offered: each of those shaders is checked again with the edits,
//! and every name in it must refer to what it did before.

use std::{
    collections::{BTreeMap, HashMap},
    path::PathBuf,
    sync::Arc,
};

use lsp_types::*;
use rustc_hash::FxHashSet;
use shaderc_rs::{Analysis, Mention, Relation};

use super::{
    queries::{at, in_whole},
    shader::{Checked, Shader},
    text::Text,
    workspace::{View, Workspace},
};

/// The places in one file that have the name, by offset.
struct Places {
    text: Arc<str>,
    relations: BTreeMap<usize, Relation>,
}

impl Places {
    fn references(&self) -> impl Iterator<Item = (usize, Relation)> {
        (self.relations.iter().map(|(&at, &it)| (at, it))).filter(|it| it.1.is_reference())
    }
}

#[derive(Default)]
struct Search {
    name: String,
    files: BTreeMap<PathBuf, Places>,
    /// Those that were searched, each with its digest.
    shaders: Vec<(Arc<Shader>, u64)>,
    /// Whether the command line or a built-in header has a reference.
    is_beyond_files: bool,
}

type Find = fn(&Analysis, &str, usize) -> Result<Vec<Mention>, String>;

impl Search {
    fn run(workspace: &Workspace, view: &View, offset: usize, find: Find) -> Result<Self, String> {
        let (mut search, tools) = (Self::default(), (&*workspace.compiler, &workspace.overlay));
        search.add(
            &view.checked,
            find(&view.checked.analysis, &view.name, offset)?,
        );
        // A shader may bring a file with more references, and that file more shaders.
        loop {
            let with_references = search
                .files
                .iter()
                .filter(|it| it.1.references().next().is_some());
            let paths: Vec<_> = with_references.map(|it| it.0.clone()).collect();
            let reads_any = |files: &FxHashSet<PathBuf>| paths.iter().any(|it| files.contains(it));
            let readers =
                [false, true].map(|guessed| workspace.project.readers(guessed, reads_any, tools));
            let count = search.shaders.len();
            for shader in workspace
                .open_shaders()
                .chain(readers.into_iter().flatten())
            {
                let is_same = |other: &Arc<Shader>| {
                    Arc::ptr_eq(other, shader) || shader.is_guessed && other.path == shader.path
                };
                if !search.shaders.iter().any(|it| is_same(&it.0)) {
                    search.visit(&shader.check(tools.0, tools.1), find)?;
                }
            }
            if search.shaders.len() == count {
                return Ok(search);
            }
        }
    }

    /// Asks another shader about the references that are known, if it reads any.
    fn visit(&mut self, checked: &Checked, find: Find) -> Result<(), String> {
        let mut anchors = Vec::new();
        for (path, places) in &self.files {
            let Some(name) = checked.name_of(path) else {
                continue;
            };
            anchors.extend(
                places
                    .references()
                    .map(|(at, relation)| (relation, name, at)),
            );
        }
        anchors.sort_by_key(|it| std::cmp::Reverse(it.0));
        let has_meaning =
            |it: &&(_, &Arc<str>, _)| !checked.analysis.mentions(it.1, it.2).is_empty();
        let mentions = anchors
            .iter()
            .find(has_meaning)
            .map(|it| find(&checked.analysis, it.1, it.2));
        if !anchors.is_empty() {
            self.add(checked, mentions.transpose()?.unwrap_or_default());
        }
        Ok(())
    }

    fn add(&mut self, checked: &Checked, mentions: Vec<Mention>) {
        self.shaders
            .push((checked.shader.clone(), checked.analysis.binding_digest()));
        for Mention {
            location, relation, ..
        } in mentions
        {
            let Some((path, text)) = checked
                .path_of(&location.file)
                .zip(checked.text_of(&location.file))
            else {
                self.is_beyond_files |= relation.is_reference();
                continue;
            };
            text[location.bytes.clone()].clone_into(&mut self.name);
            let places = self.files.entry(path.to_owned()).or_insert_with(|| Places {
                text: text.clone(),
                relations: BTreeMap::new(),
            });
            let known = places
                .relations
                .entry(location.bytes.start)
                .or_insert(relation);
            *known = relation.max(*known);
        }
    }

    fn locations(
        &self,
        workspace: &Workspace,
        is_wanted: impl Fn(Relation) -> bool,
    ) -> Vec<Location> {
        let mut locations = Vec::new();
        for (path, places) in &self.files {
            let text = Text::new(places.text.clone(), workspace.encoding);
            let wanted = places.relations.iter().filter(|it| is_wanted(*it.1));
            let ranges = wanted.map(|(&at, _)| text.range(&(at..at + self.name.len())));
            locations.extend(
                ranges.filter_map(|range| Some(Location::new(workspace.uri(path)?, range))),
            );
        }
        locations
    }

    /// The first shader whose meaning the renaming would change.
    fn changed_by(&self, new_name: &str, workspace: &Workspace) -> Option<&Shader> {
        let mut overlay = workspace.overlay.clone();
        for (path, places) in &self.files {
            let (mut text, mut copied) = (String::new(), 0);
            for (at, _) in places.references() {
                text.extend([&places.text[copied..at], new_name]);
                copied = at + self.name.len();
            }
            overlay
                .0
                .insert(path.clone(), (text + &places.text[copied..]).into());
        }
        let digest = |shader: &Arc<Shader>| {
            shader
                .check(&workspace.compiler, &overlay)
                .analysis
                .binding_digest()
        };
        Some(&self.shaders.iter().find(|it| digest(&it.0) != it.1)?.0)
    }
}

pub fn in_document(
    workspace: &mut Workspace,
    asked: DocumentHighlightParams,
) -> Option<Vec<DocumentHighlight>> {
    let (view, offset) = at(workspace, &asked.text_document_position_params)?;
    let mentions = view
        .checked
        .analysis
        .mentions(&view.name, offset)
        .into_iter();
    let own = mentions.filter(|it| it.relation.is_reference() && it.location.file == view.name);
    let highlight = |it: Mention| DocumentHighlight {
        range: view.text.range(&it.location.bytes),
        kind: None,
    };
    Some(own.map(highlight).collect())
}

pub fn in_project(workspace: &mut Workspace, asked: ReferenceParams) -> Option<Vec<Location>> {
    let (view, offset) = in_whole(workspace, &asked.text_document_position)?;
    let search = Search::run(workspace, &view, offset, |it, file, at| {
        Ok(it.mentions(file, at))
    });
    let is_wanted = |relation: Relation| {
        relation.is_reference()
            && (asked.context.include_declaration || relation != Relation::Declaration)
    };
    Some(search.ok()?.locations(workspace, is_wanted))
}

pub fn prepare_rename(
    workspace: &mut Workspace,
    asked: TextDocumentPositionParams,
) -> Result<Option<PrepareRenameResponse>, String> {
    let (view, offset) = in_whole(workspace, &asked).ok_or("the file is not open")?;
    let mentions = view
        .checked
        .analysis
        .mentions_to_rename(&view.name, offset)?;
    let mut locations = mentions.iter().map(|it| &it.location);
    let own = locations
        .find(|it| it.file == view.name && (it.bytes.start..=it.bytes.end).contains(&offset));
    Ok(own.map(|it| PrepareRenameResponse::Range(view.text.range(&it.bytes))))
}

pub fn rename(
    workspace: &mut Workspace,
    asked: RenameParams,
) -> Result<Option<WorkspaceEdit>, String> {
    let (view, offset) =
        in_whole(workspace, &asked.text_document_position).ok_or("the file is not open")?;
    let new = asked.new_name;
    let is_letter = |it: char| it.is_ascii_alphabetic() || it == '_';
    if !new.starts_with(is_letter) || !new.chars().all(|it| is_letter(it) || it.is_ascii_digit()) {
        return Err(format!("`{new}` is not a name"));
    }
    let search = Search::run(workspace, &view, offset, Analysis::mentions_to_rename)?;
    let old = &search.name;
    if search.is_beyond_files {
        return Err(format!(
            "`{old}` is also in the shader's flags, or in a built-in header"
        ));
    }
    if let Some(shader) = search.changed_by(&new, workspace) {
        let file = shader.path.file_name().unwrap_or_default().display();
        return Err(format!(
            "renaming `{old}` to `{new}` would change the meaning of {file}"
        ));
    }
    let unknown = search.locations(workspace, |it| it == Relation::Unknown);
    if let Some(first) = unknown.first() {
        let (file, line) = (super::text::path_of(&first.uri), first.range.start.line + 1);
        workspace.warn(format!(
            "`{old}` is left as it is in text that no shader compiles, where it may mean something else: \
             {}:{line}, of {} in all",
            file.display(),
            unknown.len(),
        ));
    }
    #[allow(
        clippy::mutable_key_type,
        reason = "the protocol's crate has chosen it"
    )]
    let mut changes = HashMap::<_, Vec<_>>::new();
    for Location { uri, range } in search.locations(workspace, Relation::is_reference) {
        changes
            .entry(uri)
            .or_default()
            .push(TextEdit::new(range, new.clone()));
    }
    Ok(Some(WorkspaceEdit::new(changes)))
}
