//! The way from a new process to an open session, a proven gate and a stated mode.

use reins_types::{chat::Level, worker::SERVER};
use serde_json::{Value, json};

use super::{AcpChat, RpcRequest, errors};
use crate::{Output, generic::GateProof, hooks::proof::Proof, json::Json};

const VERSION: u64 = 1;

#[derive(Default)]
pub struct Handshake {
    pub can_load: bool,
    pub takes_images: bool,
    pub has_heard_hook: bool,
    /// What the agent answers when it is asked for its hooks.
    pub hook_list: String,
    /// How the agent says that one signs in to it.
    pub sign_in: Option<String>,
    version: String,
    pub is_ready: bool,
}

impl AcpChat {
    /// The agent's own files and terminals are not offered: they would guard nothing that the gate does not.
    pub(super) fn start(&mut self) {
        let capabilities =
            json!({ "fs": { "readTextFile": false, "writeTextFile": false }, "terminal": false });
        let client = json!({ "name": "reins", "title": "Reins", "version": env!("CARGO_PKG_VERSION") });
        let params =
            json!({ "protocolVersion": VERSION, "clientCapabilities": capabilities, "clientInfo": client });
        self.send_request(RpcRequest::Initialize, "initialize", params);
    }

    pub(super) fn initialized(&mut self, agent: &Value) {
        let vendor = &self.driver.vendor;
        if agent["protocolVersion"] != VERSION {
            let cause = format!(
                "It speaks version {} of the protocol, and Reins speaks {VERSION}",
                agent["protocolVersion"]
            );
            return self.out.push(Output::Fatal(vendor.start_failed(&cause)));
        }
        let capabilities = &agent["agentCapabilities"];
        self.handshake.can_load = capabilities["loadSession"] == true;
        self.handshake.takes_images = capabilities["promptCapabilities"]["image"] == true;
        self.handshake.sign_in = agent["authMethods"][0]["description"].some_text();
        self.handshake.version = agent["agentInfo"]["version"].text().into();
        self.out.push(Output::TakesImages(self.handshake.takes_images));

        let server = self.setup.mcp_server.split_first().filter(|_| self.quirks.takes_servers);
        let server = server
            .map(|(command, args)| json!({ "name": SERVER, "command": command, "args": args, "env": [] }));
        let params = json!({ "cwd": self.setup.folder, "mcpServers": Vec::from_iter(server) });
        match self.setup.conversation.clone() {
            Some(id) if self.handshake.can_load => {
                self.session = id;
                return self.send_request(RpcRequest::LoadSession, "session/load", params);
            }
            Some(_) => {
                let text = format!(
                    "{} cannot resume a conversation, so it does not know the messages above.",
                    vendor.name
                );
                self.out.notice(None, Level::Warning, text);
            }
            None => {}
        }
        self.send_request(RpcRequest::NewSession, "session/new", params);
    }

    pub(super) fn not_opened(&mut self, sent: RpcRequest, error: &Value) {
        let vendor = &self.driver.vendor;
        self.out.push(Output::Fatal(match sent {
            _ if errors::is_signed_out(error) => self.signed_out(),
            RpcRequest::LoadSession if errors::is_lost(error) => vendor.conversation_lost(),
            _ => vendor.start_failed(&errors::text_of(error)),
        }));
    }

    pub(super) fn opened(&mut self, session: &Value) {
        if self.session.is_empty() {
            self.session = session["sessionId"].text().into();
        }
        if self.session.is_empty() {
            return self
                .out
                .push(Output::Fatal(self.driver.vendor.start_failed("It gave its session no id")));
        }
        self.read_models(session);
        self.read_modes(session);
        match self.driver.proof {
            GateProof::HookList { command, .. } => {
                let prompt = json!({ "prompt": [{ "type": "text", "text": command }] });
                self.send_request(RpcRequest::ListHooks, "session/prompt", prompt);
            }
            GateProof::NoGate | GateProof::Requests | GateProof::Announces => self.hooks_listed(),
        }
    }

    pub(super) fn hooks_listed(&mut self) {
        if let Some(proof) = self.proof() {
            self.modes.expects_requests = proof.is_ok() && matches!(self.driver.proof, GateProof::Requests);
            self.out.push(Output::Gate(proof));
        }
        self.state_own_mode();
        self.set_choice(&self.setup.choice.clone());
    }

    fn proof(&self) -> Option<Proof> {
        let Handshake { has_heard_hook, hook_list, version, .. } = &self.handshake;
        let is_seen = match self.driver.proof {
            GateProof::NoGate => return None,
            GateProof::Requests => true,
            GateProof::Announces => *has_heard_hook,
            GateProof::HookList { words, .. } => {
                hook_list.lines().any(|line| words.iter().all(|word| line.contains(word)))
            }
        };
        let vendor = &self.driver.vendor;
        let obstacle = self.setup.obstacle.clone().or_else(|| (!is_seen).then(|| vendor.hook_not_loaded()));
        Some(vendor.check_version(version).and(obstacle.map_or(Ok(()), Err)))
    }
}
