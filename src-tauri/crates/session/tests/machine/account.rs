//! A plain account of what the person has allowed, kept without the machine's help.

use std::sync::Arc;

use reins_gate::ToolCall;
use reins_session::Pick;
use reins_types::PermissionMode::{self, Ask, Bypass};

#[derive(Default)]
pub struct Account {
    mode: PermissionMode,
    full_access: Option<FullAccess>,
    pub in_turn: bool,
    /// Approved calls that are not over, and whose own prompt has yet to come.
    unprompted: Vec<Arc<ToolCall>>,
    /// Calls that were allowed over the reviewer, each with the number of turns that may end before it lapses.
    overruled: Vec<(Arc<ToolCall>, u32)>,
    /// An approved call that has just failed in the sandbox.
    failed: Option<Arc<ToolCall>>,
}

#[derive(Clone, Copy, PartialEq)]
enum FullAccess {
    Until(i64),
    /// With the mode of the turn that was under way.
    NextTurn(Option<PermissionMode>),
    ThisTurn,
}

/// Why a call may run with no request of its own.
#[derive(PartialEq)]
pub enum Cover {
    SecondAttempt,
    Overrule,
}

impl Account {
    pub fn new(mode: PermissionMode) -> Self {
        Self { mode, ..Self::default() }
    }

    /// The loosest mode in which a call may run now.
    pub fn allowed(&self) -> PermissionMode {
        match self.full_access {
            Some(FullAccess::Until(_) | FullAccess::ThisTurn) => Bypass,
            Some(FullAccess::NextTurn(Some(mode))) => mode,
            Some(FullAccess::NextTurn(None)) | None => self.mode,
        }
    }

    pub fn tick(&mut self, now: i64) {
        self.full_access.take_if(|access| matches!(access, FullAccess::Until(end) if *end <= now));
    }

    pub fn pick(&mut self, pick: Pick, now: i64) {
        let afterwards = if self.mode == Bypass { Ask } else { self.mode };
        (self.mode, self.full_access) = match pick {
            Pick::Mode(mode) | Pick::TaskMode(mode) => (mode, None),
            Pick::FullAccessFor { minutes } => {
                (afterwards, Some(FullAccess::Until(now + i64::from(minutes) * 60_000)))
            }
            Pick::FullAccessNextTurn => {
                (afterwards, Some(FullAccess::NextTurn(self.in_turn.then(|| self.allowed()))))
            }
        };
    }

    pub fn lower_to(&mut self, ceiling: PermissionMode) {
        if self.full_access.map_or(self.mode, |_| Bypass) > ceiling {
            (self.mode, self.full_access) = (ceiling, None);
        }
    }

    pub fn begin_turn(&mut self) {
        self.in_turn = true;
        if self.full_access == Some(FullAccess::NextTurn(None)) {
            self.full_access = Some(FullAccess::ThisTurn);
        }
    }

    pub fn end_turn(&mut self) {
        self.unprompted.clear();
        if !std::mem::take(&mut self.in_turn) {
            return;
        }
        self.failed = None;
        self.overruled.iter_mut().for_each(|(_, turns)| *turns -= 1);
        self.overruled.retain(|(_, turns)| *turns > 0);
        self.full_access = match self.full_access {
            Some(FullAccess::ThisTurn) | None => None,
            Some(FullAccess::NextTurn(_)) => Some(FullAccess::NextTurn(None)),
            Some(FullAccess::Until(end)) => Some(FullAccess::Until(end)),
        };
    }

    /// Only the lasting mode outlives the host.
    pub fn restart_host(&mut self) {
        *self = Self::new(self.mode);
    }

    pub fn approve(&mut self, call: Arc<ToolCall>) {
        self.unprompted.push(call);
    }

    pub fn overrule(&mut self, call: Arc<ToolCall>) {
        self.overruled.push((call, if self.in_turn { 2 } else { 1 }));
    }

    pub fn finish(&mut self, id: &str) {
        self.unprompted.retain(|call| call.id.as_deref() != Some(id));
    }

    /// The very next call may repeat this one.
    pub fn fail_in_sandbox(&mut self, call: Arc<ToolCall>) {
        self.failed = Some(call);
    }

    /// Another call came first.
    pub fn move_on(&mut self) {
        self.failed = None;
    }

    /// Uses up what lets this call run unasked. Panics if nothing does.
    pub fn spend_on_call(&mut self, call: &ToolCall) -> Cover {
        let same = |other: &ToolCall| (other.digest, &other.folder) == (call.digest, &call.folder);
        if self.failed.take().is_some_and(|failed| same(&failed)) {
            return Cover::SecondAttempt;
        }
        let found = self.overruled.iter().position(|(overruled, _)| same(overruled));
        self.overruled.remove(found.expect("a call ran on an approval that was another's, used or lapsed"));
        Cover::Overrule
    }

    /// Uses up the approval that answers a prompt about such a call. Panics if there is none.
    pub fn spend_on_prompt(&mut self, about: impl Fn(&ToolCall) -> bool) {
        let found = self.unprompted.iter().rposition(|approved| about(approved));
        self.unprompted.remove(found.expect("a prompt got an approval that was another's, used or lapsed"));
    }
}
