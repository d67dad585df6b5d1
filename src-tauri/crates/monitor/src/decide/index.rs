//! Finds the few rules that could match a path or a command, in one pass over its text however many there are.
//! Only those are compiled and put to the gate.
//!
//! Each rule has a needle: text that is in everything it matches. A rule without one is always a candidate.

use std::{
    collections::BTreeMap,
    path::Path,
    sync::{Arc, OnceLock},
};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use reins_gate::Rules;
use reins_types::rules::{
    Anchor, CommandPattern, PathPattern, Reason, Rule, RuleKind, RuleLists, RuleScope, Symbol, parse_rule_as,
    wildcard_matches,
};

use crate::RuleSet;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Command,
    Read,
    Edit,
}

/// How much a rule singles out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Breadth {
    /// It is about a tool, such as `Bash` or `Edit(**)`.
    Everything,
    /// Such as `Read(*.pem)`, which the person did not write with the system's files in mind.
    Loose,
    /// It spells out a place from the root or the home folder.
    Anchored,
}

pub struct Indexed {
    pub text: Box<str>,
    pub kind: RuleKind,
    pub breadth: Breadth,
    scope: RuleScope,
    folder: Option<Arc<Path>>,
    compiled: OnceLock<Box<Rules>>,
}

impl Indexed {
    pub fn rules(&self) -> &Rules {
        self.compiled.get_or_init(|| {
            let mut lists = RuleLists::default();
            lists.list_mut(self.kind).push(self.text.to_string());
            // It was parsed when it was indexed.
            let rules = Rules::compile(&lists, self.scope, reins_launch::tools()).unwrap_or_default();
            Box::new(self.folder.iter().fold(rules, |rules, folder| rules.starting_in(folder)))
        })
    }

    pub fn reason(&self) -> Reason {
        Reason::Rule { text: self.text.to_string(), kind: self.kind, scope: self.scope }
    }
}

pub struct Index {
    rules: Vec<Indexed>,
    needles: AhoCorasick,
    /// For each needle, its rules' places in `rules`.
    owners: Vec<Vec<usize>>,
    always: Vec<usize>,
}

impl Index {
    /// One for each [`Family`], in its order. `None` if a rule is malformed. `each_path` is given the pattern of each
    /// rule about files, and the folder of its set.
    pub fn build(
        sets: &[RuleSet],
        kinds: &[RuleKind],
        mut each_path: impl FnMut(&PathPattern, Option<&Path>),
    ) -> Option<[Self; 3]> {
        let mut found: [Vec<(Indexed, Option<String>)>; 3] = Default::default();
        for RuleSet { scope, lists, folder } in sets {
            let folder = folder.as_deref().map(Arc::<Path>::from);
            for (kind, text) in
                kinds.iter().flat_map(|kind| lists.list(*kind).iter().map(move |text| (*kind, text)))
            {
                let mut add = |family: Family, (needle, breadth): (Option<String>, Breadth)| {
                    let rule = Indexed {
                        text: text.trim().into(),
                        kind,
                        breadth,
                        scope: *scope,
                        folder: folder.clone(),
                        compiled: OnceLock::new(),
                    };
                    found[family as usize].push((rule, needle));
                };
                let everything = || (None, Breadth::Everything);
                let rule = parse_rule_as(text, kind, reins_launch::tools()).ok()?;
                if let Rule::Read(Some(pattern)) | Rule::Edit(Some(pattern)) = &rule {
                    each_path(pattern, folder.as_deref());
                }
                match rule {
                    Rule::Command(pattern) => {
                        add(Family::Command, pattern.map_or_else(everything, |own| of_command(&own)))
                    }
                    Rule::Read(pattern) => {
                        add(Family::Read, pattern.map_or_else(everything, |own| of_path(&own)))
                    }
                    Rule::Edit(pattern) => {
                        add(Family::Edit, pattern.map_or_else(everything, |own| of_path(&own)))
                    }
                    Rule::Tool { name, .. } => {
                        [("bash", Family::Command), ("read", Family::Read), ("edit", Family::Edit)]
                            .into_iter()
                            .filter(|(tool, _)| wildcard_matches(&name, tool))
                            .for_each(|(_, family)| add(family, everything()))
                    }
                    Rule::Fetch(_) => {}
                }
            }
        }
        let [commands, reads, edits] = found.map(Self::new);
        Some([commands?, reads?, edits?])
    }

