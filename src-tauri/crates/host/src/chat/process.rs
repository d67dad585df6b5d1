//! A chat's process, from launch to the end of its whole tree. The next one starts only after that, so a
//! conversation never has two.

use std::{collections::HashMap, sync::Arc, time::Duration};

use futures_util::{FutureExt, StreamExt, future::BoxFuture};
use reins_agents::{Adapter, Input, Setup, Steering};
use reins_process::{Piped, Spec};
use reins_session::{Machine, Started};
use reins_store::StoredSession;
use reins_types::{
    Error, ErrorCode, Result,
    agent::Origin,
    chat::{ModelChoice, TurnOutcome},
    session::Surface,
};
use tokio::{
    io::{AsyncRead, AsyncWrite, AsyncWriteExt},
    sync::mpsc,
};
use tokio_util::{
    codec::{AnyDelimiterCodec, FramedRead},
    sync::CancellationToken,
};

use super::{Chat, state::State, trust_check::TrustCheck};
use crate::launcher::{Prepared, stderr_tail};

const MAX_LINE: usize = 64 << 20;
const STRAGGLERS: u32 = 200;
const READY_WITHIN: Duration = Duration::from_secs(120);
const SILENT_FOR: Duration = Duration::from_secs(120);
/// How long an agent that has closed its output gets to exit by itself, so that its code can be told.
const EXIT_WITHIN: Duration = Duration::from_secs(1);

pub struct Process {
    /// Absent until the program has been spawned.
    pub agent: Option<Agent>,
    /// Why we ended it, if that was not the person's wish.
    pub failure: Option<Error>,
    pub trust_check: TrustCheck,
    end: CancellationToken,
    /// Fires when the whole tree is gone.
    pub ended: CancellationToken,
}

pub struct Agent {
    pub adapter: Box<dyn Adapter>,
    input: mpsc::UnboundedSender<ToWrite>,
    pub ready: bool,
    /// The agent's command for signing in, and the one for the chat's named account.
    pub sign_in: Option<(String, String)>,
    /// The model choice that was last sent to the agent.
    pub choice: ModelChoice,
    /// Where the adapter's items are in the transcript.
    pub positions: HashMap<String, u32>,
    /// The same for its subagents, which can be taken up again at any time.
    pub subagents: HashMap<String, u32>,
}

enum ToWrite {
    Line(String),
    After(BoxFuture<'static, ()>),
}

impl Agent {
    pub fn write(&self, line: String) {
        self.input.send(ToWrite::Line(line)).ok();
    }

    /// What is written from now on reaches the agent only after this.
    pub fn hold_input(&self, until: impl Future<Output = ()> + Send + 'static) {
        self.input.send(ToWrite::After(until.boxed())).ok();
    }

    pub fn position(&self, key: Option<&str>) -> Option<u32> {
        self.positions.get(key?).or(self.subagents.get(key?)).copied()
    }

    /// Forgets the positions of all but the latest items. Between turns, older ones change only through background
    /// work.
    pub fn forget_old_items(&mut self, count: u32) {
        if !self.adapter.has_background_work() {
            self.positions.retain(|_, position| *position + STRAGGLERS >= count);
        }
    }
}

impl Process {
    pub fn start(chat: Arc<Chat>) -> Self {
        let (end, ended) = (CancellationToken::new(), CancellationToken::new());
        let process = Self {
            agent: None,
            failure: None,
            trust_check: TrustCheck::Due,
            end: end.clone(),
            ended: ended.clone(),
        };
        let hold = chat.context.activity.hold();
        tokio::spawn(async move {
            let failure = run(&chat, &end).await.err();
            chat.react(|state| state.process_ended(failure));
            ended.cancel();
            drop(hold);
        });
        process
    }

    pub fn end(&self) {
        self.end.cancel();
    }

    pub fn is_ending(&self) -> bool {
        self.end.is_cancelled()
    }

