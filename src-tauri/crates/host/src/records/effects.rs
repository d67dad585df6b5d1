//! Turns the machine's effects into transcript items, log entries and stored turns. They are stored together with
//! the record, or not at all, and nobody hears of an answer until it is stored.

use std::collections::HashMap;

use reins_session::{CallEntry, Effect, OpenRequest};
use reins_types::{
    LaunchMode, Result,
    chat::{Body, Item, Level, RequestOutcome},
    inbox::InboxEvent,
    log::LogEntry,
    session::{Session, Surface, Timestamp},
};

use super::{Record, State};

/// The id, time and mode of each log entry that may still change, by the machine's key for it.
pub(super) type Entries = HashMap<u64, (i64, Timestamp, LaunchMode)>;

pub(super) struct Batch<'a> {
    record: &'a Record,
    effects: &'a [Effect],
    items: Vec<Item>,
    /// New and changed log entries, each with the call that it is about.
    entries: Vec<(LogEntry, Option<&'a CallEntry>)>,
}

impl<'a> Batch<'a> {
    pub fn of(record: &'a Record, session: &Session, known: &Entries, effects: &'a [Effect]) -> Self {
        let (log, mut batch) =
            (&record.records.log, Self { record, effects, items: vec![], entries: vec![] });
        for effect in effects {
            match effect {
                Effect::ModeChanged { mode, cause } => {
                    batch.entries.push((log.of_mode(session, *mode, *cause), None));
                    let is_read = session.surface == Surface::Chat && !record.transcript().is_empty();
                    cause
                        .sentence(*mode)
                        .filter(|_| is_read)
                        .into_iter()
                        .for_each(|it| batch.notice(Level::Info, it));
                }
                Effect::ModeRefused(why) => batch.notice(Level::Warning, why.clone()),
                Effect::Logged(call) => {
                    let mut entry = log.of_call(session, call);
                    if let Some(first) = known.get(&call.key) {
                        (entry.id, entry.at, entry.mode) = *first;
                    }
                    batch
                        .entries
                        .retain(|(_, earlier)| earlier.is_none_or(|earlier| earlier.key != call.key));
                    batch.entries.push((entry, Some(call)));
                }
                Effect::Asked(open) => batch.items.push(item_of(open, None)),
                Effect::RequestEnded(open, outcome) => batch.items.push(item_of(open, Some(outcome.clone()))),
                Effect::TurnBegan(_) | Effect::TurnEnded(..) => {}
            }
        }
        batch
    }

    fn notice(&mut self, level: Level, text: String) {
        let next =
            self.items.iter().map(|item| item.position + 1).fold(self.record.transcript().count(), u32::max);
        self.items.push(Item {
            position: next,
            parent: None,
            body: Body::Notice { level, text },
            clipped: false,
        });
    }

    pub fn store(&mut self) -> Result<()> {
        let (records, id, count) = (&self.record.records, self.record.id(), self.record.transcript().count());
        self.items.iter().try_for_each(|item| records.db.put_item(id, item))?;
        for (entry, call) in &mut self.entries {
            records.log.store(entry, call.and_then(|call| call.suggested.as_deref()))?;
        }
        self.effects.iter().try_for_each(|effect| match effect {
            // A chat's message is in the transcript by the time that its turn begins.
            Effect::TurnBegan(turn) => {
                let first = count.saturating_sub(turn.message.is_some().into());
                records.db.begin_turn(id, turn.number, turn.message.as_deref(), first, (records.now)())
            }
            Effect::TurnEnded(turn, outcome) => {
                records.db.end_turn(id, turn.number, count, outcome, (records.now)())
            }
            _ => Ok(()),
        })
    }

    pub fn publish(self, state: &mut State, saved: &Result<()>) {
        let (records, transcript) = (&self.record.records, self.record.transcript());
        for item in self.items {
            if saved.is_ok() { transcript.show_stored(item) } else { transcript.show_unsaved(item) }
        }
        for (entry, call) in self.entries.into_iter().filter(|_| saved.is_ok()) {
            state.entries.extend(call.map(|call| (call.key, (entry.id, entry.at, entry.mode))));
            records.log.publish(entry);
        }
        state.entries.retain(|key, _| state.machine.keeps_entry(*key));
        for effect in self.effects {
            match effect {
                Effect::Asked(open) => records.inbox.publish(&InboxEvent::Asked { item: open.item.clone() }),
                Effect::RequestEnded(open, outcome) => {
                    let (session, position) = (open.item.session.clone(), open.item.position);
                    state
                        .waiters
                        .remove(&position)
                        .into_iter()
                        .for_each(|it| it.wake(open.decided(outcome.clone())));
                    if *outcome != RequestOutcome::Unattended {
                        records.inbox.publish(&InboxEvent::Ended { session, position });
                    }
                }
                Effect::TurnBegan(turn) => records.checkpoints.turn_began(&state.stored.session, turn.number),
                Effect::TurnEnded(turn, _) => {
                    records.checkpoints.turn_ended(
                        &state.stored.session,
                        turn.number,
                        self.record.turn_events().clone(),
                    );
                }
                _ => {}
            }
        }
    }
}

fn item_of(open: &OpenRequest, outcome: Option<RequestOutcome>) -> Item {
    let body = Body::Request { request: open.item.request.clone(), outcome };
    Item { position: open.item.position, parent: open.parent, body, clipped: false }
}