    fn new(found: Vec<(Indexed, Option<String>)>) -> Option<Self> {
        let (mut rules, mut by_needle) = (Vec::with_capacity(found.len()), BTreeMap::<_, Vec<usize>>::new());
        for (rule, needle) in found {
            by_needle.entry(needle.map(|needle| needle.to_ascii_lowercase())).or_default().push(rules.len());
            rules.push(rule);
        }
        let always = by_needle.remove(&None).unwrap_or_default();
        let mut builder = AhoCorasick::builder();
        builder
            .ascii_case_insensitive(true)
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .dense_depth(1)
            .prefilter(false);
        let needles = builder.build(by_needle.keys().flatten()).ok()?;
        Some(Self { rules, needles, owners: by_needle.into_values().collect(), always })
    }

    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    /// A path is given with a slash at its end.
    pub fn may_match(&self, text: &[u8]) -> bool {
        !self.always.is_empty() || !self.owners.is_empty() && self.needles.is_match(text)
    }

    /// In the order in which they were written.
    pub fn candidates(&self, text: &[u8]) -> impl Iterator<Item = &Indexed> + use<'_> {
        let mut needles =
            Vec::from_iter(self.needles.find_overlapping_iter(text).map(|found| found.pattern()));
        needles.sort_unstable();
        needles.dedup();
        let mut places = Vec::from_iter(
            needles.iter().flat_map(|needle| &self.owners[*needle]).chain(&self.always).copied(),
        );
        places.sort_unstable();
        places.into_iter().map(|place| &self.rules[place])
    }
}

/// The longest run of letters and digits that the command must hold as it is. That leaves out options, which may be
/// given in another order or joined, paths and variables, which have other spellings, and a program's folder.
fn of_command(pattern: &CommandPattern) -> (Option<String>, Breadth) {
    let text = |word: &[Symbol]| {
        let byte = |symbol: &Symbol| if let Symbol::Byte(byte) = symbol { char::from(*byte) } else { '*' };
        String::from_iter(word.iter().map(byte))
    };
    let mut words = pattern.symbols.split(|symbol| *symbol == Symbol::Gap).map(text);
    let program = words.next().unwrap_or_default();
    let program =
        program.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default().to_owned();
    let words = Vec::from_iter(
        [program]
            .into_iter()
            .chain(words)
            .filter(|word| !word.starts_with('-') && !word.contains(['$', '~', '/'])),
    );
    let runs =
        words.iter().flat_map(|word| word.split(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c)));
    let needle = runs.max_by_key(|run| run.len()).filter(|run| !run.is_empty()).map(String::from);
    let is_open = pattern.symbols.iter().all(|symbol| !matches!(symbol, Symbol::Byte(_)));
    (needle, if is_open { Breadth::Everything } else { Breadth::Loose })
}

/// The longest plain text of the last name that has any, with the slashes that must be beside it.
fn of_path(pattern: &PathPattern) -> (Option<String>, Breadth) {
    let of_name = |name: &String| {
        let name = format!("/{name}/");
        // What follows a class or an escape is not read.
        let plain = name.split(['[', '\\']).next()?.split(['*', '?']);
        plain.filter(|run| !run.trim_matches('/').is_empty()).max_by_key(|run| run.len()).map(String::from)
    };
    let needle = pattern.segments.iter().rev().find_map(of_name);
    let starts_plain = pattern.segments.first().and_then(of_name).is_some();
    let breadth = match pattern.anchor {
        Anchor::Root | Anchor::Home | Anchor::Slash if starts_plain => Breadth::Anchored,
        Anchor::Root | Anchor::Home => Breadth::Loose,
        _ if pattern.segments.iter().all(|name| name.trim_matches('*').is_empty()) => Breadth::Everything,
        _ => Breadth::Loose,
    };
    (needle, breadth)
}

