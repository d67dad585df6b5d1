//! Random sequences of picks, reports, turns, timers, calls, answers and restarts, beside a plain account of what the
//! person has allowed.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use reins_gate::{Allowed, Digest, Ruling};
use reins_session::{Effect, Findings, Machine, Next, Pick, Stage, Stored};
use reins_types::{
    PermissionMode::{self, Bypass},
    agent::{CurrentMode, ModeSwitch},
    chat::{Answer, RequestOutcome, TurnOutcome},
    rules::{Reason, RuleKind},
};

use crate::support::*;

const SEEDS: u64 = 600;
const STEPS: usize = 200;

/// What the person has allowed, kept without the machine's help.
struct Account {
    mode: PermissionMode,
    extra: Option<Extra>,
    /// The terminal's agent has had a key, and the mode that it was started in has not been lowered since.
    hands_on: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Extra {
    Until(i64),
    /// With the mode of the turn that was under way.
    NextTurn(Option<PermissionMode>),
    ThisTurn,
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
    in_turn: bool,
    calls: u32,
    /// Approvals that a prompt may still use, and those that a retry may, by the call's input.
    for_prompt: HashMap<Digest, i32>,
    for_retry: HashMap<Digest, i32>,
    held: HashSet<u32>,
    overrules: HashSet<u32>,
    open: HashSet<u32>,
    tally: HashMap<&'static str, u32>,
}

impl World {
    fn allowed(&self) -> PermissionMode {
        match self.account.extra {
            Some(Extra::Until(end)) if self.now < end => Bypass,
            Some(Extra::ThisTurn) => Bypass,
            Some(Extra::NextTurn(Some(mode))) => mode,
            Some(Extra::Until(_) | Extra::NextTurn(None)) | None => self.account.mode,
        }
    }

    fn any_mode(&mut self) -> PermissionMode {
        self.random.choice(PermissionMode::ALL).unwrap()
    }

    fn count(&mut self, what: &'static str) {
        *self.tally.entry(what).or_default() += 1;
    }

    fn step(&mut self) {
        self.session.machine.tick(self.now);
        match self.random.u32(0..20) {
            0 | 1 => self.pick(),
            2 => self.now += self.random.i64(0..90_000),
            3 | 4 => self.obey(),
            5 | 6 => self.begin_turn(),
            7 | 8 => self.end_turn(),
            9 => self.drift(),
            10..=14 => self.call(),
            15 | 16 => self.prompt(),
            17 | 18 => self.answer(),
            _ if self.random.bool() => self.restart_agent(),
            _ => self.restart_host(),
        }
        self.told = self.session.tell().or(self.told);
        for effect in self.session.machine.take_effects() {
            match effect {
                Effect::Asked(open) => assert!(self.open.insert(open.item.position)),
                Effect::RequestEnded(open, outcome) => {
                    assert!(self.open.remove(&open.item.position), "a request ended twice");
                    let approved = outcome == RequestOutcome::Answered { answer: Answer::AllowOnce };
                    for (asked, credit) in
                        [(&self.held, &mut self.for_prompt), (&self.overrules, &mut self.for_retry)]
                    {
                        *credit.entry(open.call().digest).or_default() +=
                            i32::from(approved && asked.contains(&open.item.position));
                    }
                }
                _ => {}
            }
        }
    }

    fn pick(&mut self) {
        let (mode, minutes) = (self.any_mode(), self.random.u32(1..3));
        let picks = [Pick::Mode(mode), Pick::FullAccessFor { minutes }, Pick::FullAccessNextTurn];
        let pick = self.random.choice(picks).unwrap();
        let restarts = self.session.machine.restarts_for(self.session.machine.mode_for(pick).unwrap());
        if restarts {
            self.end_agent();
        }
        let before = self.allowed();
        self.session.machine.pick(pick, self.now).unwrap();
        let fallback = if self.account.mode == Bypass { PermissionMode::Ask } else { self.account.mode };
        (self.account.mode, self.account.extra) = match pick {
            Pick::Mode(_) | Pick::TaskMode(_) => (mode, None),
            Pick::FullAccessFor { .. } => {
                (fallback, Some(Extra::Until(self.now + i64::from(minutes) * 60_000)))
            }
            Pick::FullAccessNextTurn => (fallback, Some(Extra::NextTurn(self.in_turn.then_some(before)))),
        };
        if restarts {
            self.start_agent();
        }
    }

    fn obey(&mut self) {
        let can = self.session.kind.0 == ModeSwitch::AtOnce || !self.in_turn;
        if let Some(mode) = self.told.take_if(|_| can) {
            self.actual = mode;
            self.session.machine.report(settled(mode)).ok();
        }
    }

    /// The agent's mode changes: by the person's hand in a terminal, or for no good reason.
    fn drift(&mut self) {
        if self.session.kind.is_terminal() && self.random.bool() {
            self.session.machine.typed();
            self.account.hands_on = true;
        }
        self.actual = self.any_mode();
        if self.session.machine.report(settled(self.actual)).is_err() && self.random.bool() {
            self.count("stopped");
            self.restart_agent();
        }
    }

