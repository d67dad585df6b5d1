//! From a new process to an open thread whose policy has been checked.

use reins_types::{
    PermissionMode::{self, Ask},
    chat::Level,
};
use serde_json::{Value, json};

use super::{
    CODEX, CodexChat, RpcRequest,
    policy::{self, Policy},
    proof,
};
use crate::{ForkPoint, Output, json::Json};

/// Early answers, which are acted on once Codex has listed its hooks.
#[derive(Default)]
pub(super) struct EarlyAnswers {
    too_old: Option<String>,
    signed_out: bool,
}

impl CodexChat {
    pub(super) fn start(&mut self) {
        if !self.launch.ignored.is_empty() {
            let words = self.launch.ignored.join(" ");
            let text = format!("A Codex chat cannot use these Arguments, so they were left out: {words}");
            self.out.notice(None, Level::Warning, text);
        }
        let client = json!({ "name": "reins", "title": "Reins", "version": env!("CARGO_PKG_VERSION") });
        // Killing a turn's commands, and hearing of a change of policy, are both experimental.
        let params = json!({ "clientInfo": client, "capabilities": { "experimentalApi": true } });
        self.send_request(RpcRequest::Initialize, "initialize", params);
    }

    pub(super) fn initialized(&mut self, server: &Value) {
        self.handshake.too_old = proof::check_version(server).err();
        self.out.write(json!({ "method": "initialized" }));
        self.send_request(RpcRequest::Account, "account/read", json!({}));
    }

    pub(super) fn account_read(&mut self, account: &Value) {
        self.handshake.signed_out = account["requiresOpenaiAuth"] == true && account["account"].is_null();
        self.send_request(RpcRequest::Hooks, proof::LISTING, json!({ "cwds": [self.folder] }));
        self.send_request(RpcRequest::Models, "model/list", json!({}));
        self.read_skills();
    }

    pub(super) fn hooks_listed(&mut self, listing: &Value) {
        // With a config that it cannot read, Codex forgets its provider and so also looks signed out.
        let proof = match proof::command(listing) {
            Err(error) => return self.out.push(Output::Fatal(error)),
            Ok(_) if self.handshake.signed_out => return self.out.push(Output::Fatal(CODEX.signed_out())),
            Ok(proof) => proof,
        };
        self.out.push(Output::Gate(self.handshake.too_old.take().map_or(proof, Err)));
        self.hook_trust = hook_trust(listing["data"][0]["hooks"].list());
        self.send_request(RpcRequest::Config, "config/read", json!({ "cwd": self.folder }));
    }

    /// Ends the chat if Codex could not run the gate's hook. It has blocked that call, and would block the rest.
    pub(super) fn stop_if_hook_broke(&mut self, run: &Value) -> bool {
        let is_gate = run["source"] == "sessionFlags" && run["eventName"] == "preToolUse";
        let error = run["entries"].list().iter().find(|entry| is_gate && entry["kind"] == "error");
        let Some(error) = error else { return false };
        self.out.push(Output::Fatal(CODEX.hook_broke(&self.folder, error["text"].text())));
        true
    }

    pub(super) fn config_read(&mut self, read: &Value) {
        self.config = read["config"].clone();
        let Some(ForkPoint { conversation, through }) = self.fork.take() else {
            return self.open(self.modes.wanted());
        };
        // A fork keeps its source's folder unless it is given one, and only a read-only one leaves that untrusted.
        let [approval, sandbox, _] = policy::fields(Ask);
        let params = json!({
            "threadId": conversation,
            "lastTurnId": through,
            "cwd": self.folder,
            "approvalPolicy": approval,
            "sandbox": sandbox,
            "excludeTurns": true,
        });
        self.send_request(RpcRequest::Fork, "thread/fork", params);
    }

