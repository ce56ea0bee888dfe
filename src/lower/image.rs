//! Image instructions, from arguments that are known by their roles.

use super::{
    Ids, Lowering, Operands,
    expr::Typed,
    memory::Access,
    recipe::{Argument, Call},
};
use crate::{
    builtins::{ImageOp, Pattern, Role},
    codes::{Dim, ImageOperands, Op},
    ir::{self, Id},
    tree::{ExprId, Flags, Image, ImageUse, Number, Scalar, Shape, TypeId},
};

const ROLES: usize = Role::Data as usize + 1;

/// The image operands that are one argument each, in the order of their bits.
const OPERANDS: [(Role, ImageOperands); 8] = [
    (Role::Bias, ImageOperands::Bias),
    (Role::Lod, ImageOperands::Lod),
    (Role::DPdx, ImageOperands::Grad),
    (Role::DPdy, ImageOperands::Grad),
    (Role::Offset, ImageOperands::Offset),
    (Role::Offsets, ImageOperands::ConstOffsets),
    (Role::Sample, ImageOperands::Sample),
    (Role::LodClamp, ImageOperands::MinLod),
];

/// By projection, then comparison, then an explicit level.
const SAMPLES: [Op; 8] = [
    Op::ImageSampleImplicitLod,
    Op::ImageSampleExplicitLod,
    Op::ImageSampleDrefImplicitLod,
    Op::ImageSampleDrefExplicitLod,
    Op::ImageSampleProjImplicitLod,
    Op::ImageSampleProjExplicitLod,
    Op::ImageSampleProjDrefImplicitLod,
    Op::ImageSampleProjDrefExplicitLod,
];

const SPARSE: [(Op, Op); 8] = [
    (Op::ImageSampleImplicitLod, Op::ImageSparseSampleImplicitLod),
    (Op::ImageSampleExplicitLod, Op::ImageSparseSampleExplicitLod),
    (
        Op::ImageSampleDrefImplicitLod,
        Op::ImageSparseSampleDrefImplicitLod,
    ),
    (
        Op::ImageSampleDrefExplicitLod,
        Op::ImageSparseSampleDrefExplicitLod,
    ),
    (Op::ImageFetch, Op::ImageSparseFetch),
    (Op::ImageGather, Op::ImageSparseGather),
    (Op::ImageDrefGather, Op::ImageSparseDrefGather),
    (Op::ImageRead, Op::ImageSparseRead),
];

/// An image with what an operation on it is given.
#[derive(Clone, Copy)]
struct Request {
    image: Image,
    flags: Flags,
    given: [Option<Typed>; ROLES],
}

impl Request {
    fn get(&self, role: Role) -> Option<Id> {
        self.given[role as usize].map(|typed| typed.0)
    }

    fn set(&mut self, role: Role, value: Id, ty: TypeId) {
        self.given[role as usize] = Some(Typed(value, ty));
    }
}

/// A texel as a place.
#[derive(Clone, Copy)]
pub struct Texel {
    image: Image,
    ty: TypeId,
    flags: Flags,
    /// The image, the coordinate, and a sample or a level.
    given: [Option<Typed>; 3],
}

impl Texel {
    pub fn ty(&self) -> TypeId {
        self.ty
    }

    fn request(&self) -> Request {
        let mut given = [None; ROLES];
        let last = if self.image.multisampled {
            Role::Sample
        } else {
            Role::Lod
        };
        for (role, value) in [Role::Image, Role::P, last].into_iter().zip(self.given) {
            given[role as usize] = value;
        }
        Request {
            image: self.image,
            flags: self.flags,
            given,
        }
    }
}

