//! Type specifiers: keywords, structs and array dimensions.

use rustc_hash::FxHashMap;

use crate::{
    check::nearest,
    codes::{Dim, ImageFormat},
    glsl::{
        Binding, Checker, Feature, Sema,
        declare::variables,
        keywords::{KEYWORDS, Keyword},
        qualifiers::DeclSpec,
        qualifiers::modes,
        reject,
    },
    source::{List, Span, limits},
    syntax::ast::{self, DeclarationKind, Name, TypeKind},
    tree::{
        Flags, Image, ImageUse, Length, Member, Qualifiers, Scalar, Storage, Struct, Type, TypeId,
        index::{Entity, Role},
    },
};

const NOUNS: [(&str, ImageUse, Dim); 5] = [
    ("sampler", ImageUse::Combined, Dim::Dim2D),
    ("texture", ImageUse::Texture, Dim::Dim2D),
    ("image", ImageUse::Storage, Dim::Dim2D),
    ("subpassInput", ImageUse::Storage, Dim::DimSubpassData),
    ("attachment", ImageUse::Storage, Dim::DimTileImageDataEXT),
];
const PREFIXES: [(&str, Scalar); 5] = [
    ("i", Scalar::I32),
    ("u", Scalar::U32),
    ("f16", Scalar::F16),
    ("i64", Scalar::I64),
    ("u64", Scalar::U64),
];
const DIMS: [(&str, Dim); 5] = [
    ("1D", Dim::Dim1D),
    ("3D", Dim::Dim3D),
    ("Cube", Dim::DimCube),
    ("2DRect", Dim::DimRect),
    ("Buffer", Dim::DimBuffer),
];

/// The type that a keyword such as `usampler2DArray` spells.
fn image(name: &str) -> Option<Image> {
    let ((prefix, suffix), usage, dim) = NOUNS
        .iter()
        .find_map(|&(noun, usage, dim)| Some((name.split_once(noun)?, usage, dim)))?;
    Some(Image {
        usage,
        dim: DIMS
            .iter()
            .find(|row| suffix.starts_with(row.0))
            .map_or(dim, |row| row.1),
        arrayed: suffix.contains("Array"),
        multisampled: suffix.contains("MS"),
        depth: suffix.ends_with("Shadow").into(),
        texel: TypeId::vector(
            PREFIXES
                .iter()
                .find(|row| row.0 == prefix)
                .map_or(Scalar::F32, |row| row.1),
            4,
        ),
        format: ImageFormat::Unknown,
        external: suffix.starts_with("External"),
    })
}

impl Checker<'_, '_> {
    pub fn ty(&mut self, id: ast::TypeId) -> TypeId {
        let (element, ty) = (self.element_type(id), &self.ast[id]);
        if !ty.dimensions.is_empty() {
            self.sema.require(Feature::ArrayValues, ty.span);
        }
        self.dimensioned(element, ty.dimensions)
    }

    /// A type without its dimensions.
    pub fn element_type(&mut self, id: ast::TypeId) -> TypeId {
        let ty = &self.ast[id];
        match ty.kind {
            TypeKind::Named(symbol) => self.named_type(
                Name {
                    symbol,
                    span: ty.span,
                },
                ty.arguments,
            ),
            TypeKind::Struct { name, members } => self.structure(name, members, ty.span),
            TypeKind::Spelled(spelled) => self.intrinsic_type(&spelled),
            _ => TypeId::ERROR,
        }
    }

