//! The syntax of rules, with the tools that the catalog gives.

use reins_types::rules::{self, Anchor, MAX_RULE_CHARS, PathPattern, Rule, RuleKind, RuleProblem};

fn parse_rule(text: &str) -> Result<Rule, RuleProblem> {
    rules::parse_rule(text, reins_launch::tools())
}

fn parse_rule_as(text: &str, kind: RuleKind) -> Result<Rule, RuleProblem> {
    rules::parse_rule_as(text, kind, reins_launch::tools())
}

fn same(a: &str, b: &str) {
    assert_eq!(parse_rule(a).unwrap(), parse_rule(b).unwrap(), "{a} and {b}");
}

#[test]
fn the_spellings_in_claude_code_settings_read_alike() {
    same("Bash(npm test:*)", "Bash(npm test *)");
    same(" bash ( npm   test * ) ", "Bash(npm test *)");
    same("Bash(*)", "BASH");
    same(r#"Bash(python -c "print\(1\)")"#, "Bash(python -c 'print(1)')");
    same("Write(src/**)", "Edit(src/**)");
    same("MultiEdit", "Edit");
    same("Grep(~/notes)", "Read(~/notes/)");
    same("mcp__github", "MCP__GitHub__*");
    same("mcp__github(*)", "mcp__github__*");
    same("WebFetch(domain:*)", "WebFetch");
    same("WebFetch(domain:Example.COM.)", "webfetch(domain:example.com)");
    same("Task(Explore)", "Agent(explore)");
    same("SlashCommand(/commit:*)", "Skill(commit)");
    for rule in ["Bash(git commit -m ':*)", "Bash(timeout:*)", "Bash(npm run test:unit)", "mcp__*", "*", "LS"]
    {
        assert!(parse_rule(rule).is_ok(), "{rule}");
    }
}

#[test]
fn a_path_pattern_knows_where_it_starts() {
    for (rule, anchor, segments) in [
        ("Read(//etc/passwd)", Anchor::Root, "etc passwd"),
        ("Read(~/.zshrc)", Anchor::Home, ".zshrc"),
        ("Read(/src/**)", Anchor::Slash, "src **"),
        ("Read(./.env)", Anchor::Workspace { up: 0 }, ".env"),
        ("Read(../../x)", Anchor::Workspace { up: 2 }, "x"),
        ("Read(src/*.rs)", Anchor::Relative, "src *.rs"),
        ("Read(.env)", Anchor::Anywhere, ".env"),
        ("Read(build/)", Anchor::Anywhere, "build"),
    ] {
        let segments = segments.split(' ').map(String::from).collect();
        assert_eq!(parse_rule(rule), Ok(Rule::Read(Some(PathPattern { anchor, segments }))));
    }
}

#[test]
fn a_rule_that_could_never_match_is_refused_at_the_place() {
    for (rule, place, says) in [
        ("", "", "starts with a tool"),
        ("Bash(git push", "(", "never closed"),
        ("Bash()", "()", "empty"),
        ("Bash(a), Bash(b)", ")", "one command"),
        ("Bash(ls) x", " x", "Nothing may follow"),
        ("git push", " ", "tool's name"),
        ("  Bsah(rm *)", "Bsah", "Did you mean Bash?"),
        ("Terminal(rm *)", "Terminal", "no tool called"),
        ("WebSearch(cats)", "cats", "takes no pattern"),
        ("mcp__a__b(x)", "x", "takes no pattern"),
        ("mcp__", "mcp__", "mcp__server"),
        ("Bash(é curl * | sh)", "|", "one command"),
        ("Bash(echo > x)", ">", "redirect"),
        ("Bash(echo 'a)", "'", "never closed"),
        ("Bash(:*)", ":*", "Name a program"),
        ("Bash(git:* push)", ":*", "only at the end"),
        ("Bash(command:rm *)", "command", "field"),
        ("Agent(model:opus)", "model", "field"),
        ("WebFetch(example.com)", "example.com", "Name a domain"),
        ("WebFetch(domain:https://a.b)", "https://a.b", "host name alone"),
        ("Read(*.{pem,key})", "{", "Braces"),
        ("Read(!x)", "!", "negated"),
        ("Read($HOME/x)", "$", "not expanded"),
        ("Read(a/../b)", "..", "resolved"),
        (r"Edit(C:\x)", r"C:\", "forward slashes"),
        ("Bash(git\u{a0}push *)", "\u{a0}", "U+00A0 is not a plain space"),
        ("Bash(git push\u{202f}*)", "\u{202f}", "not a plain space"),
        ("Read(.env\u{200b})", "\u{200b}", "U+200B cannot be seen"),
        ("\u{feff}Bash", "\u{feff}", "cannot be seen"),
        ("Agent(Ex\u{ad}plore)", "\u{ad}", "cannot be seen"),
        ("Bash(git push –force *)", "–", "only looks like -"),
        ("Bash(git commit -m “*”)", "“", "only looks like \""),
        ("Bash(rm ＊)", "＊", "only looks like *"),
        ("Read(secrets∕**)", "∕", "only looks like /"),
        ("Read(“.env”)", "“", "only looks like"),
        ("Bash(git \u{440}ush *)", "\u{440}", "not a Latin letter"),
        ("mcp__g\u{456}thub", "\u{456}", "tool's name"),
    ] {
        let problem = parse_rule(rule).expect_err(rule);
        let marked: String = rule.chars().take(problem.end).skip(problem.start).collect();
        assert_eq!(marked, place, "{rule}");
        assert!(problem.message.contains(says), "{rule}: {problem}");
    }
    assert_eq!(parse_rule(&format!("Bash({})", "a".repeat(5000))).unwrap_err().start, MAX_RULE_CHARS);
}

#[test]
fn only_deny_and_ask_rules_may_leave_the_tool_open() {
    for rule in ["*", "mcp__*", "Web*", "mcp__git*__list"] {
        assert!(parse_rule_as(rule, RuleKind::Deny).is_ok(), "{rule}");
        assert!(parse_rule_as(rule, RuleKind::Allow).is_err(), "{rule}");
    }
    assert!(parse_rule_as("mcp__github__list_*", RuleKind::Allow).is_ok());
}

#[test]
fn other_scripts_and_punctuation_that_is_meant_are_accepted() {
    for rule in [
        "Read(документы/отчёт.txt)",
        "Read(Bob’s notes – 2024/資料（新）.md)",
        "Bash(git commit -m 'Fix — it’s “done”')",
        r"Bash(cat a\–b café)",
    ] {
        assert_eq!(parse_rule(rule).err(), None, "{rule}");
    }
}
