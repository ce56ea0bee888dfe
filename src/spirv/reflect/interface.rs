//! Finds a module's entry points, resources and constants.

use super::{
    DescriptorType, EntryPoint, Length, Reflection, Resource, SpecialisationConstant, Value,
    Variable, index::Index, types::Types,
};
use crate::{
    codes::{BuiltIn, Decoration, Dim, ExecutionMode, ExecutionModel, Op, StorageClass},
    options::Stage,
    scalar::Number,
    spirv::{
        read::{Binary, Instruction, Operand},
        text::numbers,
    },
};

/// What is declared in a way that no valid module declares it is left out.
pub fn interface(binary: &Binary) -> Reflection {
    let index = &Index::new(binary);
    let mut reader = Reader {
        index,
        types: Types::new(index),
    };
    let mut found = Reflection::default();
    for &inst in &index.head {
        match (inst.op, inst.word(0).map(StorageClass)) {
            (Op::EntryPoint, _) => found.entry_points.extend(reader.entry_point(inst)),
            (Op::Variable | Op::UntypedVariableKHR, Some(StorageClass::PushConstant)) => {
                found.push_constants.extend(reader.variable(inst))
            }
            (Op::Variable | Op::UntypedVariableKHR, Some(class))
                if class.holds_descriptors() || class == StorageClass::AtomicCounter =>
            {
                found.resources.extend(reader.resource(inst, class));
            }
            (Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse, _) => {
                found.specialisation_constants.extend(reader.constant(inst))
            }
            _ => {}
        }
    }
    found
        .resources
        .sort_by_key(|resource| (resource.set, resource.binding));
    found
        .specialisation_constants
        .sort_by_key(|constant| constant.id);
    found.structs = reader.types.finish();
    found
}

struct Reader<'a> {
    index: &'a Index<'a>,
    types: Types<'a>,
}

