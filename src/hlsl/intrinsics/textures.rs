//! The methods of textures that are more than one row.

use super::{
    Call, Intrinsics, Values,
    methods::{Method, Outcome, Refusal},
};
use crate::{
    codes::Dim,
    hlsl::{sema::Steps, types::Object},
    source::Span,
    tree::{BinaryOp, ExprId, ExprKind, Image, ImageUse, Number, Scalar, Shape, Type, TypeId},
};

/// Direct3D's standard sample positions in sixteenths of a pixel. The pattern of N samples starts
/// at N.
const SAMPLE_POSITIONS: [[i8; 2]; 32] = [
    [0, 0],
    [0, 0],
    [4, 4],
    [-4, -4],
    [-2, -6],
    [6, -2],
    [-6, 2],
    [2, 6],
    [1, -3],
    [-1, 3],
    [5, 1],
    [-3, -5],
    [-5, 5],
    [-7, -1],
    [3, 7],
    [7, -7],
    [1, 1],
    [-1, -3],
    [-3, 2],
    [4, -1],
    [-5, -2],
    [2, 5],
    [5, 3],
    [3, -5],
    [-2, 6],
    [0, -7],
    [-4, -6],
    [-6, 4],
    [-8, 0],
    [7, -4],
    [6, 7],
    [-7, -8],
];

impl Intrinsics<'_, '_> {
    pub(super) fn texture_method(
        &mut self,
        texture: ExprId,
        image: Image,
        method: Option<Method>,
        call: &Call,
    ) -> Outcome {
        let mut given = Values::from(call.arguments);
        if let Some(first) = given.first_mut()
            && self.sema.facts.object(self.sema.b.ty(*first))
                == Some(Object::HeapEntry { is_sampler: true })
        {
            let sampler = self
                .sema
                .b
                .unit
                .types
                .intern(Type::Sampler { comparison: false });
            *first = self.sema.convert(*first, sampler);
        }
        let is_sampler = |&first: &ExprId| {
            matches!(
                self.sema.b.unit.types.get(self.sema.b.ty(first)),
                Type::Sampler { .. }
            )
        };
        let (is_given, is_combined) = (
            given.first().is_some_and(is_sampler),
            image.usage == ImageUse::Combined,
        );
        // A texture with a sampler of its own does without the one that it is given.
        let call = &Call {
            arguments: &given[usize::from(is_given && is_combined)..],
            ..*call
        };
        let mut arguments: Values = [texture].iter().chain(call.arguments).copied().collect();
        let (after_coordinate, span) = (2 + usize::from(is_given && !is_combined), call.span);
        match method {
            Some(Method::GetDimensions) => self
                .dimensions(texture, image, call)
                .ok_or(Refusal::WrongArguments),
            Some(Method::GetSamplePosition)
                if image.multisampled
                    && let &[index] = call.arguments =>
            {
                Ok(self.sample_position(texture, index, span))
            }
            Some(Method::SampleCmpLevelZero) if arguments.len() > after_coordinate => {
                arguments.insert(
                    after_coordinate + 1,
                    self.sema.b.scalar(Scalar::F32, Number::Float(0.0), span),
                );
                Ok(self.call_rows("Texture.SampleCmpLevel", &arguments, span))
            }
            Some(Method::Gather(component)) if arguments.len() >= after_coordinate => {
                arguments.insert(after_coordinate, self.sema.b.int(component, span));
                let gathered =
                    self.gather("Texture.Gather", &arguments, after_coordinate + 1, span);
                Ok(self
                    .sema
                    .b
                    .convert(gathered, self.sema.as_declared(self.sema.b.ty(gathered))))
            }
            Some(Method::GatherCmp) => {
                Ok(self.gather("Texture.GatherCmp", &arguments, after_coordinate + 1, span))
            }
            Some(Method::SampleCmpLevelZero | Method::Gather(_)) => Err(Refusal::WrongArguments),
            Some(Method::Load(1))
                if let Some(moved) = self.with_offset_added(image, call.arguments) =>
            {
                self.texture_method(
                    texture,
                    image,
                    method,
                    &Call {
                        arguments: &moved,
                        ..*call
                    },
                )
            }
            _ => self.method_rows("Texture", texture, call).map(|read| {
                match self.sema.b.ty(read).shape() {
                    Some(Shape::Vector(4)) => self.sema.cut_to_texel(read, image),
                    _ => read,
                }
            }),
        }
    }

