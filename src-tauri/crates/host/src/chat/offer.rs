//! The models and commands of an agent that has had no chat yet. It is started as for a chat, in an empty folder, and
//! ended before it is given a message.

use std::time::Duration;

use reins_agents::{Adapter, Input, Output, Setup};
use reins_process::Piped;
use reins_store::Fact;
use reins_types::{ErrorCode, PermissionMode, Result, chat::Offer, launch::LaunchRequest, session::Surface};
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader},
    time::{Instant, timeout_at},
};

use super::ChatContext;
use crate::{ids::new_id, launcher::stderr_tail};

const READY_WITHIN: Duration = Duration::from_secs(60);
/// Some agents list their commands just after they are ready, and some never do.
const REST_WITHIN: Duration = Duration::from_secs(2);
const MAX_OUTPUT: u64 = 16 << 20;

impl ChatContext {
    pub async fn ask_for_offer(&self, agent: String, account: Option<String>) -> Result<Offer> {
        let failed = |cause: String| {
            ErrorCode::AgentFailed.with(format!("The agent did not list its models. {cause}"))
        };
        let empty = tempfile::Builder::new().prefix("reins-models-").tempdir();
        let empty = empty.map_err(|error| failed(error.to_string()))?;
        let folder = self.launcher.environment.resolve_folder(&empty.path().to_string_lossy()).await?;
        let (mode, id) = (PermissionMode::Ask, new_id());
        let request = LaunchRequest {
            agent,
            account,
            surface: Surface::Chat,
            mode: Some(mode),
            folder: Some(folder.clone()),
            ..Default::default()
        };
        let prepared = self.launcher.prepare(&request).await?;
        let (agent, args) = (prepared.agent.id.clone(), prepared.launch.other_args.clone());
        let mut adapter = reins_agents::adapter(Setup { agent, args, folder, mode, ..Default::default() });
        let mut spec = prepared.spec(&id, [prepared.launch.command.clone(), adapter.arguments()].concat())?;
        spec.env.extend(adapter.environment());
        self.secrets.learn(&spec.env);
        let listed = async {
            let Piped { stdin, stdout, stderr, tree } =
                reins_process::spawn_piped(&spec).map_err(|error| failed(error.to_string()))?;
            let complaints = tokio::spawn(stderr_tail(stderr));
            let listed = listen(&mut *adapter, stdin, stdout).await;
            tree.stop().await;
            listed?.ok_or(failed(complaints.await.unwrap_or_default()))
        };
        let offer = listed.await.map_err(|error| self.secrets.hide_in_error(error));
        self.launcher.remove_private_files(&id);
        offer.and_then(|offer| self.db.set_fact(Fact::Offer(&prepared.agent.id, ""), &offer).map(|()| offer))
    }
}

/// `None` if the agent never became ready.
async fn listen(
    adapter: &mut dyn Adapter,
    mut input: impl AsyncWrite + Unpin,
    output: impl AsyncRead + Unpin,
) -> Result<Option<Offer>> {
    let (mut lines, mut outputs) =
        (BufReader::new(output.take(MAX_OUTPUT)).lines(), adapter.handle(Input::Start));
    let (mut offer, mut is_ready, mut deadline) = (Offer::default(), false, Instant::now() + READY_WITHIN);
    loop {
        for output in outputs {
            match output {
                Output::Write(line) => drop(input.write_all((line + "\n").as_bytes()).await),
                Output::Models(models) => offer.models = models,
                Output::Commands(commands) => offer.commands = commands,
                Output::Ready => (is_ready, deadline) = (true, Instant::now() + REST_WITHIN),
                Output::Fatal(error) => return Err(error),
                _ => {}
            }
        }
        if is_ready && !offer.models.is_empty() && !offer.commands.is_empty() {
            return Ok(Some(offer));
        }
        let Ok(Ok(Some(line))) = timeout_at(deadline, lines.next_line()).await else {
            return Ok(is_ready.then_some(offer));
        };
        outputs = adapter.handle(Input::Line(&line));
    }
}
