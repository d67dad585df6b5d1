//! `reins pair`.

use std::{
    io::{IsTerminal, Write},
    process::ExitCode,
};

use reins_client::Update;
use reins_process::{Signal, Signals};
use reins_types::{
    ErrorCode, Result,
    commands::{CancelPairing, StartPairing, WatchDevices},
    device::{CODE_SECONDS, DeviceAccess, DeviceList, Pairing},
};
use serde_json::json;

use crate::{connect, devices, output, target::Target};

/// The light modules around a QR code, which a scanner needs.
const MARGIN: usize = 4;

#[derive(clap::Args)]
pub struct Args {
    /// What the device may do: view, approve or control
    #[arg(long, default_value = "approve", value_parser = devices::access)]
    access: DeviceAccess,
    /// How long the code lasts, at most
    #[arg(long = "for", value_name = "SECONDS", default_value_t = CODE_SECONDS)]
    seconds: u32,
    /// Print {device, access, code, link, expires, fingerprint}, and do not wait for the device
    #[arg(long)]
    json: bool,
}

pub async fn run(Args { access, seconds, json }: Args, target: &Target) -> Result<ExitCode> {
    let (client, mut incoming) = target.connect().await?;
    let mut interrupted = Signals::listen(&[Signal::Interrupt])
        .map_err(|error| ErrorCode::System.with(format!("Cannot listen for Ctrl-C: {error}.")))?;
    let pairing = client.call(StartPairing { access, seconds: Some(seconds) }).await?;
    connect::warn_about_settings(&client).await?;
    let Pairing { device, code, link, qr, expires, entrance } = pairing;
    if json {
        output::json(&json!({
            "device": device, "access": access, "code": code, "link": link, "expires": expires,
            "fingerprint": entrance.fingerprint,
        }));
        return Ok(ExitCode::SUCCESS);
    }
    draw(&qr);
    output::line(&format!("Scan this, or open {} and type {code}", entrance.url));
    output::line(&format!("{}: {}", access.label(), access.description()));
    devices::describe_certificate(&entrance).iter().for_each(|line| output::line(line));
    output::note(&format!("The code works once, within {seconds} seconds. Ctrl-C cancels it."));

    client.call(WatchDevices { stream: 0 }).await?;
    loop {
        let update = tokio::select! {
            update = incoming.next::<DeviceList>() => update?,
            signal = interrupted.next() => {
                client.call(CancelPairing { device }).await?;
                return Ok(signal.exit_code().into());
            }
        };
        let Update::Event(list) = update else { continue };
        if let Some(paired) = list.devices.iter().find(|paired| paired.id == device) {
            output::line(&format!("Paired {} ({device}).", paired.name));
            return Ok(ExitCode::SUCCESS);
        }
        if list.awaited.as_ref() != Some(&device) {
            return Err(
                ErrorCode::Invalid.with("The code has ended, and no device was paired. Run this again.")
            );
        }
    }
}

/// Two rows to a line, and black on white whatever the terminal's theme.
fn draw(qr: &[String]) {
    let is_dark = |row: usize, column: usize| {
        let row = row.checked_sub(MARGIN).and_then(|row| qr.get(row));
        row.zip(column.checked_sub(MARGIN)).is_some_and(|(row, at)| row.as_bytes().get(at) == Some(&b'1'))
    };
    let mut out = std::io::stdout().lock();
    let (colours, reset) = if out.is_terminal() { ("\x1b[38;5;16;48;5;231m", "\x1b[0m") } else { ("", "") };
    let size = qr.len() + 2 * MARGIN;
    for row in (0..size).step_by(2) {
        let block = |column| match (is_dark(row, column), is_dark(row + 1, column)) {
            (true, true) => '█',
            (true, false) => '▀',
            (false, true) => '▄',
            (false, false) => ' ',
        };
        writeln!(out, "{colours}{}{reset}", (0..size).map(block).collect::<String>()).ok();
    }
}
