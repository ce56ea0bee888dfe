//! Lets go of the variables and constants that were listed although nothing need use them.
//!
//! The writer still emits those that are used.

use super::table::Table;
use crate::{
    codes::{BuiltIn, Decoration, Entry, Kind, Op, StorageClass},
    ir::{Id, Module},
    options::CodegenOptions,
};

pub fn run(module: &mut Module, options: &CodegenOptions) {
    // These take effect by being declared: they set the workgroup's size or the rate of shading.
    let mut acts = Table::default();
    let mut needs_feature = Table::default();
    for found in module.decorations() {
        if found.decoration == Decoration::BuiltIn
            && let Some(entry) = found
                .literal()
                .and_then(|number| Kind::BuiltIn.entry(number))
        {
            let of_stages = || {
                module
                    .entry_points
                    .iter()
                    .filter_map(|it| Kind::ExecutionModel.entry(it.model.0))
                    .flat_map(Entry::capabilities)
            };
            let choices = entry.capabilities();
            needs_feature.set(
                found.target,
                !choices.is_empty() && !of_stages().any(|own| choices.contains(own)),
            );
        }
        if let (Decoration::Sample, _)
        | (
            Decoration::BuiltIn,
            Some(BuiltIn::WorkgroupSize | BuiltIn::SampleId | BuiltIn::SamplePosition),
        ) = (found.decoration, found.literal().map(BuiltIn))
        {
            acts.set(found.target, true);
        }
    }
    let stays = |module: &Module, id: Id| {
        acts.get(id)
            || match module.global_class(id) {
                // The next stage may read it.
                Some(StorageClass::Output) => true,
                Some(StorageClass::Private | StorageClass::Workgroup) => false,
                Some(class) if class.holds_descriptors() => options.preserve_bindings,
                Some(StorageClass::Input) if options.keeps_signature && !needs_feature.get(id) => {
                    true
                }
                Some(_) => options.preserve_interface,
                None => module[id].op == Op::Function,
            }
    };
    module.retain_listed(stays);
}
