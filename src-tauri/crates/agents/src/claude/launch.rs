//! What a Claude Code chat is started with, and all that keeps a default from loosening it.

use reins_launch::mode_arguments;
use serde_json::{Value, json};

use crate::{ForkPoint, Setup};

const PROTOCOL: [&str; 5] = [
    "--output-format=stream-json",
    "--input-format=stream-json",
    "--verbose",
    "--include-partial-messages",
    "--permission-prompt-tool=stdio",
];

/// Otherwise a conversation reaches the disk some time after its first reply begins, and a crash leaves an id
/// that cannot be resumed.
const SAVE_AT_ONCE: (&str, &str) = ("CLAUDE_CODE_EAGER_FLUSH", "1");

/// Ours come last, because the last of a repeated option wins.
pub fn arguments(setup: &Setup) -> Vec<String> {
    let mut words: Vec<String> = setup.args.iter().take_while(|word| *word != "--").cloned().collect();
    if !words.is_empty() {
        // A typed option that lacks its value takes this spare word, and none that matters.
        words.push("--verbose".into());
    }
    words.extend(PROTOCOL.map(String::from));
    let chosen =
        [("model", &setup.choice.model), ("effort", &setup.choice.effort), ("resume", &setup.conversation)];
    words
        .extend(chosen.into_iter().filter_map(|(name, value)| Some(format!("--{name}={}", value.as_ref()?))));
    if let Some(ForkPoint { conversation, through }) = &setup.fork {
        words.extend([
            format!("--resume={conversation}"),
            "--fork-session".into(),
            format!("--resume-session-at={through}"),
        ]);
    }
    words.extend(mode_arguments("claude", setup.mode));
    words
}

pub fn environment() -> Vec<(String, String)> {
    [SAVE_AT_ONCE].map(|(name, value)| (name.into(), value.into())).into()
}

/// Defaults under which commands run unasked while the mode still reads "default": the model can enter
/// planning by itself, where auto mode's reviewer takes over, and a sandboxed command skips its prompt.
///
/// These are applied in the handshake, which merges them with a typed `--settings`. A second one would
/// replace it.
pub fn restrictions() -> Value {
    json!({ "useAutoModeDuringPlan": false, "sandbox": { "autoAllowBashIfSandboxed": false } })
}
