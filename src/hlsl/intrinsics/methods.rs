//! Finds the method that a call on a predeclared object means.

use super::{Atomic, Call, Intrinsics, Values};
use crate::{
    builtins::{HLSL_FUNCTIONS, NeedsId, Pattern, Table, table},
    check::nearest,
    hlsl::{
        predeclared::{FLOAT4, Feature},
        sema::Sema,
        types::Object,
    },
    tree::{ExprId, Opaque, RowId, Type, TypeId},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    GetDimensions,
    GetSamplePosition,
    SampleCmpLevelZero,
    /// With the component.
    Gather(i32),
    GatherCmp,
    Append,
    Consume,
    RestartStrip,
    TraceRayInline,
    Get,
    /// With the step.
    Count(i32),
    /// With the number of words, where a template argument does not give a type.
    Load(u8),
    Store(u8),
    Interlocked(Atomic),
    InterlockedFloat(Atomic),
    /// With its result.
    NotInVulkan(TypeId),
}

static METHODS: Table<Method> = table!("hlsl_methods");

impl Method {
    /// The rows that it is made of, if it is a texture's.
    pub fn texture_rows(self) -> Option<&'static str> {
        match self {
            Self::SampleCmpLevelZero => Some("Texture.SampleCmpLevel"),
            Self::Gather(_) => Some("Texture.Gather"),
            Self::GatherCmp => Some("Texture.GatherCmp"),
            _ => None,
        }
    }
}

/// The names of a predeclared object's methods.
pub fn methods_of(sema: &Sema, ty: TypeId) -> Vec<&'static str> {
    let (object, shape) = (sema.facts.object(ty), sema.b.unit.types.get(ty));
    let takes_object = |rows: &[(NeedsId, RowId)]| {
        let mut present = rows.iter().filter(|row| sema.dialect.has(row.0));
        present.any(|row| match (row.1.get().parameters()[0].ty, shape) {
            (Pattern::Image(set), Type::Image(image)) => set.admits(image),
            (Pattern::Opaque(Opaque::RayQuery), Type::Opaque(Opaque::FlaggedRayQuery(_))) => true,
            _ => false,
        })
    };
    let is_offered = |method: Method| match (shape, object, method) {
        (Type::Image(_), _, Method::GetDimensions) => true,
        (Type::Image(image), _, Method::GetSamplePosition) => image.multisampled,
        (Type::Image(_), ..) => {
            (method.texture_rows()).is_some_and(|name| takes_object(HLSL_FUNCTIONS.get(name)))
        }
        (_, Some(Object::Buffer(kind, _)), _) => kind.has(method),
        (Type::Opaque(Opaque::FlaggedRayQuery(_)), _, Method::TraceRayInline)
        | (_, Some(Object::Stream(..)), Method::Append | Method::RestartStrip)
        | (_, Some(Object::Pointer { .. } | Object::Node(..)), Method::Get) => true,
        _ => false,
    };
    let in_rows = HLSL_FUNCTIONS
        .iter()
        .filter_map(|(name, rows)| row_method(name).filter(|_| takes_object(rows)));
    let listed = METHODS.iter().filter(|entry| is_offered(entry.1[0].1));
    let mut names: Vec<_> = in_rows.chain(listed.map(|entry| entry.0)).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// The `Sample` of `Texture.Sample`.
fn row_method(name: &str) -> Option<&str> {
    (name.strip_prefix("Texture.")).or(name.strip_prefix("RayQuery."))
}

/// Why a call is not of a method.
pub enum Refusal {
    NoSuchMethod,
    WrongArguments,
}

pub type Outcome = Result<ExprId, Refusal>;

impl Intrinsics<'_, '_> {
    pub fn call_method(&mut self, object: ExprId, call: &Call) -> ExprId {
        let (ty, method) = (
            self.sema.b.ty(object),
            METHODS
                .get(self.sema.b.name(call.name.symbol))
                .first()
                .map(|row| row.1),
        );
        let outcome = match (
            self.sema.b.unit.types.get(ty),
            self.sema.facts.object(ty),
            method,
        ) {
            (Type::Image(_) | Type::Buffer(_), _, Some(Method::NotInVulkan(result))) => {
                let refusal = Feature::NotInVulkan.refusal(self.sema.b.name(call.name.symbol));
                Ok(self.sema.b.unsupported(call.name.span, &refusal, result))
            }
            (Type::Image(image), ..) => self.texture_method(object, image, method, call),
            (Type::Opaque(Opaque::FlaggedRayQuery(flags)), ..) => {
                // The rows take any query.
                let plain = self
                    .sema
                    .b
                    .unit
                    .types
                    .intern(Type::Opaque(Opaque::RayQuery));
                let query = self.sema.b.node(
                    self.sema.b.unit[object].kind,
                    plain,
                    self.sema.b.span(object),
                );
                match method {
                    Some(Method::TraceRayInline) => self
                        .trace_inline(query, flags, call)
                        .ok_or(Refusal::WrongArguments),
                    _ => self.method_rows("RayQuery", query, call),
                }
            }
            (_, Some(Object::Buffer(kind, element)), Some(method)) => {
                self.buffer_method(object, kind, element, method, call)
            }
            (
                _,
                Some(Object::Stream(_, vertex)),
                Some(method @ (Method::Append | Method::RestartStrip)),
            ) => self
                .stream_method(object, vertex, method, call)
                .ok_or(Refusal::WrongArguments),
            (_, Some(Object::Node(kind, record)), _) => {
                (self.node_method(object, (kind, record), call)).ok_or(Refusal::NoSuchMethod)
            }
            (_, Some(Object::Pointer { .. }), Some(Method::Get)) if call.arguments.is_empty() => {
                Ok(self.sema.buffer_data(object))
            }
            _ => Err(Refusal::NoSuchMethod),
        };
        match outcome {
            Ok(result) => result,
            Err(Refusal::WrongArguments) => self.report_call(call),
            Err(Refusal::NoSuchMethod) => {
                let wanted = self.sema.b.name(call.name.symbol);
                let in_rows = HLSL_FUNCTIONS.iter().filter_map(|row| row_method(row.0));
                let help = nearest(wanted, METHODS.iter().map(|row| row.0).chain(in_rows))
                    .filter(|_| method.is_none());
                let message = format!("`{}` has no method `{wanted}`", self.sema.b.type_name(ty));
                self.sema
                    .b
                    .error(call.name.span, message)
                    .helps
                    .extend(help);
                self.sema.b.poison(call.span)
            }
        }
    }

    /// A method that is the rows `owner.name`, whose first parameter is the object.
    pub(super) fn method_rows(&mut self, owner: &str, object: ExprId, call: &Call) -> Outcome {
        let rows = HLSL_FUNCTIONS.get(&format!("{owner}.{}", self.sema.b.name(call.name.symbol)));
        let arguments: Values = [object].iter().chain(call.arguments).copied().collect();
        (!rows.is_empty())
            .then(|| self.call_among(rows, &arguments, call.span))
            .ok_or(Refusal::NoSuchMethod)
    }
}
