//! Finds the files that one of Codex's patches adds, changes, moves or deletes.

const HEADERS: [&str; 4] = ["*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"];

/// Codex accepts a header with spaces around it, so a context line that looks like one counts too.
pub(crate) fn files(patch: &str) -> Vec<String> {
    let named =
        patch.lines().filter_map(|line| HEADERS.iter().find_map(|header| line.trim().strip_prefix(header)));
    named.map(str::trim).filter(|path| !path.is_empty()).map(String::from).collect()
}
