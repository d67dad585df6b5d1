//! Repository trust, and the rules in the person's own agent configuration.

use reins_types::{
    Result,
    commands::*,
    launch::LaunchRequest,
    trust::{ClaudeRules, Trust},
};

use crate::{connection::Connection, sessions::Live, trust};

impl Connection {
    pub async fn get_trust(&self, GetTrust { folder }: GetTrust) -> Result<Trust> {
        let services = &self.host.services;
        let folder = services.resolve_folder(&folder)?;
        let mut trust = services.trust_of(&folder).await?;
        // A chat follows by itself between turns.
        let bound = self.running_in(&folder).filter(|live| match live {
            Live::Terminal(_) => true,
            Live::Chat(chat) => chat.is_at_work(),
        });
        trust.behind = bound.filter(|live| live.gate().is_behind()).map(|it| it.entry().id.clone()).collect();
        Ok(trust)
    }

    pub async fn trust_project(&self, TrustProject { folder, shown }: TrustProject) -> Result<Trust> {
        let folder = self.host.services.resolve_folder(&folder)?;
        self.host.services.trust(&folder, shown).await?;
        self.follow_trust(folder).await
    }

    pub async fn revoke_trust(&self, RevokeTrust { folder }: RevokeTrust) -> Result<Trust> {
        let folder = self.host.services.resolve_folder(&folder)?;
        self.host.services.revoke_trust(&folder)?;
        self.follow_trust(folder).await
    }

    pub async fn list_allowed(&self, ListAllowed { session }: ListAllowed) -> Result<Vec<String>> {
        let request = self.host.sessions.get(&session)?.entry().record().launch;
        Ok(self.explain_launch(ExplainLaunch { request }).await?.allowed)
    }

    pub async fn read_claude_rules(&self, _: ReadClaudeRules) -> Result<ClaudeRules> {
        let services = &self.host.services;
        let request = LaunchRequest { agent: "claude".into(), ..Default::default() };
        let launch = services.compose(&request, Default::default()).await?;
        trust::claude_rules(&services.variables_of(&launch).await)
    }

    async fn follow_trust(&self, folder: String) -> Result<Trust> {
        for live in self.running_in(&folder) {
            if let Live::Chat(chat) = live {
                chat.follow_trust();
            }
        }
        self.get_trust(GetTrust { folder }).await
    }

    /// The running sessions that share the folder's trust.
    fn running_in(&self, folder: &str) -> impl Iterator<Item = Live> {
        let services = &self.host.services;
        let project = services.project_of(folder);
        self.host.sessions.loaded().into_iter().filter(move |live| {
            let session = live.entry().session();
            session.running && services.project_of(&session.folder) == project
        })
    }
}
