//! Finds the method that a call on a predeclared object means.

use super::{Atomic, Call, Intrinsics, Values};
use crate::{
    builtins::{HLSL_FUNCTIONS, Table, table},
    check::nearest,
    hlsl::{predeclared::Feature, types::Object},
    tree::{ExprId, Opaque, Type},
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
    NotInVulkan,
}

static METHODS: Table<Method> = table!("hlsl_methods");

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
            (Type::Image(_) | Type::Buffer(_), _, Some(Method::NotInVulkan)) => {
                Ok(self.sema.b.fail(
                    call.name.span,
                    Feature::NotInVulkan.refusal(self.sema.b.name(call.name.symbol)),
                ))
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
                let in_rows = HLSL_FUNCTIONS.iter().filter_map(|row| {
                    row.0
                        .strip_prefix("Texture.")
                        .or(row.0.strip_prefix("RayQuery."))
                });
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
