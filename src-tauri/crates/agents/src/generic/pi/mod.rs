//! Pi, whose terminal gets the gate as an extension.

mod project;

use reins_types::{Result, app::SignIn, launch::Wiring, session::Surface};

use super::{GateProof, GenericDriver, script};
use crate::{Vendor, WiringSetup, repository::RepositoryUse, sign_in::SignInCheck};

pub static PI: GenericDriver = GenericDriver {
    wiring,
    proof: GateProof::Announces,
    scan_project: project::scan,
    sign_in_check: Some(|_| SignInCheck::report(&["--list-models"], read_models)),
    ..GenericDriver::new(Vendor { name: "Pi", id: "pi", minimum_version: "1.11.0" })
};

fn wiring(setup: &WiringSetup) -> Result<Wiring> {
    const FILE: &str = "reins-gate.js";
    // A chat is the user's own adapter, which takes none of Pi's options.
    match (setup.surface, &setup.repository.usage) {
        (Surface::Terminal, _) => {}
        (Surface::Chat, RepositoryUse::KeptOut { .. }) => {
            return Err(PI.vendor.needs_trust("cannot be kept from loading this project's files in a chat"));
        }
        (Surface::Chat, _) => return Ok(Wiring::default()),
    }
    let folder = (setup.save)(&[(FILE, script(setup, include_str!("extension.js")))])?;
    let mut wiring = Wiring {
        options: vec!["--extension".into(), folder.join(FILE).display().to_string()],
        ..Wiring::default()
    };
    project::admit(setup.repository, &mut wiring);
    Ok(wiring)
}

/// It lists only the models that it has a sign-in or a key for.
fn read_models(printed: &str) -> SignIn {
    if printed.contains("No models available") {
        SignIn::SignedOut
    } else if printed.lines().any(|line| line.starts_with("provider ")) {
        SignIn::SignedIn
    } else {
        SignIn::Unknown
    }
}