    pub(super) fn forked(&mut self, thread: &str) {
        if thread.is_empty() {
            return self.out.push(Output::Fatal(CODEX.conversation_lost()));
        }
        self.conversation = Some(thread.to_owned());
        self.out.push(Output::Conversation(thread.to_owned()));
        self.send_request(RpcRequest::LeaveFork, "thread/unsubscribe", json!({ "threadId": thread }));
    }

    /// No `cwd` is given, since with one Codex writes the folder into config.toml as trusted. The process is
    /// in it.
    pub(super) fn open(&mut self, mode: PermissionMode) {
        let [approval, sandbox, reviewer] = policy::fields(mode);
        let mut params = json!({
            "approvalPolicy": approval,
            "sandbox": sandbox,
            "config": {
                "sandbox_workspace_write.writable_roots": [],
                "sandbox_workspace_write.network_access": false,
            },
        });
        if self.modes.has_reviewer {
            params["approvalsReviewer"] = reviewer.into();
        }
        if let Some(model) = self.models.stated_model(&self.config) {
            params["model"] = model.into();
        }
        if let Some(state) = &self.hook_trust {
            params["config"]["hooks.state"] = state.clone();
        }
        let Some(conversation) = &self.conversation else {
            return self.send_request(RpcRequest::Open(mode), "thread/start", params);
        };
        params["threadId"] = conversation.as_str().into();
        params["excludeTurns"] = true.into();
        self.send_request(RpcRequest::Open(mode), "thread/resume", params);
    }

    /// Where managed requirements forbid a value, Codex succeeds with another in its place.
    pub(super) fn opened(&mut self, mode: PermissionMode, opened: &Value) {
        let (policy, thread) = (Policy::read(opened), opened["thread"]["id"].text());
        self.modes.has_reviewer &= policy.has_reviewer();
        if thread.is_empty() {
            self.out.push(Output::Fatal(CODEX.start_failed("It opened no thread.")));
        } else if policy.is(mode) {
            self.thread = thread.to_owned();
            self.threads.entry(self.thread.clone()).or_default();
            self.model_opened(opened);
            self.confirm(policy);
            self.out.push(Output::Ready);
        } else if mode == Ask {
            self.out
                .push(Output::Fatal(CODEX.cannot_ask(&format!("It answered with {}", policy.describe()))));
        } else {
            self.modes.refuse(
                mode,
                format!("Codex's version or managed settings gave {} instead", policy.describe()),
            );
            // A thread that is still subscribed ignores the policy that it is resumed with.
            self.send_request(RpcRequest::Close, "thread/unsubscribe", json!({ "threadId": thread }));
        }
    }

    pub(super) fn not_opened(&mut self, mode: PermissionMode, error: &str) {
        let about_reviewer = ["approvalsReviewer", "auto_review"].iter().any(|word| error.contains(word));
        if error.contains("no rollout found") {
            self.out.push(Output::Fatal(CODEX.conversation_lost()));
        } else if about_reviewer && std::mem::take(&mut self.modes.has_reviewer) {
            self.open(mode);
        } else if mode == Ask {
            self.out.push(Output::Fatal(CODEX.start_failed(error)));
        } else {
            self.modes.refuse(mode, format!("Codex said: {error}"));
            self.open(Ask);
        }
    }
}

/// Codex lists a repository's hooks only if the launch let it in, and then skips each until it has been reviewed
/// in Codex's own terminal. The person has reviewed them in Reins. This replaces the launch's own state, so the
/// hooks that are trusted already are named again.
fn hook_trust(hooks: &[Value]) -> Option<Value> {
    let shipped = |hook: &Value| hook["source"] == "project";
    let trusted = hooks.iter().filter(|hook| shipped(hook) || hook["trustStatus"] == "trusted");
    let state = |hook: &Value| json!({ "enabled": hook["enabled"], "trusted_hash": hook["currentHash"] });
    hooks.iter().any(shipped).then(|| trusted.map(|hook| (hook["key"].text(), state(hook))).collect())
}
