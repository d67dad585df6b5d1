//! What a device is sent in place of the settings. Agents' variables hold keys, and a phone is easily lost.

use reins_types::{
    ErrorCode, Result,
    app::AppEvent,
    commands::{Access, CreateSession},
    launch::{MASK, mask_settings, unmasked_args},
    settings::{SavedAction, SettingsState},
};

use crate::{connection::Outlet, feed::Subscription, launcher::PLATFORM_SHELL};

pub fn settings_for(access: Access, state: &SettingsState) -> SettingsState {
    let mut shown = state.clone();
    if access < Access::Owner {
        shown.settings = mask_settings(&state.settings, PLATFORM_SHELL);
        shown.settings.devices = None;
    }
    // It starts nothing, so it has no use for what launches are made of.
    if access < Access::Control {
        shown.settings.actions.clear();
        for agent in shown.settings.agents.values_mut() {
            (agent.command, agent.args) = (None, None);
            agent.flags.values_mut().for_each(String::clear);
        }
    }
    shown
}

/// A draft reaches a device with its keys masked, and must not come back so.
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

/// As [`Outlet::follow`] for the app's stream, whose events are otherwise the same for every watcher.
pub async fn follow_app(
    access: Access,
    outlet: Outlet,
    joined: (Vec<AppEvent>, Subscription),
    join: impl Fn() -> Result<(Vec<AppEvent>, Subscription)>,
) -> Option<()> {
    let masked = |mut event: AppEvent| {
        match &mut event {
            AppEvent::Snapshot { state } => state.settings = settings_for(access, &state.settings),
            AppEvent::Settings { settings } => *settings = settings_for(access, settings),
            _ => {}
        }
        event
    };
    let all =
        |(snapshot, subscription): (Vec<_>, _)| (snapshot.into_iter().map(masked).collect(), subscription);
    outlet
        .follow_as(
            all(joined),
            || join().map(all),
            |event| serde_json::from_str(event.get()).ok().map(masked),
        )
        .await
}
