//! Reads `Tool` or `Tool(pattern)`. Whatever is accepted can match some call; the rest is refused with
//! the place and the cause.

use super::{
    CommandPattern, PathPattern, Rule, RuleKind, RuleProblem, letters,
    tools::{self, ToolFamily, ToolNames},
    wildcard_matches,
};

pub const MAX_RULE_CHARS: usize = 4096;

/// A problem and the slice of the rule's own text that it is about.
pub(super) type Fault<'a> = (&'a str, String);

pub fn parse_rule(text: &str, tools: &[ToolNames]) -> Result<Rule, RuleProblem> {
    read(text.trim(), tools).map_err(|fault| locate(text, fault))
}

/// Also refuses what is wrong only in one of the three lists.
pub fn parse_rule_as(text: &str, kind: RuleKind, tools: &[ToolNames]) -> Result<Rule, RuleProblem> {
    let rule = parse_rule(text, tools)?;
    if let (RuleKind::Allow, Rule::Tool { name, .. }) = (kind, &rule) {
        let server = name.strip_prefix("mcp__").and_then(|rest| rest.split("__").next());
        if server.unwrap_or(name).contains('*') {
            let message = "An allow rule must name its tool or its MCP server, as in mcp__github__*.";
            return Err(locate(text, (text.trim(), message.into())));
        }
    }
    Ok(rule)
}

fn locate(text: &str, (slice, message): Fault) -> RuleProblem {
    let offset = slice.as_ptr().addr().saturating_sub(text.as_ptr().addr());
    let start = text.get(..offset).map_or(0, |before| before.chars().count());
    RuleProblem { message, start, end: start + slice.chars().count() }
}

fn read<'a>(text: &'a str, tools: &[ToolNames]) -> Result<Rule, Fault<'a>> {
    if let Some((over, _)) = text.char_indices().nth(MAX_RULE_CHARS) {
        return Err((&text[over..], format!("A rule can have at most {MAX_RULE_CHARS} characters.")));
    }
    letters::refuse_unseen(text)?;
    let (name, pattern) = split(text)?;
    if name.is_empty() {
        return Err((text, "A rule starts with a tool's name, as in Bash(git push *).".into()));
    }
    if let Some((at, c)) =
        name.char_indices().find(|(_, c)| !c.is_ascii_alphanumeric() && !"_-*.".contains(*c))
    {
        let message = "A rule is a tool's name, with any pattern in brackets, as in Bash(git push *).";
        return Err((&name[at..at + c.len_utf8()], message.into()));
    }
    let lower = name.to_lowercase();
    let family = match tools::known(tools).find(|(known, _)| known.eq_ignore_ascii_case(name)) {
        Some((_, family)) => family,
        None => return unlisted(name, lower, pattern, tools),
    };
    Ok(match (family, pattern) {
        (ToolFamily::Command, None) => Rule::Command(None),
        (ToolFamily::Read, None) => Rule::Read(None),
        (ToolFamily::Edit, None) => Rule::Edit(None),
        (ToolFamily::Fetch, None) => Rule::Fetch(None),
        (ToolFamily::Runs | ToolFamily::Reads | ToolFamily::Plain, None | Some("*")) => {
            Rule::Tool { name: lower, subject: None }
        }
        (ToolFamily::Command, Some("*")) => Rule::Command(None),
        (ToolFamily::Command | ToolFamily::Runs, Some(pattern)) => {
            refuse_parameter(
                pattern,
                "command description timeout run_in_background dangerouslyDisableSandbox",
            )?;
            letters::check_command(pattern)?;
            Rule::Command(Some(CommandPattern::read(pattern)?))
        }
        (ToolFamily::Read | ToolFamily::Reads, Some(pattern)) => Rule::Read(Some(path(pattern)?)),
        (ToolFamily::Edit, Some(pattern)) => Rule::Edit(Some(path(pattern)?)),
        (ToolFamily::Notebook, pattern) => Rule::Edit(Some(path(pattern.unwrap_or("*.ipynb"))?)),
        (ToolFamily::Fetch, Some(pattern)) => Rule::Fetch(domain(pattern)?),
        (ToolFamily::Named(tool), pattern) => {
            refuse_parameter(pattern.unwrap_or(""), "model isolation effort mode run_in_background skill")?;
            letters::check_command(pattern.unwrap_or(""))?;
            let bare = |name: &str| {
                let name = name.strip_suffix(":*").or(name.strip_suffix(" *")).unwrap_or(name);
                name.trim_start_matches('/').to_lowercase()
            };
            Rule::Tool { name: tool.into(), subject: pattern.map(bare) }
        }
        (ToolFamily::Plain, Some(pattern)) => return Err(takes_no_pattern(name, pattern)),
    })
}

