//! Finds the arguments of a template from a call, or from the pattern of a specialisation.

use super::{Definition, Instance, TemplateId};
use crate::{
    hlsl::{
        Checker, Site,
        modifiers::Keywords,
        names::{DeclContextId, Meaning},
        types::{Argument, Generic, Object, Typed},
    },
    source::Symbol,
    syntax::ast::{self, DeclarationKind, Name},
    tree::{ExprFlags, ExprId, FunctionId, Opaque, Shape, Type, TypeId},
};

/// What has been found of each parameter of a definition.
type Deduced = Vec<(Symbol, Option<Argument>)>;

const QUALIFIERS: Keywords = Keywords::CONST.union(Keywords::VOLATILE);
/// A type's parts can double at each level.
const PARTS_COMPARED: usize = 1024;

impl Checker<'_> {
    fn unknowns(&self, definition: Definition) -> Deduced {
        self.ast[definition.parameters]
            .iter()
            .filter_map(|&parameter| Some((self.name_of(parameter)?.symbol, None)))
            .collect()
    }

    /// How many parts the deduced arguments have. Of two patterns that match the same thing, the
    /// more specialised leaves less to be deduced.
    fn generality(&self, deduced: &[Argument]) -> usize {
        let (mut pending, mut parts) = (deduced.to_vec(), 0);
        while let Some(argument) = pending.pop().filter(|_| parts < PARTS_COMPARED) {
            parts += 1;
            if let Argument::Type(Typed { ty, keywords }) = argument {
                parts += (keywords & QUALIFIERS).iter().count();
                pending.extend(self.arguments_of(ty, ty.is_matrix()));
            }
        }
        parts
    }

    /// The context in which a definition's pattern is `arguments`, and how general it is.
    pub(super) fn matches(
        &mut self,
        definition: Definition,
        arguments: &[Argument],
    ) -> Option<(DeclContextId, usize)> {
        let (ast, mut deduced) = (self.ast, self.unknowns(definition));
        self.sfinae(|this| {
            this.within(Site::at(definition.context), |this| {
                for (&pattern, &argument) in ast[definition.pattern].iter().zip(arguments) {
                    this.deduce(pattern, argument, &mut deduced);
                }
            });
            let (context, all) =
                this.bind_parameters(definition, deduced.iter().map(|found| found.1))?;
            let stated =
                this.within(Site::at(context), |this| this.arguments(definition.pattern))?;
            let is_same = |pair: (&Argument, &Argument)| match pair {
                (Argument::Type(a), Argument::Type(b)) => {
                    a.ty == b.ty && a.keywords & QUALIFIERS == b.keywords & QUALIFIERS
                }
                (a, b) => a == b,
            };
            stated
                .iter()
                .zip(arguments)
                .all(is_same)
                .then(|| (context, this.generality(&all)))
        })
    }

    fn deduce(&mut self, pattern: ast::ExprId, actual: Argument, deduced: &mut Deduced) {
        match (self.ast[pattern].kind, actual) {
            (ast::ExprKind::Name(name), _) => deduced
                .iter_mut()
                .filter(|unknown| unknown.0 == name)
                .for_each(|unknown| _ = unknown.1.get_or_insert(actual)),
            (ast::ExprKind::Type(pattern), Argument::Type(typed)) => {
                self.deduce_type(pattern, typed.ty, deduced)
            }
            (ast::ExprKind::Index(element, size), Argument::Type(typed))
                if let Some(element_type) = self.deduce_size(size, typed.ty, deduced) =>
            {
                self.deduce(element, Argument::Type(element_type.into()), deduced)
            }
            _ => {}
        }
    }

    /// Gives the array's element.
    fn deduce_size(
        &mut self,
        size: ast::ExprId,
        array: TypeId,
        deduced: &mut Deduced,
    ) -> Option<TypeId> {
        let ((element, _), count) = (
            self.b.unit.types.as_array(array)?,
            self.b.unit.types.part_count(array),
        );
        count
            .into_iter()
            .for_each(|count| self.deduce(size, Argument::Value(count.into()), deduced));
        Some(element)
    }

    fn deduce_type(&mut self, pattern: ast::TypeId, actual: TypeId, deduced: &mut Deduced) {
        let (ast, written) = (self.ast, self.ast[pattern]);
        match (written.kind, written.arguments) {
            (ast::TypeKind::Qualified(_, plain), _) => self.deduce_type(plain, actual, deduced),
            (ast::TypeKind::Named(name), None) => deduced
                .iter_mut()
                .filter(|unknown| unknown.0 == name)
                .for_each(|unknown| _ = unknown.1.get_or_insert(Argument::Type(actual.into()))),
            (ast::TypeKind::Named(symbol) | ast::TypeKind::Scoped(_, symbol), Some(patterns)) => {
                if let Some(template) = self.facts.template_of(actual)
                    && let Some(unknown) = deduced.iter_mut().find(|unknown| unknown.0 == symbol)
                {
                    unknown.1.get_or_insert(Argument::Template(template));
                }
                let is_matrix = matches!(written.kind, ast::TypeKind::Named(_))
                    && matches!(
                        self.predeclared(Name {
                            symbol,
                            span: written.span
                        }),
                        Some(Meaning::Generic(Generic::Matrix))
                    );
                for (&pattern, argument) in ast[patterns]
                    .iter()
                    .zip(self.arguments_of(actual, is_matrix))
                {
                    self.deduce(pattern, argument, deduced);
                }
            }
            _ => {}
        }
    }

    /// What a type's own template was given.
    fn arguments_of(&self, ty: TypeId, wants_matrix: bool) -> Vec<Argument> {
        let (of, value) = (
            |ty: TypeId| Argument::Type(ty.into()),
            |number: u32| Argument::Value(number.into()),
        );
        match (self.b.unit.types.get(ty), self.facts.object(ty)) {
            (Type::Numeric(scalar, Shape::Vector(size)), _) if !wants_matrix => {
                vec![of(TypeId::of(scalar)), value(size.into())]
            }
            (Type::Numeric(scalar, Shape::Matrix { columns, rows }), _) if wants_matrix => vec![
                of(TypeId::of(scalar)),
                value(columns.into()),
                value(rows.into()),
            ],
            (Type::Image(image), _) => vec![of(self.as_declared(image.texel))],
            (Type::Opaque(Opaque::FlaggedRayQuery(flags)), _) => vec![value(flags)],
            (Type::Array(point, _), _) => vec![
                of(point),
                value(self.b.unit.types.part_count(ty).unwrap_or(0)),
            ],
            (_, Some(Object::Buffer(_, element) | Object::Stream(_, element))) => vec![of(element)],
            (_, Some(Object::Pointer { pointee, alignment })) => {
                vec![of(pointee), value(alignment)]
            }
            (_, Some(Object::Record(record))) => self.facts.records[record]
                .instance
                .clone()
                .map_or(Vec::new(), |instance| instance.1),
            _ => Vec::new(),
        }
    }

    /// The instances of the function templates under `key` that a call could mean. Only their
    /// signatures are checked.
    pub(in crate::hlsl) fn function_instances(
        &mut self,
        key: Symbol,
        stated: &[Argument],
        arguments: &[ExprId],
    ) -> Vec<FunctionId> {
        self.templates
            .of_function(key)
            .into_iter()
            .filter_map(|template| self.function_instance(template, stated, arguments))
            .collect()
    }

    fn function_instance(
        &mut self,
        template: TemplateId,
        stated: &[Argument],
        arguments: &[ExprId],
    ) -> Option<FunctionId> {
        let (ast, definition) = (self.ast, self.templates.all[template].primary);
        let DeclarationKind::Function { parameters, .. } = ast[definition.declaration].kind else {
            return None;
        };
        let patterns = || {
            ast[parameters]
                .iter()
                .filter_map(|&parameter| match ast[parameter].kind {
                    DeclarationKind::Variables { ty, declarators } => {
                        Some((ty, ast[declarators][0].dimensions))
                    }
                    _ => None,
                })
        };
        let mut deduced = Some(self.unknowns(definition)).filter(|unknowns| {
            stated.len() <= unknowns.len() && arguments.len() <= parameters.len()
        })?;
        deduced
            .iter_mut()
            .zip(stated)
            .for_each(|(unknown, &argument)| unknown.1 = Some(argument));
        // A literal says least, so it is asked last.
        let mut pairs: Vec<_> = patterns().zip(arguments).collect();
        pairs.sort_by_key(|&(_, &argument)| {
            self.b.unit[argument].flags.contains(ExprFlags::LITERAL)
        });
        for ((pattern, dimensions), &argument) in pairs {
            let element = ast[dimensions]
                .iter()
                .try_fold(self.b.ty(argument), |array, &size| {
                    self.deduce_size(size, array, &mut deduced)
                })?;
            self.deduce_type(pattern, element, &mut deduced);
        }
        let complete: Option<Vec<_>> = deduced.iter().map(|found| found.1).collect();
        if let Some(&Instance::Function(known)) =
            complete.and_then(|all| self.templates.all[template].instances.get(&all))
        {
            return known;
        }
        let (context, all) = self
            .sfinae(|this| this.bind_parameters(definition, deduced.iter().map(|found| found.1)))?;
        if let Some(&Instance::Function(known)) = self.templates.all[template].instances.get(&all) {
            return known;
        }
        let head = self.nested(definition.name.span, |this| {
            this.sfinae(|this| {
                Some(this.within(Site::at(context), |this| {
                    this.function_head(definition.declaration, definition.context)
                }))
            })
        });
        let function = head.map(|mut head| {
            head.1.generality = 1 + self.generality(&all);
            self.add_function(head)
        });
        self.templates.all[template]
            .instances
            .insert(all, Instance::Function(function));
        function
    }
}
