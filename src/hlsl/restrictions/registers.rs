//! What follows the colon of a declarator.

use super::Restrictions;
use crate::{
    codes::Dim,
    hlsl::suffixes::Suffixes,
    source::Span,
    syntax::ast::Name,
    tree::{ImageUse, RegisterClass, Type, TypeId},
};

const PROFILES: [&str; 9] = ["vs", "hs", "ds", "gs", "ps", "cs", "ms", "as", "lib"];

impl Restrictions<'_, '_> {
    pub fn second_register(&mut self, span: Span) {
        self.b.error(
            span,
            "only a space can follow a register, as in `register(t0, space1)`",
        );
    }

    pub fn second_space(&mut self, span: Span) {
        self.b.error(span, "a resource is in one space");
    }

    /// What stands before the register, as in `register(ps_5_0, t0)`.
    pub fn profile(&mut self, profile: &str, span: Span) {
        if !PROFILES.contains(&profile.split('_').next().unwrap_or(profile)) {
            self.b.error(
                span,
                "this is neither a register nor a profile such as `ps_5_0`",
            );
        }
    }

    /// Something like `: regster(t0)`.
    pub fn unknown_suffix(&mut self, suffix: Name) {
        self.report(
            suffix,
            "takes no arguments: only `register` and `packoffset` do",
        );
    }

    /// The register and the offset of a global that is no resource.
    pub fn uniform(&mut self, name: Name, suffixes: Suffixes, is_in_block: bool) {
        use RegisterClass::{Constant, ConstantBuffer};
        if suffixes.offset.is_some() && !is_in_block {
            self.report(
                name,
                "has a `packoffset`, which only a member of a `cbuffer` can",
            );
        }
        self.register(name, suffixes.register.slot, &[Constant, ConstantBuffer]);
    }

    /// The register of a resource, or of an array of them.
    pub fn resource(
        &mut self,
        name: Name,
        ty: TypeId,
        slot: Option<(RegisterClass, u32)>,
        is_read_only: bool,
    ) {
        use RegisterClass::*;
        let types = &self.b.unit.types;
        let allowed: &[_] = match types.get(types.innermost(ty)) {
            Type::Image(image) if image.dim == Dim::DimSubpassData => return,
            Type::Image(image) if image.usage == ImageUse::Storage => &[UnorderedAccess],
            Type::Image(_) => &[ShaderResource, Sampler],
            Type::Sampler { .. } => &[Sampler, ShaderResource],
            Type::Buffer(buffer) if !buffer.storage => &[ConstantBuffer],
            Type::Buffer(_) if is_read_only => &[ShaderResource],
            Type::Buffer(_) => &[UnorderedAccess],
            _ => return,
        };
        self.register(name, slot, allowed);
    }

    pub fn register(
        &mut self,
        name: Name,
        slot: Option<(RegisterClass, u32)>,
        allowed: &[RegisterClass],
    ) {
        if slot.is_some_and(|(class, _)| !allowed.contains(&class)) {
            self.report(name, &format!("needs a `{}` register", allowed[0].letter()));
        }
    }
}
