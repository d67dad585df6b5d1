//! One run of a terminal's program, from its start to its end, and what the session's record says of it.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use reins_terminal::Terminal;
use reins_types::{
    Error, ErrorCode, PermissionMode, Result,
    session::{ModeState, Status},
    terminal::TerminalSize,
};
use tokio::time::sleep;

use super::{
    gated,
    observe::{Observer, Report, Seen},
    prompt, record,
};
use crate::{gate::Gate, launcher::Prepared, sessions::Entry};

const LOOK_DELAY: Duration = Duration::from_millis(250);
/// What agents say, in lower case, of a conversation that they no longer have.
const NO_CONVERSATION: [&str; 5] = [
    "no conversation found",
    "no rollout found",
    "no saved session",
    "no previous sessions",
    "invalid session",
];

pub struct Run {
    pub terminal: Terminal,
    /// Absent for a shell.
    agent: Option<Prepared>,
    observer: Option<Observer>,
    gate: Arc<Gate>,
    /// Whether the person has typed, and so may have changed the mode by hand.
    typed: AtomicBool,
}

impl Run {
    /// A shell runs the prompt as a command. An agent's launch has taken it already.
    pub async fn start(
        entry: &Entry,
        gate: &Arc<Gate>,
        agent: Option<Prepared>,
        prompt: Option<String>,
        size: TerminalSize,
    ) -> Result<Self> {
        let services = &entry.services;
        let spec = match &agent {
            Some(agent) => agent.spec(&entry.id, agent.launch.argv.clone())?,
            None => services.shell(&entry.id, &entry.session().folder).await?,
        };
        services.secrets.learn(&spec.env);
        if let Some(prepared) = &agent
            && let Some(hooked) = reins_agents::driver(&prepared.agent.id)
        {
            entry.prove_gate(
                gated::prove(hooked, &spec, prepared.launch.command.len().saturating_sub(1)).await?,
            )?;
        }
        let observer = (agent.as_ref()).and_then(|it| {
            Observer::new(&it.agent.id, &spec, it.launch.conversation.clone(), (services.now)())
        });
        let terminal =
            Terminal::spawn(&spec, size).map_err(|error| ErrorCode::AgentFailed.with(error.to_string()))?;
        match &agent {
            Some(agent) => gate.stand_over(terminal.tree(), spec.env, agent.admission.clone()),
            None => services.callers.admit_shell(&entry.id, terminal.tree()),
        }
        terminal.set_colours(*services.terminal_colours.lock());
        let prompted = prompt.is_some();
        match &agent {
            Some(agent) => prompt::paste(agent, &terminal, gate),
            None => prompt.into_iter().for_each(|command| terminal.enter_at_prompt(command)),
        }

        let run = Self { terminal, agent, observer, gate: gate.clone(), typed: AtomicBool::new(false) };
        let note = run.launch_note(entry);
        record(entry, |session| {
            (session.running, session.status, session.error) = (true, Status::Idle, None);
            if let (Some(mode), Some(agent)) = (&mut session.mode, &run.agent) {
                (mode.reported, mode.planning, mode.enforced, mode.note) =
                    (None, false, agent.launch.enforced, note);
            }
        });
        if prompted {
            run.assume_conversation(entry);
        }
        Ok(run)
    }

    /// The mode that the agent was started in.
    pub fn launched(&self) -> Option<PermissionMode> {
        self.agent.as_ref()?.launch.mode.known()
    }

    pub fn write(&self, entry: &Entry, data: Vec<u8>) -> Result<()> {
        let entered = data.contains(&b'\r');
        self.terminal.write(data).map_err(|error| match error.kind() {
            std::io::ErrorKind::QuotaExceeded => ErrorCode::TooLarge.with(error.to_string()),
            _ => super::ended(),
        })?;
        self.typed.store(true, Relaxed);
        if entered {
            self.assume_conversation(entry);
        }
        Ok(())
    }

    /// Brings the record up to date. Fails if the agent is looser than chosen, and not by the person's hand,
    /// or cannot go on.
    pub async fn look(&self, entry: &Entry) -> Result<()> {
        let Some(observer) = &self.observer else { return Ok(()) };
        let Seen { conversation, report, turn_failure, fault } = observer.look(&self.terminal).await;
        if turn_failure.is_some() {
            super::warn(entry, gated::end_turn(entry, &self.gate, turn_failure));
        }
        self.take(entry, conversation, report).and(fault.map_or(Ok(()), Err))
    }

