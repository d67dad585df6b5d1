//! `reins show`: a chat's transcript, without what has been rewound.

use std::process::ExitCode;

use reins_client::{Client, Update};
use reins_types::{
    Result,
    chat::{Body, ChatEvent, ChatState, Item},
    commands::{EarlierItems, Unwatch, WatchChat, WholeItem},
    rewind::is_within,
    session::Session,
    wire::StreamId,
};
use serde_json::{Value, json};

use crate::{
    connect,
    output::{self, Format},
    target::Target,
};

/// Apart from the streams that follow a turn.
const SNAPSHOT: StreamId = 100;

#[derive(clap::Args)]
pub struct Args {
    /// The chat, as `reins ls` names it
    id: String,
    /// Print {session, agent, title, folder, items}
    #[arg(long, action = clap::ArgAction::SetTrue, value_parser = output::json_flag())]
    json: Format,
}

pub async fn run(args: Args, target: &Target) -> Result<ExitCode> {
    let (client, _) = target.connect().await?;
    let session = connect::session(&client, &args.id).await?;
    let mut messages = 0;
    let numbered = read(&client, &session.id).await?.into_iter().map(|item| {
        let is_message = item.parent.is_none() && matches!(item.body, Body::User { .. });
        messages += u32::from(is_message);
        (is_message.then_some(messages), item)
    });
    match args.json {
        Format::Json => {
            let items: Vec<_> = numbered.map(|(number, item)| as_json(number, &item)).collect();
            let Session { id, agent, title, folder, .. } = session;
            output::json(
                &json!({"session": id, "agent": agent, "title": title, "folder": folder, "items": items}),
            );
        }
        Format::Text => print(&session, numbered),
    }
    Ok(ExitCode::SUCCESS)
}

/// The chat's last page of items, and its state.
pub async fn snapshot(client: &Client, session: &str) -> Result<(Vec<Item>, ChatState)> {
    let mut incoming = client.own_queue(SNAPSHOT);
    client.call(WatchChat { stream: SNAPSHOT, session: session.to_owned(), since: None }).await?;
    loop {
        if let Update::Event(ChatEvent::Snapshot { items, state, .. }) = incoming.next().await? {
            return client.call(Unwatch { stream: SNAPSHOT }).await.map(|()| (items, state));
        }
    }
}

async fn read(client: &Client, session: &str) -> Result<Vec<Item>> {
    let id = || session.to_owned();
    let (last, ChatState { rewound, .. }) = snapshot(client, session).await?;
    let mut pages = vec![last];
    while let Some(before) =
        pages.last().and_then(|page| page.first()).map(|it| it.position).filter(|at| *at > 0)
    {
        pages.push(client.call(EarlierItems { session: id(), before }).await?);
    }
    let mut items: Vec<_> =
        pages.into_iter().rev().flatten().filter(|it| !is_within(&rewound, it.position)).collect();
    for item in items.iter_mut().filter(|item| item.clipped) {
        *item = client.call(WholeItem { session: id(), position: item.position }).await?;
    }
    Ok(items)
}

fn as_json(number: Option<u32>, item: &Item) -> Value {
    let mut value = json!(item.body);
    (value["position"], value["parent"]) = (item.position.into(), item.parent.into());
    if let Some(number) = number {
        value["number"] = number.into();
    }
    value
}

/// A subagent's own steps are left to its report.
fn print(session: &Session, items: impl Iterator<Item = (Option<u32>, Item)>) {
    output::line(&format!("# {}", if session.title.is_empty() { &session.id } else { &session.title }));
    let mut after_message = false;
    for (number, item) in items.filter(|(_, item)| item.parent.is_none()) {
        let Some(text) = item.body.markdown() else { continue };
        match (number, std::mem::replace(&mut after_message, number.is_some())) {
            (Some(number), _) => output::line(&format!("\n## Message {number}")),
            (None, true) => output::line("\n## Reply"),
            (None, false) => {}
        }
        output::line(&format!("\n{}", text.trim_end()));
    }
}
