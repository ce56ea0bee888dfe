//! Structs and enums.

use crate::{
    codes::Decoration,
    hlsl::{
        Checker, Site,
        modifiers::{Attribute, Keywords, Modifiers, NodeAttribute, Places},
        names::{ContextKind, DeclContextId, Meaning},
        types::{Definition, Field, Object, Record, RecordId, Typed},
    },
    source::{List, Span, Symbol, limits},
    syntax::ast::{self, DeclarationKind, Name, Node},
    tree::{LayoutKey, Length, Member, Number, Qualifiers, Struct, TypeId},
};

impl Checker<'_, '_> {
    pub(in crate::hlsl) fn declare_record(&mut self, written: ast::TypeId) -> TypeId {
        let ast::TypeKind::Class {
            name: path,
            members,
            ..
        } = self.ast[written].kind
        else {
            return TypeId::ERROR;
        };
        let name = path
            .and_then(|path| self.ast.last_name(path))
            .unwrap_or(Name {
                symbol: self.sema.b.session.names.empty(),
                span: self.ast[written].span,
            });
        let qualified = path.filter(|&path| self.ast.as_path(path).is_some());
        let earlier = match qualified {
            Some(path) => self.find(path).map(|found| found.meaning),
            None => self.declared_here(name.symbol).map(|earlier| earlier.0),
        };
        let declared = match earlier {
            Some(Meaning::Type(typed)) => (self.sema.facts.record_id(typed.ty))
                .filter(|&id| members.is_none() || self.sema.facts.records[id].is_only_declared()),
            _ => None,
        };
        let record = declared.unwrap_or_else(|| {
            let record = self.add_record(name, name.symbol);
            self.bind(
                name,
                Meaning::Type(self.sema.facts.records[record].ty.into()),
            );
            record
        });
        let Record { ty, context, .. } = self.sema.facts.records[record];
        if self.sema.b.is_indexing() && declared.is_some() {
            self.note_declaration(self.here.context, name, Meaning::Type(ty.into()));
        }
        if members.is_none() {
            return ty;
        }

        if let (Some(_), Some(owner)) =
            (qualified.and(declared), self.names.contexts[context].parent)
        {
            let outer = self.names.add_out_of_line_context(self.here.context, owner);
            self.names.move_into(context, outer);
        }
        // As a template's instance is, so a struct in it is instantiated only when it is needed.
        if self.is_in_template() && self.here.function.is_none() {
            self.sema.facts.records[record].definition = Definition::Deferred(written);
        } else {
            self.define_record(record, written);
        }
        ty
    }

    /// A struct that is not yet defined. `shown` is its name with any template arguments.
    pub(in crate::hlsl) fn add_record(&mut self, name: Name, shown: Symbol) -> RecordId {
        let context = (self.names).add_context(ContextKind::Record, self.here.context, Some(shown));
        let (id, ty) = self.sema.b.unit.types.add_struct(Struct {
            name: shown,
            members: Vec::new(),
            block: None,
            span: name.span,
        });
        let record = self.sema.facts.add_record(Record {
            id,
            ty,
            context,
            fields: Vec::new(),
            bases: 0,
            depth: None,
            open_word: None,
            instance: None,
            definition: Definition::Absent,
            is_nodiscard: false,
            tracks_input_sharing: false,
            host: None,
        });
        self.names.contexts[context].record = Some(record);
        self.names.set(context, name, Meaning::Type(ty.into()));
        record
    }

    pub(in crate::hlsl) fn define_record(&mut self, record: RecordId, written: ast::TypeId) {
        let ast = self.ast;
        let ast::TypeKind::Class {
            attributes,
            bases,
            members: Some(members),
            ..
        } = ast[written].kind
        else {
            return;
        };
        let attributes = self.attributes(attributes, Places::all());
        let defined = &mut self.sema.facts.records[record];
        defined.definition = Definition::Started;
        let has = |attribute| attributes.iter().any(|it| it.attribute == attribute);
        defined.is_nodiscard = has(Attribute::NoDiscard);
        defined.tracks_input_sharing = has(Attribute::Node(NodeAttribute::TrackInputSharing));
        ast[bases]
            .iter()
            .for_each(|&base| self.add_base(record, base));
        let site = Site {
            context: self.sema.facts.records[record].context,
            this: None,
            ..self.here
        };
        self.within(site, |this| {
            (ast[members].iter()).for_each(|&member| this.declare_member(record, member))
        });
        self.finish_record(record);
    }

    fn declare_member(&mut self, record: RecordId, id: ast::DeclarationId) {
        let member = &self.ast[id];
        let is_static = self.keywords(member.qualifiers).contains(Keywords::STATIC);
        match member.kind {
            DeclarationKind::Variables { ty, declarators } if declarators.is_empty() => {
                let declared = self.named_type(ty).ty;
                if let ast::TypeKind::Class { name: None, .. } = self.ast[ty].kind {
                    self.add_anonymous_member(record, declared, member.span);
                }
            }
            DeclarationKind::Variables { ty, declarators } if !is_static => {
                self.add_fields(record, member, ty, declarators)
            }
            DeclarationKind::Namespace { .. } => {
                self.sema
                    .b
                    .error(member.span, "a struct cannot hold a namespace");
            }
            _ => _ = self.declare(id),
        }
    }

