//! Which mode a launch gets, and why. The first of these that is set wins: the session's choice, the project's,
//! the default for chats, typed options, the agent's own setting, the shared default.

use super::{
    Field, LaunchRequest, Problem,
    item::Item,
    typed::{Reading, Typed},
    verdict::{Modes, portable, stored},
};
use crate::{LaunchMode, ModeSource, PermissionMode, session::Surface, settings::Settings};

pub(super) struct Decision<'a> {
    pub mode: LaunchMode,
    pub source: ModeSource,
    pub note: Option<String>,
    /// What states the mode in place of the typed permissions. Absent where those stay as they are.
    pub statement: Option<Vec<Item<'a>>>,
}

pub(super) struct Resolver<'a> {
    pub settings: &'a Settings,
    pub request: &'a LaunchRequest,
    pub reading: Reading<'a>,
    pub modes: &'a Modes<'a>,
}

impl<'a> Resolver<'a> {
    /// The Arguments in Settings, or what the request puts in their place.
    pub fn configured(&self) -> Result<Typed<'a>, Problem> {
        let text = self.request.args.as_deref().or(self.reading.agent.settings.args.as_deref());
        self.reading.typed(Field::Args, text.unwrap_or_default())
    }

    pub fn decide(&self, typed: &Typed<'a>) -> Result<Decision<'a>, Problem> {
        let Self { settings, request, reading, modes } = *self;
        let agent = reading.agent;
        let chat = request.surface == Surface::Chat;
        if agent.modes().is_empty() {
            let note = request
                .mode
                .map(|mode| format!("{} has no flags for {mode}, so it runs as typed.", agent.name()));
            return Ok(Decision {
                mode: LaunchMode::Custom,
                source: ModeSource::Command,
                note,
                statement: None,
            });
        }
        if let Some(mode) = request.mode {
            return Ok(self.state(mode, ModeSource::Session));
        }
        if let Some(options) = &request.custom_options {
            return Ok(self.custom(ModeSource::Session, Some(stored(reading.table, options)?)));
        }
        if let Some(mode) = request.folder.as_deref().and_then(|folder| project_mode(settings, folder)) {
            return Ok(self.state(mode, ModeSource::Project));
        }
        if let Some(mode) = settings.chat_mode.filter(|_| chat) {
            return Ok(self.state(mode, ModeSource::ChatDefault));
        }

        // A launch's own arguments decide alone if they set permissions, and otherwise leave it to the configured ones.
        let own: Vec<_> = typed
            .items
            .iter()
            .filter(|item| item.field == Field::OwnArgs && item.decides())
            .cloned()
            .collect();
        let (items, as_typed) = match (&request.own_args, own.is_empty()) {
            (None, _) => (typed.items.clone(), true),
            (Some(_), true) => (self.configured()?.items, false),
            (Some(_), false) => {
                (own, typed.items.iter().all(|item| item.field == Field::OwnArgs || !item.decides()))
            }
        };
        let Some(verdict) = modes.classify(&items) else {
            return Ok(match agent.settings.mode {
                Some(mode) => self.state(mode, ModeSource::Agent),
                None => self.state(settings.mode, ModeSource::SharedDefault),
            });
        };
        let Some(mode) = verdict.mode.known() else {
            return Ok(self.custom(verdict.source, (!as_typed).then(|| portable(reading.table, &items))));
        };
        // We cannot know which of the user's own agent's options wins, so its flags are always restated.
        let sure = mode == PermissionMode::Bypass || verdict.firm && !agent.is_own();
        let mut decision = self.state(mode, verdict.source);
        decision.statement.take_if(|_| as_typed && sure && !chat);
        Ok(decision)
    }

    fn state(&self, wanted: PermissionMode, source: ModeSource) -> Decision<'a> {
        let mode = if self.modes.items(wanted).is_some() { wanted } else { PermissionMode::Ask };
        let note = (mode != wanted)
            .then(|| format!("{} has no {wanted}, so it runs in {mode}.", self.reading.agent.name()));
        let statement = Some(self.modes.items(mode).unwrap_or_default().to_vec());
        Decision { mode: LaunchMode::Known(mode), source, note, statement }
    }

    fn custom(&self, source: ModeSource, statement: Option<Vec<Item<'a>>>) -> Decision<'a> {
        if self.request.surface == Surface::Terminal {
            return Decision { mode: LaunchMode::Custom, source, note: None, statement };
        }
        let (place, ask) = (source.label(), PermissionMode::Ask);
        let note =
            format!("The permission options in {place} fit none of the modes, so a chat runs in {ask}.");
        Decision { note: Some(note), ..self.state(ask, source) }
    }
}

/// The mode of the nearest project that holds `folder` and has one.
pub fn project_mode(settings: &Settings, folder: &str) -> Option<PermissionMode> {
    const SEPARATORS: [char; 2] = ['/', '\\'];
    let holds = |project: &str| {
        let inside = folder.strip_prefix(project.trim_end_matches(SEPARATORS));
        !project.is_empty()
            && inside.is_some_and(|inside| inside.is_empty() || inside.starts_with(SEPARATORS))
    };
    // A folder sorts before those inside it.
    settings.projects.iter().rev().filter(|(path, _)| holds(path)).find_map(|(_, project)| project.mode)
}