impl Lowering<'_> {
    pub(super) fn texel(
        &mut self,
        image: ExprId,
        coordinate: ExprId,
        sample: Option<ExprId>,
        ty: TypeId,
    ) -> Texel {
        let given = [Some(image), Some(coordinate), sample].map(|expr| Some(self.typed(expr?)));
        let described = self
            .unit
            .types
            .as_image(self.unit[image].ty)
            .expect("a texel is of an image");
        Texel {
            image: described,
            ty,
            flags: self.memory_flags(image),
            given,
        }
    }

    pub(super) fn read_texel(&mut self, texel: Texel) -> Id {
        let (value, _) = self.read_image(texel.request(), ImageOp::Fetch, false);
        self.fit_texel(value, texel.ty())
    }

    pub(super) fn write_texel(&mut self, texel: Texel, value: Id) {
        self.write_image(texel.request(), Typed(value, texel.ty()));
    }

    pub(super) fn image_call(&mut self, call: &Call, op: ImageOp, pattern: Pattern) -> Id {
        let image = call.image.expect("an image row has an image");
        let mut request = Request {
            image,
            flags: Flags::empty(),
            given: [None; ROLES],
        };
        let mut sparse = None;
        for (index, (argument, parameter)) in
            call.arguments.iter().zip(call.row.parameters()).enumerate()
        {
            match (argument, parameter.role) {
                (&Argument::Value(value), role) => {
                    request.set(role, value, self.unit[call.exprs[index]].ty)
                }
                (_, role @ (Role::Texel | Role::Status)) => sparse = Some((role, index)),
                _ => {}
            }
            if parameter.role == Role::Image {
                request.flags = self.memory_flags(call.exprs[index]);
            }
        }
        let numeric = |this: &Self, pattern| {
            let (scalar, shape) = this.bound(call, pattern);
            TypeId::new(scalar, shape.shape().unwrap_or(Shape::Scalar))
        };
        let ty = numeric(self, pattern);
        match (op, request.given[Role::Data as usize]) {
            (ImageOp::Write, Some(data)) => return self.write_image(request, data),
            (ImageOp::Size | ImageOp::Levels | ImageOp::Samples | ImageOp::QueryLod, _) => {
                return self.query_image(request, op, ty);
            }
            _ => {}
        }
        let (texel, code) = self.read_image(request, op, sparse.is_some());
        let Some(((role, index), code)) = sparse.zip(code) else {
            return self.fit_texel(texel, ty);
        };
        let out = numeric(self, call.row.parameters()[index].ty);
        let (texel_type, code_type) = if role == Role::Texel {
            (out, ty)
        } else {
            (ty, out)
        };
        let (texel, code) = (
            self.fit_texel(texel, texel_type),
            self.convert(Typed(code, TypeId::INT), code_type),
        );
        self.assign_argument(call, index, if role == Role::Texel { texel } else { code });
        if role == Role::Texel { code } else { texel }
    }

    /// What an instruction gave, cut and converted to what the source wants.
    fn fit_texel(&mut self, Typed(value, ty): Typed, wanted: TypeId) -> Id {
        let size = wanted.shape().map_or(4, Shape::components);
        let cut = self.swizzle(
            value,
            ty,
            (0..size)
                .map(|at| if ty.is_scalar() { 0 } else { at })
                .collect(),
        );
        let from = ty.scalar().unwrap_or(Scalar::F32);
        self.convert_scalars(cut, from, wanted.scalar().unwrap_or(from), wanted)
    }

    pub(super) fn bare_image(&mut self, value: Id, image: Image) -> Id {
        if !self.is_combined(image) {
            return value;
        }
        let ty = self.image_type(image);
        let bare = self.plain(Op::Image, Some(ty), &[value.into()]);
        self.module[bare].flags = self.module[value].flags & ir::Flags::NON_UNIFORM;
        bare
    }

    /// The image, with its sampler if `sampled` and without if not.
    fn image_operand(&mut self, request: &Request, sampled: bool) -> Id {
        let value = request.get(Role::Image).expect("an image row has an image");
        match request.get(Role::Sampler) {
            _ if !sampled => self.bare_image(value, request.image),
            Some(sampler) if request.image.usage != ImageUse::Combined => {
                let ty = self.sampled_image_type(request.image);
                self.combine(value, sampler, ty)
            }
            _ => value,
        }
    }

    fn query_image(&mut self, request: Request, op: ImageOp, ty: TypeId) -> Id {
        let mut operands =
            Ids::from_slice(&[self.image_operand(&request, op == ImageOp::QueryLod)]);
        let (op, extra) = match op {
            ImageOp::Size if request.image.has_mipmaps() => (
                Op::ImageQuerySizeLod,
                Some(request.get(Role::Lod).unwrap_or_else(|| self.module.int(0))),
            ),
            ImageOp::Size => (Op::ImageQuerySize, None),
            ImageOp::Levels => (Op::ImageQueryLevels, None),
            ImageOp::Samples => (Op::ImageQuerySamples, None),
            _ => (Op::ImageQueryLod, request.get(Role::P)),
        };
        operands.extend(extra);
        let ty = self.ty(ty);
        self.op(op, ty, &operands)
    }

    /// Takes the level, the reference value and the divisor out of a coordinate that holds them.
    fn unpack_coordinate(&mut self, request: &mut Request, op: ImageOp) {
        let size = request.image.coordinate_size();
        if let Some(packed) = request.given[Role::Plod as usize] {
            let scalar = packed.1.scalar().unwrap_or(Scalar::I32);
            let (coordinate, level) = (
                self.swizzle(packed.0, packed.1, (0..size).collect()),
                self.component(packed, size.into()),
            );
            request.set(Role::P, coordinate, TypeId::vector(scalar, size));
            request.set(Role::Lod, level, TypeId::of(scalar));
        }
        let Some(packed) = request.given[Role::P as usize] else {
            let ty = TypeId::vector(Scalar::I32, 2);
            let (zero, ty_id) = (self.module.int(0), self.ty(ty));
            return request.set(Role::P, self.splat(zero, ty_id), ty);
        };
        let is_packed_shadow = request.image.is_shadow()
            && request.image.usage == ImageUse::Combined
            && request.get(Role::Sampler).is_none();
        if is_packed_shadow
            && request.get(Role::Compare).is_none()
            && matches!(op, ImageOp::Sample | ImageOp::Project)
        {
            request.set(
                Role::Compare,
                self.component(packed, size.max(2).into()),
                TypeId::FLOAT,
            );
        }
        let last = packed.1.shape().map_or(0, |shape| shape.components() - 1);
        if op == ImageOp::Project && last > size {
            request.set(
                Role::P,
                self.swizzle(packed.0, packed.1, (0..size).chain([last]).collect()),
                TypeId::vector(Scalar::F32, size + 1),
            );
        }
    }

    /// The texel, and if `sparse` the residency code.
    fn read_image(
        &mut self,
        mut request: Request,
        op: ImageOp,
        sparse: bool,
    ) -> (Typed, Option<Id>) {
        self.unpack_coordinate(&mut request, op);
        let (image, compare) = (request.image, request.get(Role::Compare));
        let has_level = request.get(Role::Lod).or(request.get(Role::DPdx)).is_some();
        let needs_level = match op {
            ImageOp::Fetch => image.has_mipmaps(),
            ImageOp::Gather => false,
            _ => !self.has_derivatives(),
        };
        if needs_level && !has_level {
            let scalar = if op == ImageOp::Fetch {
                Scalar::I32
            } else {
                Scalar::F32
            };
            request.set(
                Role::Lod,
                self.number(scalar, Number::Int(0)),
                TypeId::of(scalar),
            );
        }
        if image.multisampled && request.get(Role::Sample).is_none() {
            request.set(Role::Sample, self.module.int(0), TypeId::INT);
        }
        let (opcode, third) = match op {
            ImageOp::Fetch if image.usage == ImageUse::Storage => (Op::ImageRead, None),
            ImageOp::Fetch => (Op::ImageFetch, None),
            ImageOp::Gather if compare.is_some() => (Op::ImageDrefGather, compare),
            ImageOp::Gather => (
                Op::ImageGather,
                Some(
                    request
                        .get(Role::Comp)
                        .unwrap_or_else(|| self.module.int(0)),
                ),
            ),
            _ => (
                SAMPLES[4 * usize::from(op == ImageOp::Project)
                    + 2 * usize::from(compare.is_some())
                    + usize::from(has_level || needs_level)],
                compare,
            ),
        };
        let size = if compare.is_some() && op != ImageOp::Gather {
            1
        } else {
            4
        };
        let texel = TypeId::vector(self.sampled_scalar(image), size);
        let (operands, ty) = (self.image_operands(&request, op, third), self.ty(texel));
        let Some(&(_, opcode)) = SPARSE.iter().find(|twins| sparse && twins.0 == opcode) else {
            return (Typed(self.emit(opcode, ty, &operands), texel), None);
        };
        let code = self.ty(TypeId::INT);
        let pair = self
            .module
            .intern(Op::TypeStruct, None, &[code.into(), ty.into()]);
        let result = self.plain(opcode, Some(pair), &operands);
        (
            Typed(self.extract(result, 1), texel),
            Some(self.extract(result, 0)),
        )
    }

    fn write_image(&mut self, request: Request, Typed(data, ty): Typed) -> Id {
        let (scalar, size) = ty.numeric().map_or((Scalar::F32, 4), |(scalar, shape)| {
            (scalar, shape.components())
        });
        let sampled = self.sampled_scalar(request.image);
        let mut data = self.convert_scalars(data, scalar, sampled, ty);
        // A write must have every component that the image's format could have.
        if size < request.image.format.components() {
            let (given, zero) = (
                Typed(data, TypeId::vector(sampled, size)),
                self.number(sampled, Number::Int(0)),
            );
            let components: Ids = (0..4)
                .map(|at| {
                    if at < size {
                        self.component(given, at.into())
                    } else {
                        zero
                    }
                })
                .collect();
            let ty = self.ty(TypeId::vector(sampled, 4));
            data = self.compose(ty, &components);
        }
        let operands = self.image_operands(&request, ImageOp::Write, Some(data));
        self.plain(Op::ImageWrite, None, &operands)
    }

    pub(super) fn offset_operand(&self, offset: Id) -> ImageOperands {
        let is_specialised =
            (Op::SpecConstantTrue..=Op::SpecConstantOp).contains(&self.module[offset].op);
        if self.is_constant(offset) || is_specialised {
            ImageOperands::ConstOffset
        } else {
            ImageOperands::Offset
        }
    }

    /// The image, the coordinate, `third` if there is one, and the mask with what follows it.
    fn image_operands(&mut self, request: &Request, op: ImageOp, third: Option<Id>) -> Operands {
        let sampled = !matches!(op, ImageOp::Fetch | ImageOp::Write);
        let access = if op == ImageOp::Write {
            Access::Write
        } else {
            Access::Read
        };
        let leading = [
            Some(self.image_operand(request, sampled)),
            request.get(Role::P),
            third,
        ];
        let (mut mask, scope) = match request.image.usage == ImageUse::Storage
            && request.image.dim != Dim::DimSubpassData
        {
            true => self.texel_operands(request.flags, access),
            false => (0, None),
        };
        let mut trailing = Ids::new();
        for (role, bit) in OPERANDS {
            let Some(value) = request.get(role) else {
                continue;
            };
            mask |= if role == Role::Offset {
                self.offset_operand(value).0
            } else {
                bit.0
            };
            trailing.push(value);
        }
        trailing.extend(scope.map(|scope| self.module.uint(scope.0)));
        let mask = (mask != 0).then_some(mask.into());
        leading
            .into_iter()
            .flatten()
            .map(Into::into)
            .chain(mask)
            .chain(trailing.into_iter().map(Into::into))
            .collect()
    }
}
