//! The qualifiers that later declarations inherit: `layout(…) uniform;` and its kin.

use crate::{
    glsl::{Checker, Dialect, Feature, Sema, qualifiers::DeclSpec, reject},
    options::{Options, Stage},
    source::Span,
    tree::{Flags, LayoutKey, MatrixOrder, Packing, Qualifiers, Storage, TypeId},
};

/// What `layout(…) uniform;` and its kin have said so far.
pub struct Defaults {
    uniform: Qualifiers,
    buffer: Qualifiers,
    shared: Qualifiers,
    pub output: Qualifiers,
    /// The blocks' names, with the storages that have a block of that name.
    pub names: rustc_hash::FxHashMap<crate::source::Symbol, smallvec::SmallVec<[Storage; 2]>>,
    relaxes_vectors: bool,
}

impl Defaults {
    pub fn new(dialect: &Dialect, options: &Options) -> Self {
        let packed = |packing| {
            let mut qualifiers = Qualifiers::default();
            qualifiers.packing = Some(if dialect.target.is_some() {
                packing
            } else {
                Packing::Shared
            });
            qualifiers.matrix_order = Some(MatrixOrder::Column);
            qualifiers
        };
        let mut output = Qualifiers::default();
        if dialect.stage <= Stage::Geometry {
            output.set(LayoutKey::XfbBuffer, 0);
        }
        if dialect.stage == Stage::Geometry {
            output.set(LayoutKey::Stream, 0);
        }
        let (uniform, buffer, shared) = (
            packed(Packing::Std140),
            packed(Packing::Std430),
            packed(Packing::Std430),
        );
        Self {
            uniform,
            buffer,
            shared,
            output,
            names: Default::default(),
            relaxes_vectors: options.glsl.hlsl_offsets,
        }
    }

    /// A built-in output is declared before the source can choose another stream or buffer.
    pub fn start_output(&self, builtin: &mut Qualifiers) {
        self.output
            .layout()
            .iter()
            .for_each(|&(key, _)| builtin.set(key, 0));
        builtin.flags |= self.output.flags;
    }

    fn of(&mut self, storage: Storage) -> Option<&mut Qualifiers> {
        Some(match storage {
            Storage::Uniform | Storage::PushConstant => &mut self.uniform,
            Storage::Buffer | Storage::ShaderRecord => &mut self.buffer,
            Storage::Workgroup => &mut self.shared,
            Storage::Output => &mut self.output,
            _ => return None,
        })
    }
}

/// Gives `heir` the keys that it lacks.
pub fn inherit(heir: &mut Qualifiers, from: &Qualifiers, keys: &[LayoutKey]) {
    for &(key, value) in from.layout().iter().filter(|entry| keys.contains(&entry.0)) {
        heir.set(key, heir.get(key).unwrap_or(value));
    }
}

const OF_OUTPUTS: [LayoutKey; 2] = [LayoutKey::Stream, LayoutKey::XfbBuffer];

impl Defaults {
    /// Completes the qualifiers of a variable that is not a block.
    pub fn inherit_defaults(&self, sema: &Sema, qualifiers: &mut Qualifiers) {
        if qualifiers.storage == Storage::Output {
            inherit(qualifiers, &self.output, &OF_OUTPUTS);
            qualifiers.flags |= self.output.flags;
        }
        let is_interpolated = matches!(
            (sema.stage, qualifiers.storage),
            (Stage::Vertex, Storage::Output) | (Stage::Fragment, Storage::Input)
        );
        if is_interpolated
            && !qualifiers.has(Flags::INTERPOLATION | Flags::PER_VERTEX | Flags::PER_PRIMITIVE)
        {
            qualifiers.flags |= Flags::SMOOTH;
        }
    }

    pub fn complete_block(&mut self, block: &mut Qualifiers) {
        if block.has(Flags::PER_TASK)
            || matches!(block.storage, Storage::PushConstant | Storage::ShaderRecord)
        {
            block.packing.get_or_insert(Packing::Std430);
            block.dumps_packing = true;
        }
        if block.storage.is_heap() {
            block.packing = Some(Packing::Scalar);
        }
        if let Some(defaults) = self.of(block.storage) {
            (block.packing, block.matrix_order) = (
                block.packing.or(defaults.packing),
                block.matrix_order.or(defaults.matrix_order),
            );
            inherit(block, defaults, &OF_OUTPUTS);
        }
        block.packing = match block.packing {
            Some(Packing::Std140) if self.relaxes_vectors => Some(Packing::Relaxed140),
            Some(Packing::Std430) if self.relaxes_vectors => Some(Packing::Relaxed430),
            other => other,
        };
    }
}

impl Checker<'_, '_> {
    /// `layout(…) uniform;`
    pub fn set_defaults(&mut self, specified: &DeclSpec, span: Span) {
        self.apply_settings(specified);
        let (stated, storage) = (&specified.qualifiers, specified.qualifiers.storage);
        let is_output = storage == Storage::Output;
        let takes = |key| is_output && (OF_OUTPUTS.contains(&key) || key == LayoutKey::XfbStride);
        let is_packed = stated.packing.is_some() || stated.matrix_order.is_some();
        if stated.packing == Some(Packing::Std430) && storage == Storage::Uniform {
            self.sema.require(Feature::Std430Uniforms, span);
        }
        let has_defaults = storage == Storage::Input || self.defaults.of(storage).is_some();
        let is_legal = reject! { self.sema, span;
            !has_defaults && specified.settings.is_empty() && !specified.is_spelled_mode
                => "qualifiers without a type need `in`, `out`, `uniform`, `buffer` or `shared`";
            !stated.flags.is_empty() || stated.precision != Default::default()
                => "only a layout can be set for all that follows";
            stated.layout().iter().any(|entry| !takes(entry.0)) || stated.format.is_some()
                || specified.layout_storage.is_some() || is_packed && storage.is_stage_io()
                => "this layout cannot be set for all that follows";
        };
        let Some(defaults) = self.defaults.of(storage).filter(|_| is_legal) else {
            return;
        };
        (defaults.packing, defaults.matrix_order) = (
            stated.packing.or(defaults.packing),
            stated.matrix_order.or(defaults.matrix_order),
        );
        for &(key, value) in stated
            .layout()
            .iter()
            .filter(|entry| OF_OUTPUTS.contains(&entry.0))
        {
            defaults.set(key, value);
        }
        let mut whole = stated.clone();
        inherit(&mut whole, defaults, &OF_OUTPUTS);
        self.allocations
            .take_feedback(&mut self.sema, TypeId::VOID, &whole, span);
    }
}
