//! What Codex has running apart from the chat's turn: subagents, and commands that the model no longer waits for.

use reins_types::chat::Level;
use serde_json::json;

use super::{CodexChat, RpcRequest};
use crate::vendor::sentence;

impl CodexChat {
    pub(super) fn background_calls(&self) -> Vec<String> {
        let commands = self.running.iter().filter(|(_, call)| call.is_left && call.process.is_some());
        let at_work = self.threads.values().filter(|thread| thread.turn.is_some());
        let subagents = at_work.filter_map(|thread| Some(&thread.subagent.as_ref()?.key));
        commands.map(|(key, _)| key).chain(subagents).cloned().collect()
    }

    /// The model has the results of this thread's calls, so any that still runs has been left to itself.
    pub(super) fn leave_running(&mut self, thread: &str) {
        self.running.values_mut().filter(|call| call.thread == thread).for_each(|call| call.is_left = true);
    }

    pub(super) fn stop_one(&mut self, key: &str) {
        if let Some(call) = self.running.get_mut(key) {
            call.killed = true;
            let params = json!({ "threadId": call.thread, "processId": call.process });
            let sent = RpcRequest::KillOne(key.to_owned());
            return self.send_request(sent, "thread/backgroundTerminals/terminate", params);
        }
        let Some(thread) = self.threads.keys().find(|it| self.parent(it).as_deref() == Some(key)).cloned()
        else {
            return;
        };
        self.running.values_mut().filter(|call| call.thread == thread).for_each(|call| call.killed = true);
        self.stop_thread(&thread);
    }

    pub(super) fn not_killed(&mut self, key: &str, error: &str) {
        if let Some(call) = self.running.get_mut(key) {
            call.killed = false;
            let text = format!("Codex did not stop it: {}", sentence(error));
            self.out.notice(None, Level::Error, text);
        }
    }
}