    /// A hook has named the mode, which the screen may be hiding. Fails as [`Self::look`] does.
    pub fn reported(&self, entry: &Entry, mode: PermissionMode) -> Result<()> {
        self.take(entry, None, Some(Report::Mode { mode, caveat: None }))
    }

    fn take(
        &self,
        entry: &Entry,
        conversation: Option<Option<String>>,
        report: Option<Report>,
    ) -> Result<()> {
        let Some(agent) = &self.agent else { return Ok(()) };
        let (name, chosen, typed) = (&agent.agent.name, agent.launch.mode.known(), self.typed.load(Relaxed));
        let launch_note = self.launch_note(entry);
        let apply = |state: &mut ModeState| match &report {
            Some(Report::Mode { mode, caveat }) => {
                if state.reported != Some(*mode) || Some(*mode) == chosen {
                    let differs = chosen.and_then(|chosen| difference(name, chosen, *mode, typed));
                    state.note = differs.or(caveat.clone()).or(launch_note);
                }
                if state.chosen.known().is_some_and(|now| Some(now) < chosen && now < *mode) {
                    state.note = Some(gated::stand_in_note(state.chosen.label()));
                }
                (state.reported, state.planning) = (Some(*mode), false);
            }
            Some(Report::Planning) => state.planning = true,
            None => {}
        };
        record(entry, |session| {
            session.conversation = conversation.unwrap_or(session.conversation.take());
            if let Some(state) = &mut session.mode {
                apply(state);
            }
        });
        match (report, chosen) {
            (Some(Report::Mode { mode, .. }), Some(chosen)) if mode > chosen && !typed => {
                Err(ErrorCode::AgentFailed.with(format!(
                    "{name} was stopped: it is in {mode}, though it was started in {chosen}. \
                     Check its Command in Settings → Agents."
                )))
            }
            _ => Ok(()),
        }
    }

    /// Follows the program until its whole tree has ended, and says why if it failed.
    pub async fn follow(&self, entry: &Entry) -> Option<Error> {
        tokio::select! {
            code = self.terminal.exited() => {
                self.look(entry).await.ok();
                self.failure(entry, code?)
            }
            error = self.observe(entry), if self.observer.is_some() => {
                self.terminal.tree().stop().await;
                self.terminal.exited().await;
                Some(error)
            }
        }
    }

    async fn observe(&self, entry: &Entry) -> Error {
        let mut output = self.terminal.output();
        loop {
            output.changed().await.ok();
            // An agent may write its files a little after it has drawn, so a quiet spell gets a second look.
            for _ in 0..2 {
                sleep(LOOK_DELAY).await;
                output.mark_unchanged();
                if let Err(error) = self.look(entry).await {
                    return error;
                }
            }
        }
    }

    /// A shell's code is only that of its last command, so it never fails.
    fn failure(&self, entry: &Entry, code: i32) -> Option<Error> {
        let Prepared { agent, .. } = self.agent.as_ref().filter(|_| code != 0)?;
        let said = entry.services.secrets.hide(self.terminal.last_lines(5));
        let mut message = format!("{} exited with code {code}. It said:\n{said}", agent.name);
        if !self.typed.load(Relaxed)
            && NO_CONVERSATION.iter().any(|words| said.to_lowercase().contains(words))
        {
            record(entry, |session| session.conversation = None);
            message.push_str("\nStart it again to begin a new conversation.");
        }
        Some(ErrorCode::AgentFailed.with(message))
    }

    /// An agent that we cannot observe is taken to have the conversation that we named once it has had a line.
    fn assume_conversation(&self, entry: &Entry) {
        let named = self.agent.as_ref().and_then(|agent| agent.launch.conversation.clone());
        if named.is_some() && self.observer.is_none() {
            record(entry, |session| session.conversation = named);
        }
    }

    fn launch_note(&self, entry: &Entry) -> Option<String> {
        self.agent.as_ref()?.launch.note.clone().or(entry.record().note)
    }
}

fn difference(name: &str, chosen: PermissionMode, reported: PermissionMode, typed: bool) -> Option<String> {
    let ruled_out = "its model, its settings or a managed policy rules";
    (reported != chosen).then(|| match typed {
        true => {
            format!("{name} is in {reported}: that was picked in its terminal, or {ruled_out} out {chosen}.")
        }
        false => format!("{name} is in {reported}, because {ruled_out} out {chosen}."),
    })
}
