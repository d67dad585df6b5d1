//! Matches a command's words against a pattern, by keeping the set of places in the pattern that the words
//! so far can reach. Time is at most the product of the two lengths.

use reins_types::rules::{CommandPattern, RuleKind, Symbol};

use super::subject::{Subject, has_option};
use crate::analysis::{ANY_OPERANDS, ANY_WORDS, Arg, GIT_OPTIONS_WITH_VALUES, UNKNOWN, among, program_name};

#[derive(Debug)]
pub(crate) struct CommandRule {
    symbols: Box<[Symbol]>,
    open: bool,
    /// The first word, unless it holds a wildcard.
    program: Option<Box<str>>,
    /// Text that one of the other words must hold, which rules out most commands at once.
    needle: Box<str>,
    /// The place of the first wildcard. The needle is taken from after it.
    star: Option<usize>,
    /// For a deny or ask rule that names options: the rule without them, and the options.
    unordered: Option<Box<(CommandRule, Vec<String>)>>,
}

/// Which form of each word is matched: the best guess, or the shape that marks what is not certain.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum By {
    Text,
    Shape,
}

/// Whether a star in the pattern may take the next byte.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Wildcard {
    Matches,
    Stops,
}

fn text_of(symbols: &[Symbol]) -> Option<String> {
    let byte = |symbol: &Symbol| if let Symbol::Byte(byte) = symbol { Some(*byte) } else { None };
    String::from_utf8(symbols.iter().map(byte).collect::<Option<_>>()?).ok()
}

impl CommandRule {
    /// A strict rule, one that denies or asks, is about a program wherever it is kept.
    pub fn new(CommandPattern { mut symbols, open }: CommandPattern, kind: RuleKind) -> Self {
        let strict = kind != RuleKind::Allow;
        let first = symbols.iter().position(|symbol| *symbol == Symbol::Gap).unwrap_or(symbols.len());
        let mut program = text_of(&symbols[..first]);
        if let Some(name) =
            program.as_mut().filter(|name| strict && !name.contains('=') && !name.ends_with('/'))
        {
            *name = program_name(name);
            symbols.splice(..first, name.bytes().map(Symbol::Byte));
        }
        let star = symbols.iter().position(|symbol| *symbol == Symbol::Star);
        let runs = symbols[star.unwrap_or(0)..].split(|symbol| !matches!(symbol, Symbol::Byte(_))).skip(1);
        let needle = runs.max_by_key(|run| run.len()).and_then(text_of).unwrap_or_default().into();
        let unordered = strict
            .then(|| Self::without_options(&symbols))
            .flatten()
            .filter(|_| open || symbols.last() == Some(&Symbol::Star));
        Self { symbols: symbols.into(), open, program: program.map(Into::into), needle, star, unordered }
    }

    fn without_options(symbols: &[Symbol]) -> Option<Box<(Self, Vec<String>)>> {
        let (options, words): (Vec<_>, Vec<_>) = symbols
            .split(|symbol| *symbol == Symbol::Gap)
            .partition(|word| word.first() == Some(&Symbol::Byte(b'-')));
        let ends_in_options = symbols
            .rsplit(|symbol| *symbol == Symbol::Gap)
            .take(options.len())
            .all(|word| options.contains(&word));
        if options.is_empty() || words.is_empty() || !ends_in_options {
            return None;
        }
        let option = |word: &&[Symbol]| match word.split_last() {
            Some((Symbol::Star, start)) => Some(text_of(start)? + "*"),
            _ => text_of(word),
        };
        let options = options.iter().map(option).collect::<Option<_>>()?;
        Some(Box::new((
            Self::new(CommandPattern { symbols: words.join(&Symbol::Gap), open: true }, RuleKind::Deny),
            options,
        )))
    }

    pub fn has_wildcard(&self) -> bool {
        self.open || self.star.is_some()
    }

    fn finds_needle(&self, words: &[Arg]) -> bool {
        let holds = |text: &String| text.len() >= self.needle.len() && text.contains(&*self.needle);
        words.iter().any(|word| holds(&word.text) || word.aliases.iter().any(holds))
    }

