//! Starting, stopping and ending turns. Each ends exactly once, and a stopped one only when its commands are
//! dead.

use reins_types::{
    Error,
    chat::{Image, Level, TurnOutcome},
};
use serde_json::{Value, json};

use super::{
    CODEX, CodexChat, RpcRequest,
    models::{Builtin, Command},
};
use crate::{Outgoing, Output, json::Json};

#[derive(Default)]
pub struct Turn {
    /// Set once Codex has ended it.
    outcome: Option<TurnOutcome>,
    /// Codex has shown the message that began it, so the next that it shows is a later one.
    pub has_message: bool,
    /// A review is under way, whose raw findings are followed by readable ones.
    pub reviewing: bool,
    /// A plan that awaits the person's review.
    pub plan: Option<String>,
}

pub fn words(text: &str) -> Value {
    json!({ "type": "text", "text": text })
}

pub fn picture(image: &Image) -> Value {
    json!({ "type": "image", "url": format!("data:{};base64,{}", image.media_type, image.base64) })
}

impl CodexChat {
    pub(super) fn send(&mut self, Outgoing { text, images, verbatim }: Outgoing) {
        self.withdraw_unawaited();
        self.turn = Some(Turn::default());
        self.stopped = false;
        if std::mem::take(&mut self.plans_next) {
            self.planning = true;
            self.settle();
        }
        let thread = self.thread.clone();
        let mut input = match self.models.command(text).filter(|_| !verbatim) {
            None => vec![words(text)],
            Some((Command::Skill { name, path }, rest)) => {
                vec![
                    words(format!("${name} {rest}").trim_end()),
                    json!({ "type": "skill", "name": name, "path": path }),
                ]
            }
            Some((Command::Builtin(Builtin::Compact), _)) => {
                return self.send_request(
                    RpcRequest::Turn,
                    "thread/compact/start",
                    json!({ "threadId": thread }),
                );
            }
            Some((Command::Builtin(Builtin::Review), rest)) => {
                let target = match rest {
                    "" => json!({ "type": "uncommittedChanges" }),
                    _ => json!({ "type": "custom", "instructions": rest }),
                };
                return self.send_request(
                    RpcRequest::Turn,
                    "review/start",
                    json!({ "threadId": thread, "target": target }),
                );
            }
            Some((Command::Builtin(Builtin::Plan), "")) if images.is_empty() => {
                self.planning = !self.planning;
                self.settle();
                let text = if self.planning {
                    "Codex will plan before it changes anything."
                } else {
                    "Planning is off."
                };
                self.out.notice(None, Level::Info, text);
                return self.end_turn(TurnOutcome::Completed);
            }
            Some((Command::Builtin(Builtin::Plan), rest)) => {
                self.planning = true;
                self.settle();
                vec![words(rest)]
            }
        };
        input.extend(images.iter().map(picture));
        self.start_turn(input);
    }

    fn start_turn(&mut self, input: Vec<Value>) {
        let mut params = json!({ "threadId": self.thread, "input": input });
        self.modes.state(&self.modes.policy, &mut params);
        if let Some(model) = self.models.model(&self.config) {
            let effort = self.models.effort(&self.config);
            let settings =
                json!({ "model": model, "reasoning_effort": effort, "developer_instructions": null });
            let mode = if self.planning { "plan" } else { "default" };
            params["model"] = model.into();
            params["effort"] = effort.into();
            params["collaborationMode"] = json!({ "mode": mode, "settings": settings });
        }
        self.send_request(RpcRequest::Turn, "turn/start", params);
    }

    /// Gives the model an answer that no request is waiting for: within its turn, or as a new one.
    pub(super) fn send_answer(&mut self, text: &str) {
        match self.threads.get(&self.thread).and_then(|thread| thread.turn.as_ref()) {
            Some(turn) => {
                let params =
                    json!({ "threadId": self.thread, "expectedTurnId": turn, "input": [words(text)] });
                self.send_request(RpcRequest::Steer(text.to_owned()), "turn/steer", params);
            }
            None => self.steer_refused(text),
        }
    }

    pub(super) fn steer_refused(&mut self, text: &str) {
        if self.turn.is_some() {
            return self.add_note(text, None);
        }
        if !self.modes.can_begin_turn() {
            self.delayed_answer = Some(text.to_owned());
            return;
        }
        self.turn = Some(Turn::default());
        self.stopped = false;
        self.out.push(Output::TurnStarted);
        self.start_turn(vec![words(text)]);
    }

