//! The hook, the inbox, rules and the decision log.

use futures_util::future::ready;
use reins_store::Db;
use reins_types::{
    ErrorCode, Result,
    chat::Answer,
    commands::*,
    inbox::{InboxEvent, InboxItem},
    log::{LogEntry, LogEvent, SuggestedRule},
    rules::{Checked, ProjectRules, RuleChange, RuleScope},
    session::Session,
};

use super::Connection;

/// How often something must have been approved for a rule to be suggested.
const OFTEN: u32 = 3;

impl Connection {
    pub async fn hook(&self, Hook { input }: Hook) -> Result<String> {
        let outsider = || ErrorCode::Forbidden.with("Only an agent that Reins started can call its hook.");
        let live = self.host.sessions.get(self.caller.session.as_ref().ok_or_else(outsider)?)?;
        let payload = serde_json::from_str(&input)
            .map_err(|error| ErrorCode::Invalid.with(format!("The hook's input is not JSON: {error}.")))?;
        // An agent that has stopped waiting kills its hook, which withdraws the request.
        let reply = self.left.run_until_cancelled(live.hook(&payload)).await;
        Ok(reply.ok_or_else(outsider)??.to_string())
    }

    pub async fn check_call(&self, CheckCall { folder, mode, tool, subject }: CheckCall) -> Result<Checked> {
        let folder = self.host.environment.resolve_folder(&folder).await?;
        self.host.policies.check(&folder, mode, &reins_agents::call_named(&tool, &subject)).await
    }

    pub async fn list_inbox(&self, _: ListInbox) -> Result<Vec<InboxItem>> {
        Ok(self.host.records.open_requests())
    }

    pub async fn watch_inbox(&self, WatchInbox { stream }: WatchInbox) -> Result<()> {
        let host = self.host.clone();
        let join = move || {
            let snapshot = InboxEvent::Snapshot { items: host.records.open_requests() };
            ready(Ok((vec![snapshot], host.records.inbox.subscribe())))
        };
        self.streams
            .open_after(stream, join(), |stream_sender, joined| stream_sender.follow(joined, join))
            .await
    }

    pub async fn answer_request(
        &self,
        AnswerRequest { session, position, answer }: AnswerRequest,
    ) -> Result<()> {
        let live = self.host.sessions.get(&session)?;
        // A device that may only approve gives no lasting permission, since that would remain after it is revoked.
        let escalation = match answer {
            Answer::AllowAlways { .. } => Some("save rules"),
            Answer::AllowSession => Some("allow anything for a whole session"),
            Answer::AllowOnce => {
                live.record().open_request(position)?.item.loosens.then_some("give a worker a looser mode")
            }
            Answer::Deny { .. } | Answer::Replies { .. } => None,
        };
        if let Some(what) = escalation.filter(|_| self.caller.access < Access::Control) {
            return Err(
                ErrorCode::Forbidden.with(format!("This device may answer requests, but not {what}."))
            );
        }
        live.gate().answer(position, answer)
    }

    pub async fn would_allow(&self, WouldAllow { session, position, rules }: WouldAllow) -> Result<bool> {
        Ok(self.host.sessions.get(&session)?.gate().would_allow(position, rules))
    }

    pub async fn claim_notification(&self, params: ClaimNotification) -> Result<bool> {
        // A device always shows its own alert, and must not take the notification from the computer's windows.
        let live = self.host.sessions.get(&params.session)?;
        Ok(self.caller.device.is_some() || live.record().claim_notification(params.position))
    }

    pub async fn get_project_rules(
        &self,
        GetProjectRules { folder }: GetProjectRules,
    ) -> Result<ProjectRules> {
        let folder = self.host.environment.resolve_folder(&folder).await?;
        Ok(self.host.rule_files.nearest(&folder).state.clone())
    }

    pub async fn change_project_rules(&self, params: ChangeProjectRules) -> Result<ProjectRules> {
        let host = &self.host;
        let folder = host.environment.resolve_folder(&params.folder).await?;
        host.policies.change_rules(RuleScope::Project, &folder, &params.changes)?;
        for change in &params.changes {
            if let RuleChange::Remove { rule, .. } = change {
                let sessions = self.host.sessions.loaded();
                let here = sessions.iter().filter(|live| {
                    host.trust.project_of(&live.record().session().folder) == host.trust.project_of(&folder)
                });
                here.for_each(|live| live.gate().forget_rule(rule.trim()));
            }
        }
        Ok(host.rule_files.nearest(&folder).state.clone())
    }

    pub async fn suggest_rules(&self, _: SuggestRules) -> Result<Vec<SuggestedRule>> {
        let mut suggested = self.host.db.in_background(|db| db.often_approved(OFTEN)).await?;
        let settings = &self.host.settings.current().settings;
        let saved = || settings.projects.values().map(|it| &it.allow).chain([&settings.permission.allow]);
        suggested.retain(|suggestion| !saved().any(|allow| allow.contains(&suggestion.rule)));
        Ok(suggested)
    }

    pub async fn starter_rules(&self, StarterRules { session }: StarterRules) -> Result<Vec<String>> {
        let host = &self.host;
        let session = host.db.session(&session)?.session;
        if host.worktrees.holds_stranger(&session.folder) {
            return Ok(Vec::new());
        }
        let policy = host.policies.at(&session.folder, Default::default());
        let find = move |db: &Db| {
            let rules = policy.starter_rules();
            let is_earlier = |other: &Session| {
                other.project == session.project && other.mode.is_some() && other.created < session.created
            };
            Ok(if rules.is_empty() || db.sessions()?.iter().any(is_earlier) { Vec::new() } else { rules })
        };
        host.db.in_background(find).await
    }

    pub async fn read_log(&self, ReadLog { filter }: ReadLog) -> Result<Vec<LogEntry>> {
        let now = (self.host.now)();
        let read = move |db: &Db| {
            // The log can be read on a full disk too.
            db.drop_old_decisions(now).ok();
            db.decisions(&filter)
        };
        self.host.db.in_background(read).await
    }

    pub async fn watch_log(&self, WatchLog { stream }: WatchLog) -> Result<()> {
        let decisions = self.host.records.log.feed.clone();
        let join = move || ready(Ok((vec![LogEvent::Snapshot], decisions.subscribe())));
        self.streams
            .open_after(stream, join(), |stream_sender, joined| stream_sender.follow(joined, join))
            .await
    }
}
