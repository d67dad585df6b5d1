//! The patterns inside a rule's brackets: a command's words, or a path.

use super::parse::Fault;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Symbol {
    Byte(u8),
    /// Between two words. A quoted space is a `Byte`.
    Gap,
    /// Any text, across words.
    Star,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CommandPattern {
    pub symbols: Vec<Symbol>,
    /// The pattern ended in ` *` or `:*`, so it matches with or without further words.
    pub open: bool,
}

impl CommandPattern {
    pub(super) fn read(text: &str) -> Result<Self, Fault<'_>> {
        let older = text.strip_suffix(":*");
        let (mut symbols, mut quote) = (Vec::with_capacity(text.len()), None);
        let body = older.unwrap_or(text).trim_end();
        let mut bytes = body.bytes().enumerate().peekable();
        while let Some((at, byte)) = bytes.next() {
            let inside = quote.map(|(_, mark)| mark);
            match (byte, inside) {
                (b'\\', _) => {
                    let escapes = |&(_, next): &(usize, u8)| match inside {
                        None => true,
                        Some(b'"') => b"()*\\\"$`".contains(&next),
                        Some(_) => b"()*\\".contains(&next),
                    };
                    symbols.push(Symbol::Byte(bytes.next_if(escapes).map_or(byte, |(_, next)| next)));
                }
                (b'*', _) if symbols.last() == Some(&Symbol::Star) => {}
                (b'*', _) => symbols.push(Symbol::Star),
                (b'\'' | b'"', None) => quote = Some((at, byte)),
                (_, Some(mark)) if byte == mark => quote = None,
                (b' ' | b'\t', None) => {
                    while bytes.next_if(|(_, next)| b" \t".contains(next)).is_some() {}
                    symbols.push(Symbol::Gap);
                }
                (b'|' | b'&' | b';' | b'\n' | b'`' | b'(' | b')', None) => {
                    let message = "A rule matches one command, and chains, pipes and substitutions are \
                                   judged part by part. Write a rule for each command, or quote this.";
                    return Err((&body[at..=at], message.into()));
                }
                (b'<' | b'>', None) => {
                    let message = "A redirect is judged apart from its command. Leave it out, and write a \
                                   Read or Edit rule for its file.";
                    return Err((&body[at..=at], message.into()));
                }
                _ => symbols.push(Symbol::Byte(byte)),
            }
        }
        let mut open = older.is_some();
        match quote {
            // Claude Code saves rules such as `git commit -m ':*`.
            Some(_) if open => symbols.push(Symbol::Star),
            Some(_) if symbols.last() == Some(&Symbol::Star) => {}
            Some((at, _)) => return Err((&body[at..=at], "This quote is never closed.".into())),
            None if symbols.ends_with(&[Symbol::Gap, Symbol::Star]) => {
                symbols.truncate(symbols.len() - 2);
                open = true;
            }
            None => {}
        }
        if matches!(symbols.first(), None | Some(Symbol::Gap)) {
            return Err((text, "Name a program, as in Bash(git push *).".into()));
        }
        if let Some(at) = body.find(":* ") {
            return Err((&body[at..at + 2], "\":*\" works only at the end. Use a space and \"*\".".into()));
        }
        Ok(Self { symbols, open })
    }
}

/// Where a path pattern starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    /// `//path`
    Root,
    /// `~/path`
    Home,
    /// `/path`: the workspace, though it is easily meant as the root.
    Slash,
    /// `./path` or `../path`, this many folders above the workspace.
    Workspace { up: usize },
    /// `folder/path`
    Relative,
    /// `name` or `**/path`, at any depth.
    Anywhere,
}

/// A pattern that matches a folder matches all that is in it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PathPattern {
    pub anchor: Anchor,
    /// Each is `**`, or one name that may hold `*`, `?`, `[...]` and `\`.
    pub segments: Vec<String>,
}

impl PathPattern {
    pub(super) fn read(text: &str) -> Result<Self, Fault<'_>> {
        let refuse = |part, message: &str| Err((part, message.to_owned()));
        if text.starts_with('!') {
            return refuse(&text[..1], "A pattern cannot be negated. Deny rules win over allow rules.");
        }
        if text.starts_with('$') || text.starts_with('~') && text != "~" && !text.starts_with("~/") {
            return refuse(&text[..1], "This is not expanded. Start with ~/ for home, or // for the root.");
        }
        if text.get(1..3).is_some_and(|drive| drive == ":\\" || drive == ":/") {
            return refuse(&text[..3], "Write a Windows path with forward slashes, as in //c/Users/**.");
        }
        if text.ends_with(":*") {
            return refuse(
                &text[text.len() - 2..],
                "\":*\" is for commands. For a folder, end with \"/**\".",
            );
        }
        if let Some(at) =
            text.find('{').filter(|at| text[*at..].contains(',') && !text[..*at].ends_with('\\'))
        {
            return refuse(&text[at..=at], "Braces are not expanded. Write one rule for each name.");
        }
        let (mut anchor, rest) = match text {
            "~" => (Anchor::Home, ""),
            _ if text.starts_with("//") => (Anchor::Root, text),
            _ if text.starts_with("~/") => (Anchor::Home, &text[1..]),
            _ if text.starts_with('/') => (Anchor::Slash, text),
            _ if matches!(text.split('/').next(), Some("." | "..")) => (Anchor::Workspace { up: 0 }, text),
            _ if text.starts_with("**/") || !text.trim_end_matches('/').contains('/') => {
                (Anchor::Anywhere, text)
            }
            _ => (Anchor::Relative, text),
        };
        let mut segments: Vec<String> = Vec::new();
        for segment in rest.split('/') {
            match (segment, &mut anchor) {
                ("" | ".", _) => {}
                ("..", Anchor::Workspace { up }) if segments.is_empty() => *up += 1,
                ("..", _) => return refuse(segment, "Paths are resolved before matching. Leave out \"..\"."),
                _ => segments.push(segment.into()),
            }
        }
        Ok(Self { anchor, segments })
    }
}

/// Whether `text` fits `pattern`, in which only `*` is special.
pub fn wildcard_matches(pattern: &str, text: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(first).and_then(|text| text.strip_suffix(last));
    between
        .and_then(|text| middle.split('*').try_fold(text, |text, piece| Some(text.split_once(piece)?.1)))
        .is_some()
}
