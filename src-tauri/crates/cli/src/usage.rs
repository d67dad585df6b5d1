//! `reins usage`.

use std::process::ExitCode;

use reins_types::{Result, commands::ReadUsage, usage::UsageReport};

use crate::{
    output::{self, Format},
    target::Target,
};

#[derive(clap::Args)]
pub struct Args {
    /// How many days to total, today included
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    days: u32,
    /// Print {limits, days, agents, tasks}
    #[arg(long, action = clap::ArgAction::SetTrue, value_parser = output::json_flag())]
    json: Format,
}

pub async fn run(args: Args, target: &Target) -> Result<ExitCode> {
    let (client, _) = target.connect().await?;
    let ahead_minutes = jiff::Zoned::now().offset().seconds() / 60;
    let report = client.call(ReadUsage { days: args.days, ahead_minutes }).await?;
    match args.json {
        Format::Json => output::json(&serde_json::json!(report)),
        Format::Text if report.limits.is_empty() && report.days.is_empty() => {
            output::note("No session has used anything yet.")
        }
        Format::Text => print(report),
    }
    Ok(ExitCode::SUCCESS)
}

fn print(UsageReport { limits, days, agents, tasks }: UsageReport) {
    if !limits.is_empty() {
        let rows = limits.iter().flat_map(|plan| {
            plan.windows.iter().map(|window| {
                let (used, resets) =
                    (format!("{:.0}%", window.used_percent), window.resets.map(output::moment));
                [
                    crate::describe::agent(&plan.agent, plan.account.as_deref()),
                    window.name.clone(),
                    used,
                    resets.unwrap_or_default(),
                    output::moment(plan.reported),
                ]
            })
        });
        output::table(
            [["PLAN", "WINDOW", "USED", "RESETS", "AS OF"].map(str::to_owned)].into_iter().chain(rows),
        );
    }
    for (at, (name, totals)) in [("AGENT", agents), ("TASK", tasks), ("DAY", days)].into_iter().enumerate() {
        if at > 0 || !limits.is_empty() {
            output::line("");
        }
        let rows = totals.into_iter().map(|it| {
            let cost = it.cost_usd.map_or_else(|| "-".to_owned(), |cost| format!("${cost:.2}"));
            [it.name, it.turns.to_string(), it.input_tokens.to_string(), it.output_tokens.to_string(), cost]
        });
        output::table(
            [[name, "TURNS", "TOKENS IN", "TOKENS OUT", "COST"].map(str::to_owned)].into_iter().chain(rows),
        );
    }
}
