//! The chat's totals. Claude Code's own start again at `/clear`, and may or may not survive a resume, so only
//! their growth is counted.

use reins_types::chat::Usage;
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

fn prompt_tokens(usage: &Value) -> u64 {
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
