//! Which declarations are visible at a place.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Analysis;
use crate::{
    preprocess::Punct,
    source::{Extent, Handle},
    tree::{
        TypeId,
        index::{ContextId, DeclContext, Entity, Occurrence, Role},
    },
};

/// Nearest first.
pub type Contexts = IndexSet<ContextId, FxBuildHasher>;

pub struct Scope<'a> {
    analysis: &'a Analysis,
    /// The place, and the `#include` directives that led to it.
    chain: Vec<u32>,
    /// Those around the place, innermost first.
    around: Vec<Extent>,
    /// The outermost of the others that lie within those, by offset.
    beside: Vec<Extent>,
    contexts: Contexts,
}

impl<'a> Scope<'a> {
    pub fn new(analysis: &'a Analysis, offset: u32) -> Self {
        // A block that the end of the file has closed ends with its last token, before the cursor.
        let last = analysis.token_before(offset);
        let anchor = last.map_or(offset, |token| match token.punct() {
            Some(Punct::RightBrace) => token.span().end,
            _ => token.span().start,
        });
        let anchors: Vec<_> = analysis.include_chain(anchor).collect();
        let extents = analysis.text_index.extents.iter().copied();
        let is_around = |extent: &Extent| anchors.iter().any(|&it| analysis.covers(extent, it));
        let around: Vec<_> = extents.clone().filter(is_around).collect();
        let is_beside = |extent: &Extent| {
            (around.last()).is_some_and(|outer| analysis.encloses(outer, extent.span.start))
                && !around.contains(extent)
        };
        let mut beside: Vec<_> = extents.filter(is_beside).collect();
        beside.sort_by_key(|extent| extent.span.start);
        beside.dedup_by(|inner, outer| analysis.covers(outer, inner.span.start));
        let owners = around.iter().filter(|extent| !extent.name.is_none());
        let owners = owners.filter_map(|extent| analysis.context_inside(extent));
        let outwards = owners.flat_map(|owner| {
            std::iter::successors(Some(owner), |&it| analysis.context(it)?.parent)
        });
        Self {
            analysis,
            chain: analysis.include_chain(offset).collect(),
            beside,
            contexts: analysis.with_imports(outwards.chain([DeclContext::GLOBAL])),
            around,
        }
    }

    /// How many scopes lie between the place and a declaration. None if that is not in one of those
    /// around the place.
    pub fn distance(&self, declaration: &Occurrence) -> Option<usize> {
        let encloses = |extent| self.analysis.encloses(extent, declaration.span.start);
        match declaration.role {
            Role::Member(context) => {
                Some(self.around.len() + self.contexts.get_index_of(&context)?)
            }
            Role::Local if self.around.last().is_some_and(encloses) => {
                let depth = self.around.iter().position(encloses)?;
                let is_beside = |offset| {
                    let after = self.beside.partition_point(|it| it.span.start <= offset);
                    (self.beside[..after].last()).is_some_and(|it| self.analysis.covers(it, offset))
                };
                let mut chain = self.analysis.include_chain(declaration.span.start);
                (!chain.any(is_beside)).then_some(depth)
            }
            _ => None,
        }
    }

    /// The same, but none for what is declared only later. A struct's members are all visible in it.
    pub fn visible_distance(&self, declaration: &Occurrence) -> Option<usize> {
        let is_in_struct = matches!(declaration.role, Role::Member(context)
            if self.analysis.context(context).is_some_and(|it| it.ty.is_some()));
        (self.distance(declaration))
            .filter(|_| is_in_struct || self.follows(declaration.span.start))
    }

    /// Whether the place comes after `offset` in the order of reading.
    pub fn follows(&self, offset: u32) -> bool {
        let files = &self.analysis.files;
        let in_common_file = self.analysis.include_chain(offset).find_map(|other| {
            let mut chain = self.chain.iter();
            let own = chain.find(|&&own| files.file_at(own) == files.file_at(other))?;
            Some(other < *own)
        });
        // The command line's macros are in no file that includes the place.
        in_common_file.unwrap_or(true)
    }
}

impl Analysis {
    fn covers(&self, extent: &Extent, offset: u32) -> bool {
        (extent.span.start..self.files.end_of(extent.span)).contains(&offset)
    }

    /// Also through an `#include` inside it.
    fn encloses(&self, extent: &Extent, offset: u32) -> bool {
        self.include_chain(offset).any(|it| self.covers(extent, it))
    }

    pub(super) fn extent_of(&self, declaration: &Occurrence) -> Option<&Extent> {
        (self.text_index.extents.iter()).find(|extent| extent.name == declaration.span)
    }

    fn context(&self, id: ContextId) -> Option<&DeclContext> {
        self.name_index.contexts.get(id.index())
    }

    /// Where the names in a definition's braces are looked up, after its locals.
    fn context_inside(&self, extent: &Extent) -> Option<ContextId> {
        let declaration = self.declarations().find(|it| it.span == extent.name)?;
        self.members_of(declaration).or(match declaration.role {
            Role::Member(context) => Some(context),
            _ => None,
        })
    }

    /// Where the members of a namespace, a struct or an enum are. Any instance stands for a template.
    pub(super) fn members_of(&self, occurrence: &Occurrence) -> Option<ContextId> {
        let is_wanted = |ty: TypeId| match occurrence.entity {
            Entity::Type(wanted) => ty == wanted,
            _ => (self.unit.types.as_struct(ty))
                .is_some_and(|it| !it.members.is_empty() && it.span.start == occurrence.origin),
        };
        let index = match occurrence.entity {
            Entity::Namespace(context) => return Some(context),
            Entity::Type(ty) if ty.numeric().is_some() => ty.tag(),
            Entity::Type(_) | Entity::Template => {
                (self.name_index.contexts.iter()).position(|it| it.ty.is_some_and(is_wanted))
            }
            _ => None,
        };
        index.map(Handle::from_index)
    }

    /// Each followed by its bases and the namespaces that it uses.
    pub(super) fn with_imports(&self, contexts: impl Iterator<Item = ContextId>) -> Contexts {
        let (mut all, mut next) = (Contexts::default(), 0);
        for context in contexts {
            all.insert(context);
            while let Some(&reached) = all.get_index(next) {
                all.extend(self.context(reached).into_iter().flat_map(|it| &it.imports));
                next += 1;
            }
        }
        all
    }
}
