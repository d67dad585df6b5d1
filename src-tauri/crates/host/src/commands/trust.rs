//! Repository trust, and the rules in the person's own agent configuration.

use reins_types::{
    Result,
    commands::*,
    launch::LaunchRequest,
    trust::{OfferedRules, Trust},
};

use super::Connection;
use crate::sessions::LiveSession;

impl Connection {
    pub async fn get_trust(&self, GetTrust { folder }: GetTrust) -> Result<Trust> {
        let host = &self.host;
        let folder = host.environment.resolve_folder(&folder).await?;
        let mut trust = host.trust.trust_of(&folder).await?;
        // A chat follows by itself between turns.
        let bound = self.running_in(&folder).filter(|live| match live {
            LiveSession::Terminal(_) => true,
            LiveSession::Chat(chat) => chat.is_at_work(),
        });
        for live in Vec::from_iter(bound) {
            if live.gate().is_behind().await {
                trust.behind.push(live.record().id().clone());
            }
        }
        Ok(trust)
    }

    pub async fn trust_project(&self, TrustProject { folder, shown }: TrustProject) -> Result<Trust> {
        let folder = self.host.environment.resolve_folder(&folder).await?;
        self.host.trust.trust(&folder, shown).await?;
        self.follow_trust(folder).await
    }

    pub async fn revoke_trust(&self, RevokeTrust { folder }: RevokeTrust) -> Result<Trust> {
        let folder = self.host.environment.resolve_folder(&folder).await?;
        self.host.trust.revoke_trust(&folder)?;
        self.follow_trust(folder).await
    }

    pub async fn list_allowed(&self, ListAllowed { session }: ListAllowed) -> Result<Vec<String>> {
        let request = self.host.sessions.get(&session)?.record().stored().next_launch();
        Ok(self.explain_launch(ExplainLaunch { request }).await?.allowed)
    }

    pub async fn list_offered_rules(&self, _: ListOfferedRules) -> Result<Vec<OfferedRules>> {
        let (launcher, mut offered) = (&self.host.launcher, Vec::new());
        for driver in reins_agents::DRIVERS {
            let agent = driver.vendor().id;
            for account in launcher.account_names(agent).await {
                let request =
                    LaunchRequest { agent: agent.into(), account: Some(account), ..Default::default() };
                // An agent whose Arguments have a mistake cannot be launched, and its own page says so.
                let Ok(launch) = launcher.compose(&request, Default::default()).await else { continue };
                offered.extend(driver.offered_rules(&launcher.variables_of(&launch).await).map(
                    |mut rules| {
                        rules.agent.extend(launch.account.map(|name| format!(" ({name})")));
                        rules
                    },
                ));
            }
        }
        Ok(offered)
    }

    async fn follow_trust(&self, folder: String) -> Result<Trust> {
        for live in self.running_in(&folder) {
            if let LiveSession::Chat(chat) = live {
                chat.follow_trust();
            }
        }
        self.get_trust(GetTrust { folder }).await
    }

    /// The running sessions that share the folder's trust.
    fn running_in(&self, folder: &str) -> impl Iterator<Item = LiveSession> {
        let host = &self.host;
        let project = host.trust.project_of(folder);
        self.host.sessions.loaded().into_iter().filter(move |live| {
            let session = live.record().session();
            session.running && host.trust.project_of(&session.folder) == project
        })
    }
}
