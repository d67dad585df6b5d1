//! Claude Code in its own interface.

pub fn is_interactive(arguments: &[String]) -> bool {
    !arguments.iter().any(|word| word == "-p" || word == "--print")
}

pub fn takes_input(screen: &str) -> bool {
    let lines = Vec::from_iter(screen.lines().map(str::trim));
    lines.windows(2).any(|pair| pair[0].starts_with("──") && pair[1].starts_with('❯'))
}
