//! `/plan`, for agents whose plan mode is set over their protocol.

use reins_types::chat::{Image, SlashCommand};

use crate::Outgoing;

pub const NAME: &str = "plan";

/// The message that is to be planned for.
#[derive(Clone, PartialEq)]
pub struct Task {
    pub text: String,
    pub images: Vec<Image>,
    pub verbatim: bool,
}

pub fn command() -> SlashCommand {
    SlashCommand {
        name: NAME.into(),
        description: "Plan before changing anything; alone, turns planning on or off".into(),
        hint: Some("[task]".into()),
    }
}

/// What follows the command, if the message is one.
pub fn task_in(message: Outgoing<'_>) -> Option<&str> {
    let text = message.text.trim().strip_prefix('/').filter(|_| !message.verbatim)?;
    let (name, task) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (name == NAME).then(|| task.trim())
}
