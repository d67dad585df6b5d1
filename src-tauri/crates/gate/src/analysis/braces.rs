//! Brace expansion: `{a,b}`, `{a..e}` and `{1..9}`.

use super::expand::Confidence;
use super::{expand::Chunk, walk::Step};
use crate::limits::Budget;
use crate::shell::Quoting;

pub(super) fn expand(chunks: Vec<Chunk>, bytes: &mut Budget) -> Step<Vec<Vec<Chunk>>> {
    let has = |mark| chunks.iter().any(|chunk| chunk.bare && chunk.text.contains(mark));
    if !has("{") || !has(",") && !has("..") {
        return Ok(vec![chunks]);
    }
    let (mut waiting, mut done) = (vec![separate(chunks, bytes)?], Vec::new());
    while let Some(word) = waiting.pop() {
        let Some((open, close, choices)) = first_group(&word) else {
            done.push(word);
            continue;
        };
        let weight: usize = word.iter().map(|chunk| size_of::<Chunk>() + chunk.text.len()).sum();
        for choice in choices.into_iter().rev() {
            bytes.spend(weight)?;
            waiting.push([&word[..open], &choice, &word[close + 1..]].concat());
        }
    }
    Ok(done)
}

/// Makes each bare brace and comma a chunk of its own.
fn separate(chunks: Vec<Chunk>, bytes: &mut Budget) -> Step<Vec<Chunk>> {
    let mut apart = Vec::new();
    for chunk in chunks {
        if !chunk.bare {
            apart.push(chunk);
            continue;
        }
        for piece in chunk.text.split_inclusive(['{', ',', '}']) {
            bytes.spend(size_of::<Chunk>())?;
            let text = piece.trim_end_matches(['{', ',', '}']);
            let pieces = [text, &piece[text.len()..]].into_iter().filter(|piece| !piece.is_empty());
            apart.extend(pieces.map(|piece| Chunk::text(piece, Quoting::Bare)));
        }
    }
    Ok(apart)
}

/// The leftmost pair of braces that expands, and what it expands to.
fn first_group(word: &[Chunk]) -> Option<(usize, usize, Vec<Vec<Chunk>>)> {
    let (mut open, mut best) = (Vec::<Vec<usize>>::new(), None::<Vec<usize>>);
    for (at, chunk) in word.iter().enumerate().filter(|(_, chunk)| chunk.bare) {
        match chunk.text.as_str() {
            "{" => open.push(vec![at]),
            "," => open.last_mut().into_iter().for_each(|marks| marks.push(at)),
            "}" => {
                let Some(mut marks) = open.pop() else { continue };
                marks.push(at);
                let expands = marks.len() > 2 || sequence(&word[marks[0] + 1..at]).is_some();
                if expands && best.as_ref().is_none_or(|best| marks[0] < best[0]) {
                    best = Some(marks);
                }
            }
            _ => {}
        }
    }
    let marks = best?;
    let choices = match marks[..] {
        [open, close] => sequence(&word[open + 1..close])?,
        _ => marks.windows(2).map(|pair| word[pair[0] + 1..pair[1]].to_vec()).collect(),
    };
    Some((marks[0], *marks.last()?, choices))
}

fn sequence(inside: &[Chunk]) -> Option<Vec<Vec<Chunk>>> {
    let [Chunk { text, bare: true, .. }] = inside else { return None };
    let (from, rest) = text.split_once("..")?;
    let (to, step) = rest.split_once("..").unwrap_or((rest, "1"));
    let step = step.parse::<isize>().ok()?.unsigned_abs().max(1);
    if from.parse::<i64>().is_ok() && to.parse::<i64>().is_ok() {
        // Numbers spell no program and no guarded name, so the first stands for them all.
        return Some(vec![vec![Chunk::value(Some(from.into()), Confidence::Guess, Quoting::Quoted)]]);
    }
    let (&[from], &[to]) = (from.as_bytes(), to.as_bytes()) else { return None };
    let mut letters = Vec::from_iter(from.min(to)..=from.max(to));
    if from > to {
        letters.reverse();
    }
    let chunk = |letter| vec![Chunk::text(&char::from(letter).to_string(), Quoting::Quoted)];
    (from.is_ascii_alphabetic() && to.is_ascii_alphabetic())
        .then(|| letters.into_iter().step_by(step).map(chunk).collect())
}
