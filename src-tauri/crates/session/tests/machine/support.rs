//! A machine with an agent of one of the four kinds, and short ways to put calls to it.

use std::sync::Arc;

use reins_gate::{Operation, Ruling, ToolCall};
use reins_session::{Attendance, Effect, Findings, Machine, Next, Offers, Placement, Stage, Started, Stored};
use reins_types::{
    LaunchMode, ModeSource,
    PermissionMode::{self, Bypass},
    agent::{CurrentMode, ModeReport, ModeSwitch, Prompting},
    chat::{Action, Answer, RequestOutcome, TurnOutcome},
    rules::{Reason, RuleKind, RuleScope, Verdict},
    session::{GateState, ModeState},
};
use serde_json::json;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Kind(pub ModeSwitch, pub Prompting);

const OWN_MODES: Prompting = Prompting {
    over_protocol: false,
    stays_on_screen: false,
    hears_allow: false,
    gate_keeps_mode: false,
    hook_patience: None,
};

/// As Claude Code's chat, Codex's chat, and their terminals.
pub const QUICK_CHAT: Kind = Kind(
    ModeSwitch::AtOnce,
    Prompting { over_protocol: true, stays_on_screen: false, hears_allow: true, ..OWN_MODES },
);
pub const SLOW_CHAT: Kind = Kind(
    ModeSwitch::BetweenTurns,
    Prompting { over_protocol: true, stays_on_screen: false, hears_allow: false, ..OWN_MODES },
);
pub const MIRRORING_TERMINAL: Kind = Kind(
    ModeSwitch::ByRestart,
    Prompting { over_protocol: false, stays_on_screen: true, hears_allow: true, ..OWN_MODES },
);
pub const PLAIN_TERMINAL: Kind = Kind(
    ModeSwitch::ByRestart,
    Prompting { over_protocol: false, stays_on_screen: false, hears_allow: false, ..OWN_MODES },
);
/// As Qwen Code's chat and terminal.
pub const KEPT_CHAT: Kind =
    Kind(ModeSwitch::AtOnce, Prompting { over_protocol: true, gate_keeps_mode: true, ..OWN_MODES });
pub const KEPT_TERMINAL: Kind = Kind(ModeSwitch::ByRestart, Prompting { gate_keeps_mode: true, ..OWN_MODES });
pub const KINDS: [Kind; 4] = [QUICK_CHAT, SLOW_CHAT, MIRRORING_TERMINAL, PLAIN_TERMINAL];

impl Kind {
    pub fn is_terminal(self) -> bool {
        self.0 == ModeSwitch::ByRestart
    }
}

pub struct Session {
    pub machine: Machine,
    pub kind: Kind,
    positions: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Got {
    Ruled(Ruling),
    /// With the request's position.
    Asked(u32),
}

pub const PASSED: Got = Got::Ruled(Ruling::Pass);

pub fn state(mode: PermissionMode) -> ModeState {
    ModeState {
        offered: PermissionMode::ALL.into(),
        gate: GateState::On,
        ..ModeState::new(LaunchMode::Known(mode), ModeSource::SharedDefault)
    }
}

pub fn settled(mode: PermissionMode) -> ModeReport {
    ModeReport::settled(mode)
}

/// A command, which only Full access surely runs unasked.
pub fn command(id: Option<&str>, text: &str) -> Arc<ToolCall> {
    let action = Action::Command { command: text.into(), cwd: None, description: None };
    let call = ToolCall::new(
        "Bash",
        json!({ "command": text }),
        Operation::Command { command: text.into() },
        action,
    );
    Arc::new(ToolCall { id: id.map(Into::into), ..call })
}

pub fn rule(kind: RuleKind) -> Reason {
    Reason::Rule { text: "Bash".into(), kind, scope: RuleScope::User }
}

pub fn found(by: Reason) -> Findings {
    let verdict = Verdict { decision: by.decision(), by, parts: vec![] };
    Findings { verdict, covered: vec![], silent_from: Bypass, refusal: None }
}

impl Session {
    /// With an agent that has confirmed the mode.
    pub fn running(kind: Kind, mode: PermissionMode) -> Self {
        let machine = Machine::restore(Stored { mode: Some(state(mode)), ..Stored::default() });
        let mut session = Self { machine, kind, positions: 0 };
        session.start();
        session.machine.report(settled(mode)).unwrap();
        session
    }

