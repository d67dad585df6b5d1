//! Carries Orca's texts into our grammar with their meaning. Orca splits Arguments itself, knowing only quotes and
//! escapes, so `$`, `~`, `#` and `|` are plain text there. A command it hands to a real shell.

use std::collections::BTreeMap;

use reins_types::launch::Shell;

/// The words that Orca passes for `text`. Absent if a quote is never closed.
fn split(shell: Shell, text: &str) -> Option<Vec<String>> {
    let escape = match shell {
        Shell::Posix => '\\',
        Shell::Powershell => '`',
        Shell::Cmd => '^',
    };
    let is_space = |character: char| character.is_whitespace() || character == '\u{feff}';
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut characters = text.trim_matches(is_space).chars().peekable();
    while let Some(character) = characters.next() {
        if quote.is_none() && is_space(character) {
            words.extend(word.take());
            continue;
        }
        let word = word.get_or_insert_default();
        let single = quote == Some('\'');
        if character == escape && !(single && shell == Shell::Posix) {
            word.push(characters.next().unwrap_or(escape));
        } else if quote == Some(character) {
            match characters.next_if(|&next| next == '\'' && single && shell == Shell::Powershell) {
                Some(doubled) => word.push(doubled),
                None => quote = None,
            }
        } else if quote.is_none() && matches!(character, '\'' | '"') {
            quote = Some(character);
        } else {
            word.push(character);
        }
    }
    words.extend(word);
    quote.is_none().then_some(words)
}

/// Text that the grammar `to` splits into the words that Orca would pass. It keeps the person's spelling where that
/// is safe.
pub fn arguments(from: Shell, to: Shell, text: &str) -> Result<String, String> {
    let words = split(from, text).ok_or("A quote is never closed.")?;
    // `~` and `%` expand only when their variable is set, so the test with no variables below cannot clear them.
    let may_expand = text.contains(['~', '%']);
    let same = reins_launch::split(to, text, &BTreeMap::new()).is_ok_and(|read| read == words);
    Ok(if same && !may_expand { text.into() } else { reins_launch::join(to, &words) })
}

/// A command for the shell `from`, as `to` has to be given it.
pub fn command(
    from: Shell,
    to: Shell,
    text: &str,
    variables: &BTreeMap<String, String>,
) -> Result<String, String> {
    if from == to {
        return Ok(text.into());
    }
    let words = reins_launch::split(from, text, variables).map_err(|problem| problem.message)?;
    let same = reins_launch::split(to, text, variables).is_ok_and(|read| read == words);
    Ok(if same { text.into() } else { reins_launch::join(to, &words) })
}

/// A command for display, without the values of the variables that it sets.
pub fn masked(shell: Shell, command: &str) -> String {
    const MASK: &str = "...";
    let Some(words) = split(shell, command) else { return MASK.into() };
    let mask = |word: &String| match word.split_once('=') {
        Some((name, _)) if !name.starts_with('-') => format!("{name}={MASK}"),
        Some(_) | None => word.clone(),
    };
    let shown: Vec<_> = words.iter().map(mask).collect();
    if shown == words { command.into() } else { reins_launch::join(shell, &shown) }
}
