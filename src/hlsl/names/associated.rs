//! The namespaces that argument-dependent lookup searches (C++ [basic.lookup.argdep]).

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::{DeclContextId, NameTable, ROOT};
use crate::{
    hlsl::types::{Argument, Facts, Object},
    tree::{Shape, Type, TypeId, Types},
};

/// Those of each struct and enum, of its bases and of its template arguments. DXC declares vectors,
/// matrices and resources as templates of the global namespace, so only scalars have none.
pub fn associated_namespaces(
    names: &NameTable,
    facts: &Facts,
    types: &Types,
    arguments: impl Iterator<Item = TypeId>,
) -> SmallVec<[DeclContextId; 4]> {
    let mut reached: IndexSet<_, FxBuildHasher> = arguments.collect();
    let (mut namespaces, mut next) = (SmallVec::new(), 0);
    while let Some(&ty) = reached.get_index(next) {
        next += 1;
        let context = match (types.get(ty), facts.object(ty)) {
            (Type::Numeric(_, Shape::Scalar), _) => ty.tag().map(DeclContextId::from_index),
            (Type::Void | Type::String | Type::Error, _) => None,
            (Type::Array(element, _), _) => {
                reached.insert(element);
                None
            }
            (_, Some(Object::Record(id))) => {
                let record = &facts.records[id];
                reached.extend(record.fields[..record.bases].iter().map(|base| base.ty));
                let arguments = record.instance.iter().flat_map(|it| &it.arguments);
                reached.extend(arguments.filter_map(|argument| match argument {
                    Argument::Type(typed) => Some(typed.ty),
                    _ => None,
                }));
                Some(record.context)
            }
            (_, Some(object)) => {
                reached.extend(object.element());
                Some(ROOT)
            }
            _ => Some(ROOT),
        };
        namespaces.extend(context.map(|context| names.enclosing_namespace(context)));
    }
    namespaces.sort_unstable();
    namespaces.dedup();
    namespaces
}
