//! `reins task pr`: opens a task's pull request, shows it, and takes it on to the merge.

use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use reins_client::Client;
use reins_types::{
    ErrorCode, Result,
    commands::*,
    pull_request::{CheckState, Feedback, MergeMethod, PullRequest, PullRequestDetails},
    task::Task,
};
use serde_json::json;

use crate::{
    output::{self, Format},
    warnings::Warnings,
};

#[derive(clap::Args)]
pub struct Args {
    pub name: String,
    #[command(flatten)]
    text: Text,
    #[command(flatten)]
    action: Action,
    #[command(flatten)]
    warnings: Warnings,
}

#[derive(clap::Args, Default, PartialEq)]
#[group(id = "text", conflicts_with = "action")]
struct Text {
    /// [default: from the commit, the issue or the first prompt]
    #[arg(long, allow_hyphen_values = true)]
    title: Option<String>,
    /// [default: the repository's template, or from the commits]
    #[arg(long, allow_hyphen_values = true)]
    body: Option<String>,
    /// Have the task's agent write the title and fill in the body
    #[arg(long)]
    write: bool,
    /// Open it as a draft
    #[arg(long)]
    draft: bool,
}

#[derive(clap::Args, Default, PartialEq)]
#[group(id = "action", multiple = false)]
struct Action {
    /// Only show it, and fail if there is none
    #[arg(long)]
    view: bool,
    /// Wait for its checks, and fail if one does
    #[arg(long)]
    wait: bool,
    /// Print why its checks failed, as a message for an agent
    #[arg(long)]
    failures: bool,
    /// Print its open review comments, as a message for an agent
    #[arg(long)]
    comments: bool,
    /// Mark a draft as ready for review
    #[arg(long)]
    ready: bool,
    /// Merge it on GitHub [default: in your usual way there]
    #[arg(long, value_name = "HOW", require_equals = true, value_parser = methods())]
    merge: Option<Option<MergeMethod>>,
    /// Once it is merged, remove the task and delete its branch, on GitHub too
    #[arg(long)]
    tidy: bool,
}

fn methods() -> impl TypedValueParser<Value = MergeMethod> {
    PossibleValuesParser::new(["merge", "squash", "rebase"])
        .try_map(|name| serde_json::from_value(json!(name)))
}

pub async fn run(client: &Client, task: Task, args: Args, format: Format) -> Result<ExitCode> {
    let (Args { text, action, warnings, .. }, id) = (args, || task.id.clone());
    if action.failures || action.comments {
        let about = if action.failures { Feedback::FailedChecks } else { Feedback::Comments };
        return Ok(print(&client.call(ReadFeedback { task: id(), about }).await?, format));
    } else if action.tidy {
        return Ok(print(&client.call(TidyPullRequest { task: id() }).await?, format));
    } else if action.wait {
        client.call(AwaitChecks { task: id() }).await?;
    } else if action.ready {
        client.call(MarkPullRequestReady { task: id() }).await?;
    } else if let Some(method) = action.merge {
        warnings
            .call(client, |accepted| MergePullRequest { task: id(), method, head: None, accepted })
            .await?;
    } else if !action.view {
        // Where GitHub cannot be used, opening still pushes, and gives the remote's link.
        let known = client.call(ReadPullRequest { task: id() }).await;
        let has_one = task.pull_request.as_ref().is_some_and(PullRequest::is_open);
        match if has_one { known? } else { known.unwrap_or_default() } {
            Some(known) if known.pull_request.is_open() && text != Text::default() => {
                let url = known.pull_request.url;
                return Err(ErrorCode::Invalid.with(format!("The task already has {url}. Edit it there.")));
            }
            Some(known) if text == Text::default() => return Ok(show(&known, format)),
            _ => open(client, &task, text, &warnings).await?,
        }
    }

    let details = client.call(ReadPullRequest { task: id() }).await?.ok_or_else(|| {
        ErrorCode::NotFound
            .with(format!("The task {} has no pull request. `reins task pr NAME` opens one.", task.name))
    })?;
    let shown = show(&details, format);
    let is_unsure = details.pull_request.stale.is_some();
    let has_passed = !is_unsure && details.checks.iter().all(|check| check.state >= CheckState::Passed);
    Ok(if action.wait && !has_passed { ExitCode::FAILURE } else { shown })
}

async fn open(client: &Client, task: &Task, text: Text, warnings: &Warnings) -> Result<()> {
    let Text { mut title, mut body, write, draft } = text;
    if write {
        let start = match body {
            Some(body) => body,
            None => {
                let proposal = client.call(ProposePullRequest { task: task.id.clone() }).await?;
                proposal.bodies.into_iter().next().map(|body| body.text).unwrap_or_default()
            }
        };
        let written =
            client.call(DraftPullRequest { task: task.id.clone(), body: start, agent: None }).await?;
        (title, body) = (title.or(Some(written.title)), Some(written.body));
    }
    let create = |accepted| CreatePullRequest {
        task: task.id.clone(),
        title: title.clone(),
        body: body.clone(),
        draft,
        commit_message: None,
        accepted,
    };
    warnings.call(client, create).await?;
    if client.call(ListChanges { folder: task.worktree.clone() }).await?.uncommitted > 0 {
        output::note("reins: The task's uncommitted changes are not in the pull request.");
    }
    Ok(())
}

fn print(text: &str, format: Format) -> ExitCode {
    match format {
        Format::Json => output::json(&json!({ "text": text })),
        Format::Text => output::line(text.trim_end()),
    }
    ExitCode::SUCCESS
}

fn show(
    PullRequestDetails { pull_request, checks, comments, .. }: &PullRequestDetails,
    format: Format,
) -> ExitCode {
    let PullRequest { number, url, title, state, base, head, review, obstacle, stale, .. } = pull_request;
    stale.iter().for_each(|cause| output::note(&format!("reins: {cause}")));
    if format == Format::Json {
        output::json(&json!({
            "number": number, "url": url, "title": title, "state": state, "base": base, "head": head,
            "checks": checks, "review": review, "comments": comments, "obstacle": obstacle,
        }));
        return ExitCode::SUCCESS;
    }
    let facts = [
        Some(output::word(state)),
        pull_request.checks.as_ref().map(|checks| checks.summary.clone()),
        review.map(output::word),
        (!comments.is_empty()).then(|| format!("open comments: {}", comments.len())),
        obstacle.map(output::word),
    ];
    let facts = Vec::from_iter(facts.into_iter().flatten()).join(", ");
    output::line(&format!("{url}\n#{number} {} ({facts})", output::one_line(title)));
    output::table(
        checks.iter().map(|it| [output::word(it.state), it.name.clone(), it.url.clone().unwrap_or_default()]),
    );
    ExitCode::SUCCESS
}
