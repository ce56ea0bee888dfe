//! A reflection as JSON, with the fields of its structs. What is absent is left out.

use serde_json::{Value as Json, json};

use super::{
    EntryPoint, Length, Member, Reflection, Resource, SpecialisationConstant, Struct, Type,
    TypeKind, Value, Variable,
};

impl Reflection {
    /// The text that `--reflect` prints.
    pub fn to_json(&self) -> String {
        let all = json!({
            "entry_points": list(&self.entry_points, entry_point),
            "resources": list(&self.resources, resource),
            "push_constants": list(&self.push_constants, variable),
            "specialisation_constants": list(&self.specialisation_constants, constant),
            "structs": list(&self.structs, structure),
        });
        format!("{all:#}\n")
    }
}

fn list<T>(items: &[T], each: fn(&T) -> Json) -> Json {
    items.iter().map(each).collect()
}

fn present(mut object: Json) -> Json {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    object
}

fn entry_point(entry_point: &EntryPoint) -> Json {
    present(json!({
        "name": entry_point.name,
        "stage": entry_point.stage.map(|stage| stage.name()),
        "workgroup_size": entry_point.workgroup_size.map(|sides| list(&sides, length)),
        "inputs": list(&entry_point.inputs, variable),
        "outputs": list(&entry_point.outputs, variable),
    }))
}

fn variable(variable: &Variable) -> Json {
    present(json!({
        "name": variable.name,
        "type": ty(&variable.ty),
        "location": variable.location,
        "component": variable.component,
        "built_in": variable.built_in,
    }))
}

fn resource(resource: &Resource) -> Json {
    present(json!({
        "name": resource.name,
        "kind": format!("{:?}", resource.kind),
        "type": ty(&resource.ty),
        "set": resource.set,
        "binding": resource.binding,
        "input_attachment": resource.input_attachment,
        "readable": resource.readable,
        "writable": resource.writable,
    }))
}

fn constant(constant: &SpecialisationConstant) -> Json {
    let default = match constant.default {
        Value::Bool(value) => json!(value),
        Value::Int(value) => json!(value),
        Value::Float(value) => json!(value),
    };
    json!({
        "name": constant.name,
        "id": constant.id,
        "type": ty(&constant.ty),
        "default": default,
    })
}

fn structure(structure: &Struct) -> Json {
    present(json!({
        "name": structure.name,
        "size": structure.size,
        "members": list(&structure.members, member),
    }))
}

fn member(member: &Member) -> Json {
    present(json!({
        "name": member.name,
        "type": ty(&member.ty),
        "offset": member.offset,
        "matrix_stride": member.matrix_stride,
        "row_major": member.matrix_stride.map(|_| member.row_major),
        "location": member.location,
        "built_in": member.built_in,
    }))
}

fn ty(ty: &Type) -> Json {
    let dimensions = list(&ty.dimensions, |dimension| {
        present(json!({ "length": length(&dimension.length), "stride": dimension.stride }))
    });
    let mut object =
        json!({ "name": ty.name, "dimensions": (!ty.dimensions.is_empty()).then_some(dimensions) });
    match ty.kind {
        TypeKind::Struct(index) => object["struct"] = json!(index),
        TypeKind::Address(index) => object["address"] = present(json!({ "struct": index })),
        TypeKind::Image { format } => object["format"] = json!(format),
        TypeKind::Numeric { .. } | TypeKind::Opaque => {}
    }
    present(object)
}

fn length(length: &Length) -> Json {
    match *length {
        Length::Fixed(value) => json!(value),
        Length::Specialised { id, default } => json!({ "id": id, "default": default }),
        Length::Computed => json!("computed"),
        Length::Runtime => json!("runtime"),
    }
}
