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
    /// Whether the chat is planning now.
    pub planning: bool,
}

/// The moment before one of the person's messages, or before a terminal's turn.
#[derive(Clone, Copy)]
pub struct Cut<'a> {
    /// The one that the message began or joined.
    pub turn: &'a Turn,
    /// The message's, in the transcript.
    pub position: u32,
    pub number: u32,
}

impl Cut<'_> {
    /// The position of a message that joined its turn.
    pub fn mark(&self) -> Option<u32> {
        (self.position != self.turn.first_item).then_some(self.position)
    }
}

impl Timeline {
    pub(super) async fn history(&self, session: &Session) -> Result<History> {
        let (id, surface) = (session.id.clone(), session.surface);
        self.db
            .read_as_of_now(move |db| {
                let state = db.chat_state(&id)?;
                Ok(History {
                    surface,
                    turns: db.turns(&id)?,
                    messages: db.message_positions(&id)?,
                    rewound: state.rewound,
                    planning: state.planning,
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

    pub fn cut(&self, before: Before) -> Result<Cut<'_>> {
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
            let turn = self.turns.get(at).ok_or_else(|| missing("turn", self.turns.len()))?;
            return Ok(Cut { turn, position: turn.first_item, number });
        }
        let position = *messages.get(at).ok_or_else(|| missing("message", messages.len()))?;
        let begun = self.turns.iter().rfind(|turn| turn.first_item == position && turn.message.is_some());
        let turn = begun.or_else(|| self.turns.iter().rfind(|turn| turn.first_item <= position));
        Ok(Cut { turn: turn.ok_or_else(|| missing("turn", 0))?, position, number })
    }

    /// An agent forks its history only between turns.
    pub fn origin_at(&self, cut: Cut, agent: &str) -> Option<Origin> {
        cut.mark().map_or_else(|| self.origin_before(cut.turn.number, agent), |_| Some(Origin::Transcript))
    }

    /// Within a turn it is not known, and counts as planning if either end of the turn was.
    pub fn was_planning(&self, cut: Cut) -> bool {
        let next = self.turns.iter().find(|turn| turn.number > cut.turn.number);
        cut.turn.planning || cut.mark().is_some() && next.map_or(self.planning, |turn| turn.planning)
    }

    /// How the session's own agent goes on from just before the turn of this number. `None`: with no history.
    pub fn origin_before(&self, number: u32, agent: &str) -> Option<Origin> {
        let forks = reins_agents::driver(agent).is_some_and(|driver| driver.can_fork());
        let kept = self
            .turns
            .iter()
            .filter(|turn| turn.number < number && !is_within(&self.rewound, turn.first_item));
        let kept: Vec<_> = kept.collect();
        if forks { origin_after(&kept, &self.rewound) } else { kept.first().map(|_| Origin::Transcript) }
    }
}

fn origin_after(kept: &[&Turn], rewound: &[Span]) -> Option<Origin> {
    for Turn { conversation, vendor_ids: ids, outcome, first_item, end_item, .. } in kept.iter().rev() {
        // The agent's own history has the part of it that was rewound.
        if rewound.iter().any(|span| span.first > *first_item && Some(span.first) < *end_item) {
            return Some(Origin::Transcript);
        }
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
            assert_eq!(origin_after(&[&answered, &last], &[]), expected, "{last:?}");
        }
        assert_eq!(origin_after(&[], &[]), None);
        let steered = Turn { end_item: Some(5), ..answered };
        let rewound_from = |first| origin_after(&[&steered], &[Span { first, end: 9 }]);
        assert_eq!([3, 5].map(rewound_from), [Some(Origin::Transcript), fork("a1")]);
    }
}
