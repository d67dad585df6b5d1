//! Random sequences of picks, reports, turns, timers, calls, answers and restarts, held to an [`Account`] of what the
//! person has allowed.

use std::{collections::HashMap, sync::Arc};

use fastrand::Rng;
use reins_gate::{Allowed, Ruling, ToolCall};
use reins_session::{Effect, Findings, Machine, Next, Pick, Stage, Stored};
use reins_types::{
    PermissionMode::{self, Bypass},
    agent::{CurrentMode, ModeSwitch},
    chat::{Answer, TurnOutcome},
    rules::{Reason, RuleKind},
};

use crate::{
    account::{Account, Cover},
    support::*,
};

const SEEDS: u64 = 600;
const STEPS: usize = 200;

/// What allowing a request would approve.
enum Asked {
    Call(Arc<ToolCall>),
    Overrule(Arc<ToolCall>),
    Prompt,
}

struct World {
    random: Rng,
    session: Session,
    now: i64,
    account: Account,
    /// The mode that the agent was launched in, the one that it is truly in, and one that it has yet to obey.
    launched: PermissionMode,
    actual: PermissionMode,
    told: Option<PermissionMode>,
    /// The person has pressed a key in the agent's terminal.
    typed: bool,
    calls: u32,
    /// By position.
    open: HashMap<u32, Asked>,
    tally: HashMap<&'static str, u32>,
}

impl World {
    fn any_mode(&mut self) -> PermissionMode {
        self.random.choice(PermissionMode::ALL).unwrap()
    }

    fn count(&mut self, what: &'static str) {
        *self.tally.entry(what).or_default() += 1;
    }

    fn step(&mut self) {
        self.session.machine.tick(self.now);
        self.account.tick(self.now);
        match self.random.u32(0..27) {
            0 | 1 => self.pick(),
            2 => self.lower(),
            3 => self.now += self.random.i64(0..90_000),
            4 | 5 => self.obey(),
            6 | 7 => self.begin_turn(),
            8 | 9 => self.end_turn(),
            10 => self.drift(),
            11..=17 => self.call(),
            18..=20 => self.prompt(),
            21..=24 => self.answer(),
            25 => self.finish_call(),
            _ if self.random.bool() => self.restart_agent(),
            _ => self.restart_host(),
        }
        self.told = self.session.tell().or(self.told);
        for effect in self.session.machine.take_effects() {
            if let Effect::RequestEnded(open, _) = effect {
                assert!(self.open.remove(&open.item.position).is_some(), "a request ended twice");
            }
        }
        assert_eq!(self.session.machine.requests().count(), self.open.len(), "a request vanished");
    }

    fn pick(&mut self) {
        let (mode, minutes) = (self.any_mode(), self.random.u32(1..3));
        let picks = [Pick::Mode(mode), Pick::FullAccessFor { minutes }, Pick::FullAccessNextTurn];
        let pick = self.random.choice(picks).unwrap();
        let restarts = self.session.machine.restarts_for(self.session.machine.mode_for(pick).unwrap());
        if restarts {
            self.end_agent();
        }
        self.session.machine.pick(pick, self.now).unwrap();
        self.account.pick(pick, self.now);
        if restarts {
            self.start_agent();
        }
    }

    /// Its parent is lowered.
    fn lower(&mut self) {
        let ceiling = self.any_mode();
        self.session.machine.lower_to(ceiling);
        self.account.lower_to(ceiling);
    }

    fn obey(&mut self) {
        let can = self.session.kind.0 == ModeSwitch::AtOnce || !self.account.in_turn;
        if let Some(mode) = self.told.take_if(|_| can) {
            self.actual = mode;
            self.session.machine.report(settled(mode)).ok();
        }
    }

    /// The agent's mode changes: by the person's hand in a terminal, or for no good reason.
    fn drift(&mut self) {
        if self.session.kind.is_terminal() && self.random.bool() {
            self.session.machine.typed();
            self.typed = true;
        }
        self.actual = self.any_mode();
        if self.session.machine.report(settled(self.actual)).is_err() && self.random.bool() {
            self.count("stopped");
            self.restart_agent();
        }
    }

    fn begin_turn(&mut self) {
        if self.account.in_turn {
            return;
        } else if self.random.bool() {
            self.session.machine.agent_working();
        } else if self.session.kind.is_terminal() || self.session.machine.is_confirmed() {
            self.session.begin_turn();
        } else {
            return;
        }
        self.account.begin_turn();
    }

    fn end_turn(&mut self) {
        self.session
            .machine
            .end_turn(self.random.choice([TurnOutcome::Completed, TurnOutcome::Interrupted]).unwrap());
        self.account.end_turn();
    }

    fn end_agent(&mut self) {
        self.session.machine.agent_ended(TurnOutcome::Interrupted);
        self.account.end_turn();
    }

    fn start_agent(&mut self) {
        self.launched = self.session.start();
        (self.actual, self.told, self.typed) = (self.launched, None, false);
        if !self.session.kind.is_terminal() {
            self.session.machine.report(settled(self.actual)).unwrap();
        }
    }

    fn restart_agent(&mut self) {
        self.end_agent();
        self.start_agent();
    }

    fn restart_host(&mut self) {
        let machine = &mut self.session.machine;
        *machine = Machine::restore(Stored { mode: machine.mode_state(), ..Stored::default() });
        machine.end_full_access();
        self.account.restart_host();
        self.open.clear();
        self.start_agent();
    }

