//! Compiles a recipe to the steps of a stack machine: see `builtins::Step`.

use super::{
    cursor::{Cursor, variant},
    pattern::{Sets, numeric, pattern},
};

struct Recipe<'a, 'row> {
    cursor: &'a mut Cursor<'row>,
    sets: &'a Sets,
    parameters: &'a [&'a str],
    result: &'a str,
    named: Vec<&'row str>,
    steps: Vec<String>,
}

pub fn compile(cursor: &mut Cursor, sets: &Sets, parameters: &[&str], result: &str) -> Vec<String> {
    let mut recipe = Recipe {
        cursor,
        sets,
        parameters,
        result,
        named: Vec::new(),
        steps: Vec::new(),
    };
    recipe.statement();
    while recipe.cursor.eat(";") {
        recipe.statement();
    }
    if !recipe.cursor.at_end() {
        recipe.cursor.fail("expected the end of the row");
    }
    recipe.steps
}

impl Recipe<'_, '_> {
    fn step(&mut self, code: String) {
        self.steps.push(format!("Step::{code}"));
    }

    fn parameter(&self, name: &str) -> Option<usize> {
        self.parameters
            .iter()
            .position(|&parameter| parameter == name)
    }

    fn statement(&mut self) {
        if self.cursor.keyword(&["let"]).is_some() {
            let name = self.cursor.word();
            self.cursor.expect("=");
            self.expression();
            self.named.push(name);
            return self.step("Name".into());
        }
        let mut ahead = *self.cursor;
        let first = ahead.peek();
        match self
            .parameter(first)
            .filter(|_| ahead.eat(first) && ahead.eat("="))
        {
            Some(target) => {
                *self.cursor = ahead;
                self.expression();
                self.step(format!("Assign({target})"));
            }
            None => self.expression(),
        }
    }

    fn expression(&mut self) {
        if self.cursor.eat("@") {
            let name = variant(self.cursor.word());
            self.operands();
            let ty = self.result_type().0;
            return self.step(format!("Special(Special::{name}, {ty})"));
        }
        let word = self.cursor.word();
        let code = if let Some(index) = self.named.iter().position(|&name| name == word) {
            format!("Named({index})")
        } else if let Some(index) = self.parameter(word) {
            format!("Argument({index})")
        } else if word.starts_with(|c: char| c.is_ascii_digit()) {
            format!("Literal({word})")
        } else if self.cursor.eat("::") {
            let number = format!("{word}::{}.0", self.cursor.word());
            if word == "Scope" {
                format!("Word({number})")
            } else {
                format!("Literal({number})")
            }
        } else if let Some(operation) = word.strip_prefix("image.") {
            format!("Image(ImageOp::{operation}, {})", self.result_type().0)
        } else if let Some(ty) = numeric(word) {
            self.cursor.expect("(");
            let value = self.cursor.until(')');
            let value = value.strip_prefix("0x").map_or(value.parse().ok(), |hex| {
                u32::from_str_radix(hex, 16).ok().map(f64::from)
            });
            format!(
                "Constant(Pattern::Numeric({ty}), {:?})",
                value.unwrap_or_else(|| self.cursor.fail("expected a number"))
            )
        } else {
            self.instruction(word)
        };
        self.step(code);
    }

    fn instruction(&mut self, word: &str) -> String {
        let (set, first) = word.split_once('.').unwrap_or(("core", word));
        let mut names = vec![first];
        while self.cursor.eat("/") {
            names.push(self.cursor.word());
        }
        let opcode = |class: usize| match (set, names[class.min(names.len() - 1)]) {
            ("core", name) => format!("Op::{name}.0"),
            ("glsl", name) => format!("Glsl450::{name}.0"),
            (_, number) => number.to_owned(),
        };
        let opcodes = [0, 1, 2, 3].map(opcode).join(", ");
        self.operands();
        let (ty, second) = self.result_type();
        format!(
            "Emit {{ set: InstructionSet::{}, opcodes: [{opcodes}], ty: {ty}, second: {second} }}",
            variant(set)
        )
    }

    fn operands(&mut self) {
        self.step("Begin".into());
        if !self.cursor.eat("(") {
            return (0..self.parameters.len())
                .for_each(|index| self.step(format!("Argument({index})")));
        }
        while !self.cursor.eat(")") {
            self.expression();
            self.cursor.eat(",");
        }
    }

    /// The type after `as`, or the two members of a pair.
    fn result_type(&mut self) -> (String, String) {
        let void = "Pattern::Void".to_owned();
        if self.cursor.keyword(&["as"]).is_none() {
            return (self.result.to_owned(), void);
        }
        let is_pair = self.cursor.eat("pair(");
        let first = pattern(self.cursor, self.sets, self.parameters);
        if !is_pair {
            return (first, void);
        }
        self.cursor.expect(",");
        let second = pattern(self.cursor, self.sets, self.parameters);
        self.cursor.expect(")");
        (first, second)
    }
}