    /// For a deny or ask rule: whether the command matches, as far as its words are known.
    pub fn catches(&self, subject: &Subject) -> bool {
        if self.program.as_deref().is_some_and(|program| program != subject.program) {
            return false;
        }
        self.finds_needle(subject.words) && self.search(subject, By::Text)
            || self.unordered.as_deref().is_some_and(|(rest, options)| {
                options.iter().all(|option| has_option(subject.words, option)) && rest.catches(subject)
            })
    }

    /// Whether it could, once the rest is known.
    pub fn may_catch(&self, subject: &Subject) -> bool {
        let same_program = self.program.as_deref().is_none_or(|program| program == subject.program);
        subject.uncertain
            && (same_program || subject.any_program)
            && (self.star.is_none() || self.finds_needle(subject.words))
            && self.search(subject, By::Shape)
    }

    fn search(&self, subject: &Subject, by: By) -> bool {
        let words = subject.words;
        let mut states = self.closed(vec![0]);

        let by_path = (self.program.is_none() || words[0].text.ends_with('/'))
            .then(|| self.read(&states, &words[0].text, By::Text));
        states = match by == By::Shape && subject.any_program {
            true => self.guess(&states, ANY_WORDS),
            false => self.read(&states, &subject.program, By::Text),
        };
        states.extend(by_path.into_iter().flatten());
        // The places that wait for an option's value to pass.
        let mut after_value = Vec::new();
        for word in &words[1..] {
            if self.open && states.contains(&self.symbols.len()) {
                return true;
            }
            let shape = word.shape.as_ref().filter(|_| by == By::Shape);
            let gapped = self.gap(&states);
            let mut next = std::mem::take(&mut after_value);
            for text in [shape.unwrap_or(&word.text)].into_iter().chain(&word.aliases) {
                next.extend(self.read(&gapped, text, by));
            }
            // Options may stand between the words of a rule.
            let is_option = word.text.starts_with(['-', '+']);
            let may_be_option = shape.is_some_and(|shape| shape.starts_with(UNKNOWN) && word.varies);
            let may_vanish = shape.is_some_and(|shape| shape.contains([ANY_WORDS, ANY_OPERANDS]));
            let waiting =
                states.iter().filter(|at| self.symbols.get(**at) == Some(&Symbol::Gap) || may_vanish);
            if is_option || may_be_option || may_vanish {
                let known = subject.program == "git" && shape.is_none();
                let takes_value =
                    !word.text.contains('=') && word.text != "--" && !word.text.starts_with('+');
                let is_global = |at: &&usize| known && **at == subject.program.len();
                let sure_value = among(GIT_OPTIONS_WITH_VALUES, &word.text);
                next.extend(waiting.clone().filter(|at| !(is_global(at) && sure_value)));
                after_value.extend(waiting.filter(|at| takes_value && (!is_global(at) || sure_value)));
            }
            states = self.closed(next);
            if states.is_empty() && after_value.is_empty() {
                return false;
            }
        }
        states.contains(&self.symbols.len())
    }

    /// For an allow rule: whether it covers these plain words, and spells out all that is pinned.
    pub fn covers(&self, words: &[Arg]) -> bool {
        let Some((first, rest)) = words.split_first() else { return false };
        let named =
            |program: &str| program == first.text || first.aliases.iter().any(|alias| alias == program);
        if !self.program.as_deref().is_none_or(named)
            || !self.finds_needle(words)
            || words.iter().any(|word| word.varies)
        {
            return false;
        }
        let read = |states: &[usize], word: &Arg| {
            let pinned =
                |text: &String| if word.pinned >= word.text.len() { text.len() } else { word.pinned };
            let texts = [&word.text].into_iter().chain(&word.aliases);
            self.closed(texts.flat_map(|text| self.read_plain(states, text, pinned(text))).collect())
        };
        let mut states = read(&self.closed(vec![0]), first);
        for (at, word) in rest.iter().enumerate() {
            if self.open
                && states.contains(&self.symbols.len())
                && rest[at..].iter().all(|word| word.pinned == 0)
            {
                return true;
            }
            let unpaged =
                (at == 0 && first.text == "git" && word.text == "--no-pager").then(|| states.clone());
            states = read(&self.gap(&states), word);
            states.extend(unpaged.into_iter().flatten());
            if states.is_empty() {
                return false;
            }
        }
        states.contains(&self.symbols.len())
    }

