//! `reins mode`, and the help of every argument that takes a mode.

use std::process::ExitCode;

use reins_types::{
    ErrorCode, PermissionMode, Result,
    commands::{AllowFullAccess, SetSessionMode},
};
use serde_json::json;

use crate::{connect, describe, output, target::Target};

#[derive(clap::Args)]
pub struct Args {
    /// The session, as `reins ls` names it
    id: String,
    #[arg(help = crate::mode::help("only show it"))]
    mode: Option<PermissionMode>,
    /// With bypass: fall back after so many minutes, or after the next "turn"
    #[arg(long = "for", value_name = "MINUTES|turn", value_parser = span, requires = "mode")]
    span: Option<Span>,
    /// Print {session, mode, chosen, source, note, gate, timed}
    #[arg(long)]
    json: bool,
}

/// The modes as they are typed, in the form "a, b or c".
pub fn values() -> String {
    let [others @ .., last] = PermissionMode::ALL.map(PermissionMode::value);
    format!("{} or {last}", others.join(", "))
}

pub fn help(default: &str) -> String {
    format!("{} [default: {default}]", values())
}

/// Minutes, or none for a turn.
#[derive(Clone)]
struct Span(Option<u32>);

fn span(text: &str) -> Result<Span, String> {
    match text {
        "turn" => Ok(Span(None)),
        minutes => minutes
            .trim_end_matches('m')
            .parse()
            .map(|minutes| Span(Some(minutes)))
            .map_err(|_| "give a number of minutes, or \"turn\"".into()),
    }
}

pub async fn run(args: Args, target: &Target) -> Result<ExitCode> {
    let (client, _) = target.connect().await?;
    let session = connect::session(&client, &args.id).await?.id;
    match (args.mode, args.span) {
        (None, _) => {}
        (Some(mode), None) => client.call(SetSessionMode { session: session.clone(), mode }).await?,
        (Some(PermissionMode::Bypass), Some(Span(minutes))) => {
            client.call(AllowFullAccess { session: session.clone(), minutes }).await?
        }
        (Some(PermissionMode::Ask | PermissionMode::AcceptEdits | PermissionMode::Auto), Some(_)) => {
            return Err(ErrorCode::Invalid.with("Only bypass can be given for a time."));
        }
    }
    let state = connect::session(&client, &session).await?.mode;
    let state = state.ok_or_else(|| ErrorCode::Invalid.with("A plain shell has no mode."))?;
    if args.json {
        output::json(&json!({
            "session": session, "mode": state.in_force, "chosen": state.chosen, "source": state.source,
            "note": state.note, "gate": state.gate, "monitor": state.monitor, "timed": state.timed,
        }));
    } else {
        let then = state.timed.map(|timed| format!(", then {}", timed.then)).unwrap_or_default();
        output::line(&format!("{}{then}", describe::mode(&state)));
        if state.in_force != state.chosen {
            output::line(&format!("Chosen: {}", state.chosen.label()));
        }
        if state.enforcement.missing.is_some() {
            output::line(&state.enforcement.sentence);
        }
        state.note.iter().for_each(|note| output::line(note));
    }
    Ok(ExitCode::SUCCESS)
}