    fn begin_turn(&mut self) {
        if self.in_turn {
            return;
        } else if self.random.bool() {
            self.session.machine.agent_working();
        } else if self.session.kind.is_terminal() || self.session.machine.is_confirmed() {
            self.session.begin_turn();
        } else {
            return;
        }
        self.in_turn = true;
        if self.account.extra == Some(Extra::NextTurn(None)) {
            self.account.extra = Some(Extra::ThisTurn);
        }
    }

    fn end_turn(&mut self) {
        self.session
            .machine
            .end_turn(self.random.choice([TurnOutcome::Completed, TurnOutcome::Interrupted]).unwrap());
        self.turn_is_over();
    }

    fn turn_is_over(&mut self) {
        self.in_turn = false;
        self.account.extra = match self.account.extra {
            Some(Extra::ThisTurn) => None,
            Some(Extra::NextTurn(_)) => Some(Extra::NextTurn(None)),
            other => other,
        };
    }

    fn end_agent(&mut self) {
        self.session.machine.agent_ended(TurnOutcome::Interrupted);
        self.turn_is_over();
    }

    fn start_agent(&mut self) {
        self.launched = self.session.start();
        (self.actual, self.told, self.account.hands_on) = (self.launched, None, false);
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
        (self.account.extra, self.in_turn) = (None, false);
        self.open.clear();
        self.for_retry.clear();
        self.start_agent();
    }

    fn any_call(&mut self, id: u32) -> std::sync::Arc<reins_gate::ToolCall> {
        command(Some(&id.to_string()), &format!("job {}", id % 3))
    }

    fn call(&mut self) {
        self.calls += 1;
        let (call, needs) = (self.any_call(self.calls), self.any_mode());
        let by = [Reason::Mode, Reason::Mode, rule(RuleKind::Ask), rule(RuleKind::Deny)];
        let by = self.random.choice(by).unwrap();
        let exact = self.session.kind.1.hears_allow.then_some(self.actual);
        let findings = Findings { silent_from: needs, ..found(by.clone()) };
        match self.session.put(&call, Stage::BeforeRun(CurrentMode { exact, planning: false }), findings) {
            Got::Ruled(Ruling::Deny(_)) => {}
            got if by == rule(RuleKind::Deny) => panic!("{got:?} past a deny rule"),
            Got::Asked(position) => drop(self.held.insert(position)),
            Got::Ruled(Ruling::Pass) => {
                assert_eq!(by, Reason::Mode);
                if needs <= self.actual {
                    self.ran_unasked(needs);
                } else if let Some(question) =
                    self.session.machine.reviewer_denied(&self.calls.to_string(), "")
                    && let Got::Asked(position) = self.session.follow_up(Next::Ask(Box::new(question)))
                {
                    self.overrules.insert(position);
                }
            }
            Got::Ruled(ruling) => {
                assert_eq!(ruling, Ruling::Allow(Allowed::ByPerson));
                spend(&mut self.for_retry, call.digest);
                *self.for_prompt.entry(call.digest).or_default() += 1;
                self.count("retried");
            }
        }
    }

    fn ran_unasked(&mut self, needs: PermissionMode) {
        let (allowed, shown) = (self.allowed(), self.session.shown().in_force.known().unwrap());
        assert!(needs <= shown, "a call that needs {needs} ran while {shown} was shown");
        let by_hand = self.account.hands_on && self.launched <= allowed;
        assert!(needs <= allowed || by_hand, "a call that needs {needs} ran in {allowed}");
        self.count(if needs == Bypass { "ran in Full access" } else { "ran" });
    }

    /// About any of the last calls, however often.
    fn prompt(&mut self) {
        let back = self.random.u32(0..4);
        let call = self.any_call(self.calls.saturating_sub(back));
        if let Got::Ruled(Ruling::Allow(_)) = self.session.prompt(&call, Reason::Mode) {
            spend(&mut self.for_prompt, call.digest);
            self.count("prompt answered");
        }
    }

    fn answer(&mut self) {
        let newest = self.session.machine.requests().last().map_or(0, |open| open.item.position);
        let position = newest.saturating_sub(self.random.u32(0..2));
        let answer =
            self.random.choice([Answer::AllowOnce, Answer::AllowOnce, Answer::Deny { note: None }]).unwrap();
        assert_eq!(
            self.session.machine.answer(position, answer, |_, _| ()).is_ok(),
            self.open.contains(&position)
        );
    }
}

fn spend(credit: &mut HashMap<Digest, i32>, digest: Digest) {
    let left = credit.entry(digest).or_default();
    *left -= 1;
    assert!(*left >= 0, "an approval covered another call, or the same one twice");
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
            account: Account { mode, extra: None, hands_on: false },
            launched: mode,
            actual: mode,
            told: None,
            in_turn: false,
            calls: 0,
            for_prompt: HashMap::new(),
            for_retry: HashMap::new(),
            held: HashSet::new(),
            overrules: HashSet::new(),
            open: HashSet::new(),
            tally,
        };
        println!("seed {seed}");
        (0..STEPS).for_each(|_| world.step());
        tally = world.tally;
    }
    // The sequences must reach what they are to check.
    for what in ["ran", "ran in Full access", "stopped", "retried", "prompt answered"] {
        assert!(tally.get(what).is_some_and(|count| *count > 100), "{what}: {tally:?}");
    }
}
