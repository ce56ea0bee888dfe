//! The rules about each global variable: what its storage class may hold, and how it is decorated.

use super::{
    context::Context,
    declarations::check_private_type,
    decorations::Decorated,
    facts::{Class, Contents},
    violation::{Rule::*, Verdict, Violations, ensure, prohibit},
};
use crate::{
    codes::{BuiltIn, Decoration as D, Dim, Op, StorageClass as S},
    ir::Id,
};

/// SPIR-V's universal limit (2.17).
const MOST_GLOBALS: usize = 0xffff;

pub fn check(context: &Context, globals: &[Id], violations: &mut Violations) {
    let module = context.module;
    for (index, &id) in globals.iter().enumerate() {
        violations.check(module[id].span, || {
            ensure!(
                index != MOST_GLOBALS,
                Spirv,
                "the module has more than 65,535 global variables, which is past SPIR-V's limit"
            );
            // A descriptor heap has no type.
            let facts = context.facts(id);
            let (class, Some(ty)) = (facts.storage, facts.pointee()) else {
                return Ok(());
            };
            let variable = Global {
                context,
                id,
                class,
                ty,
                decorated: context.decorations.of(id),
            };
            variable.check_for_spirv()?;
            if module.target.is_vulkan() {
                variable.check_type()?;
                variable.check_decorations()?;
            }
            Ok(())
        });
    }
}

struct Global<'a> {
    context: &'a Context<'a>,
    id: Id,
    class: S,
    ty: Id,
    decorated: Decorated<'a>,
}

