//! `#extension`, `#pragma`, and the directives that need an extension.

use super::{Checker, Feature, Features, Sema, features::Behaviour, reject};
use crate::{
    builtins::{EXTENSIONS, Extension},
    check::nearest,
    codes::Capability,
    options::{Stage, Stages},
    preprocess::{Directive, DirectiveKind, Token, TokenKind},
    source::{Lint, Names, Span, Symbol},
    tree::Flags,
};

fn behaviour(word: &str) -> Option<Behaviour> {
    match word {
        "require" | "enable" => Some(Behaviour::Enabled),
        "warn" => Some(Behaviour::Warned),
        "disable" => Some(Behaviour::Disabled),
        _ => None,
    }
}

impl Features {
    /// Obeys an `#extension`, if it makes sense.
    pub(super) fn extend(&mut self, name: Symbol, word: Symbol, names: &Names) {
        let rows = match (&names[name], behaviour(&names[word])) {
            ("all", Some(Behaviour::Warned | Behaviour::Disabled)) => EXTENSIONS.rows,
            (name, _) => EXTENSIONS.get(name),
        };
        for (&(_, (extension, _)), behaviour) in rows
            .iter()
            .filter_map(|row| Some((row, behaviour(&names[word])?)))
        {
            self.set(extension, behaviour);
        }
    }
}

impl Checker<'_, '_> {
    pub(super) fn directive(&mut self, directive: &Directive) {
        match directive.kind {
            DirectiveKind::Extension { name, behaviour } => {
                extension(&mut self.sema, name, behaviour, directive.span)
            }
            DirectiveKind::Pragma(ref tokens) => self.pragma(tokens, directive.span),
            DirectiveKind::Include | DirectiveKind::LineWithName
                if self.sema.options.glsl.includes_enabled => {}
            DirectiveKind::Include => _ = self.sema.require(Feature::Include, directive.span),
            DirectiveKind::LineWithName => {
                _ = self.sema.require(Feature::LineWithName, directive.span)
            }
            DirectiveKind::Version(_) => {}
        }
    }

    /// A pragma that we do not know is passed over, as the specification asks.
    fn pragma(&mut self, tokens: &[Token], span: Span) {
        let names = &self.sema.b.session.names;
        let words: Vec<_> = tokens
            .iter()
            .map(|token| match token.kind {
                TokenKind::Identifier(word) => &names[word],
                TokenKind::Punct(punct) => punct.text(),
                _ => "?",
            })
            .collect();
        let unit = &mut self.sema.b.unit;
        match words[..] {
            ["optimize" | "debug", "(", _, ")"] => {}
            ["optimize" | "debug", ..] => {
                _ = self
                    .sema
                    .b
                    .error(span, "this pragma takes `(on)` or `(off)`")
            }
            ["use_storage_buffer"] => unit.storage_buffer_class = true,
            ["use_vulkan_memory_model"] => unit.vulkan_memory_model = true,
            ["use_replicated_composites"] => unit.replicated_composites = true,
            ["promote_uint32_indices"] => self.shader.widens_indices = true,
            ["use_variable_pointers"] => unit.capabilities.push(Capability::VariablePointers),
            ["shader_64bit_indexing"] => self
                .sema
                .entry()
                .set_mode(crate::codes::ExecutionMode::Shader64BitIndexingEXT, &[]),
            ["STDGL", "invariant", "(", "all", ")"] => {
                self.defaults.output.flags |= Flags::INVARIANT
            }
            _ => {}
        }
    }
}

fn extension(sema: &mut Sema, name: Symbol, word: Symbol, span: Span) {
    let session = &mut *sema.b.session;
    sema.features.extend(name, word, &session.names);
    let (name, word) = (&session.names[name], &session.names[word]);
    let unsupported = || format!("extension not supported: {name}");
    let report = match (behaviour(word), EXTENSIONS.get(name)) {
        (None, _) => session.diagnostics.error(
            span,
            format!("`{word}` is not `require`, `enable`, `warn` or `disable`"),
        ),
        (Some(Behaviour::Enabled), _) if name == "all" => session
            .diagnostics
            .error(span, "`all` can only have `warn` or `disable`"),
        (Some(Behaviour::Disabled), [_, ..]) => return,
        (_, &[(_, (extension, _)), ..]) => return record_extension(sema, extension, span),
        _ if name == "all" => return,
        _ if word == "require" => session.diagnostics.error(span, unsupported()),
        _ => session
            .diagnostics
            .warn(Lint::Directive, span, unsupported()),
    };
    report
        .helps
        .extend(nearest(name, EXTENSIONS.iter().map(|entry| entry.0)));
}

fn record_extension(sema: &mut Sema, extension: Extension, span: Span) {
    let recorded = &mut sema.b.unit.origin.extensions;
    if let Err(at) = recorded.binary_search(&extension.name()) {
        recorded.insert(at, extension.name());
    }
    let is_mesh = matches!(
        extension,
        Extension::EXT_mesh_shader | Extension::NV_mesh_shader
    );
    let needs_new_spirv = matches!(
        extension,
        Extension::EXT_ray_tracing | Extension::EXT_mesh_shader
    );
    let features = &sema.features;
    reject! { sema, span;
        needs_new_spirv && features.target.is_some_and(|target| !target.has_spirv(4))
            => "this extension needs SPIR-V 1.4: compile with `--target-env vulkan1.2` or later";
        is_mesh && !Stages::of(&[Stage::Task, Stage::Mesh, Stage::Fragment]).contains(sema.stage)
            => "this extension is for task, mesh and fragment shaders";
        is_mesh && !features.is_from(450, 320)
            => "this extension needs `#version 450` or `#version 320 es`";
        is_mesh && features.enables(Extension::EXT_mesh_shader)
            && features.enables(Extension::NV_mesh_shader)
            => "GL_EXT_mesh_shader and GL_NV_mesh_shader cannot both be enabled";
    };
    extension
        .implied()
        .for_each(|implied| record_extension(sema, implied, span));
}
