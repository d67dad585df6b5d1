//! The commands and subagents that a chat's agent has running in the background: listing, reading and stopping them.

use std::time::Duration;

use reins_types::{
    ErrorCode, Result,
    chat::{Action, Background, BackgroundKind, Body, Item},
    text::title_from,
};
use tokio::sync::oneshot;

use super::{Chat, process::Process, state::State};

/// After this, a reader gets the output that is known.
const REFRESH_WITHIN: Duration = Duration::from_secs(5);
const MAX_OUTPUT: usize = 32 << 10;
/// How far back a subagent's steps are looked for, and how much of each is shown.
const STEPS_WITHIN: usize = 500;
const MAX_STEP: usize = 2 << 10;

impl State {
    /// The position and the adapter's key of each, in order.
    pub fn background_calls(&self) -> Vec<(u32, String)> {
        let Some(agent) = self.process.as_ref().and_then(Process::ready_agent) else { return Vec::new() };
        let keys = agent.adapter.background().into_iter();
        let mut calls = Vec::from_iter(keys.filter_map(|key| Some((agent.position(Some(&key))?, key))));
        calls.sort();
        calls
    }

    pub fn has_background_work(&self) -> bool {
        let agent = self.process.as_ref().and_then(Process::ready_agent);
        agent.is_some_and(|agent| agent.adapter.has_background_work())
    }

    pub fn list_background(&mut self) {
        let positions = Vec::from_iter(self.background_calls().into_iter().map(|(position, _)| position));
        if !positions.iter().eq(self.shared.background.iter().map(|it| &it.position)) {
            let items = positions.into_iter().filter_map(|at| self.transcript().item(at).ok());
            // A title is cut short, after which a key in it would no longer be found.
            let title = |text: String| title_from(&self.context.secrets.hide(text));
            let listed = items.filter_map(|item| {
                let (kind, text) = describe(item.body)?;
                Some(Background { position: item.position, kind, title: title(text) })
            });
            self.shared.background = listed.collect();
        }
    }

    fn background_key(&self, position: u32) -> Option<String> {
        self.background_calls().into_iter().find(|(at, _)| *at == position).map(|(_, key)| key)
    }
}

fn describe(body: Body) -> Option<(BackgroundKind, String)> {
    let Body::Tool { action, .. } = body else { return None };
    match action {
        Action::Subagent { description, .. } => Some((BackgroundKind::Subagent, description)),
        Action::Command { command: text, .. } | Action::Other { name: text, .. } => {
            Some((BackgroundKind::Command, text))
        }
        Action::Edit { .. } | Action::Read { .. } | Action::Search { .. } | Action::Fetch { .. } => None,
    }
}

impl Chat {
    /// One that has ended meanwhile is no error.
    pub fn stop_background(&self, position: u32) -> Result<()> {
        self.act(|state| match state.background_key(position) {
            Some(key) => state.ask_adapter(|adapter| adapter.stop_background(&key)),
            None => self.call_at(position).map(drop),
        })
    }

    pub async fn read_background(&self, position: u32) -> Result<String> {
        let (refreshed, waiting) = oneshot::channel();
        self.act(|state| {
            let Some(key) = state.background_key(position) else { return Ok(()) };
            state.readers.retain(|(_, reader)| !reader.is_closed());
            state.readers.push((key.clone(), refreshed));
            state.ask_adapter(|adapter| adapter.refresh_background(&key))
        })?;
        tokio::time::timeout(REFRESH_WITHIN, waiting).await.ok();
        let text = match self.call_at(position)? {
            (Action::Subagent { .. }, report) if report.is_empty() => self.steps_of(position).await?,
            (_, output) => output,
        };
        Ok(end_of(self.context.secrets.hide(text), MAX_OUTPUT))
    }

    fn call_at(&self, position: u32) -> Result<(Action, String)> {
        match self.record.transcript().item(position).map(|item| item.body) {
            Ok(Body::Tool { action, output, .. }) => Ok((action, output)),
            _ => Err(ErrorCode::NotFound.with(format!("This chat has no command or subagent {position}."))),
        }
    }

    async fn steps_of(&self, subagent: u32) -> Result<String> {
        self.record.transcript().flush()?;
        let (id, count) = (self.record.id().clone(), self.record.transcript().count());
        let secrets = self.context.secrets.clone();
        let read = move |db: &reins_store::Db| {
            let (mut steps, mut seen) = (Vec::new(), 0);
            db.items_before(&id, count, |Item { position, parent, body, .. }| {
                let step = body.markdown().filter(|_| parent == Some(subagent));
                steps.extend(step.map(|step| end_of(secrets.hide(step), MAX_STEP)));
                seen += 1;
                position > subagent && seen < STEPS_WITHIN
            })?;
            steps.reverse();
            Ok(steps.join("\n\n"))
        };
        self.context.db.in_background(read).await
    }
}

fn end_of(text: String, most: usize) -> String {
    match text.ceil_char_boundary(text.len().saturating_sub(most)) {
        0 => text,
        cut => format!("[…]\n{}", &text[cut..]),
    }
}
