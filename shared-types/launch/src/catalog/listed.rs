//! Agents whose flags and commands for chats were not checked against their programs. Unless a row has a flag for it, Ask is
//! the agent's own default.

use reins_types::{
    PermissionMode::{Ask, Bypass},
    agent::{Acp, Footprint},
};

use super::{Opt, Parser, Rank, Role, Row, Takes, checked::loosens, claude::SKIP_PERMISSIONS};

const CLAUDE_LIKE: &[Opt] = &[
    SKIP_PERMISSIONS,
    Opt::new("--permission-mode", Takes::One, Role::Chooses { aspect: "mode", values: "", rank: Rank::Flag }),
];

pub(super) static ROWS: &[Row] = &[
    Row {
        modes: &[(Bypass, "--yes-always")],
        bypass_caveat: Some(
            "In this mode Aider declines the commands that its model suggests. Run them with /run.",
        ),
        parser: Parser::Argparse,
        footprint: Footprint::config(".aider.conf.yml"),
        state: ".aider.chat.history.md .aider.input.history .aider.tags.cache*",
        ..Row::new("aider", "Aider", "aider")
    },
    Row {
        modes: &[(Bypass, "--dangerously-allow-all")],
        footprint: Footprint::config(".amp .config/amp"),
        ..Row::new("amp", "Amp", "amp")
    },
    Row {
        modes: &[(Bypass, "--yolo")],
        acp: Some(Acp::unchecked("ante acp")),
        ..Row::new("ante", "Ante", "ante")
    },
    Row {
        modes: &[(Bypass, "--dangerously-skip-permissions")],
        bypass_extras: "--mode accept-edits",
        options: &[Opt::new(
            "--mode",
            Takes::One,
            Role::Chooses { aspect: "mode", values: "", rank: Rank::Flag },
        )],
        prompt: Some("--prompt-interactive={}"),
        resume: Some("--conversation {}"),
        ..Row::new("antigravity", "Antigravity", "agy")
    },
    Row {
        install: "npm install -g @augmentcode/auggie",
        acp: Some(Acp::unchecked("auggie --acp")),
        ..Row::new("aug", "Auggie", "auggie")
    },
    Row {
        modes: &[(Bypass, "--unrestricted")],
        acp: Some(Acp::unchecked("autohand --acp")),
        ..Row::new("autohand", "Autohand Code", "autohand")
    },
    Row {
        modes: &[(Bypass, "--yolo")],
        footprint: Footprint::config(".config/crush"),
        ..Row::new("crush", "Charm", "crush")
    },
    // With no flag it approves everything.
    Row {
        modes: &[(Ask, "--auto-approve false"), (Bypass, "--auto-approve true")],
        parser: Parser::Commander,
        options: &[Opt::new(
            "--yolo|-y",
            Takes::Nothing,
            Role::Means { choices: "--auto-approve=true", rank: Rank::StrongFlag },
        )],
        acp: Some(Acp::unchecked("cline --acp")),
        ..Row::new("cline", "Cline", "cline")
    },
    Row {
        aliases: "cbc",
        modes: &[(Bypass, "--dangerously-skip-permissions")],
        options: CLAUDE_LIKE,
        prompt: Some("{}"),
        resume: Some("--resume {}"),
        acp: Some(Acp::unchecked("codebuddy --acp")),
        ..Row::new("codebuddy", "CodeBuddy", "codebuddy")
    },
    Row::new("codebuff", "Codebuff", "codebuff"),
    Row {
        install: "npm install -g command-code",
        modes: &[(Bypass, "--yolo")],
        prompt: Some("{}"),
        ..Row::new("command-code", "Command Code", "command-code --trust")
    },
    Row {
        modes: &[(Bypass, "--allow *")],
        footprint: Footprint::config(".continue"),
        ..Row::new("continue", "Continue", "cn")
    },
    Row {
        modes: &[(Bypass, "--yolo")],
        prompt: Some("{}"),
        resume: Some("--resume {}"),
        footprint: Footprint::config(".cursor"),
        acp: Some(Acp::unchecked("cursor-agent acp")),
        ..Row::new("cursor", "Cursor", "cursor-agent")
    },
    Row { aliases: "dst", resume: Some("--resume {}"), ..Row::new("dsh", "DeepSeek Harness", "dsh-tui .") },
    Row {
        modes: &[(Bypass, "--permission-mode bypass")],
        bypass_extras: "--respect-workspace-trust false",
        options: &[Opt::new("--respect-workspace-trust", Takes::Optional, Role::Plain)],
        resume: Some("--resume {}"),
        acp: Some(Acp::unchecked("devin acp")),
        ..Row::new("devin", "Devin", "devin")
    },
    Row {
        modes: &[(Bypass, "--auto high")],
        prompt: Some("{}"),
        resume: Some("--resume {}"),
        footprint: Footprint::config(".factory"),
        acp: Some(Acp::unchecked("droid exec --output-format acp-daemon")),
        ..Row::new("droid", "Droid", "droid")
    },
    Row::new("freebuff", "Freebuff", "freebuff"),
    Row {
        modes: &[(Ask, "GOOSE_MODE=approve"), (Bypass, "GOOSE_MODE=auto")],
        footprint: Footprint::config(".config/goose"),
        acp: Some(Acp::unchecked("goose acp")),
        ..Row::new("goose", "Goose", "goose")
    },
    Row {
        modes: &[(Bypass, "--permission-mode bypassPermissions")],
        prompt: Some("-- {}"),
        resume: Some("--resume {}"),
        acp: Some(Acp::unchecked("grok agent stdio")),
        ..Row::new("grok", "Grok", "grok")
    },
    Row {
        modes: &[(Bypass, "--yolo")],
        prompt: Some("chat --query={}"),
        acp: Some(Acp::unchecked("hermes acp")),
        ..Row::new("hermes", "Hermes", "hermes --tui")
    },
    Row { resume: Some("--resume {}"), ..Row::new("jcode", "Jcode", "jcode") },
    Row { acp: Some(Acp::unchecked("kilo acp")), ..Row::new("kilo", "Kilocode", "kilo") },
    Row {
        aliases: "kimi-code",
        install: "npm install -g @moonshot-ai/kimi-code",
        modes: &[(Bypass, "--auto")],
        // It runs routine edits and commands, and still asks about risky ones.
        options: &[loosens("--yolo|-y|--yes|--auto-approve", Takes::Nothing)],
        resume: Some("--session {}"),
        acp: Some(Acp::unchecked("kimi acp")),
        ..Row::new("kimi", "Kimi", "kimi")
    },
    Row {
        modes: &[(Bypass, "--trust-all-tools")],
        resume: Some("--resume-id {}"),
        footprint: Footprint::config(".kiro"),
        acp: Some(Acp::unchecked("kiro-cli acp")),
        ..Row::new("kiro", "Kiro", "kiro-cli chat --tui")
    },
    Row {
        prompt: Some("--prompt={}"),
        resume: Some("--session {}"),
        ..Row::new("mimo-code", "MiMo Code", "mimo")
    },
    Row {
        modes: &[(Bypass, "--yolo")],
        resume: Some("resume {}"),
        ..Row::new("muse", "Muse", "muse --trust-workspace")
    },
    Row { prompt: Some("{}"), resume: Some("--resume {}"), ..Row::new("omp", "OMP", "omp") },
    Row {
        modes: &[(Bypass, "--dangerously-skip-permissions")],
        options: CLAUDE_LIKE,
        prompt: Some("{}"),
        ..Row::new("openclaude", "OpenClaude", "openclaude")
    },
    Row::new("openclaw", "OpenClaw", "openclaw"),
    Row {
        prompt: Some("--prompt={}"),
        resume: Some("--session {}"),
        ..Row::new("opencode2", "OpenCode 2", "opencode2 --standalone")
    },
    Row {
        install: "npm install -g prime-agent",
        prompt: Some("-- {}"),
        resume: Some("--resume {}"),
        ..Row::new("prime-agent", "Prime Agent", "prime-agent")
    },
    Row {
        aliases: "qoder",
        modes: &[(Bypass, "--dangerously-skip-permissions")],
        prompt: Some("--prompt-interactive={}"),
        resume: Some("--resume {}"),
        acp: Some(Acp::unchecked("qodercli --acp")),
        ..Row::new("qoder", "Qoder CLI", "qodercli")
    },
    Row {
        aliases: "qodercn",
        modes: &[(Bypass, "--dangerously-skip-permissions")],
        prompt: Some("--prompt-interactive={}"),
        resume: Some("--resume {}"),
        ..Row::new("qoder-cn", "Qoder CLI China", "qoderclicn")
    },
    Row {
        modes: &[(Bypass, "--yolo")],
        resume: Some("--restore {}"),
        ..Row::new("rovo", "Rovo Dev", "acli rovodev run")
    },
    Row { modes: &[(Bypass, "--yolo")], prompt: Some("-- {}"), ..Row::new("trae", "Trae", "traecli") },
    Row {
        modes: &[(Bypass, "--mode yolo")],
        resume: Some("--resume {}"),
        ..Row::new("zcode", "ZCode", "zcode")
    },
];
