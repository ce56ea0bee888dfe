//! The entries of `layout(…)`.

use crate::{
    builtins::{Table, table},
    check::nearest,
    codes::{BuiltIn, Capability, Decoration, ExecutionMode as Mode, ImageFormat, StorageClass},
    glsl::{
        Checker, Feature, Features, Sema,
        qualifiers::{DeclSpec, modes::Setting},
        reject,
    },
    options::Limit,
    source::Span,
    syntax::ast::{self, ExprKind, Name},
    tree::{self, Flags, LayoutKey, MatrixOrder},
};

#[derive(Clone, Copy)]
enum Layout {
    Key(LayoutKey),
    Flag(Flags),
    Packing(tree::Packing),
    Order(MatrixOrder),
    Format(ImageFormat),
    Storage(tree::Storage),
    Shader(Setting),
    /// Is that decoration, with its value.
    Decorated(Decoration),
    /// Its value need not be a constant.
    HeapOffset,
}

static LAYOUTS: Table<Layout> = {
    use self::Layout::*;
    use LayoutKey::*;
    use MatrixOrder::*;
    use Setting::*;
    use tree::{Packing::*, Storage::*};
    table!("glsl_layouts")
};

/// Those that are available.
pub fn names(features: &Features) -> impl Iterator<Item = &'static str> {
    let available = LAYOUTS.iter().filter(|row| features.first(row.1).is_some());
    available.map(|row| row.0)
}

/// One more than the most that each key may be. These are glslang's, and far above any device's.
const BOUNDS: [(LayoutKey, u32); 7] = [
    (LayoutKey::Location, 4095),
    (LayoutKey::Component, 4),
    (LayoutKey::Index, 2),
    (LayoutKey::Set, 63),
    (LayoutKey::Binding, 65535),
    (LayoutKey::XfbOffset, 8191),
    (LayoutKey::InputAttachmentIndex, 255),
];

impl Checker<'_, '_> {
    /// `name` or `name = value`.
    pub fn setting(&mut self, entry: ast::ExprId) -> Option<(Name, Option<ast::ExprId>)> {
        let (name, value) = match self.ast[entry].kind {
            ExprKind::Assign(crate::preprocess::Punct::Equal, name, value) => (name, Some(value)),
            _ => (entry, None),
        };
        let ExprKind::Name(symbol) = self.ast[name].kind else {
            return None;
        };
        Some((
            Name {
                symbol,
                span: self.ast[name].span,
            },
            value,
        ))
    }

    pub fn layout_entry(&mut self, specified: &mut DeclSpec, entry: ast::ExprId) {
        let Some((name, value)) = self.setting(entry) else {
            self.sema
                .b
                .error(self.ast[entry].span, "expected `name` or `name = value`");
            return;
        };
        let text = self.sema.b.name(name.symbol);
        let rows = Some(LAYOUTS.get(text))
            .filter(|rows| !rows.is_empty())
            .unwrap_or_else(|| LAYOUTS.get(&text.to_ascii_lowercase()));
        let Some(&layout) = self.sema.available(name, rows) else {
            let text = self.sema.b.name(name.symbol);
            let (message, help) = (
                format!("there is no layout qualifier `{text}`"),
                nearest(text, LAYOUTS.iter().map(|entry| entry.0)),
            );
            return self.sema.b.error(name.span, message).helps.extend(help);
        };
        let takes_value = matches!(
            layout,
            Layout::Key(_) | Layout::Decorated(_) | Layout::HeapOffset
        ) || matches!(layout, Layout::Shader(setting) if setting.takes_value());
        if takes_value != value.is_some() {
            let text = self.sema.b.name(name.symbol);
            self.sema.b.error(
                name.span,
                if takes_value {
                    format!("`{text}` needs a value, as in `{text} = 0`")
                } else {
                    format!("`{text}` takes no value")
                },
            );
            return;
        }
        if let (Layout::HeapOffset, Some(offset)) = (layout, value) {
            specified.heap_offset = Some(self.heap_offset(offset));
            return;
        }
        let Some(number) = value.map_or(Some(0), |value| self.layout_value(value)) else {
            return;
        };
        specified.has_layout |= !matches!(layout, Layout::Shader(_));
        let qualifiers = &mut specified.qualifiers;
        match layout {
            Layout::Key(key) if accepts_layout_value(&mut self.sema, key, number, name.span) => {
                qualifiers.set(key, number)
            }
            Layout::Key(_) | Layout::HeapOffset => {}
            Layout::Decorated(decoration) => qualifiers.annotations.push(tree::Annotation {
                decoration,
                operands: vec![tree::Operand::Literal(number)],
            }),
            Layout::Flag(flag) => qualifiers.flags |= flag,
            Layout::Packing(packing) => {
                qualifiers.packing = Some(packing);
                qualifiers.dumps_packing = true;
            }
            Layout::Order(order) => qualifiers.matrix_order = Some(order),
            Layout::Format(format) => qualifiers.format = Some(format),
            Layout::Storage(storage) => specified.layout_storage = Some(storage),
            // In one declaration the last word counts (GLSL 4.60, 4.4).
            Layout::Shader(setting) => {
                specified
                    .settings
                    .retain(|earlier| !setting.conflicts_with(earlier.0));
                specified.settings.push((setting, number, name.span))
            }
        }
    }

    fn layout_value(&mut self, value: ast::ExprId) -> Option<u32> {
        let span = self.ast[value].span;
        let checked = self.expr(value);
        if self.sema.b.is_error(checked) {
            return None;
        }
        if !matches!(self.ast[value].kind, ExprKind::Number(_))
            && self.sema.features.target.is_none()
        {
            self.sema.require(Feature::ComputedLayouts, span);
        }
        let number = self
            .sema
            .b
            .unit
            .integer(checked)
            .and_then(|number| i32::try_from(number).ok()?.try_into().ok());
        reject! { self.sema, span;
            number.is_none() => "a layout's value must be an integer constant, and not negative";
        };
        number
    }
}

fn accepts_layout_value(sema: &mut Sema, key: LayoutKey, number: u32, span: Span) -> bool {
    let bound = match key {
        LayoutKey::XfbBuffer => Some(sema.limit(Limit::MaxTransformFeedbackBuffers)),
        LayoutKey::XfbStride => {
            Some(4 * sema.limit(Limit::MaxTransformFeedbackInterleavedComponents) + 1)
        }
        LayoutKey::Set | LayoutKey::Binding if sema.options.glsl.large_bindings => None,
        _ => BOUNDS.iter().find(|row| row.0 == key).map(|row| row.1),
    };
    if let Some(bound) = bound.filter(|&bound| number >= bound) {
        sema.b.error(
            span,
            format!(
                "{number} is too large: the most is {}",
                bound.saturating_sub(1)
            ),
        );
        return false;
    }
    if matches!(
        key,
        LayoutKey::XfbBuffer | LayoutKey::XfbOffset | LayoutKey::XfbStride
    ) {
        sema.entry().set_mode(Mode::Xfb, &[]);
    }
    reject! { sema, span;
        matches!(key, LayoutKey::Align | LayoutKey::ReferenceAlign | LayoutKey::DescriptorSize)
            && !number.is_power_of_two()
            => "an alignment must be a power of 2";
        key == LayoutKey::Set && number != 0 && !sema.features.is_vulkan()
            => "only Vulkan has descriptor sets";
    }
}
