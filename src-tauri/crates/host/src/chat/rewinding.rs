//! A chat's side of a rewind: nothing is sent meanwhile, and it then stands in another place.

use std::sync::Arc;

use reins_store::{ChatPlace, StoredSession};
use reins_types::{ErrorCode, Result, chat::ChatEvent};

use super::Chat;

/// The chat starts no process and sends no message until this is dropped.
pub struct Rewinding(Arc<Chat>);

pub enum DraftChange {
    /// Ahead of what is there.
    Add(String),
    /// Only if the draft still begins with it, unedited.
    Remove(String),
}

impl DraftChange {
    fn applied_to(self, draft: &str) -> String {
        match self {
            Self::Add(text) if draft.is_empty() || text == draft => text,
            Self::Add(text) if text.is_empty() => draft.to_owned(),
            Self::Add(text) => format!("{text}\n{draft}"),
            Self::Remove(text) if text == draft => String::new(),
            Self::Remove(text) => draft.strip_prefix(&format!("{text}\n")).unwrap_or(draft).to_owned(),
        }
    }
}

impl Chat {
    pub fn begin_rewind(self: &Arc<Self>) -> Result<Rewinding> {
        match std::mem::replace(&mut self.state.lock().rewinding, true) {
            true => Err(ErrorCode::Invalid.with("This chat is being rewound already.")),
            false => Ok(Rewinding(self.clone())),
        }
    }
}

impl Rewinding {
    /// With all that it still runs, which could otherwise write to the files that go back.
    pub async fn end_agent(&self) {
        self.0.stop().await;
    }

    pub fn has_background_work(&self) -> bool {
        self.0.state.lock().has_background_work()
    }

    pub fn place(&self) -> ChatPlace {
        let (StoredSession { session, origin, .. }, items) =
            (self.0.record.stored(), self.0.record.transcript().count());
        let shared = &self.0.state.lock().shared;
        ChatPlace {
            rewound: shared.rewound.clone(),
            planning: shared.planning,
            items,
            conversation: session.conversation,
            origin,
        }
    }

    /// Stores the move together with the writes of `also`, or none of it.
    pub fn move_to(
        &self,
        place: ChatPlace,
        change: DraftChange,
        also: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let Chat { record, context, .. } = &*self.0;
        let (db, id, mut state) = (&context.db, record.id(), self.0.state.lock());
        let put = |stored: &mut StoredSession| {
            stored.session.conversation.clone_from(&place.conversation);
            stored.origin.clone_from(&place.origin);
        };
        let (mut stored, mut shared, draft) =
            (record.stored(), state.shared.clone(), change.applied_to(&db.draft(id)?));
        put(&mut stored);
        shared.rewound.clone_from(&place.rewound);
        shared.planning = place.planning;
        shared.usage.iter_mut().for_each(|usage| usage.context_tokens = None);
        db.atomically(|| {
            db.put_session(&stored)?;
            db.put_chat_state(id, &shared)?;
            db.put_draft(id, &draft)?;
            also()
        })?;
        (state.shared, state.error) = (shared, None);
        record.warn(record.observe(|stored, _| put(stored)));
        record.transcript().feed.publish(&ChatEvent::Draft { text: draft });
        Ok(())
    }
}

impl Drop for Rewinding {
    fn drop(&mut self) {
        self.0.react(|state| {
            state.rewinding = false;
            Ok(())
        });
    }
}
