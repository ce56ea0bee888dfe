//! A client that drives the program over its standard streams.

use std::{
    collections::VecDeque,
    fs,
    io::BufReader,
    process::{Child, ChildStdin, Command, Stdio},
    sync::mpsc,
    time::Duration,
};

use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Only a server that hangs takes so long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Editor {
    pub folder: TempDir,
    server: Child,
    input: ChildStdin,
    output: mpsc::Receiver<Message>,
    unread: VecDeque<Notification>,
    count: i32,
    pub capabilities: Value,
}

impl Editor {
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::with(files, json!({ "capabilities": {} }))
    }

    /// In a workspace with these files, where `$ROOT` stands for its folder.
    pub fn with(files: &[(&str, &str)], mut parameters: Value) -> Self {
        let folder = tempfile::Builder::new().prefix("a é").tempdir().unwrap();
        for (name, text) in files {
            let (path, root) = (folder.path().join(name), json!(folder.path()).to_string());
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text.replace("$ROOT", &root)).unwrap();
        }
        let mut command = Command::new(env!("CARGO_BIN_EXE_shaderc-rs"));
        let piped = command
            .arg("lsp")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut server = piped.spawn().unwrap();
        let mut stream = BufReader::new(server.stdout.take().unwrap());
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut stream) {
                _ = sender.send(message);
            }
        });
        let mut editor = Self {
            folder,
            input: server.stdin.take().unwrap(),
            server,
            output,
            unread: VecDeque::new(),
            count: 0,
            capabilities: Value::Null,
        };
        if parameters.get("rootUri").is_none() {
            parameters["rootUri"] = editor.uri("").into();
        }
        editor.capabilities =
            editor.request("initialize", parameters).unwrap()["capabilities"].take();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        let path = self.folder.path().join(name).display().to_string();
        let path = path
            .replace('\\', "/")
            .replace(' ', "%20")
            .replace('é', "%C3%A9");
        format!("file:///{}", path.trim_start_matches('/'))
    }

    pub fn notify(&mut self, method: &str, parameters: Value) {
        let notice = Notification::new(method.to_owned(), parameters);
        Message::from(notice).write(&mut self.input).unwrap();
    }

    pub fn request(&mut self, method: &str, parameters: Value) -> Result<Value, ResponseError> {
        self.count += 1;
        let request = Request::new(self.count.into(), method.to_owned(), parameters);
        Message::from(request).write(&mut self.input).unwrap();
        loop {
            match self.output.recv_timeout(PATIENCE).unwrap() {
                Message::Response(response) => return response.response_result,
                Message::Notification(notice) => self.unread.push_back(notice),
                Message::Request(_) => {}
            }
        }
    }

    /// A `textDocument/` request about a place.
    pub fn ask(
        &mut self,
        method: &str,
        name: &str,
        [line, character]: [u32; 2],
        mut more: Value,
    ) -> Result<Value, ResponseError> {
        more["textDocument"] = json!({ "uri": self.uri(name) });
        more["position"] = json!({ "line": line, "character": character });
        self.request(&format!("textDocument/{method}"), more)
    }

    /// The parameters of the next notification that is wanted.
    pub fn await_notice(&mut self, is_wanted: impl Fn(&Notification) -> bool) -> Value {
        loop {
            if let Some(at) = self.unread.iter().position(&is_wanted) {
                return self.unread.remove(at).unwrap().params;
            }
            if let Message::Notification(notice) = self.output.recv_timeout(PATIENCE).unwrap() {
                self.unread.push_back(notice);
            }
        }
    }

    /// The next that are published for a file, each as `line:column message`.
    pub fn diagnostics(&mut self, name: &str) -> Vec<String> {
        let uri = self.uri(name);
        let published = self.await_notice(|it| it.params["uri"] == uri);
        let show = |it: &Value| format!("{} {}", start(it), it["message"].as_str().unwrap());
        published["diagnostics"]
            .as_array()
            .unwrap()
            .iter()
            .map(show)
            .collect()
    }

    /// Gives its diagnostics.
    pub fn open(&mut self, name: &str) -> Vec<String> {
        let text = fs::read_to_string(self.folder.path().join(name)).unwrap();
        let item = json!({ "uri": self.uri(name), "languageId": "", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": item }));
        self.diagnostics(name)
    }

    /// Replaces some columns of a line, and gives the diagnostics.
    pub fn edit(&mut self, name: &str, line: u32, columns: [u32; 2], text: &str) -> Vec<String> {
        let [start, end] = columns.map(|character| json!({ "line": line, "character": character }));
        let change = json!({ "range": { "start": start, "end": end }, "text": text });
        self.count += 1;
        let document = json!({ "uri": self.uri(name), "version": self.count });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [change] }),
        );
        self.diagnostics(name)
    }

    /// Each as `file line:column`.
    pub fn places(&self, locations: &Value) -> Vec<String> {
        let name = |it: &Value| {
            it["uri"]
                .as_str()
                .unwrap()
                .strip_prefix(&self.uri(""))
                .unwrap()
                .to_owned()
        };
        let all = locations.as_array().unwrap().iter();
        all.map(|it| format!("{} {}", name(it), start(it)))
            .collect()
    }

    pub fn exit(&mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        // A server that is killed writes no coverage.
        if !std::thread::panicking() && self.server.try_wait().unwrap().is_none() {
            self.request("shutdown", Value::Null).unwrap();
            assert_eq!(self.exit(), Some(0));
        }
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

/// `line:column` of something with a range.
pub fn start(ranged: &Value) -> String {
    let start = &ranged["range"]["start"];
    format!("{}:{}", start["line"], start["character"])
}
