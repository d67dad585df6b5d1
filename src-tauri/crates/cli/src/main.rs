//! `reins`: the host, and the command line to it. Every failure is one message on standard error and a
//! non-zero exit.

mod background;
mod check;
mod connect;
mod describe;
mod devices;
mod dialog;
mod doctor;
mod explain;
mod history;
mod hook;
mod import;
mod inbox;
mod log;
mod ls;
mod manual;
mod mcp;
mod mode;
mod output;
mod pair;
mod project;
mod queue;
mod relay;
mod rewind;
mod run;
mod search;
mod send;
mod serve;
mod session;
mod show;
mod target;
mod task;
mod term;
mod trust;
mod usage;
mod wait;
mod warnings;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use reins_types::{ErrorCode, Result};

use crate::target::Target;

/// Run coding agents under permission modes that hold.
#[derive(Parser)]
#[command(name = "reins", version)]
struct Cli {
    #[command(flatten)]
    target: target::Args,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the host in the foreground with the web UI on loopback, and print its link
    Serve(serve::Args),
    /// Stop one session, or with no id the host and all of its agents
    Stop(session::Stop),
    /// Pair a phone or another browser: show a QR code, and wait for it
    Pair(pair::Args),
    /// List, limit and revoke paired devices
    Devices(devices::Args),
    /// Run one chat turn in the current folder
    Run(run::Args),
    /// Queue a message for a chat, or steer its turn
    Send(send::Args),
    /// List and change a chat's queued messages
    Queue(queue::Args),
    /// List, read and stop the commands and subagents that a chat has running in the background
    Background(background::Args),
    /// Wait until a chat has finished, and print its last message
    Wait(wait::Args),
    /// Serve the tools for workers over MCP. Reins starts this for its agents
    #[command(name = reins_host::MCP_ARGUMENT)]
    Mcp(mcp::Args),
    /// Open a terminal that the host owns in the current folder, and attach to it. Ctrl-\ detaches
    Term(term::TermArgs),
    /// Attach to a terminal that the host owns. Ctrl-\ detaches
    Attach(term::AttachArgs),
    /// List sessions, newest first
    Ls(ls::Args),
    /// Print a chat's transcript as Markdown
    Show(show::Args),
    /// Take a session's files, conversation or both back to before one of your messages
    Rewind(rewind::Args),
    /// Start a new chat from a point in another, or hand it over to another agent
    Fork(session::Fork),
    /// List or search the sessions that agents have had in this project outside Reins
    History(history::Args),
    /// Show each plan's limits, and what sessions have used
    Usage(usage::Args),
    /// Give a session a title
    Rename(session::Rename),
    /// Stop a session, and delete it with its transcript and checkpoints
    Rm(session::Remove),
    /// Make, remove and restore tasks: branches with worktrees of their own
    Task(task::Args),
    /// List, rename and remove projects
    Project(project::Args),
    /// Search the transcripts of all chats
    Search(search::Args),
    /// Show what a terminal launch would be, and why it has its mode
    Explain(explain::Args),
    /// Bring settings over from another app
    Import(import::Args),
    /// Show or change a session's mode
    Mode(mode::Args),
    /// List the requests that wait for you
    Inbox(inbox::List),
    /// Allow a request, or answer a question
    Approve(inbox::Approve),
    /// Deny a request
    Deny(inbox::Deny),
    /// Show what the gate would decide about a call, and why
    Check(check::Args),
    /// Show what this project would run or allow, and trust it
    Trust(trust::Args),
    /// Show the decision log
    Log(log::Args),
    /// Check that the modes and the gate hold on your installed agents, at no token cost
    Doctor(doctor::Args),
    /// Print the script that completes these commands in a shell
    Completions(manual::Completions),
    #[command(hide = true)]
    ManPages(manual::Pages),
    #[command(name = reins_host::EXAMINE_ARGUMENT, hide = true)]
    Examine(doctor::Examine),
    #[command(name = reins_client::HOST_ARGUMENT, hide = true)]
    Host,
    #[command(name = reins_client::ssh::RELAY_ARGUMENT, hide = true)]
    Relay,
}