    /// Adds the place after each star, which may match nothing.
    fn closed(&self, mut states: Vec<usize>) -> Vec<usize> {
        for index in 0..states.len() {
            if self.symbols.get(states[index]) == Some(&Symbol::Star) {
                states.push(states[index] + 1);
            }
        }
        states.sort_unstable();
        states.dedup();
        states
    }

    fn advance(&self, states: &[usize], star: Wildcard, fits: impl Fn(usize, Symbol) -> bool) -> Vec<usize> {
        let step = |&at: &usize| match *self.symbols.get(at)? {
            Symbol::Star => (star == Wildcard::Matches).then_some(at),
            symbol => fits(at, symbol).then_some(at + 1),
        };
        self.closed(states.iter().filter_map(step).collect())
    }

    fn gap(&self, states: &[usize]) -> Vec<usize> {
        self.advance(states, Wildcard::Matches, |_, symbol| symbol == Symbol::Gap)
    }

    fn read_plain(&self, states: &[usize], text: &str, pinned: usize) -> Vec<usize> {
        self.read_with(states, text, |states, index, byte| {
            let star = if index >= pinned { Wildcard::Matches } else { Wildcard::Stops };
            self.advance(states, star, |_, symbol| symbol == Symbol::Byte(byte))
        })
    }

    fn read(&self, states: &[usize], text: &str, by: By) -> Vec<usize> {
        self.read_with(states, text, |states, _, byte| match char::from(byte) {
            marker @ (UNKNOWN | ANY_WORDS | ANY_OPERANDS) if by == By::Shape => self.guess(states, marker),
            // `*DROP TABLE*` is meant to find that text within a word.
            _ => self.advance(states, Wildcard::Matches, |at, symbol| {
                symbol == Symbol::Byte(byte) || symbol == Symbol::Gap && byte == b' ' && self.within_text(at)
            }),
        })
    }

    fn within_text(&self, gap: usize) -> bool {
        let starred = self.symbols[..gap]
            .rsplit(|symbol| *symbol == Symbol::Star)
            .next()
            .is_some_and(|since| since.len() < gap && matches!(since.first(), Some(Symbol::Byte(_))));
        starred && self.symbols.get(gap + 1) != Some(&Symbol::Star)
    }

    fn read_with(
        &self,
        states: &[usize],
        text: &str,
        step: impl Fn(&[usize], usize, u8) -> Vec<usize>,
    ) -> Vec<usize> {
        let mut states = states.to_vec();
        for (index, byte) in text.bytes().enumerate() {
            if states.is_empty() {
                break;
            }
            states = step(&states, index, byte);
        }
        states
    }

    /// The places that unknown text could lead to. It is not taken to hold what comes after a wildcard, nor to
    /// be an option unless it is unquoted: either would make nearly every variable ask.
    fn guess(&self, states: &[usize], marker: char) -> Vec<usize> {
        let mut next = states.to_vec();
        for &from in states.iter().filter(|from| self.star.is_none_or(|star| **from < star)) {
            let passable = |at: &usize| match self.symbols[*at] {
                Symbol::Star => false,
                Symbol::Gap => marker != UNKNOWN,
                Symbol::Byte(b'-') => marker == ANY_WORDS || *at == 0 || self.symbols[*at - 1] != Symbol::Gap,
                Symbol::Byte(_) => true,
            };
            next.extend((from..self.symbols.len()).take_while(passable).map(|at| at + 1));
        }
        self.closed(next)
    }
}
