//! The files whose lines Claude Code's Grep would print, of those that a rule or a guard covers. A search that
//! finds nothing in them has no reason to ask.

use std::path::Path;

use ignore::{WalkBuilder, overrides::OverrideBuilder};
use regex::bytes::RegexBuilder;
use reins_gate::Call;
use serde_json::Value;

/// The call waits for this, so only the top of a large tree is looked at.
const MAX_DEPTH: usize = 4;
const MAX_FILES: usize = 1000;
const MAX_BYTES: usize = 1 << 20;

/// A read of each such file, or nothing if the call is no search that prints lines.
pub fn printed(
    call: &Call,
    input: &Value,
    cwd: &Path,
    home: &Path,
    is_covered: impl Fn(&Call) -> bool,
) -> Vec<Call> {
    let Call::Tool { effects, .. } = call else { return vec![] };
    let (Some(Call::Search { path, filter }), true) = (effects.first(), input["output_mode"] == "content")
    else {
        return vec![];
    };
    let folder = Path::new(path).strip_prefix("~").map_or_else(|_| cwd.join(path), |rest| home.join(rest));
    // A glob also brings back files that git ignores.
    let mut globs = OverrideBuilder::new(cwd);
    for word in filter.iter().flat_map(|filter| filter.split_whitespace()) {
        for glob in word.split(|letter| letter == ',' && !word.contains('{')) {
            globs.add(glob).ok();
        }
    }
    let mut walk = WalkBuilder::new(folder);
    walk.hidden(false).filter_entry(|entry| entry.file_name() != ".git");
    globs.build().map(|globs| walk.overrides(globs)).ok();
    let level =
        |depth| walk.max_depth(Some(depth)).build().flatten().filter(move |entry| entry.depth() == depth);
    let entries = (1..=MAX_DEPTH).flat_map(level).take(MAX_FILES);
    let files = entries.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));

    let pattern = RegexBuilder::new(input["pattern"].as_str().unwrap_or_default())
        .unicode(false)
        .multi_line(true)
        .case_insensitive(input["-i"] == true)
        .dot_matches_new_line(input["multiline"] == true)
        .build();
    let may_match = |file: &Path| match (&pattern, crate::files::read_text(file, MAX_BYTES)) {
        (Ok(pattern), Ok(text)) => pattern.is_match(text.as_bytes()),
        _ => true,
    };
    let reads = files.filter_map(|file| {
        let read = Call::Read { paths: vec![file.path().display().to_string()] };
        (is_covered(&read) && may_match(file.path())).then_some(read)
    });
    reads.collect()
}
