//! `shaderc-rs lsp`: the language server. It knows shaders only through [`shaderc_rs::Analysis`].
//!
//! | Part | Its job |
//! |---|---|
//! | `text`, `files` | Positions and URIs; the editor's unsaved text over the disk |
//! | `shader`, `project`, `guess` | Each shader's flags: from the workspace, or from its name and text |
//! | `workspace` | Which shader each open file is checked as part of, and when again |
//! | `diagnostics`, `queries`, `definition`, `references`, `tokens` | The protocol's features |
//!
//! One thread answers in order, and checks a changed file when no message is waiting. Another makes
//! the module once typing has paused, for the errors that only that finds.

mod definition;
mod diagnostics;
mod files;
mod guess;
mod project;
mod queries;
mod references;
mod shader;
mod text;
mod tokens;
mod workspace;

use std::panic::{AssertUnwindSafe, catch_unwind};

use lsp_server::{Connection, ErrorCode, Message, Response};
use lsp_types::{
    notification::{self as notified, Notification},
    request::{self as asked, Request},
    *,
};
use serde_json::{Value, json};

use text::Encoding;
use workspace::Workspace;

/// Serves one editor on standard input and output.
pub fn run() -> Result<(), String> {
    let (connection, threads) = Connection::stdio();
    let (id, parameters) = (connection.initialize_start()).map_err(|error| error.to_string())?;
    let parameters = serde_json::from_value(parameters).map_err(|error| error.to_string())?;
    let mut workspace = Workspace::new(&parameters, connection.sender.clone());
    let server = json!({ "name": "shaderc-rs", "version": env!("CARGO_PKG_VERSION") });
    let answer = json!({ "capabilities": capabilities(workspace.encoding), "serverInfo": server });
    (connection.initialize_finish(id, answer)).map_err(|error| error.to_string())?;
    workspace.start(parameters.initialization_options);
    serve(&connection, &mut workspace)?;
    drop((connection, workspace));
    threads.join().map_err(|error| error.to_string())
}

fn capabilities(encoding: Encoding) -> ServerCapabilities {
    let characters = |list: &str| Some(list.chars().map(String::from).collect());
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(TextDocumentSyncSaveOptions::Supported(true)),
        ..Default::default()
    };
    ServerCapabilities {
        position_encoding: Some(encoding.kind()),
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_highlight_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        code_action_provider: Some(true.into()),
        rename_provider: Some(OneOf::Right(RenameOptions {
            prepare_provider: Some(true),
            work_done_progress_options: Default::default(),
        })),
        completion_provider: Some(CompletionOptions {
            trigger_characters: characters(".:#\"</"),
            ..Default::default()
        }),
        signature_help_provider: Some(SignatureHelpOptions {
            trigger_characters: characters("(,"),
            ..Default::default()
        }),
        semantic_tokens_provider: Some(tokens::options().into()),
        ..Default::default()
    }
}

/// Returns at `exit`.
fn serve(connection: &Connection, workspace: &mut Workspace) -> Result<(), String> {
    let built = workspace.builder.results.clone();
    loop {
        let due = workspace
            .next_chore()
            .map_or_else(crossbeam_channel::never, crossbeam_channel::at);
        crossbeam_channel::select_biased! {
            recv(connection.receiver) -> message => match message {
                Ok(Message::Request(request)) => {
                    if connection.handle_shutdown(&request).map_err(|error| error.to_string())? {
                        return Ok(());
                    }
                    let response = respond(request, |request| answer(workspace, request));
                    workspace.send(response);
                }
                Ok(Message::Notification(notice)) if notice.method != notified::Exit::METHOD => {
                    contain(|| heed(workspace, notice));
                }
                Ok(Message::Response(_)) => {}
                _ => return Err("the editor has left without `shutdown`".to_owned()),
            },
                        recv(built) -> result => {
                contain(|| workspace.take_build(result.ok()?));
            }
            recv(due) -> _ => {
                contain(|| workspace.do_chore());
            }
        }
    }
}

/// None after a panic, whose message has gone to standard error.
fn contain<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

