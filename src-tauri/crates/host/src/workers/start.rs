//! Setting a worker to work. Whatever is beyond the parent's own mode is first put to the person, in the parent's gate.

use std::sync::Arc;

use reins_gate::{Ruling, ToolCall};
use reins_session::{Attendance, Escalation, Machine, Stage};
use reins_types::{
    ErrorCode, PermissionMode, Result,
    chat::Message,
    commands::{CreateSession, StartWorker},
    launch::LaunchRequest,
    session::Surface,
    worker::{ChatReport, MESSAGE_TOOL, START_TOOL},
};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::{Worker, Workers};
use crate::{
    chat::{self, Chat},
    ids::new_id,
    records::is_at_work,
    sessions::LiveSession,
};

impl Workers {
    /// `left` fires when the parent no longer waits for the answer.
    pub async fn start(
        &self,
        parent: &LiveSession,
        params: StartWorker,
        left: &CancellationToken,
    ) -> Result<ChatReport> {
        let StartWorker { agent, prompt, mode: wanted, own_task } = params;
        let input = json!({ "prompt": prompt, "agent": agent, "mode": wanted, "in_place": !own_task });
        let (message, session, limit) =
            (message(parent, prompt)?, parent.record().session(), ceiling(parent)?);
        let _slot = self.reserve_slot(&session, Worker::New)?;

        let agent = agent.unwrap_or_else(|| session.agent.clone());
        let agent = reins_launch::agent(&self.launcher.settings.current().settings, &agent)?.id;
        let mut request = LaunchRequest {
            account: session.same_account().filter(|_| agent == session.agent),
            agent,
            surface: Surface::Chat,
            mode: wanted,
            folder: Some(session.folder.clone()),
            ..Default::default()
        };
        // An agent that is missing is found out before anybody is asked, or a task is made.
        let prepared = self.launcher.prepare(&request).await?;
        let launched = prepared.launch.mode.known().unwrap_or_default();
        let unasked = if prepared.agent.id == session.agent { limit } else { launched.min(limit) };
        request.mode = wanted.or(Some(unasked));

        let escalation = Escalation {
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
        permit(parent, own_call(START_TOOL, input, shown), escalation, left).await?;

        let task = match own_task {
            true => Some(self.tasks.create_worker_task(&session.folder, &message.text).await?.id),
            false => None,
        };
        let create = CreateSession {
            folder: session.folder,
            task,
            agent: request.agent,
            account: request.account,
            surface: Surface::Chat,
            mode: request.mode,
            prompt: None,
            own_args: None,
            size: None,
            without_gate: None,
        };
        let worker = self.sessions.create_under(Some(session.id), create).await?.id;
        if left.is_cancelled() {
            return self.sessions.remove(&worker).await.and(Err(gone()));
        }
        // The parent may have been lowered while there was no worker yet to follow it.
        let (chat, now) = (self.sessions.chat(&worker)?, ceiling(parent)?);
        if now < limit {
            chat.record.observe(|_, machine| machine.lower_to(now))?;
        }
        chat.send(message)?;
        self.report(&chat).await
    }

    /// The person allowed a looser worker for one prompt, not for all that its parent may think of later.
    pub async fn message(
        &self,
        parent: &LiveSession,
        worker: &Chat,
        text: String,
        left: &CancellationToken,
    ) -> Result<()> {
        let input = json!({ "worker": worker.record.id(), "message": text });
        let (message, target) = (message(parent, text)?, worker.record.session());
        let _slot = (!is_at_work(&target))
            .then(|| self.reserve_slot(&parent.record().session(), Worker::Existing))
            .transpose()?;
        let mode = target.mode.and_then(|mode| mode.chosen.known());
        let escalation = Escalation { mode: looser(mode, ceiling(parent)?), workspace: None };
        let shown = json!({ "worker": target.title, "message": message.text });
        permit(parent, own_call(MESSAGE_TOOL, input, shown), escalation, left).await?;
        worker.send(message)
    }
}

/// A call of Reins' own tool that displays `shown`. Its digest is that of `input`, which the agent's hook saw.
fn own_call(tool: &str, input: Value, shown: Value) -> ToolCall {
    ToolCall { digest: ToolCall::own(tool, input).digest, ..ToolCall::own(tool, shown) }
}

/// Fails if a rule or the person denies the call.
async fn permit(
    parent: &LiveSession,
    call: ToolCall,
    escalation: Escalation,
    left: &CancellationToken,
) -> Result<()> {
    let checked = parent.gate().check(Arc::new(call), Stage::Worker(escalation), None);
    match left.run_until_cancelled(checked).await.ok_or_else(gone)??.ruling() {
        Ruling::Allow(_) => Ok(()),
        Ruling::Deny(why) => Err(ErrorCode::Forbidden.with(why)),
        Ruling::Pass | Ruling::AskInTerminal | Ruling::Replies(_) => {
            Err(ErrorCode::Forbidden.with(reins_gate::denial(None)))
        }
    }
}

fn ceiling(parent: &LiveSession) -> Result<PermissionMode> {
    parent.record().tick().map(|()| parent.record().read(Machine::ceiling))
}

fn message(parent: &LiveSession, text: String) -> Result<Message> {
    let message = Message {
        id: new_id(),
        text,
        images: vec![],
        unattended: parent.record().read(Machine::attendance) == Attendance::Unattended,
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
