//! `reins search`.

use std::process::ExitCode;

use reins_types::{
    Result,
    commands::SearchChats,
    search::{Excerpt, Hit},
};
use serde_json::json;

use crate::{output, target::Target};

#[derive(clap::Args)]
pub struct Args {
    /// Words that a message or tool call must all hold
    #[arg(required = true)]
    words: Vec<String>,
    /// How many of the newest hits, up to 1000
    #[arg(long, short = 'n', value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..=1000))]
    limit: u32,
    /// Print one JSON array
    #[arg(long)]
    json: bool,
}

pub async fn run(args: Args, target: &Target) -> Result<ExitCode> {
    let (client, _) = target.connect().await?;
    let hits = client.call(SearchChats { query: args.words.join(" "), limit: args.limit }).await?;
    let text = |Excerpt { before, found, after }: &Excerpt| format!("{before}{found}{after}");
    if args.json {
        let entry = |Hit { session, position, author, excerpt }: &Hit| json!({"session": session, "position": position, "author": author, "text": text(excerpt)});
        output::json(&hits.iter().map(entry).collect());
    } else if hits.is_empty() {
        output::note("No chat holds those words.");
    } else {
        let rows = hits.iter().map(|hit| [hit.session.clone(), output::word(hit.author), text(&hit.excerpt)]);
        output::table(std::iter::once(["SESSION", "BY", "TEXT"].map(str::to_owned)).chain(rows));
    }
    Ok(ExitCode::SUCCESS)
}
