//! Structs and enums.

use crate::{
    codes::Decoration,
    hlsl::{
        Checker, Site,
        modifiers::{Attribute, Keywords, Modifiers, Places},
        names::{DeclContextId, Meaning},
        types::{Field, Object, Record, RecordId, Typed},
    },
    source::{List, Span, Symbol, limits},
    syntax::ast::{self, DeclarationKind, Name},
    tree::{LayoutKey, Length, Member, Number, Qualifiers, Struct, TypeId},
};

impl Checker<'_> {
    pub(in crate::hlsl) fn declare_record(
        &mut self,
        path: Option<ast::ExprId>,
        bases: List<ast::ExprId>,
        members: Option<List<ast::DeclarationId>>,
        span: Span,
    ) -> TypeId {
        let name = path
            .and_then(|path| self.ast.last_name(path))
            .unwrap_or(Name {
                symbol: self.b.session.names.empty(),
                span,
            });
        let earlier = match path.map(|path| (path, self.ast[path].kind)) {
            Some((path, ast::ExprKind::Type(_))) => self.find(path).map(|found| found.meaning),
            None => None,
            _ => self.declared_here(name.symbol).map(|earlier| earlier.0),
        };
        let declared = match earlier {
            Some(Meaning::Type(typed)) => self.facts.record_id(typed.ty).filter(|&id| {
                members.is_none() || self.facts.records[id].depth.is_none() && !self.is_inside(id)
            }),
            _ => None,
        };
        let record = declared.unwrap_or_else(|| {
            let record = self.add_record(name, name.symbol);
            self.bind(name, Meaning::Type(self.facts.records[record].ty.into()));
            record
        });
        if let Some(members) = members {
            self.define_record(record, bases, members);
        }
        self.facts.records[record].ty
    }

    fn is_inside(&self, record: RecordId) -> bool {
        self.names
            .outwards(self.here.context)
            .any(|context| context == self.facts.records[record].context)
    }

    /// A struct that is not yet defined. `shown` is its name with any template arguments.
    pub(in crate::hlsl) fn add_record(&mut self, name: Name, shown: Symbol) -> RecordId {
        let context = self
            .names
            .add_context(self.here.context, self.b.name(shown));
        let (id, ty) = self.b.unit.types.add_struct(Struct {
            name: shown,
            members: Vec::new(),
            block: None,
            span: name.span,
        });
        let record = self.facts.add_record(Record {
            id,
            ty,
            context,
            fields: Vec::new(),
            bases: 0,
            depth: None,
            open_word: None,
            instance: None,
        });
        self.names.contexts[context].record = Some(record);
        self.names.set(context, name, Meaning::Type(ty.into()));
        record
    }

    pub(in crate::hlsl) fn define_record(
        &mut self,
        record: RecordId,
        bases: List<ast::ExprId>,
        members: List<ast::DeclarationId>,
    ) {
        let ast = self.ast;
        ast[bases]
            .iter()
            .for_each(|&base| self.add_base(record, base));
        self.within(
            Site {
                context: self.facts.records[record].context,
                this: None,
                ..self.here
            },
            |this| {
                for &member in &ast[members] {
                    match ast[member].kind {
                        DeclarationKind::Variables { ty, declarators }
                            if !this
                                .keywords(ast[member].qualifiers)
                                .contains(Keywords::STATIC) =>
                        {
                            this.add_fields(record, &ast[member], ty, declarators)
                        }
                        DeclarationKind::Namespace { .. } => {
                            _ = this
                                .b
                                .error(ast[member].span, "a struct cannot hold a namespace")
                        }
                        _ => _ = this.declare(member),
                    }
                }
            },
        );
        let (types, id) = (&self.b.unit.types, self.facts.records[record].id);
        let inner = types[id]
            .members
            .iter()
            .filter_map(|member| self.facts.record(types.innermost(member.ty))?.depth);
        let (depth, span) = (inner.max().unwrap_or(0) + 1, types[id].span);
        if depth > limits::NESTING || types[id].members.len() > limits::MEMBERS {
            self.b.error(
                span,
                format!(
                    "a struct can have {} members, and nest {} deep",
                    limits::MEMBERS,
                    limits::NESTING
                ),
            );
            self.b.unit.types[id]
                .members
                .iter_mut()
                .for_each(|member| member.ty = TypeId::ERROR);
            self.facts.records[record]
                .fields
                .iter_mut()
                .for_each(|field| field.ty = TypeId::ERROR);
        }
        self.facts.records[record].depth = Some(depth % limits::NESTING.saturating_add(1));
    }

    /// A base is a member that comes first.
    fn add_base(&mut self, record: RecordId, path: ast::ExprId) {
        let Some(found) = self.find(path) else { return };
        let ty = self
            .as_type(found)
            .map_or(TypeId::VOID, |typed| self.complete(typed.ty, found.name));
        let Some(Object::Record(base)) = self.facts.object(ty) else {
            if ty != TypeId::ERROR {
                self.b
                    .error(found.name.span, "a struct can only derive from a struct");
            }
            return;
        };
        let [own, inherited] = [record, base].map(|id| self.facts.records[id].context);
        self.names.contexts[own].inherited.push(inherited);
        let member = self.add_member(
            record,
            Member {
                name: self.b.session.names.empty(),
                ty,
                qualifiers: Qualifiers::default(),
                span: found.name.span,
            },
        );
        let record = &mut self.facts.records[record];
        record.fields.push(Field::plain(ty, member));
        record.bases += 1;
    }

    pub(in crate::hlsl) fn add_member(&mut self, record: RecordId, member: Member) -> u32 {
        self.facts.records[record].open_word = None;
        let members = &mut self.b.unit.types[self.facts.records[record].id].members;
        members.push(member);
        members.len() as u32 - 1
    }

    fn add_fields(
        &mut self,
        record: RecordId,
        declaration: &ast::Declaration,
        ty: ast::TypeId,
        declarators: List<ast::Declarator>,
    ) {
        let (ast, mut modifiers) = (self.ast, self.modifiers(declaration, Places::MEMBER));
        let typed = self.declared_type(ty, &mut modifiers);
        for declarator in &ast[declarators] {
            self.add_field(record, typed.ty, modifiers, declarator);
        }
    }

    fn add_field(
        &mut self,
        record: RecordId,
        element: TypeId,
        modifiers: Modifiers,
        declarator: &ast::Declarator,
    ) {
        let (name, mut suffixes) = (declarator.name, self.suffixes(declarator.semantics));
        let ty = self.field_type(element, declarator);
        let (member, bits) = match self.stated_width(&mut suffixes, ty) {
            Some(width) => match self.place_bit_field(record, name, ty, width) {
                Some((member, bits)) if name.symbol != self.b.session.names.empty() => {
                    (member, Some(bits))
                }
                _ => return self.bind(name, Meaning::Error),
            },
            None => {
                let qualifiers = self.member_qualifiers(ty, modifiers, name.span);
                (
                    self.add_member(
                        record,
                        Member {
                            name: name.symbol,
                            ty,
                            qualifiers,
                            span: name.span,
                        },
                    ),
                    None,
                )
            }
        };
        let fields = &mut self.facts.records[record].fields;
        fields.push(Field {
            ty,
            member,
            bits,
            modifiers: Modifiers {
                semantic: suffixes.semantic,
                ..modifiers
            },
        });
        let index = fields.len() as u32 - 1;
        if !self.conventions.allows_repeated_members
            || !matches!(
                self.declared_here(name.symbol),
                Some((Meaning::Field(..), _))
            )
        {
            self.bind(name, Meaning::Field(record, index));
        }
    }

    fn field_type(&mut self, element: TypeId, declarator: &ast::Declarator) -> TypeId {
        if let Some(initialiser) = declarator
            .initialiser
            .filter(|_| !self.conventions.ignores_idle_initialisers)
        {
            self.b.error(
                self.ast[initialiser].span,
                "a member that is not `static` cannot have an initialiser",
            );
        }
        let ty = self.dimensioned(element, declarator.dimensions);
        if let Some((_, Length::Implicit)) = self.b.unit.types.as_array(ty) {
            self.b
                .error(declarator.name.span, "an array in a struct needs a size");
            return TypeId::ERROR;
        }
        self.complete(ty, declarator.name)
    }

    pub(super) fn member_qualifiers(
        &mut self,
        ty: TypeId,
        modifiers: Modifiers,
        span: Span,
    ) -> Qualifiers {
        let mut qualifiers = Qualifiers::default();
        qualifiers.matrix_order = self.matrix_order(ty, modifiers.keywords, span);
        self.common_qualifiers(modifiers, &mut qualifiers);
        if let Some(offset) = self
            .number_of(modifiers, Attribute::Offset)
            .or_else(|| self.decorated(modifiers, Decoration::Offset))
        {
            qualifiers.set(LayoutKey::Offset, offset);
        }
        qualifiers
    }

    /// An enum is its underlying type, tagged with the context of its names.
    pub(in crate::hlsl) fn declare_enum(
        &mut self,
        name: Option<Name>,
        is_scoped: bool,
        underlying: Option<ast::TypeId>,
        values: List<ast::Declarator>,
    ) -> Typed {
        let mut ty = underlying.map_or(TypeId::INT, |underlying| self.resolve_type(underlying).ty);
        if let Some(written) = underlying
            .filter(|_| !ty.is_scalar() || ty.scalar().is_some_and(|scalar| scalar.is_float()))
        {
            self.b
                .error(self.ast[written].span, "an enum's type must be an integer");
            ty = TypeId::INT;
        }
        let context = self.names.add_context(
            self.here.context,
            name.map_or("", |name| self.b.name(name.symbol)),
        );
        let ty = ty.tagged(context.index());
        let typed = Typed::from(ty);
        if let Some(name) = name {
            self.bind(name, Meaning::Type(typed));
        }
        self.add_enumerators(ty, context, is_scoped, values);
        typed
    }

    fn add_enumerators(
        &mut self,
        ty: TypeId,
        context: DeclContextId,
        is_scoped: bool,
        values: List<ast::Declarator>,
    ) {
        let (ast, mut next) = (self.ast, 0);
        for &ast::Declarator {
            name, initialiser, ..
        } in &ast[values]
        {
            if let Some(initialiser) = initialiser {
                let value = self.within(
                    Site {
                        context,
                        ..self.here
                    },
                    |this| this.expression(initialiser),
                );
                next = self.b.unit.number(value).map_or(next, Number::to_int);
                if self.b.unit.number(value).is_none() && !self.b.is_error(value) {
                    self.b.error(
                        self.b.span(value),
                        "an enumerator's value must be a constant",
                    );
                }
            }
            let value = self.untyped(Number::Int(next), name.span);
            let meaning = Meaning::Value(self.convert(value, ty));
            self.names.set(context, name, meaning);
            if !is_scoped {
                self.bind(name, meaning);
            }
            next = next.saturating_add(1);
        }
    }
}
