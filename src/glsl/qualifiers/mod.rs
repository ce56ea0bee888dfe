//! Reads the qualifiers of a declaration. What they may be applied to is for its kind to say.

pub mod allocations;
pub mod defaults;
pub mod interface;
pub mod layout;
pub mod modes;
pub mod placement;

use smallvec::SmallVec;

use crate::{
    glsl::{Checker, Feature, Sema, keywords::Keyword, qualifiers::modes::Setting, reject},
    options::Stage,
    source::{List, Span},
    syntax::ast,
    tree::{Body, ExprId, Flags, Precision, Qualifiers, Storage},
};

#[derive(Clone, Default)]
pub struct DeclSpec {
    /// `in` and `out` are as on a global, and the storage is `Local` if none is given.
    pub qualifiers: Qualifiers,
    pub is_const: bool,
    pub is_global: bool,
    /// Whether it was `attribute` or `varying`.
    pub is_legacy: bool,
    /// Whether a `layout` says anything of the object itself.
    pub has_layout: bool,
    /// The storage that a `layout` turns `uniform` or `buffer` into.
    pub layout_storage: Option<Storage>,
    /// What a `layout` says of the whole shader, with its value.
    pub settings: SmallVec<[(Setting, u32, Span); 3]>,
    pub instruction: Option<Body>,
    pub heap_offset: Option<ExprId>,
    /// It has given the shader an execution mode, and may have no other purpose.
    pub is_spelled_mode: bool,
}

impl DeclSpec {
    pub fn has_storage(&self) -> bool {
        self.is_const || self.qualifiers.storage != Storage::Local
    }

    pub fn has_any_layout(&self) -> bool {
        self.has_layout || !self.settings.is_empty()
    }
}

/// The order that qualifiers must have before GLSL 4.20.
fn rank(keyword: Keyword) -> Option<u8> {
    Some(match keyword {
        Keyword::Flag(Flags::PRECISE) => 0,
        Keyword::Flag(Flags::INVARIANT) => 1,
        Keyword::Flag(flag) if Flags::INTERPOLATION.contains(flag) => 2,
        Keyword::Flag(flag) if Flags::AUXILIARY.contains(flag) => 3,
        Keyword::Const => 4,
        Keyword::Storage(_) | Keyword::Attribute | Keyword::Varying => 5,
        Keyword::Precision(_) => 6,
        _ => return None,
    })
}

impl Checker<'_, '_> {
    pub fn decl_spec(&mut self, list: List<ast::Qualifier>) -> DeclSpec {
        let (mut specified, mut highest, mut layouts) = (DeclSpec::default(), None, 0);
        specified.is_global = self.scopes.is_global();
        let mut has_precision = false;
        for qualifier in &self.ast[list] {
            let rows = self.sema.keyword_rows(qualifier.name);
            let Some(&keyword) = self.sema.available(qualifier.name, rows) else {
                continue;
            };
            let span = qualifier.name.span;
            layouts += u32::from(matches!(keyword, Keyword::Layout));
            // On the desktop a precision is only tolerated, so it may stand anywhere.
            let rank = rank(keyword).filter(|_| {
                self.sema.features.is_es() || !matches!(keyword, Keyword::Precision(_))
            });
            if rank.is_some() && rank < highest || layouts > 1 && matches!(keyword, Keyword::Layout)
            {
                self.sema.require(Feature::FreeQualifierOrder, span);
            }
            highest = highest.max(rank);
            match keyword {
                Keyword::Const => {
                    _ = reject! { self.sema, span;
                        std::mem::replace(&mut specified.is_const, true) => "`const` is repeated";
                    }
                }
                Keyword::Attribute | Keyword::Varying => {
                    let is_vertex = self.sema.stage == Stage::Vertex;
                    reject! { self.sema, span;
                        matches!(keyword, Keyword::Attribute) && !is_vertex
                            => "`attribute` is for vertex shaders";
                    };
                    specified.is_legacy = true;
                    add_storage(
                        &mut self.sema,
                        &mut specified,
                        if matches!(keyword, Keyword::Varying) && is_vertex {
                            Storage::Output
                        } else {
                            Storage::Input
                        },
                        span,
                    );
                }
                Keyword::Storage(storage) => {
                    add_storage(&mut self.sema, &mut specified, storage, span)
                }
                Keyword::Precision(precision) => {
                    reject! { self.sema, span;
                        std::mem::replace(&mut has_precision, true)
                            => "only one precision can be given";
                    };
                    specified.qualifiers.precision = if self.sema.features.has_precisions() {
                        precision
                    } else {
                        Precision::None
                    };
                }
                Keyword::Flag(flag) => {
                    add_flag(&mut self.sema, &mut specified.qualifiers, flag, span)
                }
                Keyword::NonUniform => add_flag(
                    &mut self.sema,
                    &mut specified.qualifiers,
                    Flags::NON_UNIFORM,
                    span,
                ),
                Keyword::Layout if qualifier.arguments.is_empty() => {
                    _ = self.sema.b.error(
                        span,
                        "`layout` needs its entries, as in `layout(location = 0)`",
                    )
                }
                Keyword::Layout => self.ast[qualifier.arguments]
                    .iter()
                    .for_each(|&entry| self.layout_entry(&mut specified, entry)),
                Keyword::Spelled(spelling) => {
                    self.intrinsic_qualifier(&mut specified, spelling, qualifier)
                }
                _ => {
                    _ = self
                        .sema
                        .b
                        .error(span, "subroutines are not supported: SPIR-V has none")
                }
            }
        }
        specified
    }
}

fn add_storage(sema: &mut Sema, specified: &mut DeclSpec, storage: Storage, span: Span) {
    use Storage::{Input, Local, Output, ParameterInOut, ParameterReference};
    specified.qualifiers.storage = match (specified.qualifiers.storage, storage) {
        (Local, _) | (Input | Output | ParameterInOut, ParameterReference) => storage,
        (Input, Output) | (Output, Input) => ParameterInOut,
        (ParameterReference, Input | Output | ParameterInOut) => ParameterReference,
        (earlier, _) => {
            sema.b
                .error(span, "only one storage qualifier can be given");
            earlier
        }
    };
}

fn add_flag(sema: &mut Sema, qualifiers: &mut Qualifiers, flag: Flags, span: Span) {
    let competes = |group: Flags| group.contains(flag) && qualifiers.has(group);
    reject! { sema, span;
        qualifiers.has(flag) => "this qualifier is repeated";
        competes(Flags::INTERPOLATION) => "only one interpolation qualifier can be given";
        competes(Flags::AUXILIARY) => "only one of `centroid`, `patch` and `sample` can be given";
        competes(Flags::ANY_COHERENT) => "only one kind of `coherent` can be given";
    };
    qualifiers.flags |= flag;
}