impl Reader<'_> {
    fn entry_point(&mut self, inst: Instruction) -> Option<EntryPoint> {
        let index = self.index;
        let stage = match ExecutionModel(inst.word(0)?) {
            ExecutionModel::TaskNV => Some(Stage::Task),
            ExecutionModel::MeshNV => Some(Stage::Mesh),
            model => Stage::all().find(|stage| stage.execution_model() == model),
        };
        let [inputs, outputs] = [StorageClass::Input, StorageClass::Output].map(|class| {
            let listed = (3..)
                .map_while(|operand| inst.word(operand))
                .filter_map(|id| index.declaration(id));
            let mut variables: Vec<_> = listed
                .filter(|inst| inst.word(0) == Some(class.0))
                .filter_map(|inst| self.variable(inst))
                .collect();
            variables.sort_by_key(|variable| {
                (
                    variable.location.is_none(),
                    variable.location,
                    variable.component,
                )
            });
            variables
        });
        let has_workgroups = matches!(
            stage,
            None | Some(Stage::Compute | Stage::Task | Stage::Mesh)
        );
        let workgroup_size = self
            .workgroup_size(inst.word(1)?)
            .filter(|_| has_workgroups);
        Some(EntryPoint {
            name: inst.text(2)?,
            stage,
            workgroup_size,
            inputs,
            outputs,
        })
    }

    /// A constant that is the built-in `WorkgroupSize` overrides the execution modes.
    fn workgroup_size(&self, function: u32) -> Option<[Length; 3]> {
        let index = self.index;
        let sides = |inst: &Instruction, first: usize| {
            Some([
                inst.word(first)?,
                inst.word(first + 1)?,
                inst.word(first + 2)?,
            ])
        };
        index.head.iter().rev().find_map(|inst| match inst.op {
            Op::ConstantComposite | Op::SpecConstantComposite
                if index.decoration((inst.result?, None), Decoration::BuiltIn)
                    == Some(BuiltIn::WorkgroupSize.0) =>
            {
                Some(sides(inst, 0)?.map(|id| index.length(id)))
            }
            Op::ExecutionMode | Op::ExecutionModeId if inst.word(0) == Some(function) => {
                match ExecutionMode(inst.word(1)?) {
                    ExecutionMode::LocalSize => Some(sides(inst, 2)?.map(Length::Fixed)),
                    ExecutionMode::LocalSizeId => Some(sides(inst, 2)?.map(|id| index.length(id))),
                    _ => None,
                }
            }
            _ => None,
        })
    }

    fn pointee(&self, variable: Instruction) -> Option<u32> {
        match variable.op {
            Op::UntypedVariableKHR => variable.word(1),
            _ => self.index.declaration(variable.ty?)?.word(1),
        }
    }

    fn variable(&mut self, inst: Instruction) -> Option<Variable> {
        let (index, target) = (self.index, (inst.result?, None));
        Some(Variable {
            name: index.name(target),
            ty: self.types.describe(self.pointee(inst)?)?.0,
            location: index.decoration(target, Decoration::Location),
            component: index.decoration(target, Decoration::Component),
            built_in: index.built_in(target),
        })
    }

    fn resource(&mut self, inst: Instruction, class: StorageClass) -> Option<Resource> {
        use DescriptorType::*;
        let (index, target) = (self.index, (inst.result?, None));
        let (ty, element) = self.types.describe(self.pointee(inst)?)?;
        let kind = self.kind(element, class)?;
        let has = |decoration| {
            let mut members = (0..element.operands.len() as u32)
                .map(|member| (element.result.unwrap_or(0), Some(member)));
            index.decoration(target, decoration).is_some()
                || members.all(|member| index.decoration(member, decoration).is_some())
                    && kind == StorageBuffer
        };
        Some(Resource {
            name: index.name(target),
            kind,
            ty,
            set: index
                .decoration(target, Decoration::DescriptorSet)
                .unwrap_or(0),
            binding: index.decoration(target, Decoration::Binding).unwrap_or(0),
            input_attachment: index.decoration(target, Decoration::InputAttachmentIndex),
            readable: !has(Decoration::NonReadable),
            writable: matches!(
                kind,
                StorageImage | StorageTexelBuffer | StorageBuffer | Tensor | AtomicCounter
            ) && !has(Decoration::NonWritable),
        })
    }

    fn kind(&self, element: Instruction, class: StorageClass) -> Option<DescriptorType> {
        let has_sampler = element.op == Op::TypeSampledImage;
        let image = if has_sampler {
            self.index.part(element, 0)?
        } else {
            element
        };
        Some(match (class, image.op) {
            (StorageClass::AtomicCounter, _) => DescriptorType::AtomicCounter,
            (StorageClass::StorageBuffer, _) => DescriptorType::StorageBuffer,
            (StorageClass::Uniform, _) => match self
                .index
                .decoration((element.result?, None), Decoration::BufferBlock)
            {
                Some(_) => DescriptorType::StorageBuffer,
                None => DescriptorType::UniformBuffer,
            },
            (_, Op::TypeSampler) => DescriptorType::Sampler,
            (_, Op::TypeAccelerationStructureKHR) => DescriptorType::AccelerationStructure,
            (_, Op::TypeTensorARM) => DescriptorType::Tensor,
            (_, Op::TypeImage) => match (Dim(image.word(1)? as u16), image.word(5)? == 2) {
                (Dim::DimSubpassData, _) => DescriptorType::InputAttachment,
                (Dim::DimBuffer, true) => DescriptorType::StorageTexelBuffer,
                (Dim::DimBuffer, false) => DescriptorType::UniformTexelBuffer,
                (_, true) => DescriptorType::StorageImage,
                _ if has_sampler => DescriptorType::CombinedImageSampler,
                _ => DescriptorType::SampledImage,
            },
            _ => DescriptorType::Other,
        })
    }

    fn constant(&mut self, inst: Instruction) -> Option<SpecialisationConstant> {
        let target = (inst.result?, None);
        let default = match *inst.operands {
            [Operand::Number(bits, ty)] => match numbers::decode(bits, ty) {
                Number::Int(value) => Value::Int(value),
                Number::Float(value) => Value::Float(value),
            },
            _ => Value::Bool(inst.op == Op::SpecConstantTrue),
        };
        let id = self.index.decoration(target, Decoration::SpecId)?;
        Some(SpecialisationConstant {
            name: self.index.name(target),
            id,
            ty: self.types.describe(inst.ty?)?.0,
            default,
        })
    }
}