    /// The agent, if it is ready and not being ended.
    pub fn ready_agent(&self) -> Option<&Agent> {
        self.agent.as_ref().filter(|agent| agent.ready && !self.is_ending())
    }
}

async fn run(chat: &Chat, end: &CancellationToken) -> Result<()> {
    let launcher = &chat.context.launcher;
    let prepare = async {
        launcher.folder_ready(&chat.record.session().folder).await;
        launcher.prepare(&chat.record.stored().next_launch()).await
    };
    let Some(prepared) = end.run_until_cancelled(prepare).await else { return Ok(()) };
    let prepared = prepared?;
    let (name, repository_access) = (prepared.agent.name.clone(), prepared.repository_access.clone());
    let habits = prepared.habits.clone();
    let (input, lines) = mpsc::unbounded_channel();
    let (agent, started, spec) = chat.state.lock().set_up(prepared, input)?;
    let Piped { stdin, stdout, stderr, tree } = reins_process::spawn_piped(&spec).map_err(|error| {
        ErrorCode::AgentFailed
            .with(format!("Cannot start {name}: {error}. Check its Command in Settings → Agents."))
    })?;
    chat.gate.attach(&tree, spec.env, repository_access);
    tokio::spawn(write_lines(lines, stdin));
    let complaints = tokio::spawn(stderr_tail(stderr));
    chat.react(|state| state.attach(agent, started));
    chat.gate.follow_monitor(&tree, habits);

    let finished = tokio::select! {
        biased;
        () = end.cancelled() => None,
        finished = read_lines(chat, &name, stdout) => Some(finished),
        never = follow_mode(chat) => never,
        // The gate has already put the reason in the transcript.
        _ = chat.gate.script_changed(&tree) => {
            chat.halt();
            None
        }
    };
    let code = match finished {
        Some(Ok(())) => tokio::time::timeout(EXIT_WITHIN, tree.exited()).await.ok().flatten(),
        _ => None,
    };
    tree.stop().await;
    let Some(finished) = finished else { return Ok(()) };
    finished?;
    let how = code.map_or_else(|| "was killed".to_owned(), |code| format!("exited with code {code}"));
    let said = match complaints.await.unwrap_or_default().trim() {
        "" => String::new(),
        said => chat.context.secrets.hide(format!(" It said:\n{said}")),
    };
    Err(ErrorCode::AgentFailed
        .with(format!("{name} {how}. The chat is kept: send a message to start it again.{said}")))
}

/// A timer or a parent can change the mode while nothing else happens in the chat.
async fn follow_mode<T>(chat: &Chat) -> T {
    loop {
        chat.record.mode_changed().await;
        chat.react(|_| Ok(()));
    }
}

async fn read_lines(chat: &Chat, name: &str, output: impl AsyncRead + Unpin) -> Result<()> {
    let mut lines =
        FramedRead::new(output, AnyDelimiterCodec::new_with_max_length(vec![b'\n'], vec![], MAX_LINE));
    loop {
        let line = tokio::select! {
            biased;
            line = lines.next() => line,
            never = report_silence(chat) => never,
        };
        let Some(line) = line else { return Ok(()) };
        let line = line.map_err(|_| {
            let limit = MAX_LINE >> 20;
            ErrorCode::TooLarge
                .with(format!("{name} sent a line of more than {limit} MB. Send a message to go on."))
        })?;
        chat.react(|state| state.send_input(Input::Line(String::from_utf8_lossy(&line).trim_end())));
        // Lets watchers keep up with a burst.
        tokio::task::coop::consume_budget().await;
    }
}

/// Tells the adapter once, if a turn is under way and the agent goes on printing nothing.
async fn report_silence<T>(chat: &Chat) -> T {
    if chat.record.read(|machine| machine.turn().is_some()) {
        tokio::time::sleep(SILENT_FOR).await;
        if chat.record.read(|machine| machine.turn().is_some() && !machine.holds_a_call()) {
            chat.react(|state| state.send_input(Input::Silence));
        }
    }
    std::future::pending().await
}

async fn write_lines(mut lines: mpsc::UnboundedReceiver<ToWrite>, mut input: impl AsyncWrite + Unpin) {
    while let Some(next) = lines.recv().await {
        let line = match next {
            ToWrite::Line(line) => line,
            ToWrite::After(event) => {
                event.await;
                continue;
            }
        };
        if input.write_all((line + "\n").as_bytes()).await.is_err() {
            return;
        }
    }
}

impl State {
    fn set_up(
        &self,
        prepared: Prepared,
        input: mpsc::UnboundedSender<ToWrite>,
    ) -> Result<(Agent, Started, Spec)> {
        let StoredSession { session, origin, .. } = self.record.stored();
        let (mode, choice) =
            (self.record.read(Machine::target).unwrap_or_default(), self.shared.choice.clone());
        let setup = Setup {
            agent: session.agent,
            mcp_server: self.context.launcher.mcp_server(),
            obstacle: prepared.obstacle.clone(),
            args: prepared.launch.other_args.clone(),
            folder: session.folder,
            mode,
            choice: choice.clone(),
            fork: match origin {
                Some(Origin::Fork(point)) if session.conversation.is_none() => Some(point),
                _ => None,
            },
            conversation: session.conversation,
            usage: self.shared.usage.clone().unwrap_or_default(),
        };
        let adapter = reins_agents::adapter(setup);
        let mut spec =
            prepared.spec(&session.id, [prepared.launch.command.clone(), adapter.arguments()].concat())?;
        spec.monitoring = prepared.monitoring();
        spec.env.extend(adapter.environment());
        let (positions, subagents) = Default::default();
        // The mode may have been changed since the launch was prepared.
        let started =
            Started { mode: reins_types::LaunchMode::Known(mode), ..prepared.started(Surface::Chat) };
        let sign_in = prepared.agent.sign_in.zip(prepared.sign_in);
        Ok((Agent { adapter, input, ready: false, sign_in, choice, positions, subagents }, started, spec))
    }

    fn attach(&mut self, agent: Agent, started: Started) -> Result<()> {
        let Some(process) = &mut self.process else { return Ok(()) };
        let (name, ended) = (started.name.clone(), process.ended.clone());
        self.shared.steers = agent.adapter.steering() != Steering::Never;
        process.agent = Some(agent);
        self.after(READY_WITHIN, move |state| {
            if ended.is_cancelled() || state.process.as_ref().and_then(Process::ready_agent).is_some() {
                return Ok(());
            }
            Err(ErrorCode::AgentFailed.with(format!(
                "{name} started but never answered. Check its Command and Arguments in Settings → Agents."
            )))
        });
        self.record.observe(|_, machine| machine.agent_started(started))?;
        self.send_input(Input::Start)
    }

    fn process_ended(&mut self, failure: Option<Error>) -> Result<()> {
        let asked_for = self.process.as_ref().is_some_and(Process::is_ending);
        let failure = self.process.take().and_then(|process| process.failure).or(failure);
        if let Some(error) = &failure
            && !asked_for
        {
            self.fail(error.clone());
        }
        self.shared.given.clear();
        let outcome = failure.map_or(TurnOutcome::Interrupted, |error| TurnOutcome::Failed { error });
        let ended = self.end_turn(outcome, Machine::agent_ended);
        for key in Vec::from_iter(self.waiting.keys().cloned()) {
            self.withdraw(&key).ok();
        }
        ended.and(self.record.expire_stored())
    }
}