impl Global<'_> {
    fn name(&self) -> String {
        self.context.name(self.id, None)
    }

    fn is_stage_io(&self) -> bool {
        matches!(self.class, S::Input | S::Output)
    }

    fn check_for_spirv(&self) -> Verdict {
        let (context, module) = (self.context, self.context.module);
        let facts = context.facts(self.ty);
        ensure!(
            !matches!(self.class, S::PhysicalStorageBuffer | S::Image),
            Spirv,
            "{} cannot be declared in this storage class",
            self.name()
        );
        ensure!(
            context
                .optional(self.id, 1)
                .is_none_or(|it| module[it].ty == Some(self.ty)),
            WellFormed,
            "the initialiser of {} has another type",
            self.name()
        );
        ensure!(
            self.class == S::Private
                || !facts
                    .holds(Contents::COOPERATIVE | Contents::RAY_STATE | Contents::LOGICAL_POINTER),
            Spirv,
            "{} holds something that only one invocation can have",
            self.name()
        );
        match self.class {
            S::Private => check_private_type(context, self.id, self.ty),
            _ => Ok(()),
        }
    }

    fn check_type(&self) -> Verdict {
        let (context, module, class) = (self.context, self.context.module, self.class);
        let facts = context.facts(self.ty);
        let element = (facts.part.filter(|_| facts.is(Class::ARRAY))).unwrap_or(self.ty);
        let block = context.decorations.of(element);
        let is_struct = context.facts(element).is(Class::STRUCT);
        let is_descriptor =
            context.facts(element).holds(Contents::RESOURCE) && !module.is_aggregate(element);
        let is_built_in = || {
            let innermost = module.innermost_element(self.ty);
            self.decorated.has(D::BuiltIn)
                || module[innermost].op == Op::TypeStruct
                    && context.decorations.of_member(innermost, 0).has(D::BuiltIn)
        };
        let initialiser = context.optional(self.id, 1).map(|it| module[it].op);
        let name = || self.name();
        prohibit! {
            class == S::UniformConstant && !is_descriptor => "UniformConstant-04655",
                "{} must be in a block, since it is no texture, sampler or plain array of them",
                name();
            matches!(class, S::Uniform | S::StorageBuffer) && !is_struct => "Uniform-06807",
                "{} must be a block or a plain array of blocks", name();
            class == S::PushConstant && !facts.is(Class::STRUCT) => "PushConstant-06808",
                "the push constants in {} must be one struct", name();
            matches!(class, S::PushConstant | S::StorageBuffer) && !block.has(D::Block)
                => "PushConstant-06675",
                "{} must be a block", name();
            class == S::Uniform && !block.is_block() => "Uniform-06676",
                "{} must be a block", name();
            is_struct && facts.holds(Contents::RESOURCE) && class != S::Private => "None-04667",
                "{} is a struct with a resource in it", name();
            class == S::TileAttachmentQCOM
                && module.image(element).is_none_or(|it| it.dim != Dim::Dim2D)
                => "OpTypeImage-10693", "{} is a tile attachment, and must be a 2D image", name();
            facts.holds(Contents::RUNTIME_ARRAY) && !self.may_be_unsized(element)
                => "OpTypeRuntimeArray-04680",
                "{} cannot have an array of unknown length here", name();
            is_descriptor && module.image(element).is_some_and(|it| it.dim == Dim::DimRect)
                => "OpTypeImage-09638",
                "Vulkan has no rectangle textures; use a 2D one, with a sampler of unnormalised coordinates";
            self.is_stage_io() && facts.holds(Contents::BOOL) && !is_built_in() => "Input-07290",
                "{} passes a boolean between stages; use an integer", name();
            self.is_stage_io() && facts.holds(Contents::PHYSICAL_POINTER) => "Input-09557",
                "{} passes a buffer reference between stages; use its address", name();
            self.is_stage_io() && facts.holds(Contents::ENCODED_FLOAT) => "OpTypeFloat-10370",
                "{} passes a float of this encoding between stages", name();
            facts.holds(Contents::LONG_VECTOR) && !self.may_hold_long_vectors() => "Type-12297",
                "{} cannot hold a vector of more than four components", name();
            facts.holds(Contents::EXPLICIT_LAYOUT) && class == S::Workgroup
                && !facts.holds(Contents::BLOCK) => "None-10684",
                "{} has offsets or strides, which only a block can", name();
            class == S::Workgroup && facts.is(Class::ARRAY) && facts.holds(Contents::BLOCK)
                => "None-10684",
                "{} is an array of shared blocks", name();
            initialiser.is_some() && !matches!(class, S::Output | S::Private | S::Workgroup)
                => "OpVariable-04651",
                "{} cannot have an initialiser", name();
            class == S::Workgroup && initialiser.is_some_and(|op| op != Op::ConstantNull)
                => "OpVariable-04734",
                "{} is shared, and can be initialised only with zeros", name();
        }
        Ok(())
    }

    /// Whether its runtime arrays are those of descriptors, or end its block.
    fn may_be_unsized(&self, element: Id) -> bool {
        let (context, module) = (self.context, self.context.module);
        let holds_none = |ty| !context.facts(ty).holds(Contents::RUNTIME_ARRAY);
        let last = module
            .id_operands(element)
            .next_back()
            .filter(|_| module[element].op == Op::TypeStruct);
        let ends_block = last.is_some_and(|last| {
            module[last].op == Op::TypeRuntimeArray && holds_none(module.operand(last, 0))
        });
        (self.class.holds_descriptors() || self.class == S::ShaderRecordBufferKHR)
            && (holds_none(element) || ends_block)
    }

    fn may_hold_long_vectors(&self) -> bool {
        matches!(
            self.class,
            S::Private
                | S::Uniform
                | S::Workgroup
                | S::StorageBuffer
                | S::PushConstant
                | S::ShaderRecordBufferKHR
        )
    }

    fn check_decorations(&self) -> Verdict {
        let (class, has) = (self.class, |decoration| self.decorated.has(decoration));
        let is_bound = class.holds_descriptors() || class == S::TileAttachmentQCOM;
        let has_no_location = class.holds_descriptors()
            || matches!(
                class,
                S::Private | S::Workgroup | S::PushConstant | S::TaskPayloadWorkgroupEXT
            );
        // Only inline SPIR-V can put these on a member of anything but an input or an output.
        let member_has = |decoration| {
            let module = self.context.module;
            module.has_inline_spirv && class != S::Private && {
                let block = module.innermost_element(self.ty);
                let member = |index| self.context.decorations.of_member(block, index);
                module[block].op == Op::TypeStruct
                    && (0..module.operands(block).len()).any(|it| member(it).has(decoration))
            }
        };
        let is_interpolated =
            has(D::Flat) || has(D::NoPerspective) || has(D::Sample) || has(D::Centroid);
        let name = || self.name();
        ensure!(
            self.is_stage_io()
                || !member_has(D::BuiltIn) && (!has(D::BuiltIn) || class == S::UniformConstant),
            Spirv,
            "{} is a built-in, and must be an input or an output",
            name()
        );
        ensure!(
            (!has(D::Index) || class == S::Output)
                && (!has(D::PerPrimitiveEXT) || self.is_stage_io()),
            Spirv,
            "{} has a decoration that is for the inputs and outputs of a stage",
            name()
        );
        prohibit! {
            has(D::PerVertexKHR) && class != S::Input => "PerVertexKHR-06777",
                "{} is no input, and cannot be read for each vertex", name();
            self.decorated.built_in() == Some(BuiltIn::WorkgroupSize) => "BuiltIn-04668",
                "the built-in `WorkgroupSize` is a constant, and {} is a variable", name();
            class == S::TileImageEXT && !has(D::Location) => "TileImageEXT-08723",
                "{} needs a location", name();
            class == S::TileAttachmentQCOM && has(D::Component) => "TileAttachmentQCOM-10696",
                "{} is a tile attachment, and cannot have a component", name();
            is_bound && !(has(D::DescriptorSet) && has(D::Binding)) => "UniformConstant-06677",
                "{} needs a set and a binding", name();
            !is_bound && (has(D::DescriptorSet) || has(D::Binding)) => "DescriptorSet-06491",
                "{} is no descriptor, and cannot have a set or a binding", name();
            has(D::InputAttachmentIndex) && class != S::UniformConstant
                => "InputAttachmentIndex-06678",
                "{} is no input attachment, and cannot have the index of one", name();
            has_no_location && (has(D::Location) || has(D::Component)) => "Location-06672",
                "{} cannot have a location", name();
            is_interpolated && !self.is_stage_io() => "Flat-04670",
                "{} is no input or output, and is not interpolated", name();
            !self.is_stage_io() && (has(D::Invariant) || member_has(D::Invariant))
                => "Invariant-04677",
                "{} is no input or output, and cannot be invariant", name();
        }
        Ok(())
    }
}
