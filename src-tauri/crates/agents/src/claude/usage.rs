//! The chat's totals. Claude Code's own start again at `/clear`, and may or may not survive a resume, so only
//! their growth is counted.

use reins_types::{chat::Usage, usage::LimitWindow};
use serde_json::Value;

use crate::json::Json;

pub struct Meter {
    usage: Usage,
    /// Claude Code's totals when last seen. `None` after a resume, until it says what it restored.
    counted: Option<Totals>,
}

#[derive(Clone, Copy, Default)]
struct Totals {
    input: u64,
    output: u64,
    cost: f64,
}

impl Totals {
    fn read(models: &Value, cost: &Value) -> Self {
        let sum = |members: &[&str]| {
            let models = models.as_object().into_iter().flat_map(|models| models.values());
            models.map(|model| sum(model, members)).fold(0, u64::saturating_add)
        };
        Self {
            input: sum(&["inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"]),
            output: sum(&["outputTokens"]),
            cost: cost.as_f64().unwrap_or_default(),
        }
    }
}

fn sum(counts: &Value, members: &[&str]) -> u64 {
    members.iter().map(|member| counts[member].count()).fold(0, u64::saturating_add)
}

/// Those of a `rate_limit_info`. The one that has refused a request is used up, whatever its own figure says.
pub fn windows(limit: &Value) -> Vec<LimitWindow> {
    let refusing = limit["rateLimitType"].as_str().filter(|_| limit["status"] == "rejected");
    let window = |key: &str, used: f64, about: &Value| {
        let length = [("five_hour", 5 * 60), ("seven_day", 7 * 24 * 60)]
            .into_iter()
            .find(|(it, _)| key.starts_with(it));
        let name = length.map_or_else(
            || key.to_owned(),
            |(it, minutes)| key.replacen(it, &LimitWindow::name_of(minutes), 1),
        );
        let resets = about["resetsAt"].as_i64().map(|seconds| seconds.saturating_mul(1000));
        LimitWindow { name: name.replace('_', " "), used_percent: (used * 1000.0).round() / 10.0, resets }
    };
    let others = limit["unifiedWindows"]
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(key, _)| Some(key.as_str()) != refusing);
    let others = others.filter_map(|(key, about)| Some(window(key, about["utilization"].as_f64()?, about)));
    others.chain(refusing.map(|key| window(key, 1.0, limit))).collect()
}

pub fn prompt_tokens(usage: &Value) -> u64 {
    sum(usage, &["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"])
}

impl Meter {
    pub fn new(setup: &crate::Setup) -> Self {
        Self {
            usage: setup.usage.clone(),
            counted: (setup.conversation.is_none() && setup.fork.is_none()).then(Totals::default),
        }
    }

    pub fn awaits_totals(&self) -> bool {
        self.counted.is_none()
    }

    pub fn restored(&mut self, session: &Value) {
        self.counted.get_or_insert_with(|| Totals::read(&session["model_usage"], &session["total_cost_usd"]));
    }

    pub fn cleared(&mut self) {
        self.counted = Some(Totals::default());
        self.context(None);
    }

    pub fn context(&mut self, tokens: Option<u64>) {
        self.usage.context_tokens = tokens;
    }

    pub fn replied(&mut self, usage: &Value) {
        self.context(Some(prompt_tokens(usage).saturating_add(usage["output_tokens"].count())));
    }

    pub fn turn_ended(&mut self, result: &Value, model: &str) -> Usage {
        let now = Totals::read(&result["modelUsage"], &result["total_cost_usd"]);
        let added = match self.counted.replace(now) {
            Some(before) => Totals {
                input: now.input.saturating_sub(before.input),
                output: now.output.saturating_sub(before.output),
                cost: (now.cost - before.cost).max(0.0),
            },
            None => {
                let turn = &result["usage"];
                Totals { input: prompt_tokens(turn), output: turn["output_tokens"].count(), cost: 0.0 }
            }
        };
        let usage = &mut self.usage;
        usage.input_tokens = usage.input_tokens.saturating_add(added.input);
        usage.output_tokens = usage.output_tokens.saturating_add(added.output);
        usage.cost_usd = Some(usage.cost_usd.unwrap_or_default() + added.cost);
        usage.context_window = result["modelUsage"][model]["contextWindow"].as_u64().or(usage.context_window);
        usage.clone()
    }
}