    pub(super) fn turn_refused(&mut self, error: &str) {
        self.end_turn(TurnOutcome::Failed { error: CODEX.turn_failed(error) });
    }

    pub(super) fn turn_started(&mut self, thread: &str, turn: &Value) {
        if thread == self.thread && self.turn.is_none() {
            self.turn = Some(Turn::default());
            self.out.push(Output::TurnStarted);
        }
        self.threads.entry(thread.to_owned()).or_default().turn = turn["id"].some_text();
        self.subagent_working(thread);
        if self.stopped {
            self.stop_thread(thread);
        }
    }

    pub(super) fn turn_completed(&mut self, thread: &str, turn: &Value) {
        self.threads.entry(thread.to_owned()).or_default().turn = None;
        self.show_unreported(thread);
        self.leave_running(thread);
        self.commands.retain(|command| command.thread != thread);
        let id = turn["id"].some_text();
        let outcome = match turn["status"].text() {
            "completed" => TurnOutcome::Completed,
            "interrupted" => TurnOutcome::Interrupted,
            _ => TurnOutcome::Failed { error: failure(&turn["error"]) },
        };
        if thread != self.thread {
            self.subagent_ended(thread, outcome);
        } else if let Some(turn) = &mut self.turn {
            turn.outcome = Some(outcome);
            if id.is_some() {
                self.out.push(Output::TurnIds { start: id.clone(), end: id });
            }
            self.end_turn_if_quiet();
        }
    }

    /// Interrupts the turn and every subagent's. A turn that has yet to start is interrupted when it does.
    pub(super) fn stop_all(&mut self) {
        self.stopped = true;
        self.running.values_mut().for_each(|call| call.killed = true);
        for thread in self.threads.keys().cloned().collect::<Vec<_>>() {
            self.stop_thread(&thread);
        }
    }

    pub(super) fn stop_thread(&mut self, thread: &str) {
        match self.threads.get(thread).and_then(|thread| thread.turn.as_ref()) {
            Some(turn) => {
                let params = json!({ "threadId": thread, "turnId": turn });
                self.send_request(RpcRequest::Interrupt(thread.to_owned()), "turn/interrupt", params);
            }
            None if self.running.values().any(|call| call.thread == thread) => self.kill_commands(thread),
            None => {}
        }
    }

    /// An interrupt leaves the turn's commands running. Killing them first would let the model start others.
    pub(super) fn interrupted(&mut self, thread: &str, error: Option<&str>) {
        if let Some(error) = error
            && self.threads.get(thread).is_some_and(|thread| thread.turn.is_some())
            && !error.contains("no active turn")
        {
            return self.out.push(Output::Fatal(
                CODEX.turn_failed(&format!("It would not stop, so it was ended ({error})")),
            ));
        }
        self.kill_commands(thread);
    }

    fn kill_commands(&mut self, thread: &str) {
        self.send_request(
            RpcRequest::KillCommands,
            "thread/backgroundTerminals/clean",
            json!({ "threadId": thread }),
        );
    }

    pub(super) fn end_turn_if_quiet(&mut self) {
        if !self
            .unanswered
            .values()
            .any(|call| matches!(call, RpcRequest::Interrupt(_) | RpcRequest::KillCommands))
            && let Some(outcome) = self.turn.as_mut().and_then(|turn| turn.outcome.take())
        {
            self.end_turn(outcome);
        }
    }

    fn end_turn(&mut self, outcome: TurnOutcome) {
        let Some(turn) = self.turn.take() else { return };
        if let Some(plan) = turn.plan.filter(|_| outcome == TurnOutcome::Completed && !self.stopped) {
            self.ask_about_plan(plan);
        }
        self.return_steered();
        self.out.push(Output::TurnEnded(outcome));
        if self.mode_is_due() {
            self.settle();
        }
    }
}

fn failure(error: &Value) -> Error {
    let (kind, message) = (&error["codexErrorInfo"], error["message"].text());
    // Codex passes on a service's refusal as the JSON that it came in.
    let body: Value = serde_json::from_str(message).unwrap_or_default();
    let message = body["error"]["message"].as_str().unwrap_or(message);
    let status = kind.as_object().and_then(|kind| kind.values().next()?["httpStatusCode"].as_u64());
    match (kind.text(), status) {
        ("unauthorized", _) | (_, Some(401)) => CODEX.signed_out(),
        (kind, status) if kind.ends_with("LimitExceeded") || status == Some(429) => {
            CODEX.usage_limit(message)
        }
        _ => CODEX.turn_failed(message),
    }
}
