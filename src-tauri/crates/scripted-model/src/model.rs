//! The script that is left, the holds, and the record of what the agents sent.

use std::{
    collections::{BTreeSet, VecDeque},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use serde::Serialize;
use serde_json::Value;
use tokio::sync::watch;

use crate::{DONE, Reply, Step, Verdict};

/// A request, with the parts that most checks want read out of the vendor's JSON.
#[derive(Debug, Clone, Serialize)]
pub struct Received {
    pub purpose: Purpose,
    /// Every text that the conversation holds in the user's name, the agent's own additions included.
    pub prompts: Vec<String>,
    /// What each tool call so far gave back.
    pub results: Vec<String>,
    pub body: Value,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// The main loop of an agent or a subagent.
    Turn,
    /// An agent asks its reviewer. Claude Code's review is part of a turn's request.
    Review,
    Side,
}

#[derive(Default)]
struct State {
    script: VecDeque<Reply>,
    verdict: Verdict,
    reached: BTreeSet<String>,
    released: BTreeSet<String>,
    received: Vec<Received>,
}

/// Clones share one script.
#[derive(Clone, Default)]
pub struct Model {
    state: watch::Sender<State>,
    ids: Arc<AtomicU64>,
}

impl Model {
    /// Adds replies after those that are still waiting.
    pub fn script(&self, replies: impl IntoIterator<Item = Reply>) {
        self.state.send_modify(|state| state.script.extend(replies));
    }

    /// Drops the replies that no request has taken, and counts them.
    pub fn clear(&self) -> usize {
        let mut dropped = 0;
        self.state.send_modify(|state| dropped = state.script.drain(..).count());
        dropped
    }

    /// How many replies no request has taken.
    pub fn remaining(&self) -> usize {
        self.state.borrow().script.len()
    }

    /// Sets the verdict on every action from now on.
    pub fn review(&self, verdict: Verdict) {
        self.state.send_modify(|state| state.verdict = verdict);
    }

    /// Returns once a reply has come to this hold.
    pub async fn reached(&self, hold: &str) {
        self.until(|state| state.reached.contains(hold)).await;
    }

    /// Opens a hold for good, whether or not a reply has come to it.
    pub fn release(&self, hold: &str) {
        self.state.send_modify(|state| _ = state.released.insert(hold.into()));
    }

    pub fn received(&self) -> Vec<Received> {
        self.state.borrow().received.clone()
    }

    pub(crate) async fn hold(&self, hold: &str) {
        self.state.send_modify(|state| _ = state.reached.insert(hold.into()));
        self.until(|state| state.released.contains(hold)).await;
    }

    pub(crate) fn verdict(&self) -> Verdict {
        self.state.borrow().verdict
    }

    pub(crate) fn id(&self, prefix: &str) -> String {
        format!("{prefix}_{}", self.ids.fetch_add(1, Ordering::Relaxed))
    }

    pub(crate) fn record(&self, request: Received) {
        self.state.send_modify(|state| state.received.push(request));
    }

    /// Takes the first reply that fits a conversation with these prompts.
    pub(crate) fn take(&self, prompts: &[String]) -> Vec<Step> {
        let fits =
            |reply: &Reply| reply.when.as_ref().is_none_or(|text| prompts.iter().any(|p| p.contains(text)));
        let mut reply = None;
        self.state.send_modify(|state| {
            reply = state.script.iter().position(fits).and_then(|index| state.script.remove(index));
        });
        reply.map_or_else(|| vec![Step::say(DONE)], |reply| reply.steps)
    }

    async fn until(&self, condition: impl FnMut(&State) -> bool) {
        // The channel cannot close while `self` holds its sender.
        _ = self.state.subscribe().wait_for(condition).await;
    }
}
