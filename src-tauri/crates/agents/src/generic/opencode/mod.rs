//! OpenCode, which gets the gate as a plugin.

mod checkup;
mod project;

use reins_types::{Result, app::SignIn, launch::Wiring, session::Surface};
use serde_json::json;

use super::{GateProof, GenericDriver, script};
use crate::{Vendor, WiringSetup, sign_in::SignInCheck};

pub static OPENCODE: GenericDriver = GenericDriver {
    wiring,
    proof: GateProof::Announces,
    hook_comes_first: true,
    scan_project: project::scan,
    sign_in_check: Some(|_| SignInCheck::report(&["auth", "list"], read_providers)),
    instruction_files: &[&["AGENTS.md", "CLAUDE.md"]],
    checkup: Some(&checkup::CHECKUP),
    ..GenericDriver::new(Vendor { name: "OpenCode", id: "opencode", minimum_version: "1.19.5" })
};

/// OpenCode serves its whole API on a local port, which is otherwise open to every program.
const PASSWORD: &str = "OPENCODE_SERVER_PASSWORD";
/// Before it loads any plugin it tries to install a package of its own. Offline, its retries take minutes.
const RETRIES: &str = "npm_config_fetch_retries";

fn wiring(setup: &WiringSetup) -> Result<Wiring> {
    const FILE: &str = "reins-gate.js";
    let mut set =
        vec![(PASSWORD.to_owned(), uuid::Uuid::new_v4().simple().to_string()), (RETRIES.into(), "0".into())];
    set.retain(|(name, _)| setup.env.get(name).is_none_or(String::is_empty));
    let hidden = Vec::from_iter(
        [PASSWORD, RETRIES].into_iter().filter(|name| *name == PASSWORD || !setup.env.contains_key(*name)),
    );
    let plugin = format!("const OWN_VARIABLES = {};\n\n{}", json!(hidden), include_str!("plugin.js"));
    let folder = (setup.save)(&[(FILE, script(setup, &plugin))])?;
    let mut settings = json!({ "plugin": [folder.join(FILE).display().to_string()] });
    if setup.surface == Surface::Chat {
        // Its snapshots run git several times for each step, for an undo that a chat replaces with checkpoints.
        settings["snapshot"] = false.into();
    }
    let mut wiring = Wiring {
        set,
        // This would leave out every plugin.
        unset: vec!["OPENCODE_PURE".into()],
        ..Wiring::default()
    };
    project::admit(setup, &mut settings, &mut wiring)?;
    Ok(Wiring { settings: settings.to_string(), ..wiring })
}

/// It counts its saved sign-ins, and the keys in its environment if there are any: "0 credentials".
fn read_providers(printed: &str) -> SignIn {
    let words = Vec::from_iter(printed.split_whitespace());
    let counted =
        words.windows(2).filter(|pair| pair[1].starts_with("credential") || pair[1] == "environment");
    match counted.filter_map(|pair| pair[0].parse::<u32>().ok()).max() {
        Some(0) => SignIn::SignedOut,
        Some(_) => SignIn::SignedIn,
        None => SignIn::Unknown,
    }
}
