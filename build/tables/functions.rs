//! The rows of built-in functions, as `builtins::Row`s.

use super::{
    cursor::{Cursor, variant},
    pattern::{Sets, pattern},
    recipe,
    rows::Row,
};

/// The parameter names that say what an argument is to an image operation.
const ROLES: [&str; 17] = [
    "image", "sampler", "P", "Plod", "compare", "bias", "lod", "dPdx", "dPdy", "offset", "offsets",
    "sample", "lodClamp", "comp", "texel", "status", "data",
];

#[derive(Default)]
pub struct Functions {
    sets: Sets,
    rows: Vec<String>,
    parameters: Shared,
    steps: Shared,
    text: String,
    /// Where each piece starts in `text`.
    texts: std::collections::HashMap<String, usize>,
}

/// A pool in which equal lists are stored once.
#[derive(Default)]
struct Shared {
    items: Vec<String>,
    lists: std::collections::HashMap<Vec<String>, usize>,
}

impl Shared {
    fn add(&mut self, list: Vec<String>) -> String {
        let len = list.len();
        let start = *self.lists.entry(list).or_insert_with_key(|list| {
            self.items.extend_from_slice(list);
            self.items.len() - len
        });
        format!("Run({start}, {len})")
    }
}

impl Functions {
    /// Gives the function's name and its `RowId`, unless the row only names a set.
    pub fn add(&mut self, row: &Row) -> Option<(String, String)> {
        let cursor = &mut Cursor::new(row);
        let name = cursor.word();
        if name == "set" {
            let name = cursor.word();
            cursor.expect("=");
            self.sets.define(name, &cursor.words());
            return None;
        }
        let (mut names, mut parameters) = (Vec::new(), Vec::new());
        cursor.expect("(");
        while !cursor.eat(")") {
            parameters.push(self.parameter(cursor, &mut names));
            cursor.eat(",");
        }
        let (precision, result) = match cursor.eat("->") {
            true => (precision(cursor), pattern(cursor, &self.sets, &names)),
            false => ("None", "Pattern::Void".into()),
        };
        let [first, second] = self.constraints(cursor);
        let dump = if cursor.eat("\"") {
            cursor.until('"')
        } else {
            name
        };
        cursor.expect("=>");
        let steps = recipe::compile(cursor, &self.sets, &names, &result);
        let (name_text, dump) = (self.text(name), self.text(dump));
        let names = self.text(&names.join(" "));
        let (parameters, steps) = (self.parameters.add(parameters), self.steps.add(steps));
        self.rows.push(format!(
            "Row {{ name: {name_text}, dump: {dump}, parameters: {parameters}, parameter_names: {names}, \
             steps: {steps}, result: {result}, 
             precision: Precision::{precision}, scalars: [{first}, {second}] }}"
        ));
        Some((name.to_owned(), format!("RowId({})", self.rows.len() - 1)))
    }

    fn parameter<'a>(&self, cursor: &mut Cursor<'a>, names: &mut Vec<&'a str>) -> String {
        let mode = variant(
            cursor
                .keyword(&["out", "inout", "ref", "const", "literal"])
                .unwrap_or("in"),
        );
        let precision = match cursor.keyword(&["nop"]) {
            Some(_) => "None".into(),
            None => format!("Some(Precision::{})", precision(cursor)),
        };
        let ty = pattern(cursor, &self.sets, names);
        let name = cursor.word();
        names.push(name);
        let role = if ROLES.contains(&name) {
            variant(name)
        } else {
            "Other".into()
        };
        let count = [("?", "Optional"), ("...", "Repeated")]
            .into_iter()
            .find(|(sign, _)| cursor.eat(sign));
        let count = count.map_or("One", |row| row.1);
        format!(
            "Parameter {{ ty: {ty}, mode: Mode::{mode}, count: Count::{count}, role: Role::{role}, precision: {precision} }}"
        )
    }

    fn constraints(&self, cursor: &mut Cursor) -> [String; 2] {
        let mut sets = ["0", "0"].map(String::from);
        let mut more = cursor.keyword(&["for"]).is_some();
        while more {
            let variable = usize::from(cursor.word() == "U");
            cursor.expect(":");
            sets[variable] = self.sets.scalars(cursor);
            more = cursor.eat(",");
        }
        sets
    }

    fn text(&mut self, text: &str) -> String {
        let start = *self.texts.entry(text.to_owned()).or_insert_with(|| {
            self.text += text;
            self.text.len() - text.len()
        });
        format!("Run({start}, {})", text.len())
    }

    pub fn code(&self) -> String {
        format!(
            "Rows {{ text: {:?},\nrows: &[\n{}],\nparameters: &[\n{}],\nsteps: &[\n{}] }}",
            self.text,
            self.rows.join(",\n"),
            self.parameters.items.join(",\n"),
            self.steps.items.join(",\n"),
        )
    }
}

pub fn precision(cursor: &mut Cursor) -> &'static str {
    match cursor.keyword(&["highp", "mediump", "lowp"]) {
        Some("highp") => "High",
        Some("mediump") => "Medium",
        Some(_) => "Low",
        None => "None",
    }
}
