//! Diagnostics as an editor shows them, their fixes, and the builds that find the last of them.

use std::{collections::HashMap, path::PathBuf, sync::Arc, thread};

use crossbeam_channel::{Receiver, Sender};
use lsp_types::*;
use shaderc_rs::{Compiler, Goal, Place, Severity};

use super::{
    files::Overlay,
    shader::Shader,
    workspace::{View, Workspace},
};

struct Job {
    shader: Arc<Shader>,
    overlay: Overlay,
    document: PathBuf,
    revision: u64,
}

/// What the build of an open document's shader has said.
pub struct Built {
    pub document: PathBuf,
    pub revision: u64,
    pub diagnostics: Vec<shaderc_rs::Diagnostic>,
}

/// Makes modules on a thread of its own, which ends when this is dropped.
pub struct Builder {
    jobs: Sender<Job>,
    pub results: Receiver<Built>,
}

impl Builder {
    pub fn start(compiler: Arc<Compiler>) -> Self {
        let ((jobs, pending), (done, results)) = (
            crossbeam_channel::unbounded::<Job>(),
            crossbeam_channel::unbounded(),
        );
        thread::spawn(move || {
            for job in pending {
                _ = done.send(Built {
                    diagnostics: job
                        .shader
                        .build(Goal::Spirv, &compiler, &job.overlay)
                        .0
                        .diagnostics,
                    document: job.document,
                    revision: job.revision,
                });
            }
        });
        Self { jobs, results }
    }

    pub fn request(
        &self,
        shader: &Arc<Shader>,
        overlay: &Overlay,
        document: PathBuf,
        revision: u64,
    ) {
        _ = self.jobs.send(Job {
            shader: shader.clone(),
            overlay: overlay.clone(),
            document,
            revision,
        });
    }
}

/// One in another file is shown where the document leads to it: at the use of the template, or if
/// it is an error at the `#include`. None if the document has no part in it.
pub fn convert(
    workspace: &Workspace,
    view: &View,
    found: &shaderc_rs::Diagnostic,
) -> Option<Diagnostic> {
    let is_here = |place: &&Place| place.path == view.name;
    let uses = found.instantiations.iter().map(|it| &it.place);
    let includes = (found.includes.iter()).filter(|_| found.severity == Severity::Error);
    let leads = found.place.iter().chain(uses).chain(includes).find(is_here);
    let is_in_no_file =
        (found.place.as_ref()).is_none_or(|it| view.checked.path_of(&it.path).is_none());
    let (mut message, mut notes) = (found.message.clone(), Vec::new());
    if let Some(place) = found.place.as_ref().filter(|it| !is_here(it)) {
        let file = shaderc_rs::native_path(&place.path);
        message = format!("in {}: {message}", file.file_name()?.display());
        notes.push((place, "it is here"));
    }
    let bytes = match leads {
        Some(place) => place.bytes.clone(),
        None if is_in_no_file && view.checked.shader.path == view.path => 0..0,
        None => return None,
    };
    message.extend(found.helps.iter().flat_map(|help| ["\nhelp: ", help]));
    let labels = found.labels.iter().chain(&found.instantiations);
    notes.extend(labels.map(|it| (&it.place, &*it.text)));
    notes.extend(
        found
            .macros
            .iter()
            .map(|place| (place, "expanded from this macro")),
    );
    let related = notes.into_iter().filter_map(|(place, text)| {
        Some(DiagnosticRelatedInformation {
            location: workspace.location(&view.checked, &place.path, &place.bytes)?,
            message: text.to_owned(),
        })
    });
    Some(Diagnostic {
        range: view.text.range(&bytes),
        severity: Some(match found.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Advice => DiagnosticSeverity::INFORMATION,
        }),
        code: found
            .lint
            .map(|it| NumberOrString::String(it.name().to_owned())),
        source: Some("shaderc-rs".to_owned()),
        message,
        related_information: Some(related.collect()),
        ..Diagnostic::default()
    })
}

/// The fixes for the diagnostics on the lines that are asked about.
pub fn code_actions(
    workspace: &mut Workspace,
    asked: CodeActionParams,
) -> Option<CodeActionResponse> {
    let view = workspace.view(&asked.text_document.uri)?;
    let (analysis, mut actions) = (&view.checked.analysis, Vec::new());
    let only = asked.context.only.as_ref();
    let wants_fixes = only.is_none_or(|kinds| kinds.contains(&CodeActionKind::QUICKFIX));
    for found in analysis.diagnostics().iter().filter(|_| wants_fixes) {
        let is_asked = |it: &Diagnostic| {
            it.range.start.line <= asked.range.end.line
                && asked.range.start.line <= it.range.end.line
        };
        let Some(shown) = convert(workspace, &view, found).filter(is_asked) else {
            continue;
        };
        for fix in analysis.fixes(found) {
            let uri = view
                .checked
                .path_of(&fix.file)
                .and_then(|it| workspace.uri(it));
            let Some((uri, text)) = uri.zip(workspace.text(&view.checked, &fix.file)) else {
                continue;
            };
            let edits =
                (fix.edits.into_iter()).map(|(bytes, new)| TextEdit::new(text.range(&bytes), new));
            actions.push(CodeActionOrCommand::CodeAction(CodeAction {
                title: fix.title,
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![shown.clone()]),
                edit: Some(WorkspaceEdit::new(HashMap::from([(uri, edits.collect())]))),
                ..CodeAction::default()
            }));
        }
    }
    Some(actions)
}
