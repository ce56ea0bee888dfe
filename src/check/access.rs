//! Members, elements and swizzles, and whether they can be assigned.

use super::{Builder, nearest};
use crate::{
    source::{Span, Symbol},
    syntax::ast::Name,
    tree::{
        ExprId, ExprKind, Flags, ImageUse, Length, Shape, Storage, StructId, Swizzle, Type, TypeId,
        index::{Entity, Role},
    },
};

/// Up to this many members, a search is quicker than a table.
const SEARCHED_MEMBERS: usize = 24;

impl Builder<'_> {
    pub fn find_member(&mut self, id: StructId, name: Symbol) -> Option<u32> {
        let members = &self.unit.types[id].members;
        let search = || {
            members
                .iter()
                .position(|member| member.name == name)
                .map(|index| index as u32)
        };
        if members.len() <= SEARCHED_MEMBERS {
            return search();
        }
        let holds = |index: &u32| {
            members
                .get(*index as usize)
                .is_some_and(|member| member.name == name)
        };
        self.member_indices
            .get(&(id, name))
            .copied()
            .filter(holds)
            .or_else(|| {
                let found = search()?;
                self.member_indices.extend(
                    members
                        .iter()
                        .zip(0..)
                        .map(|(member, index)| ((id, member.name), index)),
                );
                Some(found)
            })
    }

    /// `base.name`, where `base` is a struct of type `id`.
    pub fn named_member(&mut self, base: ExprId, id: StructId, name: Name) -> ExprId {
        if let Some(index) = self.find_member(id, name.symbol) {
            if self.is_indexing() {
                let member = &self.unit.types[id].members[index as usize];
                self.note(name, Role::Use, Entity::Field(member.ty, None), member.span);
            }
            return self.member(base, index, name.span);
        }
        let (definition, wanted) = (&self.unit.types[id], self.name(name.symbol));
        let message = format!("`{}` has no member `{wanted}`", self.name(definition.name));
        let help = nearest(
            wanted,
            definition
                .members
                .iter()
                .map(|member| self.name(member.name)),
        );
        self.error(name.span, message).helps.extend(help);
        self.poison(name.span)
    }

    pub fn member(&mut self, base: ExprId, index: u32, span: Span) -> ExprId {
        let ty = self.unit.types.part(self.ty(base), index);
        self.node(ExprKind::Member { base, index }, ty, span)
    }

    /// The block behind a reference or a buffer; anything else as it is.
    pub fn deref(&mut self, base: ExprId) -> ExprId {
        let block = match self.unit.types.get(self.ty(base)) {
            Type::Reference(block) => block,
            Type::Buffer(buffer) => buffer.block,
            _ => return base,
        };
        let ty = self.unit.types.intern(Type::Struct(block));
        self.node(ExprKind::Deref(base), ty, self.span(base))
    }

    /// `base[index]`, where `index` is an integer.
    pub fn index(&mut self, base: ExprId, index: ExprId, span: Span) -> ExprId {
        let ty = self.ty(base);
        let Some(element) = self.unit.types.element(ty) else {
            return match ty {
                TypeId::ERROR => base,
                _ => self.fail(
                    span,
                    format!("a value of type `{}` cannot be indexed", self.type_name(ty)),
                ),
            };
        };
        let specialised = match self.unit.types.as_array(ty) {
            Some((_, Length::Known(extent))) => extent.specialised.is_some(),
            _ => self
                .unit
                .types
                .parametric(ty)
                .and_then(|ty| ty.vector_length()?.specialised)
                .is_some(),
        };
        let count = self.unit.types.part_count(ty).filter(|_| !specialised);
        if let Some(at) = self.unit.integer(index)
            && (at < 0 || count.is_some_and(|count| at >= count.into()))
        {
            return self.fail(
                self.span(index),
                format!("index {at} is out of range for `{}`", self.type_name(ty)),
            );
        }
        self.node(ExprKind::Index { base, index }, element, span)
    }

    /// The member, element, column or component at `index`.
    pub fn part(&mut self, base: ExprId, index: u32, span: Span) -> ExprId {
        if self.unit.types.as_struct(self.ty(base)).is_some() {
            return self.member(base, index, span);
        }
        let index = self.int(index.cast_signed(), span);
        self.index(base, index, span)
    }

    /// How the source spells a member or an element of `whole`, which has the type `ty`.
    pub fn part_name(&self, whole: &str, ty: TypeId, index: u32) -> String {
        match self.unit.types.as_struct(ty) {
            Some(definition) => format!(
                "{whole}.{}",
                self.name(definition.members[index as usize].name)
            ),
            None => format!("{whole}[{index}]"),
        }
    }

    pub fn swizzle(&mut self, base: ExprId, swizzle: Swizzle, span: Span) -> ExprId {
        let size = swizzle.components().len() as u8;
        let ty = self
            .unit
            .types
            .component(self.ty(base))
            .map_or(TypeId::ERROR, |scalar| TypeId::vector(scalar, size));
        self.node(ExprKind::Swizzle { base, swizzle }, ty, span)
    }

    /// `base.name`, where `base` is a scalar or a vector and `sets` are the language's letters for
    /// its components.
    pub fn named_swizzle(&mut self, base: ExprId, name: Name, sets: &[&str]) -> ExprId {
        let (text, ty) = (self.name(name.symbol), self.ty(base));
        let size = self.unit.types.part_count(ty).unwrap_or(1);
        let position = |set: &str, letter| {
            set.bytes()
                .position(|known| known == letter)
                .map(|at| at as u8)
        };
        let set = sets
            .iter()
            .find(|set| text.bytes().all(|letter| position(set, letter).is_some()));
        let swizzle: Option<Swizzle> = set.map(|set| {
            text.bytes()
                .filter_map(|letter| position(set, letter))
                .collect()
        });
        let problem = match swizzle {
            None if text
                .bytes()
                .all(|letter| sets.iter().any(|set| position(set, letter).is_some())) =>
            {
                format!(
                    "the swizzle `{text}` mixes letters of different sets ({})",
                    sets.join(", ")
                )
            }
            None => format!("`{}` has no member `{text}`", self.type_name(ty)),
            Some(_) if text.len() > 4 => format!("the swizzle `{text}` has more than 4 components"),
            Some(swizzle) => match swizzle
                .components()
                .iter()
                .position(|&component| u32::from(component) >= size)
            {
                Some(at) => format!(
                    "`{}` has no component `{}`",
                    self.type_name(ty),
                    &text[at..=at]
                ),
                None => return self.swizzle(base, swizzle, name.span),
            },
        };
        self.fail(name.span, problem)
    }

    /// Reports a target that cannot be assigned.
    pub fn require_writable(&mut self, target: ExprId) -> bool {
        let Some(obstacle) = self.obstacle_to_writing(target) else {
            return true;
        };
        let root = self.unit.root_variable(target).map(|root| &self.unit[root]);
        let (subject, declared) = match root.filter(|root| !self.name(root.name).is_empty()) {
            Some(root) => (format!("`{}`", self.name(root.name)), root.span),
            None => ("this".to_owned(), Span::NONE),
        };
        self.error(
            self.span(target),
            format!("cannot assign to {subject}: {obstacle}"),
        )
        .label(declared, "declared here");
        false
    }

    pub fn obstacle_to_writing(&self, target: ExprId) -> Option<&'static str> {
        let unit = &self.unit;
        for part in unit.access_path(target) {
            let qualifiers = unit.qualifiers(part);
            let storage = qualifiers.map(|qualifiers| qualifiers.storage);
            return match unit[part].kind {
                _ if qualifiers.is_some_and(|it| it.has(Flags::IMMUTABLE)) => Some("it is `const`"),
                ExprKind::Swizzle { swizzle, .. } if swizzle.repeats() => {
                    Some("the swizzle names a component twice")
                }
                // On an image, `readonly` speaks of the texels.
                _ if qualifiers
                    .is_some_and(|it| it.has(Flags::READ_ONLY) && !it.storage.is_parameter())
                    && !self.holds_address(part, target) =>
                {
                    Some("it is read-only")
                }
                ExprKind::Member { .. } | ExprKind::Index { .. } | ExprKind::Swizzle { .. } => {
                    continue;
                }
                ExprKind::Texel { image, .. } => unit
                    .types
                    .as_image(unit[image].ty)
                    .filter(|image| image.usage != ImageUse::Storage)
                    .map(|_| "the texture is read-only"),
                ExprKind::Deref(handle) => match unit.types.get(unit[handle].ty) {
                    Type::Buffer(buffer) if !buffer.storage => Some("it is a uniform"),
                    _ => None,
                },
                ExprKind::Error | ExprKind::Counter(_) => None,
                ExprKind::Variable(_) => match storage? {
                    Storage::Constant => Some("it is `const`"),
                    Storage::Input => Some("it is a shader input"),
                    Storage::Uniform | Storage::PushConstant => Some("it is a uniform"),
                    Storage::ShaderRecord => Some("it is a shader record"),
                    Storage::ResourceHeap | Storage::SamplerHeap => {
                        Some("it is in a descriptor heap")
                    }
                    _ => None,
                },
                ExprKind::Constant(_) => Some("it is a constant"),
                _ => Some("it is a value, not a variable"),
            };
        }
        None
    }

    /// Whether `part` is the whole `target`, and a reference outside a buffer, whose memory
    /// qualifiers are its pointee's.
    fn holds_address(&self, part: ExprId, target: ExprId) -> bool {
        let is_reference = self.unit.types.is_reference(self.ty(part));
        part == target && is_reference && matches!(self.unit[part].kind, ExprKind::Variable(_))
    }

    /// The first `size` components of a vector.
    pub fn truncate(&mut self, vector: ExprId, size: u8) -> ExprId {
        match self.ty(vector).shape() {
            Some(Shape::Vector(held)) if held > size => {
                self.swizzle(vector, (0..size).collect(), self.span(vector))
            }
            _ => vector,
        }
    }
}