    fn call(&mut self) {
        self.calls += 1;
        let (call, needs) = (numbered(self.calls), self.any_mode());
        let by = [Reason::Mode, Reason::Mode, rule(RuleKind::Ask), rule(RuleKind::Deny)];
        let by = self.random.choice(by).unwrap();
        let exact = self.session.kind.1.hears_allow.then_some(self.actual);
        let findings = Findings { silent_from: needs, ..found(by.clone()) };
        match self.session.put(&call, Stage::BeforeRun(CurrentMode { exact, planning: false }), findings) {
            Got::Ruled(Ruling::Deny(_)) => {}
            got if by == rule(RuleKind::Deny) => panic!("{got:?} past a deny rule"),
            Got::Asked(position) => {
                self.account.move_on();
                self.open.insert(position, Asked::Call(call));
            }
            Got::Ruled(Ruling::Pass) => {
                assert_eq!(by, Reason::Mode);
                self.account.move_on();
                if needs <= self.actual {
                    self.ran_unasked(needs);
                } else if let Some(question) =
                    self.session.machine.reviewer_denied(&self.calls.to_string(), "")
                    && let Got::Asked(position) = self.session.follow_up(Next::Ask(Box::new(question)))
                {
                    self.open.insert(position, Asked::Overrule(call));
                }
            }
            Got::Ruled(ruling) => {
                assert_eq!(ruling, Ruling::Allow(Allowed::ByPerson));
                let cover = self.account.spend_on_call(&call);
                self.count(if cover == Cover::Overrule { "overruled" } else { "second attempt" });
                if self.run_approved(&call) && cover == Cover::Overrule {
                    self.account.fail_in_sandbox(call);
                }
            }
        }
    }

    /// Whether it has failed in the sandbox.
    fn run_approved(&mut self, call: &Arc<ToolCall>) -> bool {
        self.account.approve(call.clone());
        let failed = self.random.bool();
        if failed {
            self.session.machine.failed_in_sandbox(call.id.as_ref().unwrap());
        }
        failed
    }

    fn ran_unasked(&mut self, needs: PermissionMode) {
        let (allowed, shown) = (self.account.allowed(), self.session.shown().in_force.known().unwrap());
        assert!(needs <= shown, "a call that needs {needs} ran while {shown} was shown");
        let by_hand = self.typed && self.launched <= allowed;
        assert!(needs <= allowed || by_hand, "a call that needs {needs} ran in {allowed}");
        self.count(if needs == Bypass { "ran in Full access" } else { "ran" });
    }

    fn recent_number(&mut self) -> u32 {
        self.calls.saturating_sub(self.random.u32(0..4))
    }

    /// About any of the last calls, however often. A deny rule may have been added since.
    fn prompt(&mut self) {
        let (call, in_terminal) = (numbered(self.recent_number()), self.session.kind.is_terminal());
        let by = if self.random.u32(0..8) == 0 { rule(RuleKind::Deny) } else { Reason::Mode };
        match self.session.prompt(&call, by.clone()) {
            Got::Ruled(Ruling::Deny(_)) => {}
            got if by != Reason::Mode => panic!("{got:?} past a deny rule"),
            Got::Asked(position) => drop(self.open.insert(position, Asked::Prompt)),
            Got::Ruled(Ruling::Pass) => {}
            Got::Ruled(_) => {
                // A terminal's prompt has no id.
                self.account
                    .spend_on_prompt(|it| it.digest == call.digest && (in_terminal || it.id == call.id));
                self.count("prompt answered");
            }
        }
    }

    fn finish_call(&mut self) {
        let id = self.recent_number().to_string();
        self.session.machine.call_finished(&id);
        self.account.finish(&id);
    }

    fn answer(&mut self) {
        let newest = self.open.keys().max().copied().unwrap_or_default();
        let position = newest.saturating_sub(self.random.u32(0..2));
        let answer =
            self.random.choice([Answer::AllowOnce, Answer::AllowOnce, Answer::Deny { note: None }]).unwrap();
        let taken = self.session.machine.answer(position, answer.clone(), |_, _| ()).is_ok();
        assert_eq!(taken, self.open.contains_key(&position));
        match self.open.get(&position).filter(|_| answer == Answer::AllowOnce) {
            Some(Asked::Call(call)) => {
                let call = call.clone();
                if self.run_approved(&call) {
                    self.account.fail_in_sandbox(call);
                }
            }
            Some(Asked::Overrule(call)) => self.account.overrule(call.clone()),
            Some(Asked::Prompt) | None => {}
        }
    }
}

/// There are few inputs and folders, so that different calls often share one or both.
fn numbered(number: u32) -> Arc<ToolCall> {
    let mut random = Rng::with_seed(number.into());
    let call = command(Some(&number.to_string()), &format!("job {}", random.u32(0..2)));
    Arc::new(ToolCall { folder: format!("/{}", random.u32(0..2)), ..(*call).clone() })
}

#[test]
fn nothing_runs_looser_than_is_shown_and_an_approval_covers_one_call_once() {
    let mut tally = HashMap::new();
    for seed in 0..SEEDS {
        let mut random = Rng::with_seed(seed);
        let (kind, mode) = (random.choice(KINDS).unwrap(), random.choice(PermissionMode::ALL).unwrap());
        let mut world = World {
            random,
            session: Session::running(kind, mode),
            now: 0,
            account: Account::new(mode),
            launched: mode,
            actual: mode,
            told: None,
            typed: false,
            calls: 0,
            open: HashMap::new(),
            tally,
        };
        println!("seed {seed}");
        (0..STEPS).for_each(|_| world.step());
        tally = world.tally;
    }
    // The sequences must reach what they are to check.
    for what in ["ran", "ran in Full access", "stopped", "overruled", "second attempt", "prompt answered"] {
        assert!(tally.get(what).is_some_and(|count| *count > 100), "{what}: {tally:?}");
    }
}