type Refusal = (ErrorCode, String);

fn respond(
    request: lsp_server::Request,
    answer: impl FnOnce(lsp_server::Request) -> Result<Value, Refusal>,
) -> Response {
    let id = request.id.clone();
    let bug = "this is a bug in shaderc-rs; please report it, with the shader";
    match contain(|| answer(request)).unwrap_or(Err((ErrorCode::InternalError, bug.to_owned()))) {
        Ok(value) => Response::new_ok(id, value),
        Err((code, message)) => Response::new_err(id, code as i32, message),
    }
}

fn answer(workspace: &mut Workspace, request: lsp_server::Request) -> Result<Value, Refusal> {
    fn call<R: Request>(
        parameters: Value,
        handler: impl FnOnce(R::Params) -> Result<R::Result, String>,
    ) -> Result<Value, Refusal> {
        let parameters = serde_json::from_value(parameters)
            .map_err(|error| (ErrorCode::InvalidParams, error.to_string()))?;
        let result = handler(parameters).map_err(|message| (ErrorCode::RequestFailed, message))?;
        Ok(json!(result))
    }
    macro_rules! dispatch {
        ($($kind:ident => |$parameters:ident| $result:expr,)*) => {
            match &*request.method {
                $(asked::$kind::METHOD => call::<asked::$kind>(request.params, |$parameters| $result),)*
                other => Err((ErrorCode::MethodNotFound, format!("`{other}` is not supported"))),
            }
        };
    }
    dispatch! {
        HoverRequest => |it| Ok(queries::hover(workspace, it)),
        GotoDefinition => |it| Ok(definition::find(workspace, it)),
        Completion => |it| Ok(queries::completion(workspace, it)),
        SignatureHelpRequest => |it| Ok(queries::signature_help(workspace, it)),
        DocumentSymbolRequest => |it| Ok(queries::document_symbols(workspace, it)),
        SemanticTokensFullRequest => |it| Ok(tokens::full(workspace, it)),
        CodeActionRequest => |it| Ok(diagnostics::code_actions(workspace, it)),
        DocumentHighlightRequest => |it| Ok(references::in_document(workspace, it)),
        References => |it| Ok(references::in_project(workspace, it)),
        PrepareRenameRequest => |it| references::prepare_rename(workspace, it),
        Rename => |it| references::rename(workspace, it),
    }
}

fn heed(workspace: &mut Workspace, notice: lsp_server::Notification) {
    macro_rules! dispatch {
        ($($kind:ident => |$parameters:pat_param| $effect:expr,)*) => {
            match &*notice.method {
                $(notified::$kind::METHOD => {
                    match serde_json::from_value::<<notified::$kind as Notification>::Params>(notice.params) {
                        Ok($parameters) => $effect,
                        Err(error) => workspace.warn(format!("`{}` is malformed: {error}", notice.method)),
                    }
                })*
                _ => {}
            }
        };
    }
    dispatch! {
        DidOpenTextDocument => |it| workspace.open(it.text_document),
        DidChangeTextDocument => |it| workspace.edit(&it.text_document, it.content_changes),
        DidCloseTextDocument => |it| workspace.close(&it.text_document.uri),
        DidSaveTextDocument => |it| workspace.note_disk_changes([(&it.text_document.uri, false)]),
        DidChangeWatchedFiles => |it| {
            let is_edit = |event: &FileEvent| event.typ == FileChangeType::CHANGED;
            workspace.note_disk_changes(it.changes.iter().map(|it| (&it.uri, !is_edit(it))))
        },
        DidChangeConfiguration => |it| {
            if let Some(own) = it.settings.get("shaderc-rs") {
                workspace.configure(own.clone());
            }
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_in_a_request_is_its_error() {
        let request = lsp_server::Request::new(7.into(), "textDocument/hover".into(), ());
        let response = respond(request, |_| panic!("on purpose"));
        assert_eq!(response.id, 7.into());
        let code = response.response_result.unwrap_err().code;
        assert_eq!(code, ErrorCode::InternalError as i32);
    }
}
