//! The open files: which shader each is checked as part of, and when that is done again.

use std::{
    path::{Path, PathBuf},
    rc::Rc,
    sync::Arc,
    time::{Duration, Instant},
};

use crossbeam_channel::Sender;
use indexmap::IndexMap;
use lsp_server::Message;
use lsp_types::{
    notification::{DidChangeWatchedFiles, Notification, PublishDiagnostics, ShowMessage},
    request::{RegisterCapability, Request, SemanticTokensRefresh},
    *,
};
use serde_json::{Value, json};
use shaderc_rs::{Compiler, Goal, Severity, options::Stage};

use super::{
    diagnostics::{self, Builder, Built},
    files::{Overlay, real_path},
    guess,
    project::{DATABASE, MANIFEST, Project},
    shader::{Checked, Shader},
    text::{Encoding, Text, path_of, uri_of},
};

/// How long typing must pause before work that the next key would wait for, or undo.
const PAUSE: Duration = Duration::from_millis(250);

struct Document {
    uri: Uri,
    version: i32,
    /// The editor's name for its language.
    language: String,
    text: Rc<Text>,
    /// With its name there. Kept from edit to edit, since finding it may take a search.
    shader: Option<(Arc<Shader>, Arc<str>)>,
    /// None once something that it reads has changed.
    checked: Option<Rc<Checked>>,
    chore: Option<(Instant, Chore)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Chore {
    /// After an edit of its own.
    Publish,
    /// After a change elsewhere.
    Refresh,
    /// Makes the module.
    Build,
    /// Looks for better flags than those that were guessed.
    Guess,
}

/// An open file, with an analysis that is up to date.
pub struct View {
    pub checked: Rc<Checked>,
    /// What the analysis calls it.
    pub name: Arc<str>,
    pub path: PathBuf,
    pub text: Rc<Text>,
}

pub struct Workspace {
    pub encoding: Encoding,
    pub client: ClientCapabilities,
    pub compiler: Arc<Compiler>,
    pub project: Project,
    pub overlay: Overlay,
    pub builder: Builder,
    /// By real path.
    documents: IndexMap<PathBuf, Document>,
    /// Counts the changes, so that a build of older text is known.
    revision: u64,
    sender: Sender<Message>,
    requests_sent: i32,
}

impl Workspace {
    pub fn new(parameters: &InitializeParams, sender: Sender<Message>) -> Self {
        #[allow(
            deprecated,
            reason = "a client without workspace folders has only this"
        )]
        let folders = match &parameters.workspace_folders {
            Some(folders) => folders.iter().map(|it| &it.uri).collect(),
            None => Vec::from_iter(&parameters.root_uri),
        };
        let (compiler, mut project) = (Arc::new(Compiler::default()), Project::default());
        project.roots = folders.iter().map(|it| real_path(&path_of(it))).collect();
        Self {
            encoding: Encoding::agreed_with(&parameters.capabilities),
            client: parameters.capabilities.clone(),
            builder: Builder::start(compiler.clone()),
            compiler,
            project,
            overlay: Overlay::default(),
            documents: IndexMap::new(),
            revision: 0,
            sender,
            requests_sent: 0,
        }
    }

    pub fn start(&mut self, options: Option<Value>) {
        self.take_settings(options.unwrap_or_default());
        self.reload();
        let watching = self
            .client
            .workspace
            .as_ref()
            .and_then(|it| it.did_change_watched_files);
        if watching.is_some_and(|it| it.dynamic_registration == Some(true)) {
            let extensions: Vec<_> = (guess::HLSL_EXTENSIONS
                .into_iter()
                .chain(guess::GLSL_EXTENSIONS))
            .chain(Stage::all().map(Stage::extension))
            .chain(["h", "inc", "manifest"])
            .collect();
            let patterns = [
                format!("**/*.{{{}}}", extensions.join(",")),
                format!("**/{DATABASE}"),
            ];
            let watchers = patterns.map(|pattern| json!({ "globPattern": pattern }));
            let registrations = vec![Registration {
                id: "files".to_owned(),
                method: DidChangeWatchedFiles::METHOD.to_owned(),
                register_options: Some(json!({ "watchers": watchers })),
            }];
            self.request::<RegisterCapability>(RegistrationParams { registrations });
        }
    }

    pub fn send(&self, message: impl Into<Message>) {
        // If the editor has gone, the next read says so.
        _ = self.sender.send(message.into());
    }

    fn notify<N: Notification>(&self, parameters: N::Params) {
        self.send(lsp_server::Notification::new(
            N::METHOD.to_owned(),
            parameters,
        ));
    }

    fn request<R: Request>(&mut self, parameters: R::Params) {
        self.requests_sent += 1;
        let id = self.requests_sent.into();
        self.send(lsp_server::Request::new(
            id,
            R::METHOD.to_owned(),
            parameters,
        ));
    }

    pub fn warn(&self, message: String) {
        let typ = MessageType::WARNING;
        self.notify::<ShowMessage>(ShowMessageParams { typ, message });
    }

    /// Gives whether they have changed.
    fn take_settings(&mut self, given: Value) -> bool {
        // Lua has one value for an empty list and an empty table.
        let given = if given.is_null() || given == json!([]) {
            json!({})
        } else {
            given
        };
        let settings = serde_json::from_value(given)
            .map_err(|error| self.warn(format!("the settings of shaderc-rs are wrong: {error}")));
        settings.is_ok_and(|new| {
            std::mem::replace(&mut self.project.settings, new) != self.project.settings
        })
    }

    pub fn configure(&mut self, settings: Value) {
        if self.take_settings(settings) {
            self.reload();
        }
    }

    fn reload(&mut self) {
        self.project
            .reload()
            .into_iter()
            .for_each(|problem| self.warn(problem));
        self.documents.values_mut().for_each(|it| it.shader = None);
        self.invalidate(|_| true);
    }

    /// Each file comes with whether it was made or removed.
    pub fn note_disk_changes<'a>(&mut self, changes: impl IntoIterator<Item = (&'a Uri, bool)>) {
        let mut needs_search = false;
        for (uri, is_new_or_gone) in changes {
            let path = real_path(&path_of(uri));
            self.project.forget(&path);
            needs_search |= path.ends_with(MANIFEST) || path.ends_with(DATABASE);
            needs_search |= self.project.configurations.contains(&path);
            needs_search |= is_new_or_gone && guess::may_be_main_file(&path);
        }
        match needs_search {
            true => self.reload(),
            // Any file may be one that an `#include` has failed to find.
            false => self.invalidate(|_| true),
        }
    }

    fn invalidate(&mut self, is_stale: impl Fn(&Checked) -> bool) {
        self.revision += 1;
        let due = Instant::now() + PAUSE;
        for document in self.documents.values_mut() {
            if document.checked.as_deref().is_none_or(&is_stale) {
                document.checked = None;
                if document.chore.is_none_or(|it| it.1 != Chore::Publish) {
                    document.chore = Some((due, Chore::Refresh));
                }
            }
        }
    }

    pub fn open(&mut self, item: TextDocumentItem) {
        let (path, text) = (real_path(&path_of(&item.uri)), Arc::<str>::from(item.text));
        let document = Document {
            uri: item.uri,
            version: item.version,
            language: item.language_id,
            text: Rc::new(Text::new(text.clone(), self.encoding)),
            shader: None,
            checked: None,
            chore: Some((Instant::now(), Chore::Publish)),
        };
        self.documents.insert(path.clone(), document);
        if self.overlay.read(&path).ok().flatten().as_ref() != Some(&text) {
            self.invalidate(|_| true);
        }
        if self.project.look_above(&path) {
            self.reload();
        }
        self.overlay.0.insert(path, text);
    }

    fn path_of(&self, uri: &Uri) -> Option<PathBuf> {
        let known = self.documents.iter().find(|it| it.1.uri == *uri);
        let spelled_otherwise = || self.documents.get_key_value(&real_path(&path_of(uri)));
        Some(known.or_else(spelled_otherwise)?.0.clone())
    }

    pub fn edit(
        &mut self,
        id: &VersionedTextDocumentIdentifier,
        changes: Vec<TextDocumentContentChangeEvent>,
    ) {
        let Some(path) = self.path_of(&id.uri) else {
            return;
        };
        let document = &mut self.documents[&path];
        for change in changes {
            let old = &document.text.text;
            let bytes = change
                .range
                .map_or(0..old.len(), |it| document.text.bytes(it));
            let new = [&old[..bytes.start], &change.text, &old[bytes.end..]].concat();
            document.text = Rc::new(Text::new(new.into(), self.encoding));
        }
        (document.version, document.checked) = (id.version, None);
        document.chore = Some((Instant::now(), Chore::Publish));
        self.overlay
            .0
            .insert(path.clone(), document.text.text.clone());
        self.project.forget(&path);
        self.invalidate(|checked| checked.name_of(&path).is_some());
    }

    pub fn close(&mut self, uri: &Uri) {
        let Some((path, document)) = self
            .path_of(uri)
            .and_then(|it| self.documents.shift_remove_entry(&it))
        else {
            return;
        };
        self.overlay.0.remove(&path);
        self.project.forget(&path);
        self.invalidate(|checked| checked.name_of(&path).is_some());
        self.notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(
            document.uri,
            Vec::new(),
            None,
        ));
    }

    /// For what is asked at each key. None for a document that is not open.
    pub fn view(&mut self, uri: &Uri) -> Option<View> {
        self.view_of(self.path_of(uri)?, false)
    }

    /// With the names in every function of the shader's other files.
    pub fn whole_view(&mut self, uri: &Uri) -> Option<View> {
        self.view_of(self.path_of(uri)?, true)
    }

    fn view_of(&mut self, path: PathBuf, is_whole: bool) -> Option<View> {
        let document = self.documents.get_mut(&path)?;
        let known = document
            .checked
            .take()
            .filter(|it| it.is_whole || !is_whole);
        let document = &self.documents[&path];
        let checked = known.or_else(|| {
            let again = document.shader.as_ref().map(|(shader, name)| {
                shader.check_for((!is_whole).then_some(name), &self.compiler, &self.overlay)
            });
            // A header's shader may have ceased to include it, or to do so by that name.
            let name = document.shader.as_ref().map(|it| &it.1);
            let again = again.filter(|it| it.name_of(&path) == name);
            again
                .or_else(|| self.find_shader(&path, document))
                .map(Rc::new)
        })?;
        let (name, document) = (checked.name_of(&path)?.clone(), &mut self.documents[&path]);
        document.shader = Some((checked.shader.clone(), name.clone()));
        document.checked = Some(checked.clone());
        Some(View {
            name,
            text: document.text.clone(),
            checked,
            path,
        })
    }

    /// A build's shader before a guessed one, and one that is open before any other.
    fn find_shader(&self, path: &Path, document: &Document) -> Option<Checked> {
        let check = |shader: &Arc<Shader>| {
            Some(shader.check(&self.compiler, &self.overlay))
                .filter(|it| it.name_of(path).is_some())
        };
        let reader = |guessed: bool| {
            let open = self
                .open_shaders()
                .filter(|it| it.is_guessed == guessed && it.path != path);
            let others = self.project.readers(
                guessed,
                |it| it.contains(path),
                (&self.compiler, &self.overlay),
            );
            open.chain(others).find_map(check)
        };
        let is_header = !guess::is_main_file(path, &document.text.text);
        (self.project.shader_of(path).and_then(check))
            .or_else(|| reader(false))
            .or_else(|| {
                is_header
                    .then(|| self.best_guess(&reader(true)?.shader.path, ""))?
                    .filter(|it| it.name_of(path).is_some())
            })
            .or_else(|| self.best_guess(path, &document.language))
    }

    /// The guess that leaves the fewest errors.
    fn best_guess(&self, path: &Path, language: &str) -> Option<Checked> {
        let text = self.overlay.read(path).ok()??;
        let shaders = guess::shaders(path, &text, language, &self.project);
        let mut best: Option<Checked> = None;
        for shader in shaders.ok()? {
            let checked = Arc::new(shader).check(&self.compiler, &self.overlay);
            if errors(&checked) == 0 {
                return Some(checked);
            }
            best = best.into_iter().chain([checked]).min_by_key(errors);
        }
        best
    }

    pub fn open_shaders(&self) -> impl Iterator<Item = &Arc<Shader>> {
        self.documents
            .values()
            .filter_map(|it| Some(&it.shader.as_ref()?.0))
    }

    /// The editor's own spelling, if it has the file open.
    pub fn uri(&self, path: &Path) -> Option<Uri> {
        (self.documents.get(path).map(|it| it.uri.clone())).or_else(|| uri_of(path))
    }

    /// The lines of a file, as an analysis has read it.
    pub fn text(&self, checked: &Checked, name: &str) -> Option<Rc<Text>> {
        let text = checked.text_of(name)?;
        let open = self
            .documents
            .get(checked.path_of(name)?)
            .map(|it| &it.text);
        let open = open.filter(|it| Arc::ptr_eq(&it.text, text)).cloned();
        open.or_else(|| Some(Rc::new(Text::new(text.clone(), self.encoding))))
    }

    pub fn location(
        &self,
        checked: &Checked,
        name: &str,
        bytes: &std::ops::Range<usize>,
    ) -> Option<Location> {
        let range = self.text(checked, name)?.range(bytes);
        Some(Location::new(self.uri(checked.path_of(name)?)?, range))
    }

    pub fn next_chore(&self) -> Option<Instant> {
        self.documents
            .values()
            .filter_map(|it| Some(it.chore?.0))
            .min()
    }

    /// The one that is due first.
    pub fn do_chore(&mut self) -> Option<()> {
        let pending = self.documents.iter_mut().filter(|it| it.1.chore.is_some());
        let (path, document) = pending.min_by_key(|it| it.1.chore.map(|chore| chore.0))?;
        let (path, (_, chore)) = (path.clone(), document.chore.take()?);
        if chore == Chore::Guess {
            (document.shader, document.checked) = (None, None);
        }
        let view = self.view_of(path, false)?;
        let (shader, revision) = (&view.checked.shader, self.revision);
        if chore == Chore::Build {
            self.builder
                .request(shader, &self.overlay, view.path, revision);
            return Some(());
        }
        self.publish(&view, view.checked.analysis.diagnostics());
        let next = match errors(&view.checked) {
            0 => (shader.task.goal == Some(Goal::Spirv)).then_some(Chore::Build),
            _ => (shader.is_guessed && chore != Chore::Guess).then_some(Chore::Guess),
        };
        self.documents[&view.path].chore = next.map(|chore| (Instant::now() + PAUSE, chore));
        let tokens = self
            .client
            .workspace
            .as_ref()
            .and_then(|it| it.semantic_tokens.as_ref());
        if chore != Chore::Publish && tokens.is_some_and(|it| it.refresh_support == Some(true)) {
            self.request::<SemanticTokensRefresh>(());
        }
        Some(())
    }

    pub fn take_build(&mut self, built: Built) -> Option<()> {
        if built.revision != self.revision {
            // Something has changed since, though perhaps nothing that it reads.
            let chore = &mut self.documents.get_mut(&built.document)?.chore;
            chore.get_or_insert((Instant::now() + PAUSE, Chore::Build));
            return None;
        }
        let view = self.view_of(built.document, false)?;
        if built.diagnostics.len() != view.checked.analysis.diagnostics().len() {
            self.publish(&view, &built.diagnostics);
        }
        Some(())
    }

    fn publish(&self, view: &View, found: &[shaderc_rs::Diagnostic]) {
        let document = &self.documents[&view.path];
        let shown = found
            .iter()
            .filter_map(|it| diagnostics::convert(self, view, it));
        let (uri, version) = (document.uri.clone(), Some(document.version));
        self.notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(
            uri,
            shown.collect(),
            version,
        ));
    }
}

fn errors(checked: &Checked) -> usize {
    let all = checked.analysis.diagnostics().iter();
    all.filter(|it| it.severity == Severity::Error).count()
}
