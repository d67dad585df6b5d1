//! Adds to a request what its changes would destroy. An agent describes a write by the new text alone, so
//! replacing a file would look like making one. It describes an edit by the text that is replaced, so the place and
//! the lines around it are added too.
//!
//! Requests reach devices. So a file's lines are shown only if the agent could read them unasked, and otherwise
//! only their number.

use reins_agents::diff;
use reins_gate::Operation;
use reins_types::{
    PermissionMode,
    chat::{Action, ChangeKind, FileChange, Request},
};

use super::Policy;
use crate::files;

/// Of all the files of one request.
const MAX_READ: usize = 2 << 20;

/// Whether [`Policy::with_losses`] has anything to look at.
fn needs_files(request: &Request) -> bool {
    matches!(request, Request::Approval { action: Action::Edit { changes }, .. }
        if changes.iter().any(|change| hides_a_loss(change) || lacks_place(change) || change.moved_to.is_some()))
}

fn lacks_place(change: &FileChange) -> bool {
    change.kind == ChangeKind::Update && change.diff.starts_with("@@\n")
}

fn hides_a_loss(change: &FileChange) -> bool {
    match change.kind {
        ChangeKind::Write => true,
        ChangeKind::Delete => change.diff.is_empty(),
        ChangeKind::Update => false,
    }
}

impl Policy {
    /// Reads the files off the host's thread.
    pub async fn with_losses(&self, request: Request) -> Request {
        if !needs_files(&request) {
            return request;
        }
        let (policy, mut shown) = (self.clone(), request.clone());
        let read = reins_process::spawn_blocking(move || {
            if let Request::Approval { action: Action::Edit { changes }, reason, .. } = &mut shown {
                let mut reader = Reader { policy, left: MAX_READ, sentences: Vec::from_iter(reason.take()) };
                *changes =
                    std::mem::take(changes).into_iter().flat_map(|change| reader.complete(change)).collect();
                *reason = Some(reader.sentences.join(" ")).filter(|reason| !reason.is_empty());
            }
            shown
        });
        read.await.unwrap_or(request)
    }
}

struct Reader {
    policy: Policy,
    /// How many more bytes may be read.
    left: usize,
    /// The request's reason.
    sentences: Vec<String>,
}

impl Reader {
    /// A move onto a file that exists is followed by that file's deletion.
    fn complete(&mut self, mut change: FileChange) -> impl Iterator<Item = FileChange> + use<> {
        if let Some(placed) = self.placed(&change) {
            change.diff = placed;
        }
        let old = hides_a_loss(&change).then(|| self.lost(&change.path)).flatten();
        match (old, change.kind) {
            (Some(old), ChangeKind::Write) => {
                (change.kind, change.diff) = (ChangeKind::Update, diff::overwritten(&old, &change.diff));
            }
            (Some(old), ChangeKind::Delete) => change.diff = diff::removed(&old),
            (None, _) | (_, ChangeKind::Update) => {}
        }
        let displaced = change.moved_to.clone().filter(|path| *path != change.path).and_then(|path| {
            let diff = diff::removed(&self.lost(&path)?);
            Some(FileChange { path, kind: ChangeKind::Delete, moved_to: None, diff })
        });
        std::iter::once(change).chain(displaced)
    }

    fn placed(&mut self, change: &FileChange) -> Option<String> {
        if !lacks_place(change) || !self.is_open_to_read(&change.path) {
            return None;
        }
        let text = files::read_text(&self.policy.workspace.join(&change.path), self.left).ok()?;
        self.left -= text.len();
        diff::placed(&text, &change.diff)
    }

    /// Says that the file would be lost, if there is one, and gives its text if that may be shown.
    fn lost(&mut self, path: &str) -> Option<String> {
        let file = self.policy.workspace.join(path);
        let bytes = file.metadata().ok().filter(|about| about.is_file() && about.len() > 0)?.len();
        let name = file.strip_prefix(&self.policy.workspace).unwrap_or(&file).display();
        let text = files::read_text(&file, self.left).ok();
        self.left -= text.as_ref().map_or(0, String::len);
        let size = match text.as_ref().map(|text| text.lines().count()) {
            Some(1) => "1 line".to_owned(),
            Some(lines) => format!("{lines} lines"),
            None => format!("{bytes} bytes"),
        };
        let shown = text.filter(|_| self.is_open_to_read(path));
        let unseen = if shown.is_some() { "" } else { ", not shown here" };
        self.sentences
            .push(format!("{name} exists, and what it holds ({size}{unseen}) would be replaced or lost."));
        shown
    }

    fn is_open_to_read(&self, path: &str) -> bool {
        let (policy, read) = (&self.policy, Operation::Read { paths: vec![path.to_owned()] });
        policy.passes(&read, PermissionMode::Ask)
            && policy.silent_from(&read, &policy.workspace) == PermissionMode::Ask
    }
}