    pub fn named_type(&mut self, name: Name, arguments: Option<List<ast::ExprId>>) -> TypeId {
        let rows = self.sema.keyword_rows(name);
        reject! { self.sema, name.span;
            arguments.is_some() && !matches!(rows, [(_, Keyword::Template(_)), ..])
                => "this type takes no arguments";
        };
        let ty = match (self.scopes.get(name.symbol), rows) {
            (Some(binding @ Binding::Type(ty)), _) => {
                if self.sema.b.is_indexing() {
                    self.note_binding(name, Role::Use, binding);
                }
                return ty;
            }
            (Some(Binding::Unknown), _) => return TypeId::ERROR,
            (None, [_, ..]) => match self.sema.available(name, rows) {
                Some(&Keyword::Numeric(scalar, shape)) => return TypeId::new(scalar, shape),
                Some(&Keyword::Template(family)) => {
                    return self.parametric(family, name, arguments);
                }
                Some(&Keyword::Struct(index)) => return self.predeclared_struct(index.into()),
                Some(Keyword::Void) => Some(Type::Void),
                Some(Keyword::Image) => image(self.sema.b.name(name.symbol)).map(Type::Image),
                Some(&Keyword::Sampler(comparison)) => Some(Type::Sampler { comparison }),
                Some(&Keyword::Opaque(opaque)) => Some(Type::Opaque(opaque)),
                _ => None,
            },
            _ => None,
        };
        ty.map(|ty| self.sema.b.unit.types.intern(ty))
            .unwrap_or_else(|| self.unknown_type(name))
    }

    fn unknown_type(&mut self, name: Name) -> TypeId {
        let text = self.sema.b.name(name.symbol);
        let declared = self
            .scopes
            .names()
            .filter(|&other| matches!(self.scopes.get(other), Some(Binding::Type(_))));
        let keywords = KEYWORDS
            .iter()
            .filter(|entry| self.sema.features.first(entry.1).is_some())
            .map(|entry| entry.0);
        let help = crate::check::in_glsl(text).or_else(|| {
            nearest(
                text,
                declared.map(|name| self.sema.b.name(name)).chain(keywords),
            )
        });
        self.sema
            .b
            .error(
                name.span,
                format!("`{}` is not a type", self.sema.b.name(name.symbol)),
            )
            .helps
            .extend(help);
        TypeId::ERROR
    }

    #[inline]
    pub fn dimensioned(&mut self, ty: TypeId, dimensions: List<ast::ExprId>) -> TypeId {
        if dimensions.is_empty() {
            ty
        } else {
            self.array_of(ty, dimensions)
        }
    }

    fn array_of(&mut self, mut ty: TypeId, dimensions: List<ast::ExprId>) -> TypeId {
        for &dimension in self.ast[dimensions].iter().rev() {
            let span = self.ast[dimension].span;
            if self.types().as_array(ty).is_some() {
                self.sema.require(Feature::ArraysOfArrays, span);
            }
            let length = self.length(dimension);
            ty = self.sema.b.unit.types.array(ty, length);
            if !self.sema.b.admits_type(ty, span) {
                return TypeId::ERROR;
            }
        }
        ty
    }

    fn length(&mut self, dimension: ast::ExprId) -> Length {
        if matches!(self.ast[dimension].kind, ast::ExprKind::Absent) {
            return Length::Implicit;
        }
        let (size, span) = (self.expr(dimension), self.ast[dimension].span);
        let extent = self.sema.b.extent(size).filter(|extent| {
            (1..=i32::MAX.cast_unsigned()).contains(&extent.value) || extent.specialised.is_some()
        });
        if extent.is_none() && !self.sema.b.is_error(size) {
            let is_integer = self.sema.b.unit.integer(size).is_some();
            self.sema.b.error(
                span,
                if is_integer {
                    "an array's size must be positive"
                } else {
                    "an array's size must be an integer constant"
                },
            );
        }
        Length::Known(extent.unwrap_or(1.into()))
    }

