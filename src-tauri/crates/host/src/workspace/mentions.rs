//! Finding the files that a text names, as agents, compilers and stack traces write them. Only a file that exists in
//! the workspace counts, so a word such as `e.g.` is tried and dropped.

use std::{collections::HashMap, ops::Range, path::Path};

use reins_git::{off_thread, on_disk};
use reins_types::{Result, workspace::PathLink};

use super::{Workspace, utf16_length, without_dots};
use crate::file_index::FileIndex;

/// How many different paths one call looks up on the disk.
const MAX_LOOKUPS: usize = 4000;
/// How many bare names, such as `cart.ts:12`, one call looks for in other folders.
const MAX_NAMES: usize = 8;
const MAX_PATH: usize = 1024;

/// One way to read a part of a text.
#[derive(Debug, PartialEq)]
pub(super) struct Reading<'a> {
    pub range: Range<usize>,
    pub path: &'a str,
    pub line: Option<u32>,
}

/// The workspace's name for each path that has been looked up, if it is a file there.
type Known = HashMap<String, Option<String>>;

impl Workspace {
    /// Relative paths start from `within`, which is a folder of the workspace, or else from the sessions' folder. Then
    /// they are tried from the top.
    pub async fn find_links(
        self,
        texts: Vec<String>,
        within: Option<String>,
        index: &FileIndex,
    ) -> Result<Vec<Vec<PathLink>>> {
        let top = self.top.display().to_string();
        let (mut known, names, texts) = off_thread(move || {
            let (known, names) = self.look_up(&texts, within.as_deref());
            (known, names, texts)
        })
        .await?;
        for name in names {
            let mut paths = index.find(&top, name.clone()).await?;
            paths.retain(|path| Path::new(path).ends_with(&name) && !path.ends_with('/'));
            if let [only] = &paths[..] {
                known.insert(name, Some(only.replace(std::path::MAIN_SEPARATOR, "/")));
            }
        }
        off_thread(move || texts.iter().map(|text| links_in(text, &known)).collect()).await
    }

    /// Also gives the names that have a line and were not found.
    fn look_up(&self, texts: &[String], within: Option<&str>) -> (Known, Vec<String>) {
        let start = within.map_or(self.folder.clone(), |within| self.top.join(on_disk(within)));
        let (mut known, mut names) = (Known::new(), Vec::new());
        for Reading { path, line, .. } in texts.iter().flat_map(|text| readings(text)) {
            if known.len() < MAX_LOOKUPS && !known.contains_key(path) {
                // A diff puts `a/` and `b/` before its paths.
                let in_diff = path.strip_prefix("a/").or(path.strip_prefix("b/"));
                let mut files = [start.join(path), self.top.join(path)]
                    .into_iter()
                    .chain(in_diff.map(|it| self.top.join(it)));
                let file = files.find(|file| self.inside(file).is_ok_and(|real| real.is_file()));
                known.insert(path.to_owned(), file.map(|file| self.name_of(&without_dots(&file))));
            }
            let is_name = Path::new(path).is_relative()
                && path.rsplit_once('.').is_some_and(|(_, end)| end.chars().all(char::is_alphabetic));
            let is_missing = known.get(path) == Some(&None) && !names.iter().any(|name| name == path);
            if line.is_some() && is_name && is_missing && names.len() < MAX_NAMES {
                names.push(path.to_owned());
            }
        }
        (known, names)
    }
}

fn links_in(text: &str, known: &Known) -> Vec<PathLink> {
    let (mut links, mut passed, mut end) = (Vec::new(), 0, 0);
    for Reading { range, path, line } in readings(text) {
        if let Some(Some(path)) = known.get(path).filter(|_| range.start >= passed) {
            let start = end + utf16_length(&text[passed..range.start]);
            (passed, end) = (range.end, start + utf16_length(&text[range]));
            links.push(PathLink { start, end, path: path.clone(), line });
        }
    }
    links
}

/// In order, and the likelier first where they overlap. A path with spaces counts if it is the whole text.
pub(super) fn readings(text: &str) -> impl Iterator<Item = Reading<'_>> {
    let is_break =
        |letter: char| letter.is_whitespace() || letter.is_control() || "\"'`<>|“”‘’│".contains(letter);
    let whole = Some(text).filter(|text| text.contains(' ') && !text.contains('\n'));
    let words = whole.into_iter().chain(text.split(is_break));
    words.filter(|word| word.len() <= MAX_PATH && word.contains(['.', '/', '\\'])).flat_map(move |word| {
        let at = word.as_ptr() as usize - text.as_ptr() as usize;
        // As in `Read(src/a.rs)`, `[a](src/a.rs)` and `--file=src/a.rs`.
        let inner = word.find(['(', '=']).map(|opening| opening + 1);
        let bare = word.len() - word.trim_start_matches(['(', '[', '{', '@', '*', '_']).len();
        let starts = [Some(0), Some(bare).filter(|bare| *bare > 0), inner.filter(|inner| *inner > bare)];
        starts.into_iter().flatten().filter_map(move |start| read(text, at + start..at + word.len()))
    })
}

fn read(text: &str, Range { start, end }: Range<usize>) -> Option<Reading<'_>> {
    let word = text[start..end].strip_prefix("file://").unwrap_or(&text[start..end]);
    let is_digit = |letter: char| letter.is_ascii_digit();
    let ends_path = |(at, letter): &(usize, char)| match letter {
        // The colon of a drive is part of its path.
        ':' => *at != 1 || !word[2..].starts_with(['\\', '/']),
        '(' => word[at + 1..].starts_with(is_digit),
        other => *other == '#',
    };
    let path = &word[..word.char_indices().find(ends_path).map_or(word.len(), |(at, _)| at)];
    let path = path.trim_end_matches(['.', ',', ';', '!', '?', ')', ']', '}', '*']);
    let path_end = end - word.len() + path.len();
    let rest = &text[path_end..];
    let place = [":", "#L", "(", "\", line ", " line "].into_iter().find_map(|lead| {
        let number = rest.strip_prefix(lead)?;
        let line = number[..number.find(|letter| !is_digit(letter)).unwrap_or(number.len())].parse().ok()?;
        // A column, or the end of a range, is part of the link.
        let more = number.find(|letter| !is_digit(letter) && !":-L".contains(letter)).unwrap_or(number.len());
        let length = lead.len() + number[..more].trim_end_matches(|letter| !is_digit(letter)).len();
        Some((line, if matches!(lead, ":" | "#L") { length } else { 0 }))
    });
    let range = start..path_end + place.map_or(0, |(_, length)| length);
    (!path.is_empty()).then(|| Reading { range, path, line: place.map(|(line, _)| line) })
}