#[cfg(test)]
mod tests {
    use std::{collections::BTreeMap, path::Path};

    use reins_gate::{Context, Disk, Grants, Operation, judge};
    use reins_types::{PermissionMode, rules::Decision};

    use super::*;

    /// How many of the subjects their rule denied. Each of those must have found its rule in the index.
    fn denied(family: Family, mut case: impl FnMut() -> (String, String, Operation)) -> usize {
        let (place, variables) = (Path::new("/no/such"), BTreeMap::new());
        let context = Context {
            mode: PermissionMode::Bypass,
            cwd: place,
            workspace: place,
            home: place,
            own: &[],
            exempt: &[],
            git_folders: &[],
            agent_folders: &[],
            variables: &variables,
            aliases: &variables,
            agents: reins_agents::known_agents(),
            files: &Disk,
            is_monitored: false,
        };
        let mut count = 0;
        for _ in 0..20_000 {
            let (rule, text, call) = case();
            let lists = RuleLists { deny: vec![rule.clone()], ..RuleLists::default() };
            let Ok(rules) = Rules::compile(&lists, RuleScope::User, reins_launch::tools()) else { continue };
            if judge(&call, &[&rules], &Grants::default(), &context).decision == Decision::Deny {
                let index = &Index::build(
                    &[RuleSet { scope: RuleScope::User, lists, folder: None }],
                    &[RuleKind::Deny],
                    |_, _| {},
                )
                .unwrap()[family as usize];
                assert!(
                    index.may_match(text.as_bytes()) && index.candidates(text.as_bytes()).count() == 1,
                    "{rule} {text}"
                );
                count += 1;
            }
        }
        count
    }

    fn some(random: &mut fastrand::Rng, pieces: &[&str], between: &str) -> String {
        Vec::from_iter((0..random.usize(1..4)).map(|_| *random.choice(pieces).unwrap())).join(between)
    }

    #[test]
    fn no_path_that_a_rule_matches_is_missed() {
        let mut random = fastrand::Rng::with_seed(5);
        let count = denied(Family::Read, || {
            let start = random.choice(["", "./", "/", "~/", "//no/such/", "../such/"]).unwrap();
            let pattern = some(
                &mut random,
                &["ab", "AB", "*", "**", "*.k", "a*", "a?", "[ab]b", "a[b]", "\\ab", "é", "*b*"],
                "/",
            );
            let path = format!("/no/such/{}", some(&mut random, &["ab", "Ab", "x.k", "bb", "é", "a"], "/"));
            (format!("Read({start}{pattern})"), format!("{path}/"), Operation::Read { paths: vec![path] })
        });
        assert!(count > 1_000);
    }

    #[test]
    fn no_command_that_a_rule_matches_is_missed() {
        let mut random = fastrand::Rng::with_seed(6);
        let count = denied(Family::Command, || {
            let program = random.choice(["go", "/somewhere/go", "go.exe", "GO", "*", "g*"]).unwrap();
            let pattern = some(
                &mut random,
                &["push", "*", "-rf", "--force*", "pu*", "'a b'", "$HOME", "~/x", "*a b*"],
                " ",
            );
            let words = some(
                &mut random,
                &["push", "-fr", "-r -f", "--force=1", "'a b'", "/no/such", "/no/such/x"],
                " ",
            );
            let command = format!("{} {words}", random.choice(["go", "./Go", "env go"]).unwrap());
            (format!("Bash({program} {pattern})"), command.clone(), Operation::Command { command })
        });
        assert!(count > 1_000);
    }
}