    /// `struct { … };` is a member without a name, whose own members are named as if they were
    /// those of the struct around it.
    fn add_anonymous_member(&mut self, record: RecordId, ty: TypeId, span: Span) {
        self.instantiate_if_needed(ty, span);
        let Some(inner) = self.sema.facts.record_id(ty) else {
            return;
        };
        let field = self.add_nameless_field(record, ty, span);
        self.sema.facts.records[inner].host = Some((record, field));
        let context = self.sema.facts.records[inner].context;
        let members = self.sema.b.unit.types[self.sema.facts.records[inner].id]
            .members
            .clone();
        for Member { name, span, .. } in members {
            if let Some((meaning @ Meaning::Field(..), _)) = self.names.own(context, name) {
                self.bind(Name { symbol: name, span }, meaning);
            }
        }
    }

    fn add_nameless_field(&mut self, record: RecordId, ty: TypeId, span: Span) -> u32 {
        let member = Member {
            name: self.sema.b.session.names.empty(),
            ty,
            qualifiers: Qualifiers::default(),
            span,
        };
        let member = self.add_member(record, member);
        let fields = &mut self.sema.facts.records[record].fields;
        fields.push(Field::plain(ty, member));
        fields.len() as u32 - 1
    }

    fn finish_record(&mut self, record: RecordId) {
        let (types, id) = (&self.sema.b.unit.types, self.sema.facts.records[record].id);
        let inner = types[id]
            .members
            .iter()
            .filter_map(|member| self.sema.facts.record(types.innermost(member.ty))?.depth);
        let (depth, span) = (inner.max().unwrap_or(0) + 1, types[id].span);
        if depth > limits::NESTING || types[id].members.len() > limits::MEMBERS {
            self.sema.b.error(
                span,
                format!(
                    "a struct can have {} members, and nest {} deep",
                    limits::MEMBERS,
                    limits::NESTING
                ),
            );
            self.sema.b.unit.types[id]
                .members
                .iter_mut()
                .for_each(|member| member.ty = TypeId::ERROR);
            self.sema.facts.records[record]
                .fields
                .iter_mut()
                .for_each(|field| field.ty = TypeId::ERROR);
        }
        self.sema.facts.records[record].depth = Some(depth % limits::NESTING.saturating_add(1));
    }

    /// A base is a member that comes first.
    fn add_base(&mut self, record: RecordId, path: ast::ExprId) {
        let Some(found) = self.find(path) else { return };
        let ty = self
            .as_type(found)
            .map_or(TypeId::VOID, |typed| self.complete(typed.ty, found.name));
        let Some(Object::Record(base)) = self.sema.facts.object(ty) else {
            if ty != TypeId::ERROR {
                self.sema
                    .b
                    .error(found.name.span, "a struct can only derive from a struct");
            }
            return;
        };
        let [own, inherited] = [record, base].map(|id| self.sema.facts.records[id].context);
        let is_dependent = self.view().is_dependent(self.ast, Node::Expr(path));
        self.names.add_base(own, inherited, is_dependent);
        self.add_nameless_field(record, ty, found.name.span);
        self.sema.facts.records[record].bases += 1;
    }

    pub(in crate::hlsl) fn add_member(&mut self, record: RecordId, member: Member) -> u32 {
        self.sema.facts.records[record].open_word = None;
        let members = &mut self.sema.b.unit.types[self.sema.facts.records[record].id].members;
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
        // In DXC, `#pragma pack_matrix` does not reach a type that a template's parameter decides.
        if !modifiers.has(Keywords::ROW_MAJOR | Keywords::COLUMN_MAJOR)
            && self.sema.b.unit.types.innermost(typed.ty).is_matrix()
            && self.view().is_dependent(ast, Node::Type(ty))
        {
            modifiers.keywords |= match self.sema.dialect.options.hlsl.row_major {
                true => Keywords::ROW_MAJOR,
                false => Keywords::COLUMN_MAJOR,
            };
        }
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
                Some((member, bits)) if name.symbol != self.sema.b.session.names.empty() => {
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
        let fields = &mut self.sema.facts.records[record].fields;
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
        if !self.sema.conventions.allows_repeated_members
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
            .filter(|_| !self.sema.conventions.ignores_idle_initialisers)
        {
            self.sema.b.error(
                self.ast[initialiser].span,
                "a member that is not `static` cannot have an initialiser",
            );
        }
        let ty = self.dimensioned(element, declarator.dimensions);
        if let Some((_, Length::Implicit)) = self.sema.b.unit.types.as_array(ty) {
            self.sema
                .b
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
        self.sema.common_qualifiers(modifiers, &mut qualifiers);
        // SPIR-V has these hints only for variables and parameters.
        let hints = [Decoration::AliasedPointer, Decoration::RestrictPointer];
        (qualifiers.annotations).retain(|it| !hints.contains(&it.decoration));
        if let Some(offset) = self
            .sema
            .number_of(modifiers, Attribute::Offset)
            .or_else(|| self.sema.decorated(modifiers, Decoration::Offset))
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
            self.sema
                .b
                .error(self.ast[written].span, "an enum's type must be an integer");
            ty = TypeId::INT;
        }
        let shown = name.map(|name| name.symbol);
        let context = (self.names).add_context(ContextKind::Enum, self.here.context, shown);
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
                self.sema
                    .restrict(|it| it.integer(value, "an enumerator's value"));
                next = self.sema.b.unit.number(value).map_or(next, Number::to_int);
                if self.sema.b.unit.number(value).is_none() && !self.sema.b.is_error(value) {
                    self.sema.b.error(
                        self.sema.b.span(value),
                        "an enumerator's value must be a constant",
                    );
                }
            }
            let value = self.sema.untyped(Number::Int(next), name.span);
            let meaning = Meaning::Value(self.sema.convert(value, ty));
            self.names.set(context, name, meaning);
            if self.sema.b.is_indexing() {
                self.note_declaration(context, name, meaning);
            }

            if !is_scoped {
                self.bind(name, meaning);
            }
            next = next.saturating_add(1);
        }
    }
}
