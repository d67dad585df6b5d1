//! Calls that a client sends again because its link dropped before the reply. Each runs once, and every repeat
//! gets the first one's result.

use std::{collections::VecDeque, sync::Arc};

use parking_lot::Mutex;
use reins_types::{ErrorCode, Result, wire::LATE};
use serde_json::value::RawValue;
use tokio::sync::OnceCell;

/// A client repeats a call within seconds.
const REMEMBERED: usize = 1024;
const MAX_KEY: usize = 64;
/// The commands that are worth repeating have small results. Any other is not kept.
const MAX_RESULT: usize = 16 << 10;

type Answer = Result<Box<RawValue>>;

#[derive(Default)]
pub struct IdempotentCalls(Mutex<VecDeque<(String, Arc<OnceCell<Answer>>)>>);

impl IdempotentCalls {
    pub async fn once(&self, key: String, call: impl Future<Output = Answer>) -> Answer {
        if key.len() > MAX_KEY {
            return Err(ErrorCode::TooLarge.with(format!("A call's key has at most {MAX_KEY} bytes.")));
        }
        let (key, late) = key.strip_suffix(LATE).map_or((&*key, false), |key| (key, true));
        let missed = || Err(ErrorCode::Invalid.with("The link was down for too long, so this was not sent."));
        let answer =
            self.slot(key).get_or_init(async || if late { missed() } else { call.await }).await.clone();
        if answer.as_ref().is_ok_and(|result| result.get().len() > MAX_RESULT) {
            self.0.lock().retain(|(known, _)| known != key);
        }
        answer
    }

    fn slot(&self, key: &str) -> Arc<OnceCell<Answer>> {
        let mut slots = self.0.lock();
        if let Some((_, slot)) = slots.iter().find(|(known, _)| known == key) {
            return slot.clone();
        }
        slots.truncate(REMEMBERED - 1);
        let slot = Arc::<OnceCell<Answer>>::default();
        slots.push_front((key.to_owned(), slot.clone()));
        slot
    }
}