    /// The members of a struct or a block, each with all that was specified for it.
    pub fn members(&mut self, declarations: &[ast::DeclarationId]) -> Vec<(Member, DeclSpec)> {
        let mut members = Vec::with_capacity(declarations.len());
        let mut seen = FxHashMap::with_capacity_and_hasher(declarations.len(), Default::default());
        for &id in declarations {
            let declaration = &self.ast[id];
            let mut specified = self.decl_spec(declaration.qualifiers);
            modes::refuse_settings(&mut self.sema, &specified);
            let (base, declarators) = match &declaration.kind {
                &DeclarationKind::Variables { ty, declarators } => (
                    self.member_type(ty, &mut specified.qualifiers),
                    &self.ast[declarators],
                ),
                DeclarationKind::Block {
                    name,
                    members,
                    instance,
                    ..
                } if self.sema.require(Feature::InlineBlocks, name.span) => (
                    self.nested(|this| this.inline_block(&specified, *name, &this.ast[*members])),
                    instance.as_slice(),
                ),
                _ => continue,
            };
            for (declarator, specified) in declarators
                .iter()
                .zip(std::iter::repeat_n(specified, declarators.len()))
            {
                let (name, span) = (declarator.name.symbol, declarator.name.span);
                let ty = self.dimensioned(base, declarator.dimensions);
                let ty = if reject! { self.sema, span;
                    base == TypeId::VOID => "a member cannot be `void`";
                } {
                    ty
                } else {
                    TypeId::ERROR
                };
                if let Some(earlier) = seen.insert(name, span) {
                    self.sema
                        .b
                        .error(
                            span,
                            format!("there is a member `{}` already", self.sema.b.name(name)),
                        )
                        .label(earlier, "declared here");
                }
                if self.sema.b.is_indexing() {
                    let field = Entity::Field(ty, None);
                    (self.sema.b).note(declarator.name, Role::Unlisted, field, span);
                }
                members.push((
                    Member {
                        name,
                        ty,
                        qualifiers: specified.qualifiers.clone(),
                        span,
                    },
                    specified,
                ));
            }
        }
        members
    }

    fn member_type(&mut self, ty: ast::TypeId, qualifiers: &mut Qualifiers) -> TypeId {
        let (span, defines_struct) = (
            self.ast[ty].span,
            matches!(self.ast[ty].kind, TypeKind::Struct { .. }),
        );
        reject! { self.sema, span;
            defines_struct => "a struct cannot be defined inside another, or in a block";
        };
        let base = self.nested(|this| this.ty(ty));
        self.precisions
            .resolve_precision(&mut self.sema, base, qualifiers, span);
        base
    }

    fn nested(&mut self, check: impl FnOnce(&mut Self) -> TypeId) -> TypeId {
        if self.current.type_depth > limits::NESTING {
            return TypeId::ERROR;
        }
        self.current.type_depth += 1;
        let ty = check(self);
        self.current.type_depth -= 1;
        ty
    }

    fn structure(
        &mut self,
        name: Option<Name>,
        declarations: List<ast::DeclarationId>,
        span: Span,
    ) -> TypeId {
        let members = self
            .members(&self.ast[declarations])
            .into_iter()
            .map(|(member, specified)| {
                let is_plain = !specified.has_storage()
                    && !specified.has_layout
                    && (member.qualifiers.flags - Flags::PRECISE).is_empty();
                reject! { self.sema, member.span;
                    !is_plain => "a struct's member can have no qualifier but a precision";
                };
                self.sema.require_sized(member.ty, member.span);
                variables::check_name(
                    &mut self.sema,
                    Name {
                        symbol: member.name,
                        span: member.span,
                    },
                );
                let mut qualifiers = Qualifiers::new(if self.scopes.is_global() {
                    Storage::Private
                } else {
                    Storage::Local
                });
                (qualifiers.precision, qualifiers.flags) = (
                    member.qualifiers.precision,
                    member.qualifiers.flags & Flags::PRECISE,
                );
                Member {
                    qualifiers,
                    ..member
                }
            })
            .collect();
        let symbol = name.map_or(self.sema.b.session.names.empty(), |name| name.symbol);
        let (_, ty) = self.sema.b.unit.types.add_struct(Struct {
            name: symbol,
            members,
            block: None,
            span: name.map_or(span, |name| name.span),
        });
        let ty = if self.sema.b.admits_type(ty, span) {
            ty
        } else {
            TypeId::ERROR
        };
        if let Some(name) = name {
            variables::check_name(&mut self.sema, name);
            self.declare(name, Binding::Type(ty));
        }
        ty
    }
}

/// Reports a type with an array in it that cannot be copied or compared as a whole.
pub fn require_array_values(sema: &mut Sema, ty: TypeId, span: Span) -> bool {
    let is_specialised = |ty| match ty {
        Type::Array(_, Length::Known(extent)) => extent.specialised.is_some(),
        _ => false,
    };
    ty.numeric().is_some()
        || !sema.holds(ty, |ty| matches!(ty, Type::Array(..)))
        || sema.require(Feature::ArrayValues, span)
            && (!sema.holds(ty, is_specialised)
                || sema.require(Feature::SpecialisedArrayValues, span))
}
