//! Declarations as text, in the shader's language.

use super::{Analysis, SymbolKind, text::Written};
use crate::{
    builtins::Prototype,
    options::Language,
    preprocess::Punct,
    source::{List, Span},
    tree::{
        Class, ExprId, ExprKind, Flags, FunctionId, Number, Storage, TypeId, VariableId,
        index::{Entity, Occurrence, Role},
    },
};

/// How many components of a constant are shown.
const SHOWN_COMPONENTS: usize = 16;

/// Each with its word in GLSL and in HLSL.
const STORAGES: [(Storage, &str, &str); 12] = [
    (Storage::Constant, "const ", "const "),
    (Storage::Private, "", "static "),
    (Storage::ParameterOut, "out ", "out "),
    (Storage::ParameterInOut, "inout ", "inout "),
    (Storage::Input, "in ", ""),
    (Storage::Output, "out ", ""),
    (Storage::Uniform, "uniform ", ""),
    (Storage::Buffer, "buffer ", ""),
    (Storage::PushConstant, "uniform ", ""),
    (Storage::Workgroup, "shared ", "groupshared "),
    (Storage::RayPayload, "rayPayloadEXT ", ""),
    (Storage::IncomingRayPayload, "rayPayloadInEXT ", ""),
];

impl Prototype {
    pub(super) fn text(&self) -> String {
        let text = format!(
            "{} {}({})",
            self.result,
            self.name,
            self.parameters.join(", ")
        );
        text.trim_start().to_owned()
    }
}

impl Analysis {
    pub(super) fn kind(&self, occurrence: &Occurrence) -> SymbolKind {
        match occurrence.entity {
            Entity::Variable(_) if occurrence.role == Role::Unlisted => SymbolKind::Block,
            Entity::Variable(variable) => match self.unit[variable].qualifiers.storage {
                Storage::Constant => SymbolKind::Constant,
                storage if storage.is_parameter() => SymbolKind::Parameter,
                _ => SymbolKind::Variable,
            },
            Entity::Field(..) => SymbolKind::Field,
            Entity::Value(value) if self.unit.is_constant(value) => SymbolKind::Constant,
            Entity::Value(_) | Entity::Unknown => SymbolKind::Variable,
            Entity::Function(function) if self.is_method(function) => SymbolKind::Method,
            Entity::Function(_) | Entity::FunctionTemplate | Entity::Intrinsic(_) => {
                SymbolKind::Function
            }
            Entity::Type(_) | Entity::Template => SymbolKind::Type,
            Entity::Namespace(_) => SymbolKind::Namespace,
        }
    }

    /// Its declaration on one line. None for a built-in that its name says all about.
    pub(super) fn describe(&self, occurrence: &Occurrence) -> Option<String> {
        let name = &self.names[occurrence.name];
        let is_glsl = self.language() == Language::Glsl;
        Some(match occurrence.entity {
            Entity::Variable(_) if occurrence.role == Role::Unlisted && !is_glsl => {
                format!("cbuffer {name}")
            }
            Entity::Variable(variable) if occurrence.role == Role::Unlisted => {
                format!("{}{name}", self.storage_word(variable))
            }
            Entity::Variable(variable) => {
                let value = self.unit[variable].value;
                let is_constant = self.unit[variable].qualifiers.storage == Storage::Constant;
                self.variable(variable, name) + &self.initialiser(value.filter(|_| is_constant))
            }
            Entity::Field(ty, _) => self.typed(ty, name),
            Entity::Value(value) => {
                self.typed(self.unit[value].ty, name) + &self.initialiser(Some(value))
            }
            Entity::Function(_) | Entity::FunctionTemplate => self.prototype(occurrence)?.text(),
            Entity::Intrinsic(call) => self.intrinsic_call(name, call?).text(),
            Entity::Type(ty) => match (self.type_name(ty), self.unit.types.as_struct(ty)) {
                _ if ty.tag().is_some() => format!("enum {name}"),
                (own, Some(_)) if own.starts_with(name) => format!("struct {own}"),
                (own, _) if own == name => own,
                _ => format!("typedef {}", self.typed(ty, name)),
            },
            Entity::Template if occurrence.origin != 0 => format!("template {name}"),
            Entity::Namespace(_) => format!("namespace {name}"),
            Entity::Template | Entity::Unknown => return None,
        })
    }

    pub(super) fn type_name(&self, ty: TypeId) -> String {
        let name = self.unit.type_name(ty, &self.names);
        // DXC's name for a block is `type.PushConstant.Light`.
        match name.starts_with("type.") {
            true => name.rsplit('.').next().unwrap_or_default().to_owned(),
            false => name,
        }
    }

    /// `float name[3]`
    pub(super) fn typed(&self, ty: TypeId, name: &str) -> String {
        let (whole, element) = (
            self.type_name(ty),
            self.type_name(self.unit.types.innermost(ty)),
        );
        let dimensions = whole.strip_prefix(&element).unwrap_or_default();
        format!("{element} {name}{dimensions}")
            .trim_end()
            .to_owned()
    }

