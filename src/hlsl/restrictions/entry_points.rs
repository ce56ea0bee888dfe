//! The parameters and the attributes of entry points.

use super::Restrictions;
use crate::{
    hlsl::modifiers::Keywords,
    source::Span,
    syntax::ast::Name,
    tree::{Storage, TypeId},
};

const MOST_THREADS: u64 = 1024;

impl Restrictions<'_, '_> {
    pub fn entry_parameter(&mut self, name: Name, keywords: Keywords, is_stream: bool) {
        let is_output = keywords.contains(Keywords::OUT);
        if keywords.contains(Keywords::GROUPSHARED) {
            self.report(
                name,
                "is a parameter of the entry point, and cannot be `groupshared`",
            );
        } else if is_stream && !is_output {
            self.report(name, "is a stream, and must be `inout`");
        } else if is_output && keywords.intersects(Keywords::INPUT_PATCH | Keywords::OUTPUT_PATCH) {
            self.report(name, "is a patch, which can only be read");
        } else if keywords.intersects(Keywords::MESH_OUTPUT) && keywords.contains(Keywords::IN) {
            self.report(name, "is an output of a mesh, which cannot be read");
        }
    }

    /// A parameter of a ray tracing stage, which stands for a variable in `storage`.
    pub fn ray_parameter(&mut self, name: Name, keywords: Keywords, ty: TypeId, storage: Storage) {
        if ty.numeric().is_some() || self.b.unit.types.contains_resource(ty) {
            self.report(
                name,
                "is passed between stages, and must be a struct of numbers",
            );
        } else if storage == Storage::HitAttribute && keywords.contains(Keywords::OUT) {
            self.report(
                name,
                "holds the attributes of a hit, which can only be read",
            );
        } else if storage != Storage::HitAttribute
            && !keywords.contains(Keywords::IN | Keywords::OUT)
        {
            self.report(name, "is a payload, and must be `inout`");
        }
    }

    pub fn thread_counts(&mut self, sizes: [u32; 3], span: Span) {
        let all = (sizes.iter()).fold(1_u64, |all, &it| all.saturating_mul(it.into()));
        if all > MOST_THREADS {
            self.b
                .error(span, format!("a group can have {MOST_THREADS} threads"));
        }
    }

    pub fn control_points(&mut self, count: u32, span: Span) {
        if !(1..=32).contains(&count) {
            self.b
                .error(span, "a patch has from 1 to 32 control points");
        }
    }
}
