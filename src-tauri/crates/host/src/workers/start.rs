//! Setting a worker to work. Whatever is beyond the parent's own mode is first put to the person, in the parent's gate.

use reins_types::{
    ErrorCode, PermissionMode, Result,
    chat::Message,
    commands::{CreateSession, StartWorker},
    launch::LaunchRequest,
    session::{Session, Surface},
    worker::{ChatReport, MESSAGE_TOOL, START_TOOL},
};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::{ceiling, family::is_at_work};
use crate::{
    chat::{self, Chat},
    gate::Beyond,
    services::new_id,
    sessions::{Live, Sessions},
};

impl Sessions {
    /// `left` fires when the parent no longer waits for the answer.
    pub async fn start_worker(
        &self,
        parent: &Live,
        params: StartWorker,
        left: &CancellationToken,
    ) -> Result<ChatReport> {
        let StartWorker { agent, prompt, mode: wanted, own_task } = params;
        let (services, message) = (&self.services, message(parent, prompt)?);
        let session = current(parent)?;
        let (_place, limit) = (self.place_under(&session, true)?, ceiling(&session));

        let mut request = LaunchRequest {
            agent: agent.unwrap_or_else(|| session.agent.clone()),
            surface: Surface::Chat,
            mode: wanted,
            folder: Some(session.folder.clone()),
            ..Default::default()
        };
        // An agent that is missing is found out before anybody is asked, or a task is made.
        let prepared = services.prepare(&request).await?;
        let launched = prepared.launch.mode.known().unwrap_or_default();
        let unasked = if prepared.agent.id == session.agent { limit } else { launched.min(limit) };
        request.mode = wanted.or(Some(unasked));

        let beyond = Beyond {
            mode: looser(wanted.map(|_| launched), limit),
            workspace: (own_task && limit < PermissionMode::Auto).then(|| {
                "This makes a branch and a worktree for the worker, and runs the project's set-up there."
                    .to_owned()
            }),
        };
        let shown = json!({
            "agent": prepared.agent.name,
            "mode": wanted.map_or(unasked, |_| launched).label(),
            "folder": if own_task { "a new task" } else { &session.folder },
            "prompt": message.text,
        });
        left.run_until_cancelled(parent.gate().permit(START_TOOL, shown, beyond))
            .await
            .ok_or_else(gone)??;

        let task = match own_task {
            true => Some(services.create_worker_task(&session.folder, &message.text).await?.id),
            false => None,
        };
        let create = CreateSession {
            folder: session.folder,
            task,
            agent: request.agent,
            surface: Surface::Chat,
            mode: request.mode,
            prompt: None,
            own_args: None,
            size: None,
            without_gate: None,
        };
        let worker = self.create_under(Some(session.id), create).await?.id;
        if left.is_cancelled() {
            return self.remove(&worker).await.and(Err(gone()));
        }
        // The parent may have been lowered while there was no worker yet to follow it.
        let now = ceiling(&current(parent)?);
        if now < limit {
            self.lower(&worker, now)?;
        }
        let chat = self.chat(&worker)?;
        chat.send(message)?;
        self.report(&chat)
    }

    /// The person allowed a looser worker for one prompt, not for all that its parent may think of later.
    pub async fn message_worker(
        &self,
        parent: &Live,
        worker: &Chat,
        text: String,
        left: &CancellationToken,
    ) -> Result<()> {
        let (message, session, target) = (message(parent, text)?, current(parent)?, worker.entry.session());
        let _place = (!is_at_work(&target)).then(|| self.place_under(&session, false)).transpose()?;
        let mode = target.mode.and_then(|mode| mode.chosen.known());
        let beyond = Beyond { mode: looser(mode, ceiling(&session)), workspace: None };
        let shown = json!({ "worker": target.title, "message": message.text });
        left.run_until_cancelled(parent.gate().permit(MESSAGE_TOOL, shown, beyond))
            .await
            .ok_or_else(gone)??;
        worker.send(message)
    }
}

fn current(parent: &Live) -> Result<Session> {
    parent.entry().fall_back_if_due()?;
    Ok(parent.entry().session())
}

fn message(parent: &Live, text: String) -> Result<Message> {
    let message = Message {
        id: new_id(),
        text,
        images: vec![],
        unattended: parent.gate().is_unattended(),
        verbatim: true,
    };
    chat::check(&message).map(|()| message)
}

fn looser(mode: Option<PermissionMode>, limit: PermissionMode) -> Option<String> {
    let mode = mode.filter(|mode| *mode > limit)?;
    Some(format!("The worker would do this in {mode}, though its parent may go no further than {limit}."))
}

fn gone() -> reins_types::Error {
    ErrorCode::Disconnected.with("The parent no longer waits for this worker.")
}
