//! The handshake, the app's stream, the host itself, and projects.

use std::sync::Arc;

use reins_git::off_thread;
use reins_store::Fact;
use reins_types::{
    Result,
    app::{AppEvent, AppState, FolderListing, HostInfo, Project},
    commands::{self, *},
    wire::PROTOCOL,
};

use super::Connection;
use crate::{folders, host::Host, launcher::PLATFORM_SHELL, masking, streams::Joined};

impl Connection {
    pub async fn hello(&self, Hello { protocol, link }: Hello) -> Result<HostInfo> {
        if let Some(link) = link {
            self.host.page_connections.claim(link, &self.left);
        }
        if protocol != PROTOCOL {
            tracing::info!("A client speaks protocol {protocol}; this host speaks {PROTOCOL}");
        }
        let allowed = commands::ALL.iter().filter(|(_, access)| *access <= self.caller.access);
        Ok(HostInfo {
            protocol: PROTOCOL,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            capabilities: allowed.map(|(name, _)| (*name).to_owned()).collect(),
            pid: std::process::id(),
            run: self.host.run.clone(),
            shell: PLATFORM_SHELL,
            home: self.host.environment.home().to_owned(),
        })
    }

    pub async fn watch_app(&self, WatchApp { stream }: WatchApp) -> Result<()> {
        let host = self.host.clone();
        let (access, join) = (self.caller.access, move || join_app(host.clone()));
        let first = join();
        let opened = if access < Access::Owner {
            let follow =
                move |stream_sender, joined| masking::follow_app(access, stream_sender, joined, join);
            self.streams.open_after(stream, first, follow).await
        } else {
            self.streams
                .open_after(stream, first, |stream_sender, joined| stream_sender.follow(joined, join))
                .await
        };
        // After the snapshot, which would otherwise wait for each agent's `--version` to start.
        self.host.detection.begin();
        opened
    }

    pub async fn unwatch(&self, Unwatch { stream }: Unwatch) -> Result<()> {
        self.streams.close(stream);
        Ok(())
    }

    pub async fn serve_web(&self, ServeWeb { port }: ServeWeb) -> Result<String> {
        self.host.web.open(port)
    }

    pub async fn stop_host(&self, _: StopHost) -> Result<()> {
        self.host.sessions.stop_all().await;
        let host = self.host.clone();
        // From a task of its own, so that the reply is written first.
        tokio::spawn(async move {
            tokio::task::yield_now().await;
            host.exit.notify_one();
        });
        Ok(())
    }

    pub async fn offer_ssh_agent(&self, OfferSshAgent { socket }: OfferSshAgent) -> Result<()> {
        if let Some(agent) = self.host.ssh_agent.clone()
            && let Some(socket) = agent.add(&socket)
        {
            let left = self.left.clone();
            tokio::spawn(async move {
                left.cancelled().await;
                agent.remove(&socket);
            });
        }
        Ok(())
    }

    pub async fn finish_onboarding(&self, _: FinishOnboarding) -> Result<()> {
        self.host.db.set_fact(Fact::Onboarded, &true)?;
        self.host.app.publish(&AppEvent::Onboarded);
        Ok(())
    }

    pub async fn detect_agents(&self, _: DetectAgents) -> Result<()> {
        self.host.detection.again().await;
        Ok(())
    }

    pub async fn check_sign_in(&self, _: CheckSignIn) -> Result<()> {
        self.host.detection.check_sign_in();
        Ok(())
    }

    pub async fn list_projects(&self, _: ListProjects) -> Result<Vec<Project>> {
        self.host.projects.list()
    }

    pub async fn add_project(&self, AddProject { path }: AddProject) -> Result<Project> {
        let path = self.host.environment.resolve_folder(&path).await?;
        self.host.projects.add(&path)?;
        Ok(folders::named(path))
    }

    pub async fn remove_project(&self, RemoveProject { path, accepted }: RemoveProject) -> Result<()> {
        self.host.tasks.remove_project(&path, accepted.as_deref()).await
    }

    pub async fn rename_project(&self, RenameProject { path, name }: RenameProject) -> Result<()> {
        self.host.projects.rename(&path, &name)
    }

    pub async fn list_folders(&self, ListFolders { path }: ListFolders) -> Result<FolderListing> {
        let path = self.host.environment.resolve_folder(path.as_deref().unwrap_or("~")).await?;
        off_thread(move || folders::list(path)).await?
    }

    pub async fn find_repository(&self, FindRepository { folder }: FindRepository) -> Result<String> {
        let folder = self.host.environment.resolve_folder(&folder).await?;
        Ok(folders::repository(folder.as_ref()).display().to_string())
    }

    pub async fn find_files(&self, FindFiles { folder, query }: FindFiles) -> Result<Vec<String>> {
        let folder = self.host.environment.resolve_folder(&folder).await?;
        self.host.file_index.find(&folder, query).await
    }
}

async fn join_app(host: Arc<Host>) -> Result<Joined<AppEvent>> {
    let mut state = AppState {
        onboarded: host.db.fact(Fact::Onboarded)?.unwrap_or(false),
        settings: (*host.settings.current()).clone(),
        agents: host.detection.agents(),
        projects: host.projects.list()?,
        tasks: vec![],
        sessions: vec![],
    };
    let subscription = host.app.subscribe();
    (state.sessions, state.tasks) = tokio::try_join!(host.records.list(), host.worktrees.list())?;
    // The snapshot does not wait for the tasks' folders. What has become of them follows as events.
    tokio::spawn(
        async move { host.worktrees.check_all().await.inspect_err(|error| tracing::warn!("{error}")) },
    );
    Ok((vec![AppEvent::Snapshot { state }], subscription))
}
