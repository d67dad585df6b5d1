//! Codex behind the [`Driver`] trait.

use std::path::{Path, PathBuf};

use reins_gate::{PatchProgram, Ruling, ToolCall};
use reins_process::{Environment, Spec};
use reins_types::{
    Result,
    agent::{ModeSwitch, Prompting},
    chat::Action,
    launch::Wiring,
    rules::RuleKind,
    session::{Surface, Timestamp},
};
use serde_json::Value;

use super::{
    CODEX, CodexChat, calls, checkup, hook, observer, project, proof, repository, rules, terminal, wiring,
};
use crate::{
    Adapter, Driver, HookInput, Setup, Vendor, WiringSetup,
    checkup::Checkup,
    config::{ProjectFolder, ProjectScan},
    hooks::proof::TerminalProof,
    past::History,
    sign_in::SignInCheck,
    terminal::{Observer, PromptInput},
};

pub struct CodexDriver;

impl Driver for CodexDriver {
    fn vendor(&self) -> &'static Vendor {
        &CODEX
    }

    fn chat(&self, setup: Setup) -> Box<dyn Adapter> {
        Box::new(CodexChat::new(setup))
    }

    fn history(&self) -> Option<&'static dyn History> {
        Some(&super::past::CodexHistory)
    }

    fn can_fork(&self) -> bool {
        true
    }

    fn read_hook(&self, payload: &Value) -> HookInput {
        hook::read(payload)
    }

    fn call_named(&self, tool: &str, subject: &str) -> ToolCall {
        calls::named(tool, subject)
    }

    fn terminal_proof(&self, launch: &[String], folder: &str) -> TerminalProof {
        TerminalProof::Probe(proof::probe(launch, folder))
    }

    fn scan_project(&self, scan: &mut dyn ProjectScan, folder: ProjectFolder) {
        project::scan(scan, folder);
    }

    fn user_rules(&self, env: &Environment) -> Vec<(RuleKind, String)> {
        rules::of_user(env)
    }

    fn sign_in_check(&self, _folder: &str) -> Option<SignInCheck> {
        Some(super::sign_in::check())
    }

    fn checkup(&self) -> Option<&'static Checkup> {
        Some(&checkup::CHECKUP)
    }

    fn observer(
        &self,
        spec: &Spec,
        _conversation: Option<String>,
        started: Timestamp,
    ) -> Option<Box<dyn Observer>> {
        Some(Box::new(observer::CodexObserver::new(spec.cwd.clone(), started)))
    }

    fn prompt_input(&self, arguments: &[String]) -> PromptInput {
        terminal::prompt_input(arguments)
    }

    fn takes_input(&self, screen: &str) -> bool {
        terminal::takes_input(screen)
    }

    fn mode_switch(&self) -> ModeSwitch {
        ModeSwitch::BetweenTurns
    }

    fn folders_needed(&self, action: &Action) -> Vec<PathBuf> {
        super::actions::folders_needed(action)
    }

    fn prompting(&self, surface: Surface) -> Prompting {
        Prompting { over_protocol: surface == Surface::Chat, ..Prompting::default() }
    }

    /// Codex takes no "allow" before a tool. It is given one if it goes on to prompt.
    fn reply_to_hook(&self, payload: &Value, ruling: &Ruling) -> Value {
        crate::hooks::format::reply(payload, ruling)
    }

    fn wiring(&self, setup: &WiringSetup) -> Result<Wiring> {
        let mut wiring = wiring::hooks(setup.surface, setup.hook, setup.shell, setup.repository);
        repository::admit(setup.repository, &mut wiring);
        Ok(wiring)
    }

    fn patch_program(&self) -> Option<PatchProgram> {
        Some(PatchProgram { names: &["apply_patch", "applypatch"], files: crate::patch::files })
    }

    fn hook_shells(&self) -> Vec<PathBuf> {
        hook::shells(reins_process::account_shell())
    }

    fn mcp_options(&self, program: &str, args: &[String], _exists: &dyn Fn(&Path) -> bool) -> Vec<String> {
        wiring::mcp_options(program, args)
    }

    fn instructions(
        &self,
        folders: &[&Path],
        env: &Environment,
        read: &dyn Fn(&Path) -> Option<String>,
    ) -> String {
        repository::instructions(folders, env, read)
    }

    fn as_pasted(&self, prompt: &str) -> String {
        terminal::as_pasted(prompt)
    }
}