    /// The arguments of a `Load` whose offset is not a constant, which Vulkan forbids, with that in
    /// the position instead.
    fn with_offset_added(&mut self, image: Image, arguments: &[ExprId]) -> Option<Values> {
        let at = 1 + usize::from(image.multisampled);
        let takes_offset = image.usage != ImageUse::Storage
            && image.dim != Dim::DimBuffer
            && self.sema.dialect.has_model(6, 7);
        let offset = *arguments
            .get(at)
            .filter(|&&offset| takes_offset && !self.sema.b.unit.is_constant(offset))?;
        let (span, size) = (
            self.sema.b.span(offset),
            image.coordinate_size() + u8::from(!image.multisampled),
        );
        let ty = TypeId::vector(Scalar::I32, size);
        let mut parts = Values::from_elem(
            self.sema.b.int(0, span),
            usize::from(1 + size - image.spatial_size()),
        );
        let zero = std::mem::replace(
            &mut parts[0],
            self.sema
                .implicit(offset, TypeId::vector(Scalar::I32, image.spatial_size())),
        );
        let (position, offset) = (
            self.sema.implicit(arguments[0], ty),
            self.sema.b.construct(ty, &parts, span),
        );
        let mut moved = Values::from(arguments);
        (moved[0], moved[at]) = (
            self.sema.b.binary(BinaryOp::Add, position, offset, span),
            zero,
        );
        Some(moved)
    }

    /// Four offsets that are not all constants need a gather each.
    fn gather(
        &mut self,
        rows: &str,
        arguments: &[ExprId],
        first_offset: usize,
        span: Span,
    ) -> ExprId {
        let Some((leading, [a, b, c, d, status @ ..])) = arguments.split_at_checked(first_offset)
        else {
            return self.call_rows(rows, arguments, span);
        };
        let offset_type = TypeId::vector(Scalar::I32, 2);
        let offsets = [a, b, c, d].map(|&offset| {
            self.sema.restrict(|it| it.vector(offset, "an offset"));
            self.sema.implicit(offset, offset_type)
        });
        if offsets
            .iter()
            .all(|&offset| self.sema.b.unit.constant(offset).is_some())
        {
            let ty = self.sema.b.unit.types.array(offset_type, 4);
            let offsets = self.sema.b.construct(ty, &offsets, span);
            return self.call_rows(rows, &[leading, &[offsets], status].concat(), span);
        }
        let mut steps = Steps::default();
        let leading: Values = leading
            .iter()
            .map(|&argument| steps.hold(&mut self.sema.b, argument))
            .collect();
        let texels: Values = offsets
            .into_iter()
            .zip(0..)
            .map(|(offset, index)| {
                let gathered =
                    self.call_rows(rows, &[&leading[..], &[offset], status].concat(), span);
                self.sema.b.part(gathered, index, span)
            })
            .collect();
        let ty = self
            .sema
            .b
            .ty(texels[0])
            .scalar()
            .map_or(TypeId::ERROR, |scalar| TypeId::vector(scalar, 4));
        let gathered = self.sema.b.construct(ty, &texels, span);
        steps.then(&mut self.sema.b, gathered)
    }

    /// `([level,] width, …[, levels or samples])`
    fn dimensions(&mut self, texture: ExprId, image: Image, call: &Call) -> Option<ExprId> {
        let (mut steps, size, span) = (
            Steps::default(),
            usize::from(image.extent_size()),
            call.span,
        );
        let (level, targets, last) = match *call.arguments {
            [ref targets @ .., samples] if image.multisampled && targets.len() == size => {
                (None, targets, Some((samples, "texture.samples")))
            }
            [level, ref targets @ .., levels] if image.has_mipmaps() && targets.len() == size => {
                (Some(level), targets, Some((levels, "texture.levels")))
            }
            ref targets if targets.len() == size => (None, targets, None),
            _ => return None,
        };
        let texture = steps.hold(&mut self.sema.b, texture);
        let extent = self.call_rows(
            "texture.size",
            &[&[texture], level.as_slice()].concat(),
            span,
        );
        let extent = steps.copy(&mut self.sema.b, extent);
        for (&target, index) in targets.iter().zip(0..) {
            self.sema
                .restrict(|it| it.components(target, 1, "a dimension"));
            let side = self
                .sema
                .b
                .swizzle(extent, [index].into_iter().collect(), span);
            steps.push(self.give(target, side));
        }
        if let Some((target, row)) = last {
            let count = self.call_rows(row, &[texture], span);
            steps.push(self.give(target, count));
        }
        Some(steps.finish(&mut self.sema.b))
    }

