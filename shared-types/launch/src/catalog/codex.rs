//! Codex, as version 0.177.4 reads its command line. A mode is three aspects, and any one that is not stated
//! comes from its configuration or from the resumed thread.

use reins_types::{
    PermissionMode::{AcceptEdits, Ask, Auto, Bypass},
    agent::Footprint,
    rules::ToolFamily,
};

use super::{Opt, Parser, Rank, Role, Row, Takes};

const BYPASS: &str = "--dangerously-bypass-approvals-and-sandbox";
const SANDBOXES: &str = "read-only workspace-write danger-full-access";

const fn chooses(
    names: &'static str,
    aspect: &'static str,
    values: &'static str,
    rank: Rank,
) -> Opt<'static> {
    Opt::new(names, Takes::One, Role::Chooses { aspect, values, rank })
}

pub(super) static CODEX: Row = Row {
    install: "npm install -g @openai/codex",
    sign_in: "codex login",
    driver: Some("codex"),
    gated: super::BOTH_SURFACES,
    footprint: Footprint {
        tools: &[
            (ToolFamily::Edit, "apply_patch"),
            (ToolFamily::Reads, "view_image"),
            (ToolFamily::Plain, "spawn_agent update_plan"),
        ],
        config: ".codex",
        notes: "memories",
        credentials: ".codex/auth.json",
        folder: Some(("CODEX_HOME", ".codex")),
    },
    modes: &[
        (Ask, "-a on-request -s read-only -c approvals_reviewer=user"),
        (AcceptEdits, "-a on-request -s workspace-write -c approvals_reviewer=user"),
        (Auto, "-a on-request -s workspace-write -c approvals_reviewer=auto_review"),
        (Bypass, BYPASS),
    ],
    asks: true,
    parser: Parser::Clap,
    options: &[
        chooses("--ask-for-approval|-a", "approval", "on-request never", Rank::Flag),
        chooses("--sandbox|-s", "sandbox", SANDBOXES, Rank::Flag),
        Opt::new(
            "--dangerously-bypass-approvals-and-sandbox|--yolo",
            Takes::Nothing,
            Role::Means { choices: "approval=never sandbox=danger-full-access", rank: Rank::StrongFlag },
        ),
        Opt::new(
            "--approve-for-me|--not-so-yolo",
            Takes::Nothing,
            Role::Means {
                choices: "approval=on-request sandbox=workspace-write reviewer=auto_review",
                rank: Rank::StrongFlag,
            },
        ),
        Opt::new("--full-auto", Takes::Nothing, Role::Removed),
        Opt::new("--config|-c", Takes::Repeated, Role::Override),
        Opt::new("--profile|-p", Takes::One, Role::Profile),
        Opt::new("--last --all --include-non-interactive", Takes::Nothing, Role::Conversation),
        Opt::new(
            "--cloud --dangerously-bypass-hook-trust --help|-h --no-alt-screen --no-daemon --oss --search \
             --strict-config --version|-V --worktree",
            Takes::Nothing,
            Role::Plain,
        ),
        Opt::new(
            "--cd|-C --env --local-provider --model|-m --remote --remote-auth-token-env",
            Takes::One,
            Role::Plain,
        ),
        Opt::new("--add-dir --disable --enable", Takes::Repeated, Role::Plain),
        Opt::new("--image|-i", Takes::List, Role::Plain),
    ],
    conflicts: &[
        (BYPASS, "--ask-for-approval"),
        (BYPASS, "--approve-for-me"),
        ("--approve-for-me", "--ask-for-approval"),
        ("--approve-for-me", "--sandbox"),
    ],
    rejects_repeats: true,
    // Its tools would run on another server, which has none of our hooks.
    hookless: "--remote --cloud",
    keys: &[
        chooses("approval_policy", "approval", "on-request|on-failure never {…", Rank::Setting),
        chooses("sandbox_mode", "sandbox", SANDBOXES, Rank::Setting),
        chooses(
            "default_permissions",
            "sandbox",
            "danger-full-access|:danger-full-access …",
            Rank::StrongSetting,
        ),
        // The reviewer has no flag of its own, so this is how it is stated.
        chooses("approvals_reviewer", "reviewer", "user auto_review|guardian_subagent", Rank::Flag),
    ],
    // The shared daemon would keep a turn running after its terminal is stopped.
    // Text typed into a running shell would meet no hook.
    terminal: "--no-daemon --disable unified_exec_tty",
    prompt: Some("-- {}"),
    subcommands: "",
    resuming_subcommands: "resume fork",
    resume: Some("resume {}"),
    mount_points: ".agents .aws .codex .git",
    ..Row::new("codex", "Codex", "codex")
};
