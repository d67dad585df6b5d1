//! Which mode a launch gets, and why. The first of these that is set wins: the session's choice, its task's,
//! the project's, the default for chats, typed options, the agent's own setting, the shared default. A saved
//! action's own options also beat the modes of the task, the project and chats, where they are stricter.

use reins_types::{
    LaunchMode, ModeSource, PermissionMode,
    launch::{Field, LaunchRequest, Problem},
    session::Surface,
    settings::Settings,
};

use super::{
    item::Item,
    typed::{Reading, Typed},
    verdict::{Modes, portable, stored},
};

pub(super) struct Decision<'a> {
    pub mode: LaunchMode,
    pub source: ModeSource,
    pub note: Option<String>,
    /// Our own options for the mode, which replace the typed permission options. Absent where the typed ones stay.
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
        let Self { settings, request, reading, .. } = *self;
        let agent = reading.agent;
        let chat = request.surface == Surface::Chat;
        if agent.modes().is_empty() {
            let note = request
                .mode
                .or(request.task_mode)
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
        let task = request.task_mode.map(|mode| (mode, ModeSource::Task));
        let project = request.folder.as_deref().and_then(|folder| project_mode(settings, folder));
        let project = project.map(|mode| (mode, ModeSource::Project));
        let chats = settings.chat_mode.filter(|_| chat).map(|mode| (mode, ModeSource::ChatDefault));
        let Some((mode, source)) = task.or(project).or(chats) else { return self.by_agent(typed) };
        if !typed.items.iter().any(is_own_permission) {
            return Ok(self.state(mode, source));
        }
        // A launch's own arguments may tighten that mode, and never loosen it.
        let own = self.by_agent(typed)?;
        Ok(match own.mode {
            LaunchMode::Known(own) if own > mode => self.state(mode, source),
            LaunchMode::Known(_) => own,
            LaunchMode::Custom if mode == PermissionMode::Bypass => own,
            LaunchMode::Custom => self.ask_instead(own.source, "it"),
        })
    }

    /// By what is typed, or else by the agent's setting or the shared default.
    fn by_agent(&self, typed: &Typed<'a>) -> Result<Decision<'a>, Problem> {
        let Self { settings, request, reading, modes } = *self;
        let agent = reading.agent;
        let chat = request.surface == Surface::Chat;
        // A launch's own arguments decide alone if they set permissions, and otherwise leave it to the configured ones.
        let own: Vec<_> = typed.items.iter().filter(|item| is_own_permission(item)).cloned().collect();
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
        // For the user's own agent we cannot know which option wins, so the mode's flags are always added.
        let sure = mode == PermissionMode::Bypass || verdict.firm && !agent.is_own();
        let mut decision = self.state(mode, verdict.source);
        decision.statement.take_if(|_| as_typed && sure && !chat);
        Ok(decision)
    }

    fn state(&self, wanted: PermissionMode, source: ModeSource) -> Decision<'a> {
        let mode = if self.reading.agent.modes().contains(&wanted) { wanted } else { PermissionMode::Ask };
        let note = (mode != wanted)
            .then(|| format!("{} has no {wanted}, so it runs in {mode}.", self.reading.agent.name()));
        // Over the Agent Client Protocol an agent always asks, and Reins answers by the mode.
        let stated = if self.reading.agent.chats_over_acp() { PermissionMode::Ask } else { mode };
        let statement = Some(self.modes.items(stated).unwrap_or_default().to_vec());
        Decision { mode: LaunchMode::Known(mode), source, note, statement }
    }

    fn custom(&self, source: ModeSource, statement: Option<Vec<Item<'a>>>) -> Decision<'a> {
        if self.request.surface == Surface::Terminal {
            return Decision { mode: LaunchMode::Custom, source, note: None, statement };
        }
        self.ask_instead(source, "a chat")
    }

    fn ask_instead(&self, source: ModeSource, what: &str) -> Decision<'a> {
        let (place, ask) = (source.label(), PermissionMode::Ask);
        let note =
            format!("The permission options in {place} fit none of the modes, so {what} runs in {ask}.");
        Decision { note: Some(note), ..self.state(ask, source) }
    }
}

fn is_own_permission(item: &Item) -> bool {
    item.field == Field::OwnArgs && item.decides()
}

/// The mode of the nearest project that holds `folder` and has one.
pub fn project_mode(settings: &Settings, folder: &str) -> Option<PermissionMode> {
    deciding_project(settings, folder).map(|(_, mode)| mode)
}

/// The same, with that project's path.
pub fn deciding_project<'a>(settings: &'a Settings, folder: &str) -> Option<(&'a str, PermissionMode)> {
    settings.projects_holding(folder).find_map(|(path, project)| Some((path.as_str(), project.mode?)))
}
