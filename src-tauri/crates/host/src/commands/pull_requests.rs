//! Pull requests, and tasks that start from a link.

use reins_types::{
    ErrorCode, Result,
    commands::*,
    pull_request::{Linked, Proposal, PullRequest, PullRequestDetails, PullRequestText},
    task::Task,
};

use super::Connection;
use crate::{
    tasks::pull_requests::{drafted_text, drafting_request},
    workers::draft::Subject,
};

impl Connection {
    pub async fn read_link(&self, ReadLink { link }: ReadLink) -> Result<Linked> {
        self.host.pull_requests.linked(&link).await
    }

    pub async fn create_linked_task(&self, params: CreateLinkedTask) -> Result<Task> {
        self.host.pull_requests.create_task(params).await
    }

    pub async fn trust_fork(&self, TrustFork { task }: TrustFork) -> Result<Task> {
        self.host.tasks.trust_fork(&task).await
    }

    pub async fn refresh_pull_requests(&self, _: RefreshPullRequests) -> Result<()> {
        self.host.pull_requests.look().await
    }

    pub async fn read_pull_request(&self, params: ReadPullRequest) -> Result<Option<PullRequestDetails>> {
        self.host.pull_requests.details(&params.task).await
    }

    pub async fn propose_pull_request(&self, params: ProposePullRequest) -> Result<Proposal> {
        self.host.pull_requests.propose(&params.task).await
    }

    pub async fn draft_pull_request(&self, params: DraftPullRequest) -> Result<PullRequestText> {
        let DraftPullRequest { task, body, agent } = params;
        let folder = self.host.db.task(&task)?.folder;
        let answer = self.host.workers.draft(&folder, agent, &drafting_request(&body), Subject::Task).await?;
        Ok(drafted_text(&answer, &body))
    }

    pub async fn create_pull_request(&self, params: CreatePullRequest) -> Result<PullRequest> {
        self.host.pull_requests.create(params).await
    }

    pub async fn read_feedback(&self, ReadFeedback { task, about }: ReadFeedback) -> Result<String> {
        self.host.pull_requests.feedback(&task, about).await
    }

    pub async fn await_checks(&self, AwaitChecks { task }: AwaitChecks) -> Result<PullRequest> {
        let ended = self.left.run_until_cancelled(self.host.pull_requests.await_checks(&task)).await;
        ended.unwrap_or_else(|| Err(ErrorCode::Disconnected.with("The client has left.")))
    }

    pub async fn claim_checks(&self, ClaimChecks { task }: ClaimChecks) -> Result<bool> {
        // As with requests, a device must not take the notification from the computer's windows.
        Ok(self.caller.device.is_some() || self.host.pull_requests.claim_announcement(&task))
    }

    pub async fn mark_pull_request_ready(&self, params: MarkPullRequestReady) -> Result<PullRequest> {
        self.host.pull_requests.mark_ready(&params.task).await
    }

    pub async fn merge_pull_request(&self, params: MergePullRequest) -> Result<PullRequest> {
        self.host.pull_requests.merge(params).await
    }

    pub async fn tidy_pull_request(&self, TidyPullRequest { task }: TidyPullRequest) -> Result<String> {
        self.host.pull_requests.tidy(&task).await
    }
}
