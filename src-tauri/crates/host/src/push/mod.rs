//! Web Push to paired devices when a request waits: at once if nobody is at the desk, and otherwise only once it
//! has been left unanswered for a while. A message names the agent and the session, and never what is asked.
//! Checks and turns that have ended are pushed too, if nobody is at the desk.

mod message;
mod service;

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use reins_store::Db;
use reins_types::{
    Result,
    device::{DeviceSettings, PushTarget},
    inbox::{InboxEvent, InboxItem},
    session::{Session, Status, Timestamp},
    task::Task,
};
use serde_json::json;
use tokio::sync::broadcast::{Receiver, error::RecvError};

use crate::{
    clock::Clock, devices::Devices, records::Records, secrets::Secrets, settings::SettingsStore,
    web::DevicePort,
};
pub use message::Signer;
use service::Sent;

/// How long after their last input someone still counts as being at the desk.
const PRESENCE: u64 = 60_000;
/// Time for a page that shows the session to mark it as read, or for a queued message to begin the next turn.
const TURN_SETTLES: Duration = Duration::from_secs(2);
const PUSH_AFTER_SECONDS: u32 = 30;
/// The seconds before each attempt, while the push service cannot be reached or is busy.
const ATTEMPTS: [u64; 4] = [0, 2, 30, 300];

pub struct Push {
    pub db: Arc<Db>,
    pub records: Arc<Records>,
    pub devices: Arc<Devices>,
    pub device_port: Arc<DevicePort>,
    pub settings: Arc<SettingsStore>,
    pub secrets: Arc<Secrets>,
    pub now: Clock,
    /// When the person last used a window on this machine that still has the focus.
    pub last_input: Mutex<Option<Timestamp>>,
}

enum News {
    Request(InboxItem),
    /// Of the task's pull request.
    Checks(Box<Task>),
    TurnEnded(Box<Session>),
}

impl Push {
    pub fn start(self: &Arc<Self>, checks_ended: Receiver<Task>) {
        tokio::spawn(self.clone().announce_while_away(checks_ended, News::Checks));
        tokio::spawn(self.clone().announce_while_away(self.records.turn_ended.subscribe(), News::TurnEnded));
        let (this, mut inbox) = (self.clone(), self.records.inbox.subscribe());
        tokio::spawn(async move {
            loop {
                let asked = match inbox.recv().await.map(|event| serde_json::from_str(event.get())) {
                    Ok(Ok(InboxEvent::Asked { item })) => vec![item],
                    Ok(_) => vec![],
                    Err(RecvError::Lagged(_)) => this.records.open_requests(),
                    Err(RecvError::Closed) => return,
                };
                for item in asked {
                    tokio::spawn(this.clone().announce(News::Request(item)));
                }
            }
        });
    }

    async fn announce_while_away<T: Clone>(
        self: Arc<Self>,
        mut events: Receiver<T>,
        news: fn(Box<T>) -> News,
    ) {
        let has_targets = || self.db.push_targets().is_ok_and(|targets| !targets.is_empty());
        loop {
            match events.recv().await {
                Ok(event) if !self.is_attended() && has_targets() => {
                    drop(tokio::spawn(self.clone().announce(news(event.into()))))
                }
                Ok(_) | Err(RecvError::Lagged(_)) => {}
                Err(RecvError::Closed) => return,
            }
        }
    }

    /// Refuses a subscription that could not, or must not, be posted to.
    pub fn check(&self, target: &PushTarget) -> Result<()> {
        message::recipient(target, service::endpoint(target, &self.settings())?).map(drop)
    }

    fn settings(&self) -> DeviceSettings {
        self.settings.current().settings.devices.clone().unwrap_or_default()
    }

    fn is_attended(&self) -> bool {
        self.last_input.lock().is_some_and(|input| (self.now)().abs_diff(input) < PRESENCE)
    }

    async fn announce(self: Arc<Self>, news: News) {
        if self.is_attended() {
            let seconds = self.settings().push_after_seconds.unwrap_or(PUSH_AFTER_SECONDS);
            tokio::time::sleep(Duration::from_secs(seconds.into())).await;
        }
        if matches!(news, News::TurnEnded(_)) {
            tokio::time::sleep(TURN_SETTLES).await;
        }
        let targets = self.db.push_targets().unwrap_or_default();
        let pushes = targets.iter().map(async |(device, target)| {
            if let Err(error) = self.push(&news, target).await {
                tracing::warn!("No push reached {device:?}. {error}");
                self.note_outcome(target, Some(&error.message)).ok();
            }
        });
        futures_util::future::join_all(pushes).await;
    }

    async fn push(&self, news: &News, target: &PushTarget) -> Result<()> {
        let db = &self.db;
        for seconds in ATTEMPTS {
            tokio::time::sleep(Duration::from_secs(seconds)).await;
            // The request may have been answered meanwhile, or the device revoked.
            let waits = match news {
                News::Request(item) => self.records.open_requests().iter().any(|open| open.id() == item.id()),
                News::Checks(_) => true,
                News::TurnEnded(ended) => {
                    let is_last =
                        db.last_turn(&ended.id)?.and_then(|turn| turn.started) <= Some(ended.updated);
                    is_last && db.session(&ended.id).is_ok_and(|now| now.session.is_ready_to_review())
                }
            };
            if !waits || !db.push_targets()?.iter().any(|(_, wanted)| wanted == target) {
                break;
            }
            let recipient = message::recipient(target, service::endpoint(target, &self.settings())?)?;
            let contact = service::contact(self.device_port.url());
            let request = Signer::of(db)?.request(&recipient, self.words(news)?, &contact, (self.now)())?;
            match service::post(request).await {
                Sent::Taken => return self.note_outcome(target, None),
                Sent::Gone => {
                    db.forget_push_target(target)?;
                    self.devices.changed();
                    return Ok(());
                }
                Sent::Refused(error) => return Err(error),
                Sent::NotNow(error) => tracing::warn!("A push did not get through. {error}"),
            }
        }
        Ok(())
    }

    /// The device shows push as off, with the reason, until a later push gets through.
    fn note_outcome(&self, target: &PushTarget, problem: Option<&str>) -> Result<()> {
        self.db.set_push_problem(target, problem)?;
        self.devices.changed();
        Ok(())
    }

    /// What ui/public/sw.js shows. A newer notification replaces one with the same tag.
    fn words(&self, news: &News) -> Result<String> {
        let (id, what) = match news {
            News::Request(item) => (&item.session, "needs you"),
            News::TurnEnded(ended) if ended.status == Status::Failed => (&ended.id, "failed"),
            News::TurnEnded(ended) => (&ended.id, "has finished"),
            News::Checks(task) => {
                let Task { id, name, pull_request, .. } = &**task;
                let body = pull_request.as_ref().and_then(|known| {
                    Some(format!("{} on #{}.", known.checks.as_ref()?.summary, known.number))
                });
                return Ok(json!({ "title": name, "body": body, "tag": id }).to_string());
            }
        };
        let session = self.db.session(id)?.session;
        let agent = reins_launch::agent(&self.settings.current().settings, &session.agent);
        let agent = agent.map_or_else(|_| "An agent".to_owned(), |agent| agent.name);
        let body = self.secrets.hide(session.title);
        Ok(json!({ "title": format!("{agent} {what}"), "body": body, "tag": session.id }).to_string())
    }
}
