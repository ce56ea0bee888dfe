//! What all `.rows` files share: comments, continuation lines, needs and alternatives.

use std::{fs, io, path::Path};

use super::needs::Needs;

pub struct Row {
    pub text: String,
    pub needs: usize,
    /// Its position in its file.
    pub order: usize,
    /// The file and line, for messages.
    pub place: String,
}

impl Row {
    pub fn name_and_rest(&self) -> (&str, &str) {
        self.text
            .split_once(' ')
            .map_or((&self.text, ""), |(name, rest)| (name, rest.trim()))
    }
}

pub fn read(path: &Path, needs: &mut Needs) -> io::Result<Vec<Row>> {
    let mut lines: Vec<(usize, String)> = Vec::new();
    for (index, line) in fs::read_to_string(path)?.lines().enumerate() {
        let text = line.split('#').next().unwrap_or_default().trim_end();
        match lines.last_mut() {
            Some((_, last)) if text.starts_with(' ') => *last += text,
            _ if text.is_empty() => {}
            _ => lines.push((index + 1, text.to_owned())),
        }
    }
    let mut rows = Vec::new();
    let mut current = needs.add("");
    for (number, line) in lines {
        if let Some(section) = line.strip_prefix('[') {
            current = needs.add(section.trim_end_matches(']'));
            continue;
        }
        let place = format!("{}:{number}", path.display());
        for text in alternatives(&line, &place) {
            rows.push(Row {
                text,
                needs: current,
                order: rows.len(),
                place: place.clone(),
            });
        }
    }
    Ok(rows)
}

/// The line once for each alternative of its groups, which advance together.
fn alternatives(line: &str, place: &str) -> Vec<String> {
    let mut pieces = line.split('{');
    let mut lines = vec![pieces.next().unwrap_or_default().to_owned()];
    for piece in pieces {
        let Some((group, after)) = piece
            .split_once('}')
            .filter(|(group, _)| group.contains('|'))
        else {
            lines
                .iter_mut()
                .for_each(|line| *line += &format!("{{{piece}"));
            continue;
        };
        let choices: Vec<_> = group.split('|').collect();
        if lines.len() == 1 {
            lines = vec![lines[0].clone(); choices.len()];
        }
        assert_eq!(
            lines.len(),
            choices.len(),
            "{place}: the groups differ in length"
        );
        for (line, choice) in lines.iter_mut().zip(choices) {
            *line += &format!("{choice}{after}");
        }
    }
    lines
}
