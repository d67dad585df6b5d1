//! A mode as the app-server's three fields, and which mode the fields that it reports amount to.

use reins_types::PermissionMode::{self, AcceptEdits, Ask, Auto, Bypass};
use serde_json::{Value, json};

use crate::json::Json;

/// Approval policy, sandbox and reviewer.
pub fn fields(mode: PermissionMode) -> [&'static str; 3] {
    match mode {
        Ask => ["on-request", "read-only", "user"],
        AcceptEdits => ["on-request", "workspace-write", "user"],
        Auto => ["on-request", "workspace-write", "auto_review"],
        Bypass => ["never", "danger-full-access", "user"],
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Policy {
    pub approval: Value,
    pub sandbox: Value,
    /// Null from a server that has no reviewer.
    pub reviewer: Value,
}

impl Policy {
    /// The user's configuration may narrow the workspace's sandbox, and never widens it.
    pub fn of(mode: PermissionMode, config: &Value) -> Self {
        let [approval, _, reviewer] = fields(mode);
        let own = &config["sandbox_workspace_write"];
        let sandbox = match mode {
            Ask => json!({ "type": "readOnly", "networkAccess": false }),
            AcceptEdits | Auto => json!({
                "type": "workspaceWrite",
                "writableRoots": [],
                "networkAccess": false,
                "excludeTmpdirEnvVar": own["exclude_tmpdir_env_var"] == true,
                "excludeSlashTmp": own["exclude_slash_tmp"] == true,
            }),
            Bypass => json!({ "type": "dangerFullAccess" }),
        };
        Self { approval: approval.into(), sandbox, reviewer: reviewer.into() }
    }

    /// From the reply to opening a thread, or from a thread's settings.
    pub fn read(reported: &Value) -> Self {
        Self {
            approval: reported["approvalPolicy"].clone(),
            sandbox: reported.get("sandboxPolicy").unwrap_or(&reported["sandbox"]).clone(),
            reviewer: reported["approvalsReviewer"].clone(),
        }
    }

    pub fn has_reviewer(&self) -> bool {
        !self.reviewer.is_null()
    }

    /// The strictest mode whose promise this keeps.
    pub fn mode(&self) -> PermissionMode {
        let sandbox = &self.sandbox;
        let widened = sandbox["networkAccess"] == true || !sandbox["writableRoots"].list().is_empty();
        let person_reviews = self.reviewer.is_null() || self.reviewer == "user";
        match sandbox["type"].text() {
            "readOnly" if !widened && person_reviews => Ask,
            "workspaceWrite" if !widened && person_reviews => AcceptEdits,
            "readOnly" | "workspaceWrite" if !widened => Auto,
            _ => Bypass,
        }
    }

    /// Whether this is the mode itself, and not merely as strict. Any way of changing nothing unasked is Ask.
    pub fn is(&self, mode: PermissionMode) -> bool {
        let [approval, ..] = fields(mode);
        let sandbox = self.sandbox["type"].text();
        self.mode() == mode
            && match mode {
                Ask => true,
                AcceptEdits => self.approval == approval,
                Auto => {
                    let reviewed = matches!(self.reviewer.text(), "auto_review" | "guardian_subagent");
                    self.approval == approval && sandbox == "workspaceWrite" && reviewed
                }
                Bypass => self.approval == approval && sandbox == "dangerFullAccess",
            }
    }

    pub fn describe(&self) -> String {
        let reviewer = self.reviewer.as_str().unwrap_or("none");
        let network = if self.sandbox["networkAccess"] == true { " with network access" } else { "" };
        let roots =
            if self.sandbox["writableRoots"].list().is_empty() { "" } else { " and more writable folders" };
        let (approval, sandbox) = (self.approval.shown(), self.sandbox["type"].text());
        format!("approvals {approval}, sandbox {sandbox}{network}{roots}, reviewer {reviewer}")
    }
}
