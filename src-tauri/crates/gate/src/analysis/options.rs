//! Tells a program's options from its operands, as getopt does.

use super::{Arg, among};

pub(super) struct Flag {
    /// `-x` or `--name`.
    pub name: String,
    pub value: Option<Arg>,
}

#[derive(Default)]
pub(super) struct Options {
    pub flags: Vec<Flag>,
    pub operands: Vec<Arg>,
    /// For `leading`: the index of the first operand.
    pub end: usize,
}

/// Which words are read as options. A wrapper's end where the command that it runs begins.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Extent {
    All,
    Leading,
}

impl Options {
    /// `valued` lists the options that take a value.
    pub fn all(args: &[Arg], valued: &str) -> Self {
        Self::read(args, valued, Extent::All)
    }

    /// Only the options before the first operand.
    pub fn leading(args: &[Arg], valued: &str) -> Self {
        Self::read(args, valued, Extent::Leading)
    }

    fn read(args: &[Arg], valued: &str, extent: Extent) -> Self {
        let mut options = Self::default();
        while let Some(arg) = args.get(options.end) {
            let is_option = arg.text.len() > 1 && arg.text.starts_with('-');
            if extent == Extent::Leading && !is_option {
                break;
            }
            options.end += 1;
            if arg.text == "--" {
                options
                    .operands
                    .extend(args[options.end..].iter().filter(|_| extent == Extent::All).cloned());
                break;
            } else if !is_option {
                options.operands.push(arg.clone());
            } else if let Some(name) = options.add(arg, valued, extent) {
                options.flags.push(Flag { name, value: args.get(options.end).cloned() });
                options.end = args.len().min(options.end + 1);
            }
        }
        options
    }

    /// Returns the option whose value is the next word, if there is one.
    fn add(&mut self, arg: &Arg, valued: &str, extent: Extent) -> Option<String> {
        if arg.text.starts_with("--") || among(valued, &arg.text) {
            let (name, value) =
                arg.text.split_once('=').map_or((&*arg.text, None), |(name, value)| (name, Some(value)));
            // A wrapper's long option may be cut short, and still takes its value.
            let longer =
                |option: &&str| extent == Extent::Leading && !among(valued, name) && option.starts_with(name);
            let name = valued.split(' ').find(longer).unwrap_or(name);
            if value.is_none() && among(valued, name) {
                return Some(name.into());
            }
            self.flags.push(Flag { name: name.into(), value: value.map(|value| arg.part(value)) });
            return None;
        }
        // No program has more short options in one word.
        for (at, letter) in arg.text.char_indices().skip(1).take(32) {
            let (name, rest) = (format!("-{letter}"), &arg.text[at + letter.len_utf8()..]);
            match (among(valued, &name), rest) {
                (true, "") => return Some(name),
                (true, _) => {
                    self.flags.push(Flag { name, value: Some(arg.part(rest)) });
                    break;
                }
                (false, _) => self.flags.push(Flag { name, value: None }),
            }
        }
        None
    }

    pub fn has(&self, names: &str) -> bool {
        self.flags.iter().any(|flag| among(names, &flag.name))
    }

    pub fn values<'a>(&'a self, names: &'a str) -> impl Iterator<Item = &'a Arg> {
        self.flags.iter().filter(move |flag| among(names, &flag.name)).filter_map(|flag| flag.value.as_ref())
    }
}
