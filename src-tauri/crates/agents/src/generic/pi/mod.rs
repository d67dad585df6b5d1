//! Pi, whose terminal gets the gate as an extension.

use reins_types::{Result, launch::Wiring};

use super::{GateProof, GenericDriver, script};
use crate::{Vendor, WiringSetup};

pub static PI: GenericDriver = GenericDriver {
    wiring,
    proof: GateProof::Announces,
    ..GenericDriver::new(Vendor { name: "Pi", id: "pi", minimum_version: "1.11.0" })
};

fn wiring(setup: &WiringSetup) -> Result<Wiring> {
    const FILE: &str = "reins-gate.js";
    let folder = (setup.save)(&[(FILE, script(setup, include_str!("extension.js")))])?;
    Ok(Wiring {
        options: vec!["--extension".into(), folder.join(FILE).display().to_string()],
        ..Wiring::default()
    })
}
