//! One run of a terminal's program, from its start to its end.

use std::{
    sync::atomic::{AtomicI64, Ordering::Relaxed},
    time::Duration,
};

use reins_agents::{
    hooks::proof::TerminalProof,
    terminal::{Observation, ShownMode},
};
use reins_session::Machine;
use reins_terminal::Terminal;
use reins_types::{
    Error, ErrorCode, Result,
    agent::ModeReport,
    chat::TurnOutcome,
    session::{Purpose, Status, Surface},
};
use tokio::{sync::watch, time::sleep};
use tokio_util::sync::CancellationToken;

use super::{TerminalSession, observe::SharedObserver, probe, prompt};
use crate::launcher::Prepared;

/// Timed Full access ends with the gate, and nothing could then hold the launch to the lower mode.
const GATE_LOST: &str = "Reins can no longer put its gate in this agent, so it cannot have Full access for a time. \
     Start it again to go on in its earlier mode.";
/// The code of a program that has ended on Ctrl-C.
const INTERRUPTED: i32 = 130;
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
    observer: Option<SharedObserver>,
    pub hook_heard: CancellationToken,
    /// Absent if the gate was proven before the start, or there is none.
    awaited_hook: Option<AwaitedHook>,
    /// When its hook last said that it was at work.
    pub last_at_work: AtomicI64,
    /// Why the program must be stopped.
    fault: watch::Sender<Option<Error>>,
}

struct AwaitedHook {
    /// The text that the screen shows once the hook should have spoken.
    due_at: &'static str,
    /// The first prompt waits for it.
    holds_prompt: bool,
}

impl Run {
    pub fn fail(&self, fault: Error) {
        self.fault.send_modify(|first| _ = first.get_or_insert(fault));
    }

    async fn failed(&self) -> Option<Error> {
        self.fault.subscribe().wait_for(Option::is_some).await.ok()?.clone()
    }
}

impl TerminalSession {
    /// A shell runs the prompt as a command. An agent's launch has taken it already.
    pub(super) async fn start_run(&self, mut agent: Option<Prepared>, prompt: Option<String>) -> Result<Run> {
        let (context, id) = (&self.context, self.record.id());
        let driver = agent.as_ref().and_then(|it| reins_agents::driver(&it.agent.id));
        let mut awaited_hook = None;
        if let Some((driver, prepared)) = driver.zip(agent.as_mut()) {
            let spec = prepared.spec(id, prepared.launch.argv.clone())?;
            context.secrets.learn(&spec.env);
            let folder = spec.cwd.display().to_string();
            let proof = driver.terminal_proof(probe::options(&spec, &prepared.launch), &folder);
            let holds_prompt = matches!(proof, TerminalProof::HookAtStart { .. });
            match (proof, prepared.obstacle.clone()) {
                (TerminalProof::NoGate, _) => {}
                (_, Some(obstacle)) => self.gate.prove(Err(obstacle))?,
                (TerminalProof::Probe(it), None) => {
                    self.gate.prove(probe::prove(it, spec, &mut prepared.launch).await?)?
                }
                (TerminalProof::HookAtStart { due_at } | TerminalProof::HookAtPrompt { due_at }, None) => {
                    self.gate.prove(Ok(()))?;
                    awaited_hook = Some(AwaitedHook { due_at, holds_prompt });
                }
            }
            let launched = prepared.launch.mode.known();
            if self
                .record
                .read(|machine| machine.has_hook() && !machine.has_gate() && machine.target() < launched)
            {
                return Err(ErrorCode::AgentFailed.with(GATE_LOST));
            }
        }
        let (folder, script) = (self.record.session().folder, self.script());
        let mut spec = match (&agent, &script) {
            (Some(agent), _) => agent.terminal_spec(id)?,
            (None, Some(name)) => context.launcher.script(id, &folder, name).await?,
            (None, None) => context.launcher.shell(id, &folder).await?,
        };
        context.secrets.learn(&spec.env);
        let observer = driver.zip(agent.as_ref()).and_then(|(driver, prepared)| {
            driver
                .observer(&spec, prepared.launch.conversation.clone(), (context.now)())
                .map(SharedObserver::new)
        });
        spec.monitoring = agent.as_ref().map(Prepared::monitoring).unwrap_or_default();
        let terminal = Terminal::spawn(&spec, self.size.lock().unwrap_or_default())
            .map_err(|error| ErrorCode::AgentFailed.with(error.to_string()))?;
        terminal.set_colours(*context.colours.lock());
        let prompted = prompt.is_some();
        match &agent {
            Some(agent) => {
                self.gate.attach(terminal.tree(), spec.env, agent.repository_access.clone());
                if !awaited_hook.as_ref().is_some_and(|it| it.holds_prompt) {
                    prompt::paste(agent, &terminal, self.record.clone());
                }
            }
            // It runs code that an agent may have written, so it is trusted like one, and has no session to speak for.
            None if script.is_some() => context.callers.add_agent(&format!("script {id}"), terminal.tree()),
            None => {
                context.callers.add_shell(id, terminal.tree());
                prompt.into_iter().for_each(|command| terminal.enter_at_prompt(command));
            }
        }
        self.record.warn(self.record.observe(|stored, machine| {
            (stored.session.running, stored.session.status, stored.session.error) =
                (true, Status::Idle, None);
            agent.iter().for_each(|agent| machine.agent_started(agent.started(Surface::Terminal)));
        }));
        agent.iter().for_each(|agent| self.gate.follow_monitor(terminal.tree(), agent.habits.clone()));
        let run = Run {
            terminal,
            agent,
            observer,
            hook_heard: CancellationToken::new(),
            awaited_hook,
            last_at_work: AtomicI64::new(0),
            fault: watch::Sender::new(None),
        };
        if prompted {
            self.assume_conversation(&run);
        }
        Ok(run)
    }

