//! Catching up with a turn after the link to its host was lost.

use reins_client::{Client, Incoming, Update};
use reins_types::{
    ErrorCode, Result,
    chat::{Body, ChatEvent, Item, Level, TurnOutcome},
    commands::{AwaitChat, EarlierItems, WatchChat},
    wire::StreamId,
    worker::Progress,
};

const LIVE: StreamId = 0;
const FINAL: StreamId = 2;

pub struct Rejoined {
    pub incoming: Incoming,
    /// It holds all of the turn so far, and nothing of a later one.
    pub snapshot: ChatEvent,
    /// Set if the turn has ended meanwhile, which no event will say.
    pub ended: Option<TurnOutcome>,
    /// Somebody else's turn has begun since.
    pub overtaken: bool,
}

pub async fn rejoin(client: &Client, session: &str, message: &str) -> Result<Rejoined> {
    let watch = async |stream| {
        let incoming = client.own_queue(stream);
        client.call(WatchChat { stream, session: session.to_owned(), since: None }).await.map(|()| incoming)
    };
    // The stream is opened first, so that the turn's end is either in the report or among the stream's events.
    let mut incoming = watch(LIVE).await?;
    let report = client.call(AwaitChat { session: session.to_owned(), seconds: Some(0) }).await?;
    let mut ended = match report.progress {
        Progress::Working | Progress::NeedsYou => None,
        Progress::Completed => Some(TurnOutcome::Completed),
        Progress::Interrupted => Some(TurnOutcome::Interrupted),
        Progress::Failed => Some(TurnOutcome::Failed {
            error: report.session.error.unwrap_or(ErrorCode::AgentFailed.with("It failed.")),
        }),
    };
    if ended.is_some() {
        incoming = watch(FINAL).await?;
    }
    let Update::Event(ChatEvent::Snapshot { mut items, state, draft, revision, resumed }) =
        incoming.next().await?
    else {
        return Err(ErrorCode::Invalid.with("The host did not send the chat."));
    };

    let is_ours = |item: &Item| matches!(&item.body, Body::User { message: sent } if sent.id == message);
    let is_queued = state.queue.iter().any(|queued| queued.id == message);
    while !is_queued
        && !items.iter().any(is_ours)
        && let Some(before @ 1..) = items.first().map(|item| item.position)
    {
        let page = client.call(EarlierItems { session: session.to_owned(), before }).await?;
        if page.is_empty() {
            break;
        }
        items.splice(..0, page);
    }

    let ours = items.iter().position(is_ours);
    let is_message = |item: &Item| item.parent.is_none() && matches!(item.body, Body::User { .. });
    let next = ours.and_then(|ours| (ours + 1..items.len()).find(|at| is_message(&items[*at])));
    if let Some(next) = next {
        ended = Some(outcome_of(&items[next - 1]));
        items.truncate(next);
    } else if ours.is_none() && !is_queued {
        // The message was taken out of the queue before its turn began.
        ended = Some(TurnOutcome::Interrupted);
    }
    Ok(Rejoined {
        incoming,
        snapshot: ChatEvent::Snapshot { items, state, draft, revision, resumed },
        ended,
        overtaken: next.is_some(),
    })
}

/// Once another turn has begun, only its last item says how this one went.
fn outcome_of(last: &Item) -> TurnOutcome {
    match &last.body {
        Body::Notice { level: Level::Error, text } => {
            TurnOutcome::Failed { error: ErrorCode::AgentFailed.with(text) }
        }
        Body::Notice { text, .. } if reins_host::CUT_SHORT.contains(&text.as_str()) => {
            TurnOutcome::Interrupted
        }
        _ => TurnOutcome::Completed,
    }
}
