//! A session's turns and messages, and where its conversation is cut to go on from before one of them.

use reins_store::StoredRewind;
use reins_types::{
    ErrorCode, Result,
    agent::{ForkPoint, Origin},
    chat::TurnOutcome,
    rewind::{Before, Span, is_within},
    session::{Session, Surface},
    turn::Turn,
};

use super::Timeline;

pub struct History {
    surface: Surface,
    /// Rewound ones too, here and in `messages`.
    pub turns: Vec<Turn>,
    messages: Vec<u32>,
    pub rewound: Vec<Span>,
    pub rewinds: Vec<StoredRewind>,
}

impl Timeline {
    pub(super) async fn history(&self, session: &Session) -> Result<History> {
        let (id, surface) = (session.id.clone(), session.surface);
        self.db
            .read_as_of_now(move |db| {
                Ok(History {
                    surface,
                    turns: db.turns(&id)?,
                    messages: db.message_positions(&id)?,
                    rewound: db.chat_state(&id)?.rewound,
                    rewinds: db.rewinds(&id)?,
                })
            })
            .await
    }
}

impl History {
    pub fn last_turn(&self) -> u32 {
        self.turns.last().map_or(0, |turn| turn.number)
    }

    /// The positions of the messages that are part of the conversation while these spans are not.
    pub fn messages_outside(&self, spans: &[Span]) -> Vec<u32> {
        self.messages.iter().copied().filter(|position| !is_within(spans, *position)).collect()
    }

    /// The turn that the message began, and the message's number.
    pub fn turn_of(&self, before: Before) -> Result<(&Turn, u32)> {
        let messages = self.messages_outside(&self.rewound);
        let number = match before {
            Before::Message { number } => number,
            Before::Item { position } => {
                let at = messages.iter().position(|it| *it == position);
                at.ok_or_else(|| ErrorCode::NotFound.with("That message is no longer in the conversation."))?
                    as u32
                    + 1
            }
        };
        let missing = |what: &str, count: usize| {
            ErrorCode::NotFound.with(match count {
                0 => format!("This session has no {what}s yet."),
                _ => format!("There is no {what} {number}. This session's are numbered 1 to {count}."),
            })
        };
        let at = (number as usize).wrapping_sub(1);
        if self.surface == Surface::Terminal {
            return Ok((self.turns.get(at).ok_or_else(|| missing("turn", self.turns.len()))?, number));
        }
        let position = *messages.get(at).ok_or_else(|| missing("message", messages.len()))?;
        let begun = self.turns.iter().rfind(|turn| turn.first_item == position && turn.message.is_some());
        let joined = || {
            ErrorCode::Invalid.with(format!(
                "Message {number} joined a turn that was under way. Go back to before an earlier one."
            ))
        };
        Ok((begun.ok_or_else(joined)?, number))
    }

    /// How the session's own agent goes on from just before the turn of this number. `None`: with no history.
    pub fn origin_before(&self, number: u32, agent: &str) -> Option<Origin> {
        let forks = reins_agents::driver(agent).is_some_and(|driver| driver.can_fork());
        let kept = self
            .turns
            .iter()
            .filter(|turn| turn.number < number && !is_within(&self.rewound, turn.first_item));
        let kept: Vec<_> = kept.collect();
        if forks { origin_after(&kept) } else { kept.first().map(|_| Origin::Transcript) }
    }
}

fn origin_after(kept: &[&Turn]) -> Option<Origin> {
    for Turn { conversation, vendor_ids: ids, outcome, .. } in kept.iter().rev() {
        let completed = *outcome == Some(TurnOutcome::Completed);
        // The message of a turn that was cut short is in the agent's history, even with no reply.
        let through = ids.end.as_ref().or(ids.start.as_ref().filter(|_| !completed));
        match (conversation, through) {
            (_, Some(through)) if through.is_empty() => return None,
            (Some(conversation), Some(through)) => {
                return Some(Origin::Fork(ForkPoint {
                    conversation: conversation.clone(),
                    through: through.clone(),
                }));
            }
            // A command such as `/model`, which the model never saw.
            (_, None) if completed && (conversation.is_some() || ids.start.is_some()) => {}
            _ => return Some(Origin::Transcript),
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use reins_types::turn::VendorIds;

    use super::*;

    fn turn(
        conversation: Option<&str>,
        start: Option<&str>,
        end: Option<&str>,
        outcome: TurnOutcome,
    ) -> Turn {
        Turn {
            conversation: conversation.map(Into::into),
            vendor_ids: VendorIds { start: start.map(Into::into), end: end.map(Into::into) },
            outcome: Some(outcome),
            ..Turn::default()
        }
    }

    #[test]
    fn the_agent_forks_at_the_last_row_that_it_is_known_to_have() {
        use TurnOutcome::{Completed, Interrupted};
        let fork = |through: &str| {
            Some(Origin::Fork(ForkPoint { conversation: "c".into(), through: through.into() }))
        };
        let answered = turn(Some("c"), Some("q1"), Some("a1"), Completed);
        for (last, expected) in [
            (turn(Some("c"), Some("q2"), Some("a2"), Completed), fork("a2")),
            (turn(Some("c"), Some("q2"), None, Interrupted), fork("q2")),
            (turn(Some("c"), Some("/model"), None, Completed), fork("a1")),
            (turn(Some("d"), Some("/clear"), Some(""), Completed), None),
            (turn(Some("c"), None, None, Interrupted), Some(Origin::Transcript)),
            (turn(None, None, None, Completed), Some(Origin::Transcript)),
        ] {
            assert_eq!(origin_after(&[&answered, &last]), expected, "{last:?}");
        }
        assert_eq!(origin_after(&[]), None);
    }
}
