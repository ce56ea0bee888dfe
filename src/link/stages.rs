//! Checks GLSL's stages against each other: what one writes and the next reads, and what they
//! share.
//!
//! Variables are matched by name, as glslang matches them, since one command may name unrelated
//! shaders.

use rustc_hash::FxHashMap;

use super::{
    Program,
    locations::{is_builtin, own_type},
    matching::Declaration,
};
use crate::{
    options::{Options, Profile, Stage},
    source::{Session, Span},
    tree::{LayoutKey, Storage, Unit},
};

pub fn check_stages(program: &mut Program, options: &Options) {
    for later in 1..program.len() {
        let (before, [(unit, session), ..]) = program.split_at_mut(later) else {
            continue;
        };
        let Some(reader) = Side::new(unit, session) else {
            continue;
        };
        let mut faults = Vec::new();
        let earlier: Vec<_> = before
            .iter()
            .filter_map(|(unit, session)| Side::new(unit, session))
            .collect();
        for &other in &earlier {
            faults.extend(reader.shared_faults(other));
        }
        // In `Stage`'s order the fragment stage comes before the mesh stage.
        let pair = earlier
            .iter()
            .rev()
            .find_map(|&other| match (other.stage, reader.stage) {
                (Stage::Fragment, Stage::Mesh) => Some((reader, other)),
                (_, stage) if stage <= Stage::Fragment => Some((other, reader)),
                _ => None,
            });
        if let Some((writer, input)) = pair {
            let found = input.input_faults(writer, options);
            faults.extend(found.into_iter().map(|(span, message)| {
                (
                    if input.stage == reader.stage {
                        span
                    } else {
                        Span::NONE
                    },
                    message,
                )
            }));
        }
        for (span, message) in faults {
            session.diagnostics.error(span, message);
        }
    }
}

#[derive(Clone, Copy)]
struct Side<'a> {
    unit: &'a Unit,
    session: &'a Session,
    stage: Stage,
}

impl<'a> Side<'a> {
    fn new(unit: &'a Unit, session: &'a Session) -> Option<Self> {
        let stage = unit.entry_points.first()?.stage;
        unit.link_policy.matches_by_name.then_some(Self {
            unit,
            session,
            stage,
        })
    }

    fn globals(self, storages: &'a [Storage]) -> impl Iterator<Item = Declaration<'a>> {
        let (unit, names) = (self.unit, &self.session.names);
        let variables = unit.globals.iter().map(move |&id| &unit[id]);
        let declared = variables.filter(move |it| {
            storages.contains(&it.qualifiers.storage) && !is_builtin(it, &unit.types, names)
        });
        declared.map(move |variable| Declaration {
            unit,
            names,
            variable,
            ty: own_type(variable, self.stage, &unit.types),
        })
    }

    fn disagreement(self, ours: Declaration, theirs: Declaration) -> Option<(Span, String)> {
        let (name, difference, stage) = (ours.name(), ours.difference(theirs)?, self.stage.name());
        let place = self
            .session
            .files
            .locate(theirs.span().start)
            .map(|it| format!(", at {}:{}", it.name, it.line));
        Some((
            ours.span(),
            format!(
                "`{name}` differs in its {difference} from the {stage} stage's{}",
                place.unwrap_or_default()
            ),
        ))
    }

    fn shared_faults(self, other: Self) -> Vec<(Span, String)> {
        const SHARED: &[Storage] = &[Storage::Uniform, Storage::Buffer];
        let [ours, theirs] = [self, other].map(|side| side.unit.origin.profile == Profile::Es);
        if ours != theirs {
            return vec![(
                Span::NONE,
                "GLSL ES and desktop GLSL cannot be linked".to_owned(),
            )];
        }
        let known: FxHashMap<_, _> = other.globals(SHARED).map(|it| (it.key(), it)).collect();
        self.globals(SHARED)
            .filter_map(|ours| other.disagreement(ours, *known.get(&ours.key())?))
            .collect()
    }

    fn input_faults(self, writer: Self, options: &Options) -> Vec<(Span, String)> {
        let outputs: FxHashMap<_, _> = writer
            .globals(&[Storage::Output])
            .map(|it| (it.name(), it))
            .collect();
        let location = |it: &Declaration| it.variable.qualifiers.get(LayoutKey::Location);
        let faults =
            self.globals(&[Storage::Input])
                .filter_map(|input| match outputs.get(input.name()) {
                    Some(&output) => writer.disagreement(input, output),
                    None if !options.strict_stage_interfaces
                        || !input.variable.qualifiers.inferred.is_used =>
                    {
                        None
                    }
                    None if location(&input).is_some()
                        && outputs
                            .values()
                            .any(|output| location(output) == location(&input)) =>
                    {
                        None
                    }
                    None => Some((
                        input.span(),
                        format!(
                            "the {} stage has no output for `{}`",
                            writer.stage.name(),
                            input.name()
                        ),
                    )),
                });
        faults.collect()
    }
}
