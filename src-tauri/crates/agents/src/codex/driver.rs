//! Codex behind the [`Driver`] trait.

use std::path::Path;

use reins_gate::{PatchProgram, Ruling, ToolCall};
use reins_types::chat::Action;
use reins_types::{
    agent::{ModeSwitch, Prompting},
    launch::{Shell, Wiring},
    session::Surface,
    trust::Reader,
};
use serde_json::Value;
use std::path::PathBuf;

use super::{CODEX, Codex, calls, hook, proof, repository, terminal, wiring};
use crate::{Adapter, Driver, HookInput, Setup, Vendor, hooks::proof::Probe, repository::Repository};

pub struct CodexDriver;

impl Driver for CodexDriver {
    fn vendor(&self) -> &'static Vendor {
        &CODEX
    }

    fn chat(&self, setup: Setup) -> Box<dyn Adapter> {
        Box::new(Codex::new(setup))
    }

    fn read_hook(&self, payload: &Value) -> HookInput {
        hook::read(payload)
    }

    fn call_named(&self, tool: &str, subject: &str) -> ToolCall {
        calls::named(tool, subject)
    }

    fn probe(&self, launch: &[String], folder: &str) -> Probe {
        proof::probe(launch, folder)
    }

    fn reader(&self) -> Reader {
        Reader::Codex
    }

    fn is_interactive(&self, arguments: &[String]) -> bool {
        terminal::is_interactive(arguments)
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
        Prompting { over_protocol: surface == Surface::Chat, stays_on_screen: false, hears_allow: false }
    }

    /// Codex takes no "allow" before a tool. It is given one if it goes on to prompt.
    fn reply_to_hook(&self, payload: &Value, ruling: &Ruling) -> Value {
        crate::hooks::format::reply(payload, ruling)
    }

    fn wiring(&self, surface: Surface, words: &[String], shell: Shell, project: &Repository) -> Wiring {
        let mut wiring = wiring::hooks(surface, words, shell, project);
        repository::admit(project, &mut wiring);
        wiring
    }

    fn patch_program(&self) -> Option<PatchProgram> {
        Some(PatchProgram { names: &["apply_patch", "applypatch"], files: super::patch::files })
    }

    fn runs_hooks_in_user_shell(&self) -> bool {
        cfg!(unix)
    }

    fn mcp_options(&self, program: &str, args: &[String], _exists: &dyn Fn(&Path) -> bool) -> Vec<String> {
        wiring::mcp_options(program, args)
    }

    fn instructions(
        &self,
        folders: &[&Path],
        config: &Value,
        read: &dyn Fn(&Path) -> Option<String>,
    ) -> String {
        repository::instructions(folders, config, read)
    }

    fn as_pasted(&self, prompt: &str) -> String {
        terminal::as_pasted(prompt)
    }
}
