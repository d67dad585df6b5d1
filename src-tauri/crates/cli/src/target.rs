//! Which host a command is for: this machine's, or with `--host` another's. Nothing of this machine's folders or
//! settings is used for another.

use std::{process::ExitCode, time::Duration};

use reins_client::{
    Client, Incoming, Profile,
    ssh::{Forward, Prompts, Remote},
};
use reins_types::{
    Error, ErrorCode, Result,
    commands::{ListFolders, StopHost},
};
use tokio::time::{Instant, sleep};

use crate::{connect, output, serve, wait};

/// Firewalls commonly block whoever opens six SSH connections in half a minute.
const FIRST_RETRY: Duration = Duration::from_secs(1);
const LONGEST_RETRY: Duration = Duration::from_secs(15);
const GIVE_UP: Duration = Duration::from_secs(600);

#[derive(clap::Args)]
pub struct Args {
    /// Work on another machine's host, by the name that `ssh` knows it by
    #[arg(long, value_name = "NAME")]
    host: Option<String>,
    /// The folder on that machine: a full path, or one from its home folder
    #[arg(long, value_name = "PATH", requires = "host")]
    folder: Option<String>,
    /// How to run reins there [default: from its PATH, ~/.cargo/bin or ~/.local/bin]
    #[arg(long, value_name = "COMMAND", requires = "host")]
    host_command: Option<String>,
}

pub struct Target {
    remote: Option<Remote>,
    folder: Option<String>,
}

impl Target {
    pub fn of(Args { host, folder, host_command }: Args) -> Result<Self> {
        Ok(Self { remote: host.map(|name| Remote::new(&name, host_command.as_deref())).transpose()?, folder })
    }

    pub fn name(&self) -> Option<&str> {
        self.remote.as_ref().map(Remote::name)
    }

    pub async fn connect(&self) -> Result<(Client, Incoming)> {
        let Some(remote) = &self.remote else { return connect::host().await };
        // The remote host cannot see who is at this end, and would treat an agent as the person.
        if let Some((own, _)) = Client::connect(&Profile::current()?).await?
            && wait::is_agent(&own).await?
        {
            return Err(ErrorCode::Forbidden.with("An agent may not use --host. Ask the person to do it."));
        }
        remote.connect(prompts()).await
    }

    /// `None` for this machine's own port. Call it after [`Self::connect`].
    pub async fn forward(&self, port: u16) -> Result<Option<Forward>> {
        let Some(remote) = &self.remote else { return Ok(None) };
        remote.forward(port, prompts()).await.map(Some)
    }

    /// The folder to work in, as its own machine spells it.
    pub async fn folder(&self, client: &Client) -> Result<String> {
        let Some(name) = self.name() else { return connect::current_folder() };
        let path = match &self.folder {
            Some(path) if path.starts_with(['/', '~']) => path.clone(),
            Some(path) if !path.is_empty() => format!("~/{path}"),
            _ => {
                let how = format!("Name the folder on {name}: put --folder PATH after --host {name}.");
                return Err(ErrorCode::Invalid.with(how));
            }
        };
        let found = client.call(ListFolders { path: Some(path) }).await;
        Ok(found.map_err(|error| error.code.with(format!("On {name}: {error}")))?.path)
    }

    /// Whether the work behind this failure goes on, and can be joined again.
    pub fn has_dropped(&self, error: &Error) -> bool {
        self.remote.is_some() && error.code == ErrorCode::Disconnected
    }

    /// Keeps trying while the machine is out of reach, and says so. It never prompts: the keyboard is in use.
    pub async fn reconnect(&self) -> Result<(Client, Incoming)> {
        let Some(remote) = &self.remote else { return connect::host().await };
        output::note(&format!("reins: The link to {} was lost. Reconnecting…", remote.name()));
        let (deadline, mut pause) = (Instant::now() + GIVE_UP, FIRST_RETRY);
        loop {
            sleep(pause).await;
            match remote.connect(Prompts::Never).await {
                Err(error) if self.has_dropped(&error) && Instant::now() < deadline => {}
                ended => return ended.inspect(|_| output::note("reins: Reconnected.")),
            }
            pause = LONGEST_RETRY.min(pause * 2);
        }
    }

    /// Points the commands that a message suggests at this host.
    pub fn reword(&self, message: &str) -> String {
        match self.name() {
            Some(name) => message.replace("`reins ", &format!("`reins --host {name} ")),
            None => message.to_owned(),
        }
    }

    pub fn note(&self, message: &str) {
        output::note(&self.reword(message));
    }

    pub async fn stop(&self) -> Result<ExitCode> {
        if self.remote.is_none() {
            return serve::stop().await;
        }
        let (client, mut incoming) = self.connect().await?;
        client.call(StopHost {}).await?;
        while incoming.frame().await.is_some() {}
        Ok(ExitCode::SUCCESS)
    }
}

fn prompts() -> Prompts {
    if output::is_attended() { Prompts::AtTerminal(output::prompt) } else { Prompts::Never }
}
