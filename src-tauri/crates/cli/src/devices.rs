//! `reins devices`.

use std::process::ExitCode;

use reins_types::{
    ErrorCode, Result,
    commands::{ListDevices, RenameDevice, RevokeDevice, SetDeviceAccess},
    device::{Device, DeviceAccess, DeviceEndpoint, DeviceList},
};
use serde_json::json;

use crate::{output, target::Target};

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// Print {devices, awaited, entrance, problem}
    #[arg(long)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Change what a device may do
    Limit {
        /// Its name, or the start of its id
        device: String,
        /// view, approve or control
        #[arg(value_parser = access)]
        access: DeviceAccess,
    },
    /// Give a device another name
    Rename {
        /// Its name, or the start of its id
        device: String,
        name: String,
    },
    /// Disconnect a device, and forget its token
    Revoke {
        /// Its name, or the start of its id
        device: String,
    },
}

pub fn access(text: &str) -> Result<DeviceAccess, &'static str> {
    serde_json::from_value(json!(text.to_lowercase())).map_err(|_| "give view, approve or control")
}

pub async fn run(args: Args, target: &Target) -> Result<ExitCode> {
    let (client, _) = target.connect().await?;
    let list = client.call(ListDevices {}).await?;
    match args.action {
        None if args.json => output::json(&json!(list)),
        None => show(&list, target),
        Some(Action::Limit { device, access }) => {
            let device = find(&list, &device)?;
            client.call(SetDeviceAccess { device: device.id.clone(), access }).await?;
            output::line(&format!("{}: {}. {}", device.name, access.label(), access.description()));
        }
        Some(Action::Rename { device, name }) => {
            client.call(RenameDevice { device: find(&list, &device)?.id.clone(), name }).await?;
        }
        Some(Action::Revoke { device }) => {
            let device = find(&list, &device)?;
            client.call(RevokeDevice { device: device.id.clone() }).await?;
            output::line(&format!("Revoked {}.", device.name));
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn find<'a>(list: &'a DeviceList, word: &str) -> Result<&'a Device> {
    // A device chooses its own name, which must not stand in the way of an id.
    if let Some(device) = list.devices.iter().find(|device| device.id == word) {
        return Ok(device);
    }
    let is_meant = |device: &&Device| {
        !word.is_empty() && device.id.starts_with(word) || device.name.to_lowercase() == word.to_lowercase()
    };
    match list.devices.iter().filter(is_meant).collect::<Vec<_>>()[..] {
        [device] => Ok(device),
        [] => {
            Err(ErrorCode::NotFound.with(format!("There is no device {word:?}. `reins devices` lists them.")))
        }
        _ => Err(ErrorCode::Invalid.with(format!("Several devices match {word:?}. Give the id of one."))),
    }
}

fn show(list: &DeviceList, target: &Target) {
    if list.devices.is_empty() {
        target.note("No device is paired. Pair one with `reins pair`.");
    } else {
        let header = ["ID", "ACCESS", "LAST SEEN", "PUSH", "NAME"].map(str::to_owned);
        let rows = list.devices.iter().map(|device| {
            let seen =
                if device.connected { "connected".to_owned() } else { output::moment(device.last_seen) };
            let push = if device.push { "on" } else { "off" };
            [device.id.clone(), output::word(device.access), seen, push.to_owned(), device.name.clone()]
        });
        output::table(std::iter::once(header).chain(rows));
    }
    if let Some(entrance) = &list.entrance {
        output::note(&format!("Devices open {}. Reins listens on {}.", entrance.url, entrance.listening));
        describe_certificate(entrance).iter().for_each(|line| output::note(line));
    }
    list.problem.iter().for_each(|problem| output::note(&format!("reins: {problem}")));
}

pub fn describe_certificate(entrance: &DeviceEndpoint) -> Option<String> {
    let fingerprint = entrance.fingerprint.as_ref()?;
    let caveat =
        "Reins made its own certificate, so the browser warns of it, and installing and push do not work.\n";
    Some(format!(
        "{}The certificate's SHA-256 is {fingerprint}",
        if entrance.generated { caveat } else { "" }
    ))
}
