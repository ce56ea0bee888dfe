//! Removes unused variables and constants from the lists of what is always written.
//!
//! The writer still emits those that are used.

use super::table::Table;
use crate::{
    codes::{BuiltIn, Decoration, Entry, Kind, Op, StorageClass},
    ir::Module,
    options::CodegenOptions,
};

pub fn run(module: &mut Module, options: &CodegenOptions) {
    let (mut acts, mut needs_feature) = (Table::default(), Table::default());
    for found in module.decorations() {
        match (found.decoration, found.literal().map(BuiltIn)) {
            // These take effect by being declared: they set the workgroup's size or the rate of
            // shading.
            (Decoration::Sample, _)
            | (
                Decoration::BuiltIn,
                Some(BuiltIn::WorkgroupSize | BuiltIn::SampleId | BuiltIn::SamplePosition),
            ) => acts.set(found.target, true),
            (Decoration::BuiltIn, Some(built_in)) => {
                needs_feature.set(found.target, !comes_with_stage(module, built_in))
            }
            _ => continue,
        };
    }
    module.retain_listed(|module, id| match module.global_class(id) {
        _ if acts.get(id) => true,
        // The next stage may read it.
        Some(StorageClass::Output) => true,
        Some(StorageClass::Private | StorageClass::Workgroup) => false,
        Some(class) if class.holds_descriptors() => options.preserve_bindings,
        Some(StorageClass::Input) if options.keeps_signature && !needs_feature.get(id) => true,
        Some(_) => options.preserve_interface,
        None => module[id].op == Op::Function,
    });
}

/// Whether a built-in needs no capability beyond those of the module's stages.
fn comes_with_stage(module: &Module, built_in: BuiltIn) -> bool {
    let capabilities = |kind: Kind, number| kind.entry(number).map_or(&[][..], Entry::capabilities);
    let choices = capabilities(Kind::BuiltIn, built_in.0);
    let mut of_stages = module
        .entry_points
        .iter()
        .flat_map(|entry_point| capabilities(Kind::ExecutionModel, entry_point.model.0));
    choices.is_empty() || of_stages.any(|capability| choices.contains(capability))
}