    /// Follows the program until its whole tree has ended, and says why if it failed.
    pub(super) async fn follow(&self, run: &Run) -> Option<Error> {
        let fault = tokio::select! {
            code = run.terminal.exited() => {
                self.look(run).await;
                return self.failure(run, code?);
            }
            fault = run.failed() => fault,
            Err(missing) = self.require_hook(run) => Some(missing),
            why = self.gate.script_changed(run.terminal.tree()) => Some(ErrorCode::AgentFailed.with(why)),
            never = self.keep_looking(run), if run.observer.is_some() => never,
            never = self.keep_storing(&run.terminal) => never,
        };
        run.terminal.tree().stop().await;
        run.terminal.exited().await;
        fault
    }

    /// Fails if the agent turns out not to have loaded its hook.
    async fn require_hook(&self, run: &Run) -> Result<()> {
        let Some((awaited, agent)) = run.awaited_hook.as_ref().zip(run.agent.as_ref()) else { return Ok(()) };
        if !probe::hear_hook(&run.terminal, &run.hook_heard, awaited.due_at).await {
            let why = reins_agents::driver(&agent.agent.id).map(|driver| driver.vendor().hook_not_loaded());
            self.gate.prove(Err(why.unwrap_or_default())).map_err(|mut error| {
                let unsent = agent.launch.paste.iter().filter(|_| awaited.holds_prompt);
                error.message.extend(unsent.map(|prompt| format!("\nYour prompt was not sent:\n{prompt}")));
                error
            })?;
        }
        if awaited.holds_prompt {
            prompt::paste(agent, &run.terminal, self.record.clone());
        }
        Ok(())
    }

    async fn keep_looking<T>(&self, run: &Run) -> T {
        let mut output = run.terminal.output();
        loop {
            output.changed().await.ok();
            // An agent may write its files a little after it has drawn, so a quiet spell gets a second look.
            for _ in 0..2 {
                sleep(LOOK_DELAY).await;
                output.mark_unchanged();
                self.look(run).await;
            }
        }
    }

    /// Brings the record up to date with what the agent shows of itself.
    pub(super) async fn look(&self, run: &Run) {
        let Some(observer) = &run.observer else { return };
        let Observation { conversation, mode, turn_failure, idle_since, used, fault } =
            observer.look(&run.terminal).await;
        self.record
            .warn(used.map_or(Ok(()), |used| self.context.db.add_to_last_turn(self.record.id(), &used)));
        if let Some(error) = turn_failure {
            self.record.warn(self.end_turn(TurnOutcome::Failed { error }));
        } else if idle_since > Some(run.last_at_work.load(Relaxed))
            && self.record.read(|it| it.turn().is_some())
        {
            self.record.warn(self.end_turn(TurnOutcome::Interrupted));
        }
        self.record.warn(self.record.observe(|stored, machine| {
            stored.session.conversation = conversation.unwrap_or(stored.session.conversation.take());
            let too_loose = match mode {
                Some(ShownMode::Mode { mode, caveat }) => {
                    machine.report(ModeReport { note: caveat, ..ModeReport::settled(mode) }).err()
                }
                Some(ShownMode::Planning) => {
                    machine.report_planning();
                    None
                }
                None => None,
            };
            too_loose.or(fault).into_iter().for_each(|fault| run.fail(fault));
        }));
    }

    fn script(&self) -> Option<String> {
        match self.record.session().purpose? {
            Purpose::Script { name } => Some(name),
            Purpose::Draft => None,
        }
    }

    /// A shell's code is only that of its last command, so it never fails.
    fn failure(&self, run: &Run, code: i32) -> Option<Error> {
        if let Some(name) = self.script().filter(|_| ![0, INTERRUPTED].contains(&code)) {
            return Some(ErrorCode::System.with(format!("The script {name} exited with code {code}.")));
        }
        let Prepared { agent, .. } = run.agent.as_ref().filter(|_| code != 0)?;
        let said = self.context.secrets.hide(run.terminal.last_lines(5));
        let mut message = format!("{} exited with code {code}. It said:\n{said}", agent.name);
        if !self.record.read(Machine::has_typed)
            && NO_CONVERSATION.iter().any(|words| said.to_lowercase().contains(words))
        {
            self.record.warn(self.record.observe(|stored, _| stored.session.conversation = None));
            message.push_str("\nStart it again to begin a new conversation.");
        }
        Some(ErrorCode::AgentFailed.with(message))
    }

    /// An agent that we cannot observe is taken to have the conversation that we named once it has had a line.
    pub(super) fn assume_conversation(&self, run: &Run) {
        let named = run.agent.as_ref().and_then(|agent| agent.launch.conversation.clone());
        if named.is_some() && run.observer.is_none() && run.awaited_hook.is_none() {
            self.record.warn(self.record.observe(|stored, _| stored.session.conversation = named));
        }
    }
}
