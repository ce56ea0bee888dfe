//! Reads a row word by word. A row that makes no sense fails the build, with its place.

use super::rows::Row;

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    rest: &'a str,
    place: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn new(row: &'a Row) -> Self {
        Self {
            rest: &row.text,
            place: &row.place,
        }
    }

    pub fn fail(&self, problem: &str) -> ! {
        panic!("{}: {problem}, before `{}`", self.place, self.rest)
    }

    pub fn at_end(&self) -> bool {
        self.rest.trim().is_empty()
    }

    /// Takes a sign, if it comes next.
    pub fn eat(&mut self, sign: &str) -> bool {
        self.rest
            .trim_start()
            .strip_prefix(sign)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    pub fn expect(&mut self, sign: &str) {
        if !self.eat(sign) {
            self.fail(&format!("expected `{sign}`"));
        }
    }

    /// The letters, digits and underscores that come next, and the dots between them.
    pub fn peek(&self) -> &'a str {
        let rest = self.rest.trim_start();
        let end = rest.find(|c: char| !c.is_alphanumeric() && !"_.".contains(c));
        rest[..end.unwrap_or(rest.len())].trim_end_matches('.')
    }

    pub fn word(&mut self) -> &'a str {
        let word = self.peek();
        if word.is_empty() {
            self.fail("expected a word");
        }
        self.eat(word);
        word
    }

    /// Takes the next word if it is one of `words`.
    pub fn keyword(&mut self, words: &[&str]) -> Option<&'a str> {
        words.contains(&self.peek()).then(|| self.word())
    }

    pub fn words(&mut self) -> Vec<&'a str> {
        std::iter::from_fn(|| (!self.peek().is_empty()).then(|| self.word())).collect()
    }

    /// Takes all up to `sign`, and the sign.
    pub fn until(&mut self, sign: char) -> &'a str {
        let (text, rest) = self
            .rest
            .split_once(sign)
            .unwrap_or_else(|| self.fail(&format!("expected `{sign}`")));
        self.rest = rest;
        text
    }
}

/// `lod_clamp` and `lodClamp` as `LodClamp`.
pub fn variant(word: &str) -> String {
    word.split('_')
        .map(|part| part[..1].to_uppercase() + &part[1..])
        .collect()
}
