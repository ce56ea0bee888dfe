//! The `[…]` lines, and the extensions that they name.

use super::rows::Row;

/// The room in a `builtins::Extensions`.
const EXTENSION_SLOTS: usize = 12;

#[derive(Default)]
pub struct Needs(Vec<String>);

impl Needs {
    pub fn add(&mut self, section: &str) -> usize {
        let code = parse(section);
        self.0
            .iter()
            .position(|known| *known == code)
            .unwrap_or_else(|| {
                self.0.push(code);
                self.0.len() - 1
            })
    }

    pub fn code(&self) -> String {
        format!("&[\n{}]", self.0.join(",\n"))
    }
}

fn parse(section: &str) -> String {
    let (mut desktop, mut es) = (None, None);
    let (mut extensions, mut stages, mut conditions) = (Vec::new(), Vec::new(), String::new());
    let is_version = |text: &str| text.chars().all(|c| c.is_ascii_digit() || c == '-');
    for word in section.split([' ', '|']).filter(|word| !word.is_empty()) {
        if let Some(stage) = word.strip_prefix('@') {
            stages.push(format!("stage::{stage}"));
        } else if let Some(condition) = word.strip_prefix('+') {
            conditions += &format!(".union(Conditions::{})", condition.to_uppercase());
        } else if let Some(range) = word.strip_prefix("es").filter(|range| is_version(range)) {
            es = Some(range);
        } else if is_version(word.trim_start_matches("sm")) {
            desktop = Some(word.trim_start_matches("sm"));
        } else {
            extensions.push(word);
        }
    }
    let unrestricted = desktop.is_none() && es.is_none() && extensions.is_empty();
    let versions = |range: Option<&str>| match range.or(unrestricted.then_some("0")) {
        Some(range) => format!(
            "Some({:?})",
            range.split_once('-').unwrap_or((range, "u16::MAX"))
        )
        .replace('"', ""),
        None => "None".to_owned(),
    };
    let stages = if stages.is_empty() {
        "Stages::ALL".into()
    } else {
        format!("Stages::of(&[{}])", stages.join(", "))
    };
    format!(
        "Needs {{ desktop: {}, es: {}, extensions: {}, stages: {stages}, conditions: Conditions::empty(){conditions} }}",
        versions(desktop),
        versions(es),
        extension_list(&extensions),
    )
}

fn extension_list(names: &[&str]) -> String {
    assert!(
        names.len() <= EXTENSION_SLOTS,
        "too many extensions in one list: {names:?}"
    );
    let slot = |index: usize| {
        names.get(index).map_or("None".into(), |name| {
            format!("Some(Extension::{})", identifier(name))
        })
    };
    format!(
        "Extensions([{}])",
        (0..EXTENSION_SLOTS)
            .map(slot)
            .collect::<Vec<_>>()
            .join(", ")
    )
}

/// A row of `extensions.rows`: the extension, and those that it enables.
pub fn extension(row: &Row) -> String {
    let (name, implied) = row.name_and_rest();
    let implied: Vec<_> = implied.split_whitespace().collect();
    format!(
        "(Extension::{}, {})",
        identifier(name),
        extension_list(&implied)
    )
}

/// The enum of extensions, in the order of their table.
pub fn extension_names(rows: &[Row]) -> String {
    let mut names: Vec<_> = rows.iter().map(|row| row.name_and_rest().0).collect();
    names.sort();
    let names: Vec<_> = names.into_iter().map(identifier).collect();
    let attributes = "#[derive(Clone, Copy, Debug, PartialEq, Eq)] #[allow(non_camel_case_types)]";
    format!("{attributes} pub enum Extension {{ {} }}", names.join(", "))
}

/// An extension's name without `GL_`, or the digit that `3DL` starts with.
fn identifier(name: &str) -> &str {
    name.trim_start_matches("GL_").trim_start_matches('3')
}

/// The enum of `features.rows`, with what each feature needs and is called.
pub fn features(rows: &[Row]) -> String {
    let each = |code: fn(&Row) -> String| rows.iter().map(code).collect::<Vec<_>>().join(", ");
    format!(
        "#[derive(Clone, Copy, Debug, PartialEq, Eq)] pub enum Feature {{ {} }}
        impl Feature {{
            fn needs(self) -> NeedsId {{ NeedsId((&[{}])[self as usize]) }}
            fn description(self) -> &'static str {{ {:?}.split('|').nth(self as usize).unwrap_or_default() }}
        }}",
        each(|row| row.name_and_rest().0.to_owned()),
        each(|row| row.needs.to_string()),
        rows.iter().map(|row| row.name_and_rest().1).collect::<Vec<_>>().join("|"),
    )
}
