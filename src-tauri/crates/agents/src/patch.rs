//! Reads a patch in the form that GPT models write: the files that it touches, and the changes that a person is shown.

use std::path::Path;

use reins_gate::Operation;
use reins_types::chat::{Action, ChangeKind, Field, FileChange};

const HEADERS: [(&str, ChangeKind); 3] = [
    ("*** Add File: ", ChangeKind::Write),
    ("*** Update File: ", ChangeKind::Update),
    ("*** Delete File: ", ChangeKind::Delete),
];
const MOVE: &str = "*** Move to: ";

/// An agent may accept a header with spaces around it, so a context line that looks like one counts too.
pub fn files(patch: &str) -> Vec<String> {
    let headers = HEADERS.iter().map(|(header, _)| *header).chain([MOVE]).map(str::trim_end);
    let named =
        patch.lines().filter_map(|line| headers.clone().find_map(|header| line.trim().strip_prefix(header)));
    named.map(str::trim).filter(|path| !path.is_empty()).map(String::from).collect()
}

pub fn operation(patch: &str) -> Result<Operation, String> {
    let paths = files(patch);
    if paths.is_empty() { Err("its patch names no file".into()) } else { Ok(Operation::Edit { paths }) }
}

pub fn action(patch: &str, cwd: &str) -> Action {
    let whole = || Action::Other {
        name: "apply_patch".into(),
        fields: vec![Field { name: "patch".into(), value: patch.into() }],
    };
    changes(patch, cwd).map_or_else(whole, |changes| Action::Edit { changes })
}

/// `None` unless every line is accounted for, since a person approves what this shows.
fn changes(patch: &str, cwd: &str) -> Option<Vec<FileChange>> {
    let absolute = |path: &str| Path::new(cwd).join(path.trim()).display().to_string();
    let body = patch.trim().strip_prefix("*** Begin Patch")?.strip_suffix("*** End Patch")?;
    let mut changes: Vec<FileChange> = Vec::new();
    for line in body.lines().skip(1).filter(|line| *line != "*** End of File") {
        if let Some((path, kind)) =
            HEADERS.iter().find_map(|(header, kind)| Some((line.strip_prefix(header)?, *kind)))
        {
            changes.push(FileChange { path: absolute(path), kind, moved_to: None, diff: String::new() });
        } else if let Some(path) = line.strip_prefix(MOVE) {
            changes.last_mut()?.moved_to = Some(absolute(path));
        } else if line.trim_start().starts_with("*** ") {
            return None;
        } else {
            let diff = &mut changes.last_mut()?.diff;
            if line.starts_with("@@") || diff.is_empty() {
                diff.push_str("@@\n");
            }
            if !line.starts_with("@@") {
                diff.extend([if line.is_empty() { " " } else { line }, "\n"]);
            }
        }
    }
    Some(changes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_file_of_a_patch_is_a_change() {
        let patch = "*** Begin Patch\n*** Add File: a\n+x\n*** Update File: /b\n*** Move to: c\n@@ fn f\n-y\n+z\n\
                     *** Delete File: d\n*** End Patch\n";
        let change = |path: &str, kind, moved_to: Option<&str>, diff: &str| FileChange {
            path: path.into(),
            kind,
            moved_to: moved_to.map(Into::into),
            diff: diff.into(),
        };
        let changes = vec![
            change("/p/a", ChangeKind::Write, None, "@@\n+x\n"),
            change("/b", ChangeKind::Update, Some("/p/c"), "@@\n-y\n+z\n"),
            change("/p/d", ChangeKind::Delete, None, ""),
        ];
        assert_eq!(action(patch, "/p"), Action::Edit { changes });
    }

    #[test]
    fn a_header_in_an_odd_place_is_not_hidden_in_another_file() {
        let patch = "*** Begin Patch\n*** Add File: a\n+x\n  *** Delete File: d\n*** End Patch";
        assert!(matches!(action(patch, "/p"), Action::Other { fields, .. } if fields[0].value == patch));
    }
}
