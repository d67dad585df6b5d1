//! Where a terminal meets its gate: the hook is seen to be in place before the agent starts, and through it the
//! agent tells what it is doing.

use std::time::Duration;

use reins_agents::{Driver, HookEvent, hooks::proof::Proof};
use reins_process::Spec;
use reins_types::{
    Error, PermissionMode, Result,
    chat::{RequestOutcome, TurnOutcome},
    session::{Status, Surface},
};
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use super::TerminalSession;
use crate::{
    gate::{Gate, Situation},
    sessions::Entry,
};

const PROOF_WITHIN: Duration = Duration::from_secs(60);

/// `spec` is the terminal's launch, whose first `command_words` arguments belong to the agent's command.
pub async fn prove(agent: &'static dyn Driver, spec: &Spec, command_words: usize) -> Result<Proof> {
    let (command, launch) = spec.args.split_at(command_words.min(spec.args.len()));
    let probe = agent.probe(launch, &spec.cwd.display().to_string());
    let spec = Spec { args: [command, &probe.arguments].concat(), ..spec.clone() };
    let mut piped = match reins_process::spawn_piped(&spec) {
        Ok(piped) => piped,
        Err(error) => return Ok(Err(error.to_string())),
    };
    let listen = async {
        piped.stdin.write_all(probe.input.as_bytes()).await.ok()?;
        let mut lines = BufReader::new(&mut piped.stdout).lines();
        loop {
            if let Some(proof) = probe.read(&lines.next_line().await.ok()??) {
                return Some(proof);
            }
        }
    };
    let complaints = tokio::spawn(crate::launcher::last_words(piped.stderr));
    let heard = tokio::time::timeout(PROOF_WITHIN, listen).await;
    match heard {
        // Dropping the tree ends it, with nobody kept waiting.
        Ok(Some(proof)) => proof,
        Ok(None) => {
            piped.tree.stop().await;
            Ok(Err(format!(
                "It ended when it was asked for its hooks. It said: {}",
                complaints.await.unwrap_or_default().trim()
            )))
        }
        Err(_) => Ok(Err("It did not answer when it was asked for its hooks.".to_owned())),
    }
}

impl TerminalSession {
    /// Returns the hook's output.
    pub async fn hook(&self, agent: &'static dyn Driver, payload: &Value) -> Result<Value> {
        let input = agent.read_hook(payload);
        self.entry.fall_back_if_due()?;
        match &input.event {
            // The last turn's end may have gone unreported.
            HookEvent::TurnStarted => {
                self.entry.turn_ended().and(self.entry.turn_started())?;
                self.turn_started.notify_waiters();
            }
            HookEvent::TurnEnded(TurnOutcome::Failed { error }) => {
                end_turn(&self.entry, &self.gate, Some(error.clone()))?
            }
            HookEvent::TurnEnded(_) => end_turn(&self.entry, &self.gate, None)?,
            _ => {}
        }
        self.entry.update(|record| {
            let session = &mut record.session;
            match &input.event {
                _ if !session.running => {}
                HookEvent::TurnStarted => (session.status, session.error) = (Status::Working, None),
                HookEvent::BeforeTool(call) if call.subagent.is_none() => {
                    (session.status, session.error) = (Status::Working, None)
                }
                _ => {}
            }
        })?;
        // A subagent can have a mode of its own.
        if let (Some(run), Some(mode), true) =
            (self.current.borrow().as_ref(), input.mode.exact, !input.from_subagent)
        {
            run.reported(&self.entry, mode)?;
        }
        self.refresh()?;

        let reported = self.entry.session().mode.and_then(|mode| mode.reported);
        let in_force = input.mode.exact.or(reported).or(self.launched());
        let situation = Situation {
            running: in_force.filter(|_| self.is_lowered()),
            parent: None,
            // Codex calls this hook ahead of its reviewer too, and the reviewer's calls are not the person's.
            takes_prompts: agent.prompting(Surface::Terminal).stays_on_screen
                || in_force.is_some_and(|mode| mode < PermissionMode::Auto),
        };
        Ok(agent.reply_to_hook(payload, &self.gate.rule(agent, &input, situation).await))
    }

    /// Says so, if the mode has fallen back under a program that cannot follow.
    pub fn refresh(&self) -> Result<()> {
        let lowered = self.is_lowered();
        self.entry.update(|record| {
            if let Some(state) = record.session.mode.as_mut().filter(|_| lowered) {
                state.note = Some(stand_in_note(state.chosen.label()));
            }
        })
    }

    /// A key that answers the agent's own prompt leaves nothing for the inbox to ask.
    pub(super) fn heard_keys(&self, keys: &[u8]) -> Result<()> {
        match keys {
            [b'\r' | b'1'..=b'9'] => {
                // The agent shows its prompts one at a time, oldest first.
                let shown = self.gate.inbox().into_iter().find(|item| item.mirrored);
                shown.map_or(Ok(()), |item| self.gate.close(item.position, RequestOutcome::InTerminal))
            }
            _ => Ok(()),
        }
    }

    fn launched(&self) -> Option<PermissionMode> {
        self.current.borrow().as_ref()?.launched()
    }

    pub(super) fn is_lowered(&self) -> bool {
        let record = self.entry.record();
        record.session.running
            && record.launch.mode.zip(self.launched()).is_some_and(|(chosen, launched)| chosen < launched)
    }
}

/// The agent has finished a turn, or failed in it, and waits for the next prompt.
pub fn end_turn(entry: &Entry, gate: &Gate, failure: Option<Error>) -> Result<()> {
    let closed = gate.close_all(&RequestOutcome::Cancelled, |_, from_subagent| !from_subagent);
    closed.and(entry.turn_ended())?;
    let error = failure.map(|error| entry.services.secrets.hide_in_error(error));
    let status = if error.is_some() { Status::Failed } else { Status::Done };
    entry.update(|record| {
        if record.session.running {
            (record.session.status, record.session.error) = (status, error);
        }
    })
}

pub fn stand_in_note(chosen: &str) -> String {
    format!("Reins asks as {chosen} would. Restart the agent to put it in that mode itself.")
}
