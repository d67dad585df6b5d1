//! Claude Code behind the [`Driver`] trait.

use std::path::{Path, PathBuf};

use reins_gate::{Operation, Ruling, ToolCall};
use reins_process::{Environment, Spec};
use reins_types::{
    Result,
    agent::{ModeSwitch, Prompting},
    chat::Action,
    launch::Wiring,
    rules::RuleKind,
    session::{Surface, Timestamp},
    trust::OfferedRules,
};
use serde_json::Value;

use super::{
    CLAUDE, ClaudeChat, calls, checkup, hook, observer, project, proof, repository, skills, terminal,
    user_rules, wiring,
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

pub struct ClaudeDriver;

impl Driver for ClaudeDriver {
    fn vendor(&self) -> &'static Vendor {
        &CLAUDE
    }

    fn chat(&self, setup: Setup) -> Box<dyn Adapter> {
        Box::new(ClaudeChat::new(setup))
    }

    fn history(&self) -> Option<&'static dyn History> {
        Some(&super::past::ClaudeHistory)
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

    fn terminal_proof(&self, launch: &[String], _folder: &str) -> TerminalProof {
        TerminalProof::Probe(proof::probe(launch))
    }

    fn scan_project(&self, scan: &mut dyn ProjectScan, folder: ProjectFolder) {
        project::scan(scan, folder);
    }

    fn nested_folder(&self) -> Option<&'static str> {
        Some(project::NESTED_SKILLS)
    }

    fn unprompted_by_definition(
        &self,
        call: &ToolCall,
        folders: &[PathBuf],
        env: &Environment,
    ) -> Option<String> {
        let Operation::Tool { subject: Some(subagent), .. } = &call.operation else { return None };
        let is_isolated =
            matches!(call.action, Action::Subagent { .. }) && skills::is_isolated(subagent, folders, env);
        is_isolated.then(|| calls::ISOLATED.into())
    }

    fn user_rules(&self, env: &Environment) -> Vec<(RuleKind, String)> {
        user_rules::read(env).rules.into_iter().map(|it| (it.kind, it.rule)).collect()
    }

    fn offered_rules(&self, env: &Environment) -> Option<OfferedRules> {
        Some(user_rules::read(env))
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
        conversation: Option<String>,
        started: Timestamp,
    ) -> Option<Box<dyn Observer>> {
        Some(Box::new(observer::ClaudeObserver::new(spec, conversation, started)))
    }

    fn prompt_input(&self, arguments: &[String]) -> PromptInput {
        terminal::prompt_input(arguments)
    }

    fn takes_input(&self, screen: &str) -> bool {
        terminal::takes_input(screen)
    }

    fn mode_switch(&self) -> ModeSwitch {
        ModeSwitch::AtOnce
    }

    fn prompting(&self, surface: Surface) -> Prompting {
        Prompting {
            over_protocol: surface == Surface::Chat,
            stays_on_screen: true,
            hears_allow: true,
            ..Prompting::default()
        }
    }

    fn reply_to_hook(&self, payload: &Value, ruling: &Ruling) -> Value {
        hook::reply(payload, ruling)
    }

    fn wiring(&self, setup: &WiringSetup) -> Result<Wiring> {
        let mut wiring = wiring::hooks(setup.surface, setup.hook);
        repository::admit(setup.repository, &mut wiring);
        Ok(wiring)
    }

    fn mcp_options(&self, program: &str, args: &[String], exists: &dyn Fn(&Path) -> bool) -> Vec<String> {
        wiring::mcp_options(program, args, exists)
    }

    fn instructions(
        &self,
        folders: &[&Path],
        _env: &Environment,
        read: &dyn Fn(&Path) -> Option<String>,
    ) -> String {
        repository::instructions(folders, read)
    }
}