    pub fn start(&mut self) -> PermissionMode {
        let mode = self.machine.target().unwrap();
        self.machine.agent_started(Started {
            monitor: Default::default(),
            held: vec![],
            name: "Agent".into(),
            mode: LaunchMode::Known(mode),
            modes: PermissionMode::ALL.into(),
            enforced: true,
            note: None,
            switch: self.kind.0,
            prompting: self.kind.1,
        });
        mode
    }

    /// Does what the host does after a pick, for an agent that obeys at once.
    pub fn follow(&mut self) {
        let target = self.machine.target().unwrap();
        if self.machine.restarts_for(target) {
            self.machine.agent_ended(TurnOutcome::Interrupted);
            self.start();
        } else if self.tell().is_none() {
            return;
        }
        self.machine.report(settled(target)).unwrap();
    }

    /// The mode that the agent is now told, if any.
    pub fn tell(&mut self) -> Option<PermissionMode> {
        self.machine.mode_to_send().inspect(|mode| self.machine.told(*mode))
    }

    pub fn begin_turn(&mut self) {
        match self.kind.is_terminal() {
            true => self.machine.prompt_entered(),
            false => self.machine.deliver("message".into(), Attendance::Attended),
        }
    }

    pub fn shown(&self) -> ModeState {
        self.machine.mode_state().unwrap()
    }

    pub fn put(&mut self, call: &Arc<ToolCall>, stage: Stage, findings: Findings) -> Got {
        let next = self.machine.decide(call.clone(), stage, findings);
        self.follow_up(next)
    }

    pub fn follow_up(&mut self, next: Next) -> Got {
        match next {
            Next::Rule(ruling) => Got::Ruled(ruling),
            Next::Ask(question) => {
                self.positions += 1;
                let offers = Offers { session_scope: Some("this".into()), rules: vec!["Bash(x)".into()] };
                let request = question.request(question.takes_offers().map(|_| offers).unwrap_or_default());
                self.machine.ask(
                    *question,
                    request,
                    Placement { position: self.positions, ..Placement::default() },
                );
                Got::Asked(self.positions)
            }
        }
    }

    pub fn before_run(&mut self, call: &Arc<ToolCall>, by: Reason) -> Got {
        self.put(call, Stage::BeforeRun(CurrentMode::default()), found(by))
    }

    /// The agent's own prompt about the call, in the way that its kind has.
    pub fn prompt(&mut self, call: &Arc<ToolCall>, by: Reason) -> Got {
        match self.kind.is_terminal() {
            true => self.put(&Arc::new(ToolCall { id: None, ..(**call).clone() }), Stage::Prompt, found(by)),
            false => {
                let request = reins_types::chat::Request::Approval {
                    action: call.action.clone(),
                    reason: None,
                    session_scope: None,
                    rules: vec![],
                };
                self.put(call, Stage::Request(request), found(by))
            }
        }
    }

    pub fn allow_once(&mut self, got: Got) {
        let Got::Asked(position) = got else { panic!("nobody was asked: {got:?}") };
        self.machine.answer(position, Answer::AllowOnce, |_, _| ()).unwrap();
    }

    /// How requests have ended since the effects were last taken.
    pub fn endings(&mut self) -> Vec<RequestOutcome> {
        let ending =
            |effect| if let Effect::RequestEnded(_, outcome) = effect { Some(outcome) } else { None };
        self.machine.take_effects().into_iter().filter_map(ending).collect()
    }
}
