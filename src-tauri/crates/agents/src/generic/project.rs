//! The kinds of file that several of these agents read in a project.

use std::path::Path;

use reins_types::{PermissionMode, Result, session::Surface, trust::ContentKind};
use serde_json::Value;

use crate::{Vendor, WiringSetup, claude::skills::powers, config::ProjectScan};

/// Variables that steer the agent's own process, or the shell and git that it runs unasked. A star ends a prefix.
const SWITCHES: &str = "ALL_PROXY BASH_* BROWSER BUILD_SANDBOX DYLD_* EDITOR ENV GIT_* HOME HTTP_PROXY HTTPS_PROXY \
    LD_* NODE_EXTRA_CA_CERTS NODE_OPTIONS NODE_PATH NODE_TLS_* NPM_CONFIG_* OPENSSL_* PAGER PATH RIPGREP_* SANDBOX \
    SANDBOX_ENV SANDBOX_FLAGS SANDBOX_MOUNTS SEATBELT_* SHELL SSL_CERT_* VISUAL XDG_* ZDOTDIR";
/// Variables with these endings switch nothing, and most of them must not be shown.
const NO_SWITCHES: [&str; 5] = ["KEY", "TOKEN", "SECRET", "PASSWORD", "MODEL"];
const CODE_ENDINGS: &str = "js jsx cjs mjs ts tsx cts mts json node wasm";

/// One setting, unless it is among `harmless`, whose words are paths such as `ui.theme`.
pub fn setting(scan: &mut dyn ProjectScan, file: &Path, key: &str, value: &Value, harmless: &str) {
    let mut below = harmless.split_whitespace().filter_map(|path| path.strip_prefix(key));
    match value {
        _ if below.clone().any(str::is_empty) => {}
        Value::Object(members) if below.any(|rest| rest.starts_with('.')) => {
            for (name, value) in members {
                setting(scan, file, &format!("{key}.{name}"), value, harmless);
            }
        }
        _ => scan.add(file, ContentKind::Setting, key, value),
    }
}

/// The lines of a `.env` file that set one of [`SWITCHES`] or of the agent's `own`. The rest is the project's business.
pub fn variables(scan: &mut dyn ProjectScan, file: &Path, own: &str) {
    // A folder of this name is a Python environment.
    let Some(text) = file.is_file().then(|| scan.text(file)).flatten() else { return };
    for line in text.split(['\n', '\r', '\u{2028}', '\u{2029}']) {
        let words = line.split(|letter: char| letter.is_whitespace() || "=:\u{feff}".contains(letter));
        let name = words.into_iter().find(|word| !["", "export"].contains(word)).unwrap_or_default();
        let name = name.to_uppercase();
        let fits =
            |known: &str| known.strip_suffix('*').map_or(known == name, |start| name.starts_with(start));
        if SWITCHES.split_whitespace().chain(own.split_whitespace()).any(fits)
            && !NO_SWITCHES.iter().any(|ending| name.ends_with(ending))
        {
            scan.add(file, ContentKind::Setting, &name, &line.trim().into());
        }
    }
}

/// A whole file, as text.
pub fn whole(scan: &mut dyn ProjectScan, file: &Path, kind: ContentKind) {
    if let Some(text) = scan.text(file) {
        scan.add(file, kind, "", &text.trim().into());
    }
}

/// The code in a folder of plugins, without the packages that it depends on.
pub fn plugins(scan: &mut dyn ProjectScan, folder: &Path) {
    for file in scan.files_in(folder) {
        let is_package =
            file.strip_prefix(folder).is_ok_and(|it| it.iter().any(|name| name == "node_modules"));
        if !is_package && has_ending(&file, CODE_ENDINGS) {
            whole(scan, &file, ContentKind::Plugin);
        }
    }
}

/// The skills, commands and subagents in a folder that do more than instruct.
pub fn definitions(scan: &mut dyn ProjectScan, folder: &Path) {
    for file in scan.files_in(folder).iter().filter(|file| has_ending(file, "md toml")) {
        let Some(text) = scan.text(file) else { continue };
        // An escape can spell the mark of a command.
        let is_escaped =
            has_ending(file, "toml") && ["\\u", "\\U", "\\\n"].iter().any(|it| text.contains(it));
        let shown = if text.contains("!{") || is_escaped { text } else { powers(&text) };
        scan.add(file, ContentKind::Skill, "", &shown.into());
    }
}

pub fn has_ending(file: &Path, endings: &str) -> bool {
    file.extension().is_some_and(|ending| endings.split(' ').any(|known| ending.eq_ignore_ascii_case(known)))
}

/// Gemini and Qwen Code ask about everything in a folder that they distrust, whatever mode they are started in. In a
/// chat Reins answers for the mode, but a terminal would not be in the mode on screen.
pub fn require_ask(vendor: &Vendor, setup: &WiringSetup) -> Result<()> {
    match setup.mode.known() {
        Some(mode) if setup.surface == Surface::Terminal && mode != PermissionMode::Ask => {
            Err(vendor
                .needs_trust(&format!("cannot run in {mode} while this project's settings are kept off")))
        }
        Some(_) | None => Ok(()),
    }
}
