//! Claude Code, as version 2.1.358 reads its command line.

use reins_types::{
    PermissionMode::{AcceptEdits, Ask, Auto, Bypass},
    agent::Footprint,
    rules::ToolFamily,
};

use super::{Document, Opt, Parser, Rank, Role, Row, Takes};

const MODES: &str = "default|manual acceptEdits auto bypassPermissions dontAsk plan";

/// Otherwise one Enter on a dialog switches to auto mode, and a sandboxed command skips its prompt.
const KEEP_ASKING: &str = r#"{"disableAutoMode":"disable","sandbox":{"autoAllowBashIfSandboxed":false}}"#;

pub(super) const SKIP_PERMISSIONS: Opt = Opt::new(
    "--dangerously-skip-permissions",
    Takes::Nothing,
    Role::Means { choices: "mode=bypassPermissions", rank: Rank::StrongFlag },
);

const FOOTPRINT: Footprint = Footprint {
    tools: &[
        (ToolFamily::Edit, "Write MultiEdit"),
        (ToolFamily::Notebook, "NotebookEdit"),
        (ToolFamily::Runs, "Monitor"),
        (ToolFamily::Reads, "Grep Glob LS LSP NotebookRead"),
        (ToolFamily::Named("agent"), "Task"),
        (ToolFamily::Named("skill"), "Skill SlashCommand"),
        (
            ToolFamily::Plain,
            "Artifact AskUserQuestion BashOutput CronCreate CronDelete CronList EnterPlanMode EnterWorktree \
             ExitPlanMode ExitWorktree KillBash KillShell ListAgents ListMcpResourcesTool OfferChromeSetup \
             Projects ProposeGoal ProposeSkills PushNotification ReadMcpResourceDirTool ReadMcpResourceTool \
             ReadNotifications RefreshMcpTools RemoteTrigger ReportFindings ScheduleWakeup SendMessage \
             SendUserFile TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TodoRead TodoWrite \
             ToolSearch WebSearch Workflow",
        ),
    ],
    config: ".claude .claude.json",
    notes: "plans memory projects/*/memory agent-memory agent-memory-local worktrees claude.md",
    credentials: ".claude/.credentials.json",
    folder: Some(("CLAUDE_CONFIG_DIR", ".claude")),
};

pub(super) static CLAUDE: Row = Row {
    install: "npm install -g @anthropic-ai/claude-code",
    sign_in: "claude auth login",
    driver: Some("claude"),
    gated: super::BOTH_SURFACES,
    footprint: FOOTPRINT,
    modes: &[
        (Ask, "--permission-mode default"),
        (AcceptEdits, "--permission-mode acceptEdits"),
        (Auto, "--permission-mode auto"),
        (Bypass, "--dangerously-skip-permissions"),
    ],
    asks: true,
    parser: Parser::Commander,
    options: &[
        SKIP_PERMISSIONS,
        Opt::new(
            "--permission-mode",
            Takes::One,
            Role::Chooses { aspect: "mode", values: MODES, rank: Rank::Flag },
        ),
        Opt::new("--settings", Takes::One, Role::Document),
        Opt::new("--allowedTools|--allowed-tools", Takes::List, Role::Allows),
        Opt::new("--continue|-c --fork-session", Takes::Nothing, Role::Conversation),
        Opt::new("--session-id --resume-session-at", Takes::One, Role::Conversation),
        Opt::new("--resume|-r --from-pr --teleport", Takes::Optional, Role::Conversation),
        Opt::new(
            "--input-format --output-format --permission-prompt-tool --permission-prompts",
            Takes::One,
            Role::TerminalOnly,
        ),
        Opt::new(
            "--allow-account-switch --allow-dangerously-skip-permissions --ax-screen-reader --background|--bg \
             --bare --brief --chrome --desktop --disable-slash-commands --exclude-dynamic-system-prompt-sections \
             --forward-subagent-text --help|-h --ide --include-hook-events --include-partial-messages \
             --no-chrome --no-session-persistence --print|-p --replay-user-messages --restricted --safe-mode \
             --strict-mcp-config --verbose --version|-v",
            Takes::Nothing,
            Role::Plain,
        ),
        Opt::new(
            "--agent --agents --append-system-prompt --append-system-prompt-file --autocompact --debug-file \
             --effort --environment --fallback-model --json-schema --managed-settings --max-budget-usd \
             --max-thinking-tokens --max-turns --model --name|-n --plugin-dir --plugin-url --prefill \
             --remote-control-session-name-prefix --setting-sources --system-prompt --system-prompt-file \
             --system-prompt-snapshot --teammate-mode --thinking",
            Takes::One,
            Role::Plain,
        ),
        Opt::new(
            "--add-dir --betas --disallowedTools|--disallowed-tools --file --mcp-config --tools",
            Takes::List,
            Role::Plain,
        ),
        Opt::new(
            "--cloud --debug|-d --prompt-suggestions --remote-control --worktree|-w",
            Takes::Optional,
            Role::Plain,
        ),
    ],
    conflicts: &[("--dangerously-skip-permissions", "--restricted")],
    keys: &[
        Opt::new(
            "permissions.defaultMode",
            Takes::One,
            Role::Chooses { aspect: "mode", values: MODES, rank: Rank::Setting },
        ),
        Opt::new("permissions.allow", Takes::List, Role::Allows),
    ],
    hookless: "--bare --safe-mode",
    document: Some(Document {
        carrier: "--settings",
        terminal: &[(Ask, KEEP_ASKING), (AcceptEdits, KEEP_ASKING)],
    }),
    prompt: Some("-- {}"),
    subcommands: "accept-program agents attach auth auto-mode doctor gateway import install kill logs mcp plugin \
                  plugins purge respawn rm setup-token stop ultrareview update upgrade",
    choose_id: Some("--session-id {}"),
    resume: Some("--resume {}"),
    wrapper: Some(("&& eval '", "' ")),
    ..Row::new("claude", "Claude", "claude")
};
