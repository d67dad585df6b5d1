//! What the gate tells an agent about a call.

#[derive(Debug, Clone, PartialEq)]
pub enum Ruling {
    /// No opinion: the agent's mode decides.
    Pass,
    Allow(Allowed),
    /// The person's answers to the agent's questions.
    Replies(Vec<Vec<String>>),
    /// The hook can wait no longer, so the agent must ask in its own terminal.
    AskInTerminal,
    /// With the reason, for the model.
    Deny(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Allowed {
    ByPerson,
    /// The agent's own safety checks and ask rules still outrank this.
    ByRule,
    /// The gate keeps the mode for this agent, and the mode does not ask.
    ByMode,
}

/// What the model is told of a denial.
pub fn denial(note: Option<&str>) -> String {
    match note.map(str::trim).filter(|note| !note.is_empty()) {
        Some(note) => format!("The user denied this request, and said: {note}"),
        None => "The user denied this request.".to_owned(),
    }
}
