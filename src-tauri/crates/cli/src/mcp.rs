//! `reins mcp`: workers as MCP tools, on standard input and output. It decides nothing: the host knows whose
//! process this is, and what that session may do.

use std::{ffi::OsString, process::ExitCode};

use reins_client::{Client, Profile};
use reins_types::{ErrorCode, Result, commands::*, worker::SERVER};
use rmcp::{
    RoleServer, ServerHandler, ServiceExt,
    handler::server::wrapper::Parameters,
    model::{Implementation, ServerCapabilities, ServerConfig},
    schemars::{self, JsonSchema},
    service::RequestContext,
    tool, tool_handler, tool_router,
};
use serde::Deserialize;
use serde_json::Value;

use crate::wait::summary;

const WAIT_SECONDS: u32 = 600;

#[derive(clap::Args)]
pub struct Args {
    /// The profile's data folder, for an agent that does not pass its environment on
    #[arg(hide = true)]
    data: Option<OsString>,
}

pub async fn run(Args { data }: Args) -> Result<ExitCode> {
    let failed =
        |error: &dyn std::fmt::Display| ErrorCode::System.with(format!("The MCP server ended: {error}."));
    let profile = data.map_or_else(Profile::current, |data| Profile::locate(Some(data)))?;
    let server = Workers { profile }.serve(rmcp::transport::stdio()).await.map_err(|error| failed(&error))?;
    server.waiting().await.map_err(|error| failed(&error))?;
    Ok(ExitCode::SUCCESS)
}

struct Workers {
    profile: Profile,
}

type Context = RequestContext<RoleServer>;
/// Either is text for the model.
type Reply = Result<String, String>;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Start {
    /// All that the worker needs to know. It does not see your conversation.
    prompt: String,
    /// The id of an installed agent that can chat, such as "claude", "codex" or "gemini". Default: the agent that you are.
    agent: Option<String>,
    /// "ask", "accept-edits", "auto" or "bypass". Best left out: one looser than yours needs the user's approval.
    mode: Option<String>,
    /// Work in your own folder, sharing its files. Default: a new git worktree, branched from the last commit.
    #[serde(default)]
    in_place: bool,
}

#[derive(Deserialize, JsonSchema)]
struct Message {
    /// The worker's session id.
    worker: String,
    message: String,
}

#[derive(Deserialize, JsonSchema)]
struct Wait {
    /// The worker's session id.
    worker: String,
    /// Return after so many seconds even if it is still at work. Default: 600.
    seconds: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
struct Diff {
    /// The worker's session id.
    worker: String,
    /// Only this file, from the top of the repository.
    path: Option<String>,
}

#[tool_router]
impl Workers {
    #[tool(
        description = "Start another coding agent on a job, in a session that the user can see. Returns at once."
    )]
    async fn start_worker(&self, Parameters(start): Parameters<Start>, context: Context) -> Reply {
        let mode = start
            .mode
            .map(|mode| mode.parse())
            .transpose()
            .map_err(|error: reins_types::Error| error.message)?;
        let start = StartWorker { agent: start.agent, prompt: start.prompt, mode, own_task: !start.in_place };
        Ok(summary(&self.call(start, context).await?).to_string())
    }

    #[tool(description = "Send one of your workers another message. It is queued if the worker is busy.")]
    async fn message_worker(&self, Parameters(send): Parameters<Message>, context: Context) -> Reply {
        let send = MessageChat { session: send.worker, text: send.message, unattended: false };
        Ok(summary(&self.call(send, context).await?).to_string())
    }

    #[tool(
        description = "Wait until one of your workers has finished, and get its status and its last message."
    )]
    async fn wait_for_worker(&self, Parameters(wait): Parameters<Wait>, context: Context) -> Reply {
        let wait = AwaitChat { session: wait.worker, seconds: wait.seconds.or(Some(WAIT_SECONDS)) };
        Ok(summary(&self.call(wait, context).await?).to_string())
    }

    #[tool(description = "List the workers that you have started, with the status and last message of each.")]
    async fn list_workers(&self, context: Context) -> Reply {
        Ok(self.call(ListWorkers {}, context).await?.iter().map(summary).collect::<Value>().to_string())
    }

    #[tool(description = "Read what has changed in a worker's folder, as a unified diff.")]
    async fn read_worker_diff(&self, Parameters(diff): Parameters<Diff>, context: Context) -> Reply {
        let diff = self.call(ReadWorkerDiff { session: diff.worker, path: diff.path }, context).await?;
        Ok(if diff.is_empty() { "Nothing has changed.".to_owned() } else { diff })
    }

    /// Each call has a connection of its own, so that giving one up withdraws its request.
    async fn call<C: Command>(&self, command: C, context: Context) -> Result<C::Result, String> {
        let connection = Client::connect(&self.profile).await.map_err(|error| error.message)?;
        let (client, _) = connection.ok_or("Reins is not running.")?;
        let result = context.ct.run_until_cancelled(client.call(command)).await;
        result.ok_or("The call was cancelled.")?.map_err(|error| error.message)
    }
}

#[tool_handler]
impl ServerHandler for Workers {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(SERVER, env!("CARGO_PKG_VERSION")))
    }
}