    fn sample_position(&mut self, texture: ExprId, index: ExprId, span: Span) -> ExprId {
        let ty = self.sema.b.unit.types.array(
            TypeId::vector(Scalar::F32, 2),
            SAMPLE_POSITIONS.len() as u32,
        );
        let scalars = SAMPLE_POSITIONS
            .as_flattened()
            .iter()
            .map(|&sixteenths| Scalar::F32.encode(Number::Float(f64::from(sixteenths) / 16.0)));
        let (table, last) = (
            self.sema.b.constant(ty, scalars, span),
            self.sema.b.uint(SAMPLE_POSITIONS.len() as u32 - 1, span),
        );
        let (count, index) = (
            self.call_rows("texture.samples", &[texture], span),
            self.sema.implicit(index, TypeId::UINT),
        );
        let at = self.sema.b.binary(BinaryOp::Add, count, index, span);
        let within = self.sema.b.binary(BinaryOp::And, at, last, span);
        self.sema.b.index(table, within, span)
    }

    /// `tex2Dlod(sampler, float4(uv, 0, level))`
    pub(super) fn sample_packed(
        &mut self,
        call: &Call,
        sampler: ExprId,
        packed: ExprId,
        projects: bool,
    ) -> Option<ExprId> {
        let (image, mut steps) = (
            self.sema.b.unit.types.as_image(self.sema.b.ty(sampler))?,
            Steps::default(),
        );
        let packed = self.sema.implicit(packed, TypeId::vector(Scalar::F32, 4));
        let packed = steps.hold(&mut self.sema.b, packed);
        let (coordinate, last) = (
            self.sema.b.truncate(packed, image.coordinate_size()),
            self.sema.b.part(packed, 3, call.span),
        );
        let texel = if projects {
            let direction = self
                .sema
                .b
                .binary(BinaryOp::Divide, coordinate, last, call.span);
            self.call_rows("texCUBE", &[sampler, direction], call.span)
        } else {
            self.call_named(&Call {
                arguments: &[sampler, coordinate, last],
                ..*call
            })
        };
        Some(steps.then(&mut self.sema.b, texel))
    }

    /// `level` is a sample's index in a multisampled texture.
    pub fn texel(
        &mut self,
        object: ExprId,
        image: Image,
        position: ExprId,
        level: Option<ExprId>,
        span: Span,
    ) -> ExprId {
        if matches!(image.dim, Dim::DimCube | Dim::DimSubpassData) {
            return self.sema.b.fail(
                span,
                format!(
                    "a `{}` cannot be indexed",
                    self.sema.b.type_name(self.sema.b.ty(object))
                ),
            );
        }
        let scalar = self
            .sema
            .b
            .ty(position)
            .scalar()
            .filter(|&scalar| scalar == Scalar::I32)
            .unwrap_or(Scalar::U32);
        self.sema.restrict(|it| {
            it.components(position, image.coordinate_size(), "this texture's index")
        });
        let coordinate = self
            .sema
            .implicit(position, TypeId::vector(scalar, image.coordinate_size()));
        let sample = match level {
            Some(level) if image.usage != ImageUse::Storage => {
                let texel = self.call_rows("texture.fetch", &[object, coordinate, level], span);
                return self.sema.cut_to_texel(texel, image);
            }
            Some(sample) => Some(self.sema.implicit(sample, TypeId::INT)),
            None => image.multisampled.then(|| self.sema.b.int(0, span)),
        };
        self.sema.b.node(
            ExprKind::Texel {
                image: object,
                coordinate,
                sample,
            },
            self.sema.as_declared(image.texel),
            span,
        )
    }
}