fn split(text: &str) -> Result<(&str, Option<&str>), Fault<'_>> {
    let Some((name, rest)) = text.split_once('(') else { return Ok((text, None)) };
    let Some((pattern, after)) = rest.rsplit_once(')') else {
        return Err((&text[name.len()..=name.len()], "This bracket is never closed. Add \")\".".into()));
    };
    if !after.is_empty() {
        return Err((after, "Nothing may follow the closing bracket. Write one rule at a time.".into()));
    }
    if pattern.trim().is_empty() {
        return Err((&text[name.len()..], "The brackets are empty. Add a pattern, or remove them.".into()));
    }
    Ok((name.trim_end(), Some(pattern.trim())))
}

/// An MCP tool, a name with a wildcard, or a mistake.
fn unlisted<'a>(
    name: &'a str,
    lower: String,
    pattern: Option<&'a str>,
    tools: &[ToolNames],
) -> Result<Rule, Fault<'a>> {
    let whole = match lower.strip_prefix("mcp__").map(|rest| rest.split_once("__").unwrap_or((rest, "*"))) {
        Some(("", _) | (_, "")) => {
            return Err((name, "Write mcp__server for all its tools, or mcp__server__tool for one.".into()));
        }
        Some((server, _)) if server.ends_with('*') && !lower[5..].contains("__") => lower,
        // The agents write a server's other characters as underscores.
        Some((server, tool)) => format!("mcp__{server}__{tool}").replace('.', "_"),
        None if lower == "mcp*" => lower,
        None if tools::known(tools).any(|(known, _)| wildcard_matches(&lower, &known.to_lowercase())) => {
            lower
        }
        None => {
            let advice = match tools::nearest(name, tools) {
                Some(known) => format!("Did you mean {known}?"),
                None => "Use Bash, Read, Edit, WebFetch or mcp__server__tool.".into(),
            };
            return Err((name, format!("There is no tool called {name}. {advice}")));
        }
    };
    match pattern {
        None | Some("*") => Ok(Rule::Tool { name: whole, subject: None }),
        Some(pattern) => Err(takes_no_pattern(name, pattern)),
    }
}

fn takes_no_pattern<'a>(name: &str, pattern: &'a str) -> Fault<'a> {
    (pattern, format!("{name} takes no pattern, so this could never match. Write {name} alone."))
}

/// Claude Code can match a call by one of its input's fields. Here that would be read as a command or a path.
fn refuse_parameter<'a>(pattern: &'a str, fields: &str) -> Result<(), Fault<'a>> {
    match pattern.split_once(':') {
        Some(("timeout" | "command", "*")) => Ok(()),
        Some((field, _)) if fields.split(' ').any(|known| known == field) => {
            Err((field, format!("Rules cannot match by a call's \"{field}\" field. Give the pattern alone.")))
        }
        _ => Ok(()),
    }
}

fn path(pattern: &str) -> Result<PathPattern, Fault<'_>> {
    refuse_parameter(pattern, "file_path path notebook_path")?;
    letters::check_path(pattern)?;
    PathPattern::read(pattern)
}

fn domain(pattern: &str) -> Result<Option<String>, Fault<'_>> {
    let host = match pattern.split_once(':') {
        Some((key, host)) if key.eq_ignore_ascii_case("domain") => host.trim(),
        None if pattern == "*" => pattern,
        _ => return Err((pattern, "Name a domain, as in WebFetch(domain:example.com).".into())),
    };
    let name = host.strip_suffix('.').unwrap_or(host);
    let label = |label: &str| {
        !label.is_empty() && label.chars().all(|c| c.is_ascii_alphanumeric() || "-_*".contains(c))
    };
    if !name.split('.').all(label) {
        let message = "A domain is a host name alone, in ASCII, without https://, a port or a path.";
        return Err((if host.is_empty() { pattern } else { host }, message.into()));
    }
    Ok((name != "*").then(|| name.to_ascii_lowercase()))
}
