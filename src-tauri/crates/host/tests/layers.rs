//! The host's modules import in one direction: each only from those listed before it.
#![cfg(test)]

use std::{collections::BTreeSet, fs, path::Path};

/// From the bottom up.
const LAYERS: [&str; 7] = [
    "activity callers clock feed file_index files folders ids page_connections refusals idempotent_calls revisions ssh_agent environment secrets streams",
    "transcript search decision_log settings project_file projects worktrees checkout rule_files trust policy launcher sign_in detection orca",
    "checkpoints records gate chat terminal sessions",
    "tasks workers timeline workspace",
    "masking devices web push",
    "host commands dispatch connection",
    "server",
];

/// The first name of each path that follows `crate::`, or `super::` in a module's own top file.
fn imports(source: &str, roots: &[&str]) -> BTreeSet<String> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code: String = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let name =
        |path: &str| path.trim_start().chars().take_while(|it| it.is_alphanumeric() || *it == '_').collect();
    let mut found = BTreeSet::new();
    for path in roots.iter().flat_map(|root| code.split(root).skip(1)) {
        found.insert(name(path));
        let mut depth = 0;
        for (at, letter) in path.char_indices() {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            match (depth, letter) {
                (0, _) => break,
                (1, '{' | ',') => drop(found.insert(name(&path[at + 1..]))),
                _ => {}
            }
        }
    }
    found.remove("");
    found
}

#[test]
fn each_module_imports_only_from_those_below_it() {
    let order: Vec<_> = LAYERS.iter().flat_map(|layer| layer.split(' ')).collect();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut upward = Vec::new();
    for file in ignore::Walk::new(&source).flatten().filter(|entry| entry.path().is_file()) {
        let path = file.path().strip_prefix(&source).unwrap().with_extension("");
        let module = path.iter().next().unwrap().to_str().unwrap();
        if module == "lib" {
            continue;
        }
        let rank =
            order.iter().position(|it| *it == module).unwrap_or_else(|| panic!("add {module} to LAYERS"));
        let is_top = path.iter().count() == 1 || path == Path::new(module).join("mod");
        let roots = ["crate::", if is_top { "super::" } else { "super::super::" }];
        let used = imports(&fs::read_to_string(file.path()).unwrap(), &roots);
        upward.extend(
            used.iter()
                .filter(|it| !order[..=rank].contains(&it.as_str()))
                .map(|it| format!("{path:?} uses {it}")),
        );
    }
    assert_eq!(upward, Vec::<String>::new());
}

#[test]
fn imports_are_found_in_lists_and_in_paths() {
    let source = "use crate::{a::{B, c}, d};\n// crate::e\nfn f() { crate::g::h(); }";
    assert_eq!(Vec::from_iter(imports(source, &["crate::"])), ["a", "d", "g"]);
}
