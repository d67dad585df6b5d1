//! What a device is sent in place of the settings, and of streams that could spell out a key piece by piece. Agents'
//! variables hold keys, and a phone is easily lost.

use std::{collections::HashMap, hash::Hash, sync::Arc};

use parking_lot::Mutex;
use reins_launch::{MASK, mask_settings, unmasked_args};
use reins_types::{
    ErrorCode, Result,
    app::AppEvent,
    chat::{ChatEvent, Item},
    commands::{Access, CreateSession},
    settings::{SavedAction, SettingsState},
    wire::{self, StreamId},
};

use crate::{
    environment::Environment,
    launcher::PLATFORM_SHELL,
    secrets::{Secrets, Unfinished},
    settings::SettingsStore,
    streams::{Joined, StreamSender},
};

pub struct Masking {
    pub secrets: Arc<Secrets>,
    pub environment: Arc<Environment>,
    pub settings: Arc<SettingsStore>,
}

impl Masking {
    /// With the keys that agents would be given now, for transcripts from before this host.
    pub async fn all_secrets(&self) -> &Secrets {
        self.secrets.learn(&*self.environment.login().await);
        self.settings.current().settings.agents.values().for_each(|agent| self.secrets.learn(&agent.env));
        &self.secrets
    }
}

pub fn settings_for(access: Access, state: &SettingsState) -> SettingsState {
    let mut shown = state.clone();
    if access < Access::Owner {
        shown.settings = mask_settings(&state.settings, PLATFORM_SHELL);
        shown.settings.devices = None;
    }
    // A client that cannot start sessions gets no commands, arguments or saved actions.
    if access < Access::Control {
        shown.settings.actions.clear();
        for agent in shown.settings.agents.values_mut() {
            (agent.command, agent.args) = (None, None);
            agent.flags.values_mut().for_each(String::clear);
        }
    }
    shown
}

/// Refuses text from a device that holds a mask. Drafts reach it with keys masked, and the mask must not be saved.
pub fn refuse_mask(access: Access, text: &str) -> Result<()> {
    if access < Access::Owner && text.contains(MASK) {
        return Err(ErrorCode::Invalid
            .with("In this message, the dots stand for a key that is hidden from this device. Replace them, or use the computer."));
    }
    Ok(())
}

/// A device starts a saved action with the arguments that it was shown.
pub fn own_args_of(access: Access, state: &SettingsState, new: &CreateSession) -> Result<Option<String>> {
    let Some(args) = new.own_args.clone().filter(|_| access < Access::Owner) else {
        return Ok(new.own_args.clone());
    };
    let is_meant = |_: &str, action: &SavedAction| {
        action.agent == new.agent && Some(&action.prompt) == new.prompt.as_ref()
    };
    unmasked_args(&state.settings, &settings_for(access, state).settings, args, is_meant).map(Some)
}

/// As [`StreamSender::follow`] for the app's stream, whose events are otherwise the same for every watcher.
pub async fn follow_app<F: Future<Output = Result<Joined<AppEvent>>>>(
    access: Access,
    stream_sender: StreamSender,
    joined: Joined<AppEvent>,
    join: impl Fn() -> F,
) -> Option<()> {
    let masked = |mut event: AppEvent| {
        match &mut event {
            AppEvent::Snapshot { state } => state.settings = settings_for(access, &state.settings),
            AppEvent::Settings { settings } => *settings = settings_for(access, settings),
            _ => {}
        }
        event
    };
    stream_sender.follow_changed(joined, join, masked).await
}

/// As [`StreamSender::follow`] for a chat's stream.
pub async fn follow_chat<F: Future<Output = Result<Joined<ChatEvent>>>>(
    masking: Arc<Masking>,
    stream_sender: StreamSender,
    joined: Joined<ChatEvent>,
    join: impl Fn() -> F,
) -> Option<()> {
    let (secrets, streams) = (masking.all_secrets().await, Mutex::new(HashMap::new()));
    let masked = |mut event: ChatEvent| {
        let streams = &mut *streams.lock();
        let mut begin = |item: &mut Item| {
            with_stream(streams, item.position, |stream| *stream = hide_in_item(secrets, item));
        };
        match &mut event {
            ChatEvent::Snapshot { items, .. } => items.iter_mut().for_each(begin),
            ChatEvent::Item { item } => begin(item),
            ChatEvent::Append { position, text } => {
                with_stream(streams, *position, |stream| secrets.hide_in_streamed_text(stream, text));
            }
            ChatEvent::State { .. } | ChatEvent::Draft { .. } | ChatEvent::TurnEnded { .. } => {}
        }
        event
    };
    stream_sender.follow_changed(joined, join, masked).await
}

/// An item that is still streaming, or was stopped, may end part-way through a key.
pub fn hide_in_item(secrets: &Secrets, item: &mut Item) -> Unfinished {
    let mut stream = Unfinished::default();
    if let Some(text) = item.body.streamed_mut() {
        secrets.hide_in_streamed_text(&mut stream, text);
    }
    stream
}

/// A frame of a terminal's output, without keys.
pub fn hide_in_frame(
    secrets: &Secrets,
    streams: &mut HashMap<StreamId, Unfinished>,
    frame: &[u8],
) -> Option<Vec<u8>> {
    let (id, output) = wire::read_bytes_frame(frame)?;
    Some(wire::bytes_frame(id, &with_stream(streams, id, |stream| secrets.hide_in_piece(stream, output))))
}

/// Only the streams that may be in the middle of a key are remembered.
fn with_stream<Id: Eq + Hash, T>(
    streams: &mut HashMap<Id, Unfinished>,
    id: Id,
    hide: impl FnOnce(&mut Unfinished) -> T,
) -> T {
    let mut stream = streams.remove(&id).unwrap_or_default();
    let shown = hide(&mut stream);
    if !stream.is_empty() {
        streams.insert(id, stream);
    }
    shown
}
