//! Web Push to paired devices when a request waits: at once if nobody is at the desk, and otherwise only once it
//! has been left unanswered for a while. A message names the agent and the session, and never what is asked.

mod message;
mod service;

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use reins_types::{
    Result,
    device::{DeviceSettings, PushTarget},
    inbox::{InboxEvent, InboxItem},
    launch,
    session::Timestamp,
};
use serde_json::json;
use tokio::sync::broadcast::error::RecvError;

use crate::host::Host;
pub use message::Signer;
use service::Sent;

/// How long after their last input someone still counts as being at the desk.
const PRESENCE: u64 = 60_000;
const PUSH_AFTER_SECONDS: u32 = 30;
/// The seconds before each attempt, while the push service cannot be reached or is busy.
const ATTEMPTS: [u64; 4] = [0, 2, 30, 300];

/// When the person last used a window on this machine that still has the focus.
#[derive(Default)]
pub struct Desk(pub Mutex<Option<Timestamp>>);

pub fn start(host: &Arc<Host>) {
    let (host, mut inbox) = (host.clone(), host.services.inbox.subscribe());
    tokio::spawn(async move {
        loop {
            let asked = match inbox.recv().await.map(|event| serde_json::from_str(event.get())) {
                Ok(Ok(InboxEvent::Asked { item })) => vec![item],
                Ok(_) => vec![],
                Err(RecvError::Lagged(_)) => host.sessions.inbox(),
                Err(RecvError::Closed) => return,
            };
            for item in asked {
                tokio::spawn(announce(host.clone(), item));
            }
        }
    });
}

/// Refuses a subscription that could not, or must not, be posted to.
pub fn check(host: &Host, target: &PushTarget) -> Result<()> {
    message::recipient(target, service::endpoint(target, &settings(host))?).map(drop)
}

fn settings(host: &Host) -> DeviceSettings {
    host.services.settings.current().settings.devices.clone().unwrap_or_default()
}

async fn announce(host: Arc<Host>, item: InboxItem) {
    let now = (host.services.now)();
    if host.desk.0.lock().is_some_and(|input| now.abs_diff(input) < PRESENCE) {
        let seconds = settings(&host).push_after_seconds.unwrap_or(PUSH_AFTER_SECONDS);
        tokio::time::sleep(Duration::from_secs(seconds.into())).await;
    }
    let targets = host.services.db.push_targets().unwrap_or_default();
    let pushes = targets.iter().map(async |(device, target)| {
        if let Err(error) = push(&host, &item, target).await {
            tracing::warn!("No push reached {device:?}. {error}");
            note_outcome(&host, target, Some(&error.message)).ok();
        }
    });
    futures_util::future::join_all(pushes).await;
}

async fn push(host: &Host, item: &InboxItem, target: &PushTarget) -> Result<()> {
    let db = &host.services.db;
    for seconds in ATTEMPTS {
        tokio::time::sleep(Duration::from_secs(seconds)).await;
        // The request may have been answered meanwhile, or the device revoked.
        let waits = host.sessions.inbox().iter().any(|open| open.id() == item.id());
        if !waits || !db.push_targets()?.iter().any(|(_, wanted)| wanted == target) {
            break;
        }
        let recipient = message::recipient(target, service::endpoint(target, &settings(host))?)?;
        let contact = service::contact(host.devices.url());
        let request =
            Signer::of(db)?.request(&recipient, words(host, item)?, &contact, (host.services.now)())?;
        match service::post(request).await {
            Sent::Taken => return note_outcome(host, target, None),
            Sent::Gone => {
                db.forget_push_target(target)?;
                host.devices.changed();
                return Ok(());
            }
            Sent::Refused(error) => return Err(error),
            Sent::NotNow(error) => tracing::warn!("A push did not get through. {error}"),
        }
    }
    Ok(())
}

/// The device shows push as off, with the reason, until a later push gets through.
fn note_outcome(host: &Host, target: &PushTarget, problem: Option<&str>) -> Result<()> {
    host.services.db.set_push_problem(target, problem)?;
    host.devices.changed();
    Ok(())
}

/// What ui/public/sw.js shows. A newer notification replaces one with the same tag.
fn words(host: &Host, item: &InboxItem) -> Result<String> {
    let session = host.services.db.record(&item.session)?.session;
    let agent = launch::agent(&host.services.settings.current().settings, &session.agent);
    let agent = agent.map_or_else(|_| "An agent".to_owned(), |agent| agent.name);
    let body = host.services.secrets.hide(session.title);
    Ok(json!({ "title": format!("{agent} needs you"), "body": body, "tag": session.id }).to_string())
}
