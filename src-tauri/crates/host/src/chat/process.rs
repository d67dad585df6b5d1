//! A chat's process, from launch to the end of its whole tree. The next one starts only after that, so a
//! conversation never has two.

use std::{collections::HashMap, sync::Arc, time::Duration};

use futures_util::StreamExt;
use reins_agents::{Adapter, Input, ModeReport, Setup};
use reins_process::{Piped, Spec};
use reins_types::{
    Error, ErrorCode, PermissionMode, Result,
    chat::{ModelChoice, TurnOutcome},
};
use tokio::{
    io::{AsyncRead, AsyncWrite, AsyncWriteExt},
    sync::mpsc,
};
use tokio_util::{
    codec::{AnyDelimiterCodec, FramedRead},
    sync::CancellationToken,
};

use super::{Chat, state::State};
use crate::launcher::{Prepared, last_words};

const MAX_LINE: usize = 64 << 20;
const STRAGGLERS: u32 = 200;
const READY_WITHIN: Duration = Duration::from_secs(120);
/// How long an agent that has closed its output gets to exit by itself, so that its code can be told.
const EXIT_WITHIN: Duration = Duration::from_secs(1);

pub struct Process {
    /// Absent until the program has been spawned.
    pub agent: Option<Agent>,
    /// Why we ended it, if that was not the person's wish.
    pub failure: Option<Error>,
    end: CancellationToken,
    /// Fires when the whole tree is gone.
    pub ended: CancellationToken,
}

pub struct Agent {
    pub name: String,
    pub modes: Vec<PermissionMode>,
    pub adapter: Box<dyn Adapter>,
    input: mpsc::UnboundedSender<String>,
    pub ready: bool,
    /// What it was last told.
    pub mode: PermissionMode,
    pub choice: ModelChoice,
    pub report: Option<ModeReport>,
    /// Why `mode` needs a new process.
    pub restart: Option<String>,
    /// Where the adapter's items are in the transcript.
    pub positions: HashMap<String, u32>,
    /// The same for its subagents, which can be taken up again at any time.
    pub subagents: HashMap<String, u32>,
}

impl Agent {
    pub fn write(&self, line: String) {
        self.input.send(line).ok();
    }

    pub fn confirmed(&self) -> bool {
        self.report.as_ref().is_some_and(|report| report.settled && report.mode <= self.mode)
    }

    pub fn position(&self, key: Option<&str>) -> Option<u32> {
        self.positions.get(key?).or(self.subagents.get(key?)).copied()
    }

    /// Between turns only a straggler can still change, unless something works in the background.
    pub fn forget_old_items(&mut self, count: u32) {
        if !self.adapter.has_background_work() {
            self.positions.retain(|_, position| *position + STRAGGLERS >= count);
        }
    }
}

impl Process {
    pub fn start(chat: Arc<Chat>) -> Self {
        let (end, ended) = (CancellationToken::new(), CancellationToken::new());
        let process = Self { agent: None, failure: None, end: end.clone(), ended: ended.clone() };
        let hold = chat.entry.services.activity.hold();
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
    pub fn listening(&self) -> Option<&Agent> {
        self.agent.as_ref().filter(|agent| agent.ready && !self.is_ending())
    }

    pub fn report(&self) -> Option<&ModeReport> {
        self.agent.as_ref()?.report.as_ref()
    }
}

async fn run(chat: &Chat, end: &CancellationToken) -> Result<()> {
    if end.run_until_cancelled(chat.entry.services.task_ready(&chat.entry.session().folder)).await.is_none() {
        return Ok(());
    }
    let request = chat.entry.record().launch;
    let Some(prepared) = end.run_until_cancelled(chat.entry.services.prepare(&request)).await else {
        return Ok(());
    };
    let prepared = prepared?;
    let (name, admission) = (prepared.agent.name.clone(), prepared.admission.clone());
    let (input, lines) = mpsc::unbounded_channel();
    let (agent, spec) = chat.state.lock().set_up(prepared, input)?;
    let Piped { stdin, stdout, stderr, tree } = reins_process::spawn_piped(&spec).map_err(|error| {
        ErrorCode::AgentFailed
            .with(format!("Cannot start {name}: {error}. Check its Command in Settings → Agents."))
    })?;
    chat.gate.stand_over(&tree, spec.env, admission);
    tokio::spawn(write_lines(lines, stdin));
    let complaints = tokio::spawn(last_words(stderr));
    chat.react(|state| state.attach(agent));

    let finished = end.run_until_cancelled(read_lines(chat, &name, stdout)).await;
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
        said => chat.entry.services.secrets.hide(format!(" It said:\n{said}")),
    };
    Err(ErrorCode::AgentFailed
        .with(format!("{name} {how}. The chat is kept: send a message to start it again.{said}")))
}

