//! `reins inbox`, `approve` and `deny`.

use std::process::ExitCode;

use reins_client::Client;
use reins_types::{
    ErrorCode, Result,
    chat::{Answer, Request},
    commands::{AnswerRequest, ListInbox, ListSessions},
    inbox::InboxItem,
    rules::RuleScope,
};
use serde_json::json;

use crate::{
    connect, describe,
    output::{self, Format},
    target::Target,
};

#[derive(clap::Args)]
pub struct List {
    /// Print one JSON array
    #[arg(long, action = clap::ArgAction::SetTrue, value_parser = output::json_flag())]
    json: Format,
}

#[derive(clap::Args)]
pub struct Approve {
    /// The request, as `reins inbox` names it
    id: String,
    /// Also allow the same again in this session
    #[arg(long, conflicts_with_all = ["always", "reply"])]
    session: bool,
    /// Also save an allow rule for this project: this one, or else the one that `reins inbox` shows
    #[arg(long, value_name = "RULE", num_args = 0..=1, require_equals = true, conflicts_with = "reply")]
    always: Option<Option<String>>,
    /// Save the rule in the project's repository, not in your settings
    #[arg(long, requires = "always")]
    project: bool,
    /// Save the rule for all your projects
    #[arg(long, requires = "always", conflicts_with = "project")]
    everywhere: bool,
    /// The answer to a question; one for each, in order
    #[arg(long, value_name = "TEXT")]
    reply: Vec<String>,
    /// Print {id, answer}
    #[arg(long, action = clap::ArgAction::SetTrue, value_parser = output::json_flag())]
    json: Format,
}

#[derive(clap::Args)]
pub struct Deny {
    /// The request, as `reins inbox` names it
    id: String,
    /// What to tell the agent
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// Print {id, answer}
    #[arg(long, action = clap::ArgAction::SetTrue, value_parser = output::json_flag())]
    json: Format,
}

pub async fn list(args: List, target: &Target) -> Result<ExitCode> {
    let (client, _) = target.connect().await?;
    let (inbox, sessions) = (client.call(ListInbox {}).await?, client.call(ListSessions {}).await?);
    let items = inbox
        .iter()
        .filter_map(|item| Some((item, sessions.iter().find(|session| session.id == item.session)?)));
    if args.json == Format::Json {
        let entry = |(item, session): (&InboxItem, &reins_types::session::Session)| {
            json!({
                "id": item.id(), "session": item.session, "agent": session.agent, "folder": session.folder,
                "summary": describe::summary(&item.request), "asked": item.asked, "request": item.request,
            })
        };
        output::json(&items.map(entry).collect());
        return Ok(ExitCode::SUCCESS);
    }
    if inbox.is_empty() {
        output::note("Nothing is waiting for you.");
    }
    for (item, session) in items {
        output::line(&format!("{}  {} in {}", item.id(), session.agent, output::one_line(&session.folder)));
        let mut lines = describe::request(&item.request);
        if let Request::Approval { rules, .. } = &item.request
            && !rules.is_empty()
        {
            lines += &format!("\nAlways: {}", output::one_line(&rules.join(", ")));
        }
        lines.lines().for_each(|line| output::line(&format!("    {line}")));
    }
    Ok(ExitCode::SUCCESS)
}

pub async fn approve(args: Approve, target: &Target) -> Result<ExitCode> {
    let (client, _) = target.connect().await?;
    let (session, position, request) = find(&client, &args.id).await?;
    let scope = match (args.project, args.everywhere) {
        (true, _) => RuleScope::Project,
        (_, true) => RuleScope::User,
        _ => RuleScope::Local,
    };
    let answer = match (args.always, request) {
        (Some(Some(rule)), _) => Answer::AllowAlways { rules: vec![rule], scope },
        (Some(None), Some(Request::Approval { rules, .. })) if !rules.is_empty() => {
            Answer::AllowAlways { rules, scope }
        }
        (Some(None), Some(_)) => {
            return Err(ErrorCode::Invalid.with("No allow rule would spare this request. Approve it once."));
        }
        (_, Some(Request::Questions { questions })) if questions.len() != args.reply.len() => {
            return Err(ErrorCode::Invalid
                .with(format!("This asks {} question(s). Give one --reply for each.", questions.len())));
        }
        _ if !args.reply.is_empty() => {
            Answer::Replies { replies: args.reply.into_iter().map(|reply| vec![reply]).collect() }
        }
        _ if args.session => Answer::AllowSession,
        _ => Answer::AllowOnce,
    };
    send(&client, AnswerRequest { session, position, answer }, args.json).await
}

pub async fn deny(args: Deny, target: &Target) -> Result<ExitCode> {
    let (client, _) = target.connect().await?;
    let (session, position, _) = find(&client, &args.id).await?;
    send(&client, AnswerRequest { session, position, answer: Answer::Deny { note: args.note } }, args.json)
        .await
}

/// The request's session and position, and the request if it is still open. The host says how another ended.
async fn find(client: &Client, id: &str) -> Result<(String, u32, Option<Request>)> {
    let parts = id.rsplit_once('.').and_then(|(session, position)| Some((session, position.parse().ok()?)));
    let inbox = client.call(ListInbox {}).await?;
    let (session, position) = parts.ok_or_else(|| {
        ErrorCode::NotFound.with(format!("There is no request {id:?}. `reins inbox` lists them."))
    })?;
    let session = connect::session(client, session).await?.id;
    let open = inbox.into_iter().find(|item| item.session == session && item.position == position);
    Ok((session, position, open.map(|item| item.request)))
}

async fn send(client: &Client, answer: AnswerRequest, format: Format) -> Result<ExitCode> {
    let done = json!({ "id": format!("{}.{}", answer.session, answer.position), "answer": answer.answer });
    client.call(answer).await?;
    if format == Format::Json {
        output::json(&done);
    }
    Ok(ExitCode::SUCCESS)
}
