//! Claude Code behind the [`Driver`] trait.

use std::path::Path;

use reins_gate::{Ruling, ToolCall};
use reins_types::{
    agent::{ModeSwitch, Prompting},
    launch::{Shell, Wiring},
    session::Surface,
    trust::Reader,
};
use serde_json::Value;

use super::{CLAUDE, Claude, calls, hook, proof, repository, terminal, wiring};
use crate::{Adapter, Driver, HookInput, Setup, Vendor, hooks::proof::Probe, repository::Repository};

pub struct ClaudeDriver;

impl Driver for ClaudeDriver {
    fn vendor(&self) -> &'static Vendor {
        &CLAUDE
    }

    fn chat(&self, setup: Setup) -> Box<dyn Adapter> {
        Box::new(Claude::new(setup))
    }

    fn read_hook(&self, payload: &Value) -> HookInput {
        hook::read(payload)
    }

    fn call_named(&self, tool: &str, subject: &str) -> ToolCall {
        calls::named(tool, subject)
    }

    fn probe(&self, launch: &[String], _folder: &str) -> Probe {
        proof::probe(launch)
    }

    fn reader(&self) -> Reader {
        Reader::Claude
    }

    fn is_interactive(&self, arguments: &[String]) -> bool {
        terminal::is_interactive(arguments)
    }

    fn takes_input(&self, screen: &str) -> bool {
        terminal::takes_input(screen)
    }

    fn mode_switch(&self) -> ModeSwitch {
        ModeSwitch::AtOnce
    }

    fn prompting(&self, surface: Surface) -> Prompting {
        Prompting { over_protocol: surface == Surface::Chat, stays_on_screen: true, hears_allow: true }
    }

    fn reply_to_hook(&self, payload: &Value, ruling: &Ruling) -> Value {
        hook::reply(payload, ruling)
    }

    fn wiring(&self, surface: Surface, words: &[String], _shell: Shell, project: &Repository) -> Wiring {
        let mut wiring = wiring::hooks(surface, words);
        repository::admit(project, &mut wiring);
        wiring
    }

    fn mcp_options(&self, program: &str, args: &[String], exists: &dyn Fn(&Path) -> bool) -> Vec<String> {
        wiring::mcp_options(program, args, exists)
    }

    fn instructions(
        &self,
        folders: &[&Path],
        _config: &Value,
        read: &dyn Fn(&Path) -> Option<String>,
    ) -> String {
        repository::instructions(folders, read)
    }
}
