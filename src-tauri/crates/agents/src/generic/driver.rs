//! A [`GenericDriver`] behind the [`Driver`] trait.

use std::path::{Path, PathBuf};

use reins_gate::{Ruling, ToolCall};
use reins_process::Environment;
use reins_types::{
    Result,
    agent::{ModeSwitch, Prompting},
    chat::TurnOutcome,
    launch::Wiring,
    session::Surface,
};
use serde_json::Value;

use super::{GateProof, GenericDriver, UNCHECKED, calls};
use crate::{
    Adapter, Driver, HookEvent, HookInput, Setup, Vendor, WiringSetup,
    acp::AcpChat,
    checkup::Checkup,
    config::{ProjectFolder, ProjectScan},
    hooks::{format, proof::TerminalProof},
    json::Json,
    repository::{MAX_INSTRUCTION_BYTES, SharedContent, join_instructions, section},
    sign_in::SignInCheck,
    terminal::PromptInput,
};

impl Driver for &'static GenericDriver {
    fn vendor(&self) -> &'static Vendor {
        &self.vendor
    }

    fn chat(&self, setup: Setup) -> Box<dyn Adapter> {
        // The user can give a command for chats to an agent whose gate is only for its terminal.
        let has_gate = reins_launch::has_gate(self.vendor.id, Surface::Chat);
        Box::new(AcpChat::new(if has_gate { self } else { &UNCHECKED }, setup))
    }

    fn mode_switch(&self) -> ModeSwitch {
        ModeSwitch::AtOnce
    }

    fn prompting(&self, surface: Surface) -> Prompting {
        let over_protocol = surface == Surface::Chat;
        let gate_keeps_mode = over_protocol || reins_launch::has_gate(self.vendor.id, surface);
        Prompting {
            over_protocol,
            gate_keeps_mode,
            hook_patience: self.hook_patience,
            ..Prompting::default()
        }
    }

    fn read_hook(&self, payload: &Value) -> HookInput {
        let (payload, toolbox) = ((self.read_hook)(payload), reins_launch::toolbox(self.vendor.id));
        let mut input =
            format::read(&payload, |tool, input| calls::read(&toolbox, tool, input, payload["cwd"].text()));
        input.event = match (format::event_name(&payload), input.event) {
            (format::SESSION_STARTED, _) => HookEvent::Started,
            (format::TURN_FAILED, _) => HookEvent::TurnEnded(TurnOutcome::Failed {
                error: self.vendor.terminal_turn_failed(payload["error"].text()),
            }),
            (format::INTERRUPTED, _) => HookEvent::TurnEnded(TurnOutcome::Interrupted),
            ("Notification", _) if payload["notification_type"] == "idle_prompt" => HookEvent::Idle,
            (_, event) => event,
        };
        // The gate's "allow" does not get a call past an agent that is planning.
        input.mode.planning = false;
        input.mode.exact =
            self.hook_modes.iter().find(|(name, _)| payload["permission_mode"] == *name).map(|it| it.1);
        input.conversation =
            payload["session_id"].some_text().filter(|_| input.event == HookEvent::TurnStarted);
        input
    }

    fn reply_to_hook(&self, payload: &Value, ruling: &Ruling) -> Value {
        (self.reply_to_hook)(&(self.read_hook)(payload), ruling)
    }

    fn call_named(&self, tool: &str, subject: &str) -> ToolCall {
        calls::named(&reins_launch::toolbox(self.vendor.id), tool, subject)
    }

    fn wiring(&self, setup: &WiringSetup) -> Result<Wiring> {
        (self.wiring)(setup)
    }

    fn hook_shells(&self) -> Vec<PathBuf> {
        self.hook_shell.filter(|_| cfg!(unix)).map(PathBuf::from).into_iter().collect()
    }

    fn terminal_proof(&self, _launch: &[String], _folder: &str) -> TerminalProof {
        match self.proof {
            GateProof::Announces => TerminalProof::HookAtStart {
                due_at: reins_launch::input_mark(self.vendor.id).unwrap_or_default(),
            },
            GateProof::HookList { working_mark, .. } => TerminalProof::HookAtPrompt { due_at: working_mark },
            GateProof::NoGate | GateProof::Requests => TerminalProof::NoGate,
        }
    }

    fn mcp_options(&self, program: &str, args: &[String], _exists: &dyn Fn(&Path) -> bool) -> Vec<String> {
        (self.mcp_options)(program, args)
    }

    fn scan_project(&self, scan: &mut dyn ProjectScan, folder: ProjectFolder) {
        (self.scan_project)(scan, folder);
    }

    fn shared_content(&self) -> Option<SharedContent> {
        self.shared_content
    }

    fn instructions(
        &self,
        folders: &[&Path],
        _env: &Environment,
        read: &dyn Fn(&Path) -> Option<String>,
    ) -> String {
        let sections = folders.iter().flat_map(|folder| {
            let first = |names: &&[&str]| names.iter().find_map(|name| section(&folder.join(name), read));
            self.instruction_files.iter().filter_map(first)
        });
        join_instructions(&Vec::from_iter(sections), MAX_INSTRUCTION_BYTES)
    }

    fn sign_in_check(&self, folder: &str) -> Option<SignInCheck> {
        self.sign_in_check.map(|check| check(folder))
    }

    fn checkup(&self) -> Option<&'static Checkup> {
        self.checkup
    }

    fn prompt_input(&self, _arguments: &[String]) -> PromptInput {
        PromptInput::Pasted
    }

    fn takes_input(&self, screen: &str) -> bool {
        reins_launch::input_mark(self.vendor.id).is_some_and(|mark| screen.contains(mark))
    }
}
