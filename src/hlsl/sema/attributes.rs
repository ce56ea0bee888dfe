//! Reads the arguments of attributes, and gives variables what they ask for.

use super::Sema;
use crate::{
    codes::{Capability, Decoration, ExecutionMode as Mode, Kind},
    hlsl::modifiers::{Attribute, Keywords, Modifiers, Setting},
    source::{List, Symbol},
    tree::{Annotation, ExprId, ExprKind, Flags, Operand, Qualifiers, Storage},
};

impl Sema<'_> {
    pub fn numbered_mode(&mut self, value: ExprId) -> Option<Mode> {
        let number = self.constant_count(value, "an execution mode")?;
        let entry = Kind::ExecutionMode.entry(number);
        if entry.is_none() {
            self.b.error(
                self.b.span(value),
                format!("{number} is not an execution mode"),
            );
        }
        entry.map(|_| Mode(number))
    }

    pub fn setting(&self, modifiers: Modifiers, attribute: Attribute) -> Option<Setting> {
        self.settings[modifiers.settings]
            .iter()
            .copied()
            .rfind(|setting| setting.attribute == attribute)
    }

    /// An attribute's argument, if it has that many. One that is not a constant number is reported.
    pub fn number_in(&mut self, setting: Setting, position: usize) -> Option<u32> {
        let value = *self.b.unit[setting.values].get(position)?;
        self.constant_count(
            value,
            &format!("the argument of `{}`", self.b.name(setting.name.symbol)),
        )
    }

    /// The first argument of an attribute, if it is there.
    pub fn number_of(&mut self, modifiers: Modifiers, attribute: Attribute) -> Option<u32> {
        self.number_in(self.setting(modifiers, attribute)?, 0)
    }

    pub fn string_in(&mut self, setting: Setting, position: usize) -> Option<Symbol> {
        let value = *self.b.unit[setting.values].get(position)?;
        match self.b.unit[value].kind {
            ExprKind::String(text) => return Some(text),
            ExprKind::Error => {}
            _ => {
                _ = self.b.error(
                    self.b.span(value),
                    format!(
                        "the argument of `{}` must be a string",
                        self.b.name(setting.name.symbol)
                    ),
                )
            }
        }
        None
    }

    /// A constant that is not negative, or an error about `subject`.
    pub fn constant_count(&mut self, value: ExprId, subject: &str) -> Option<u32> {
        self.restrict(|it| it.integer(value, subject));
        let count = self
            .b
            .unit
            .number(value)
            .and_then(|number| number.to_int().try_into().ok());
        if count.is_none() && !self.b.is_error(value) {
            self.b.error(
                self.b.span(value),
                format!("{subject} must be a constant integer that is not negative"),
            );
        }
        count
    }

    /// Gives the module the capabilities and extensions that attributes ask for.
    pub fn request_features(&mut self, settings: List<Setting>) {
        for index in 0..settings.len() {
            let setting = self.settings[settings][index];
            match setting.attribute {
                Attribute::Capability => {
                    self.b.note_side_effect(setting.name.span);
                    let capability = self.number_in(setting, 0).map(Capability);
                    self.b.unit.vulkan_memory_model |=
                        capability == Some(Capability::VulkanMemoryModel);
                    self.b.unit.capabilities.extend(capability);
                }
                Attribute::Extension => {
                    self.b.note_side_effect(setting.name.span);
                    let extension = self.string_in(setting, 0);
                    self.b.unit.spirv_extensions.extend(extension);
                }
                _ => {}
            }
        }
    }

    /// What modifiers say of a variable or a member, whatever its storage.
    pub fn common_qualifiers(&mut self, modifiers: Modifiers, qualifiers: &mut Qualifiers) {
        qualifiers
            .flags
            .set(Flags::PRECISE, modifiers.has(Keywords::PRECISE));
        qualifiers
            .flags
            .set(Flags::COHERENT, modifiers.has(Keywords::COHERENT));
        self.request_features(modifiers.settings);
        for index in 0..modifiers.settings.len() {
            let setting = self.settings[modifiers.settings][index];
            match setting.attribute {
                Attribute::NonWritable => qualifiers.flags |= Flags::READ_ONLY,
                Attribute::NonReadable => qualifiers.flags |= Flags::WRITE_ONLY,
                Attribute::Decorate | Attribute::DecorateId => {
                    // A stage variable's location and a member's offset are read as `vk::location`
                    // and `vk::offset` are.
                    let is_plain = |found: &Annotation| {
                        !matches!(
                            (found.decoration, qualifiers.storage),
                            (Decoration::Location, Storage::Input | Storage::Output)
                                | (Decoration::Offset, Storage::Local)
                        )
                    };
                    let annotation = self.annotation(setting).filter(is_plain);
                    qualifiers.annotations.extend(annotation);
                }
                _ => {}
            }
        }
    }

    /// The operand of a `vk::ext_decorate` with this decoration.
    pub fn decorated(&mut self, modifiers: Modifiers, decoration: Decoration) -> Option<u32> {
        let unit = &self.b.unit;
        let is_it = |setting: &&Setting| {
            setting.attribute == Attribute::Decorate
                && unit.integer(unit[setting.values][0]) == Some(decoration.0.into())
        };
        self.number_in(*self.settings[modifiers.settings].iter().find(is_it)?, 1)
    }

    fn annotation(&mut self, setting: Setting) -> Option<Annotation> {
        let decoration = Decoration(self.number_in(setting, 0)?);
        let operands = (1..setting.values.len()).map(|position| {
            let value = self.b.unit[setting.values][position];
            Some(match self.b.unit[value].kind {
                ExprKind::String(text) => Operand::String(text),
                _ if setting.attribute == Attribute::DecorateId
                    && self.b.unit.is_constant(value) =>
                {
                    Operand::Id(value)
                }
                _ => Operand::Literal(self.number_in(setting, position)?),
            })
        });
        Some(Annotation {
            decoration,
            operands: operands.collect::<Option<_>>()?,
        })
    }
}