impl Command {
    /// The others use this machine's own files, ports or processes.
    fn works_remotely(&self) -> bool {
        match self {
            Self::Stop(_)
            | Self::Pair(_)
            | Self::Devices(_)
            | Self::Run(_)
            | Self::Send(_)
            | Self::Queue(_)
            | Self::Background(_)
            | Self::Wait(_)
            | Self::Term(_)
            | Self::Attach(_)
            | Self::Ls(_)
            | Self::Show(_)
            | Self::Rewind(_)
            | Self::Fork(_)
            | Self::History(_)
            | Self::Usage(_)
            | Self::Rename(_)
            | Self::Rm(_)
            | Self::Task(_)
            | Self::Project(_)
            | Self::Search(_)
            | Self::Explain(_)
            | Self::Mode(_)
            | Self::Inbox(_)
            | Self::Approve(_)
            | Self::Deny(_)
            | Self::Check(_)
            | Self::Trust(_)
            | Self::Log(_)
            | Self::Completions(_)
            | Self::ManPages(_)
            | Self::Doctor(_) => true,
            Self::Serve(_) | Self::Mcp(_) | Self::Import(_) | Self::Examine(_) | Self::Host | Self::Relay => {
                false
            }
        }
    }

    async fn run(self, target: &Target) -> Result<ExitCode> {
        if let Some(name) = target.name().filter(|_| !self.works_remotely()) {
            return Err(ErrorCode::Invalid.with(format!(
                "This command works only on its own machine. Log in with `ssh {name}` and run it there."
            )));
        }
        match self {
            Self::Serve(args) => serve::foreground(args).await,
            Self::Stop(args) => session::stop(args, target).await,
            Self::Pair(args) => pair::run(args, target).await,
            Self::Devices(args) => devices::run(args, target).await,
            Self::Run(args) => run::run(args, target).await,
            Self::Send(args) => send::run(args, target).await,
            Self::Queue(args) => queue::run(args, target).await,
            Self::Background(args) => background::run(args, target).await,
            Self::Wait(args) => wait::run(args, target).await,
            Self::Mcp(args) => mcp::run(args).await,
            Self::Term(args) => term::term(args, target).await,
            Self::Attach(args) => term::attach(args, target).await,
            Self::Ls(args) => ls::run(args, target).await,
            Self::Show(args) => show::run(args, target).await,
            Self::Rewind(args) => rewind::run(args, target).await,
            Self::Fork(args) => session::fork(args, target).await,
            Self::History(args) => history::run(args, target).await,
            Self::Usage(args) => usage::run(args, target).await,
            Self::Rename(args) => session::rename(args, target).await,
            Self::Rm(args) => session::remove(args, target).await,
            Self::Task(args) => task::run(args, target).await,
            Self::Project(args) => project::run(args, target).await,
            Self::Search(args) => search::run(args, target).await,
            Self::Explain(args) => explain::run(args, target).await,
            Self::Import(args) => import::run(args).await,
            Self::Mode(args) => mode::run(args, target).await,
            Self::Inbox(args) => inbox::list(args, target).await,
            Self::Approve(args) => inbox::approve(args, target).await,
            Self::Deny(args) => inbox::deny(args, target).await,
            Self::Check(args) => check::run(args, target).await,
            Self::Trust(args) => trust::run(args, target).await,
            Self::Log(args) => log::run(args, target).await,
            Self::Doctor(args) => doctor::run(args, target).await,
            Self::Completions(args) => manual::completions(args),
            Self::ManPages(args) => manual::pages(args),
            Self::Examine(args) => doctor::examine(args).await,
            Self::Host => serve::on_demand().await,
            Self::Relay => relay::run().await,
        }
    }
}

fn main() -> ExitCode {
    reins_monitor::supervise_if_asked();
    if let Some(code) = hook::run_if_asked() {
        return code;
    }
    let Cli { target, command } = Cli::parse();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| ErrorCode::System.with(format!("Cannot start: {error}.")));
    let result = runtime.and_then(|runtime| {
        let target = Target::of(target)?;
        let result = runtime.block_on(command.run(&target));
        // A read of the keyboard cannot be cancelled, and must not delay the exit.
        runtime.shutdown_background();
        result.map_err(|error| error.code.with(target.reword(&error.message)))
    });
    result.map(|code| if output::was_lost() { ExitCode::FAILURE } else { code }).unwrap_or_else(|error| {
        output::note(&format!("reins: {error}"));
        ExitCode::FAILURE
    })
}
