//! The app-server's arguments. It takes few of the options that people type for Codex's terminal, and
//! silently ignores any put before `app-server`, so each is translated, or named as left out.

pub struct Launch {
    pub arguments: Vec<String>,
    /// Typed words that a chat has no use for.
    pub ignored: Vec<String>,
}

impl Launch {
    pub fn read(typed: &[String]) -> Self {
        let mut launch = Self { arguments: vec!["app-server".into()], ignored: Vec::new() };
        let mut words = typed.iter();
        while let Some(word) = words.next() {
            let (option, attached) = split(word);
            let mut value = || attached.or_else(|| words.next().map(String::as_str));
            let set = |key: &str, text: &str| format!("--config={key}={}", serde_json::Value::from(text));
            let translated = match option {
                "-c" | "--config" => value().map(|value| format!("--config={value}")),
                "--enable" | "--disable" => value().map(|value| format!("{option}={value}")),
                "-m" | "--model" => value().map(|value| set("model", value)),
                "--effort" => value().map(|value| set("model_reasoning_effort", value)),
                "--local-provider" => value().map(|value| set("model_provider", value)),
                "--search" => Some(set("web_search", "live")),
                "--strict-config" => Some(word.clone()),
                // True of every chat.
                "--no-alt-screen" | "--no-daemon" => continue,
                "--" => break,
                _ => None,
            };
            match translated {
                Some(argument) => launch.arguments.push(argument),
                None => launch.ignored.push(word.clone()),
            }
        }
        launch.ignored.extend(words.cloned());
        launch
    }
}

/// An option, and the value attached to it as in `--model=x`, `-m=x` or `-mx`.
fn split(word: &str) -> (&str, Option<&str>) {
    if word.starts_with("--") {
        return word.split_once('=').map_or((word, None), |(option, value)| (option, Some(value)));
    }
    match word.split_at_checked(2) {
        Some((option, value)) if !value.is_empty() => {
            (option, Some(value.strip_prefix('=').unwrap_or(value)))
        }
        _ => (word, None),
    }
}