async fn read_lines(chat: &Chat, name: &str, output: impl AsyncRead + Unpin) -> Result<()> {
    let mut lines =
        FramedRead::new(output, AnyDelimiterCodec::new_with_max_length(vec![b'\n'], vec![], MAX_LINE));
    while let Some(line) = lines.next().await {
        let line = line.map_err(|_| {
            let limit = MAX_LINE >> 20;
            ErrorCode::TooLarge
                .with(format!("{name} sent a line of more than {limit} MB. Send a message to go on."))
        })?;
        chat.react(|state| state.tell(Input::Line(String::from_utf8_lossy(&line).trim_end())));
        // Lets watchers keep up with a burst.
        tokio::task::coop::consume_budget().await;
    }
    Ok(())
}

async fn write_lines(mut lines: mpsc::UnboundedReceiver<String>, mut input: impl AsyncWrite + Unpin) {
    while let Some(line) = lines.recv().await {
        if input.write_all((line + "\n").as_bytes()).await.is_err() {
            return;
        }
    }
}

impl State {
    fn set_up(&self, prepared: Prepared, input: mpsc::UnboundedSender<String>) -> Result<(Agent, Spec)> {
        let session = self.entry.session();
        let (mode, choice) = (self.chosen(), self.shared.choice.clone());
        let setup = Setup {
            args: prepared.launch.other_args.clone(),
            folder: session.folder,
            mode,
            choice: choice.clone(),
            conversation: session.conversation,
            usage: self.shared.usage.clone().unwrap_or_default(),
        };
        let adapter = reins_agents::adapter(&session.agent, setup)?;
        let mut spec =
            prepared.spec(&session.id, [prepared.launch.command.clone(), adapter.arguments()].concat())?;
        spec.env.extend(adapter.environment());
        let agent = Agent {
            name: prepared.agent.name,
            modes: prepared.agent.modes,
            adapter,
            input,
            ready: false,
            mode,
            choice,
            report: None,
            restart: None,
            positions: HashMap::new(),
            subagents: HashMap::new(),
        };
        Ok((agent, spec))
    }

    fn attach(&mut self, agent: Agent) -> Result<()> {
        let Some(process) = &mut self.process else { return Ok(()) };
        let (name, ended) = (agent.name.clone(), process.ended.clone());
        process.agent = Some(agent);
        self.after(READY_WITHIN, move |state| {
            if ended.is_cancelled() || state.process.as_ref().and_then(Process::listening).is_some() {
                return Ok(());
            }
            Err(ErrorCode::AgentFailed.with(format!(
                "{name} started but never answered. Check its Command and Arguments in Settings → Agents."
            )))
        });
        self.tell(Input::Start)
    }

    fn process_ended(&mut self, failure: Option<Error>) -> Result<()> {
        let asked_for = self.process.as_ref().is_some_and(Process::is_ending);
        let failure = self.process.take().and_then(|process| process.failure).or(failure);
        if let Some(error) = &failure
            && !asked_for
        {
            self.fail(error.clone());
        }
        let closed = self.gate.expire();
        for key in self.waiting.keys().cloned().collect::<Vec<_>>() {
            self.withdraw(&key).ok();
        }
        self.end_turn(failure.map_or(TurnOutcome::Interrupted, |error| TurnOutcome::Failed { error }))
            .and(closed)
    }
}
