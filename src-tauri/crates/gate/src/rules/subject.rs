//! A command as deny and ask rules see it.

use crate::{
    analysis::{ANY_OPERANDS, ANY_WORDS, Arg, UNKNOWN, program_name},
    shell::is_name,
};

/// A command, prepared once for all deny and ask rules.
pub(crate) struct Subject<'a> {
    pub words: &'a [Arg],
    pub program: String,
    /// The program's name is not certain. It could be a wrapper or a shell, and so stands for any words.
    pub any_program: bool,
    pub uncertain: bool,
}

impl<'a> Subject<'a> {
    pub fn new(words: &'a [Arg]) -> Option<Self> {
        let first = words.first()?;
        let assigns = first.text.split_once(['=', '+', '[']).is_some_and(|(name, _)| is_name(name))
            && first.pattern.is_none()
            && first.text.contains('=');
        let hides_name = |shape: &String| {
            shape.contains(ANY_WORDS) || program_name(shape).contains([UNKNOWN, ANY_OPERANDS])
        };
        Some(Self {
            words,
            program: if assigns { first.text.clone() } else { program_name(&first.text) },
            any_program: !assigns && first.shape.as_ref().is_some_and(hides_name),
            uncertain: words.iter().any(|word| word.shape.is_some()),
        })
    }
}

/// `-rf` is also `-fr` and `-r -f`.
pub(super) fn has_option(words: &[Arg], option: &str) -> bool {
    let given = || words.iter().map(|word| word.text.as_str()).take_while(|word| *word != "--");
    let is_cluster = |word: &str, most| {
        word.strip_prefix('-').is_some_and(|letters| {
            (1..=most).contains(&letters.len()) && letters.chars().all(|c| c.is_ascii_alphabetic())
        })
    };
    let (name, is_prefix) = option.strip_suffix('*').map_or((option, false), |name| (name, true));
    given().any(|word| {
        word.strip_prefix(name).is_some_and(|rest| is_prefix || rest.is_empty() || rest.starts_with('='))
    }) || is_cluster(name, 3)
        && name[1..].chars().all(|letter| given().any(|word| is_cluster(word, 4) && word.contains(letter)))
}