    fn storage_word(&self, variable: VariableId) -> &'static str {
        let qualifiers = &self.unit[variable].qualifiers;
        match STORAGES.iter().find(|row| row.0 == qualifiers.storage) {
            Some(row) if self.language() == Language::Glsl => row.1,
            Some(row) => row.2,
            None if qualifiers.has(Flags::IMMUTABLE) => "const ",
            None => "",
        }
    }

    fn variable(&self, variable: VariableId, name: &str) -> String {
        self.storage_word(variable).to_owned() + &self.typed(self.unit[variable].ty, name)
    }

    /// ` = float2(1.0, 0.5)`, if the value is made of numbers that are known.
    fn initialiser(&self, value: Option<ExprId>) -> String {
        let spelled = || {
            let (ty, components) = (self.unit[value?].ty, self.unit.constant(value?)?);
            let scalar = self.unit.types.innermost(ty).scalar()?;
            let number = |&bits| match scalar.decode(bits) {
                number if scalar.class() == Class::Bool => number.is_true().to_string(),
                Number::Float(value) if scalar.bits() <= 32 => format!("{:?}", value as f32),
                Number::Float(value) => format!("{value:?}"),
                Number::Int(value) => value.to_string(),
            };
            let mut shown: Vec<_> = components
                .iter()
                .take(SHOWN_COMPONENTS)
                .map(number)
                .collect();
            shown.extend((components.len() > SHOWN_COMPONENTS).then(|| "…".to_owned()));
            let list = shown.join(", ");
            Some(match ty.numeric() {
                _ if ty.is_scalar() => format!(" = {list}"),
                Some(_) => format!(" = {}({list})", self.type_name(ty)),
                None => format!(" = {{ {list} }}"),
            })
        };
        spelled().unwrap_or_default()
    }

    fn is_method(&self, function: FunctionId) -> bool {
        let first = self.unit[function].parameters.first();
        self.language() == Language::Hlsl
            && first.is_some_and(|&it| &self.names[self.unit[it].name] == "this")
    }

    /// Of a function that the source declares.
    pub(super) fn prototype(&self, occurrence: &Occurrence) -> Option<Prototype> {
        let function = match occurrence.entity {
            Entity::Function(function) => function,
            Entity::FunctionTemplate => return self.written_prototype(occurrence.origin),
            _ => return None,
        };
        let (unit, skipped) = (&self.unit, usize::from(self.is_method(function)));
        let mut types = unit
            .parameter_types(function)
            .chain([unit[function].result]);
        if types.any(|ty| ty == TypeId::ERROR) {
            return self.written_prototype(occurrence.origin);
        }
        let parameters = unit[function].parameters[skipped..].iter();
        Some(Prototype {
            result: self.type_name(unit[function].result),
            name: self.names[occurrence.name].to_owned(),
            parameters: (parameters.map(|&it| self.variable(it, &self.names[unit[it].name])))
                .collect(),
        })
    }

    /// The head of the function whose name is at `offset`, as the source has it.
    fn written_prototype(&self, offset: u32) -> Option<Prototype> {
        let name = self.token_at(offset)?;
        let between = |start, end| {
            let words: Vec<_> = self
                .files
                .text(Span { start, end })
                .split_whitespace()
                .collect();
            words.join(" ")
        };
        let open = name
            .next()
            .filter(|it| it.punct() == Some(Punct::LeftParen))?;
        let (mut parameters, mut start, mut depth) = (Vec::new(), open.span().end, 0);
        for token in open.onwards() {
            depth += token.nesting() + token.angle_nesting();
            if depth <= 0 || depth == 1 && token.punct() == Some(Punct::Comma) {
                parameters.push(between(start, token.span().start));
                start = token.span().end;
            }
            if depth <= 0 {
                break;
            }
        }
        parameters.retain(|it| !it.is_empty());
        let first = name.statement_backwards().last().map(Written::span)?;
        Some(Prototype {
            result: between(first.start, offset),
            name: name.text().to_owned(),
            parameters,
        })
    }

    /// With the types that the arguments were converted to, if the call is still one node.
    fn intrinsic_call(&self, name: &str, (given, result): (List<ExprId>, ExprId)) -> Prototype {
        let unit = &self.unit;
        let (arguments, names): (_, Vec<_>) = match unit[result].kind {
            ExprKind::Builtin { row, arguments, .. }
                if row.get().name() == name && arguments.len() == given.len() =>
            {
                (arguments, row.get().parameter_names().collect())
            }
            _ => (given, Vec::new()),
        };
        let parameter = |(at, &argument): (usize, &ExprId)| {
            self.typed(unit[argument].ty, names.get(at).unwrap_or(&""))
        };
        Prototype {
            result: self.type_name(unit[result].ty),
            name: name.to_owned(),
            parameters: unit[arguments].iter().enumerate().map(parameter).collect(),
        }
    }
}
