//! Finds the packages that a command runs in, and reads their `package.json`.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde_json::Value;

use super::request::Request;
use crate::{
    analysis::walk::Walker,
    glob::{self, Case},
    limits::MAX_CONFIG_BYTES,
    paths,
};

/// How many folders deep `**` reaches in a workspace's list of members.
const MAX_MEMBER_DEPTH: usize = 3;

pub(super) struct Package {
    pub folder: PathBuf,
    pub scripts: BTreeMap<String, String>,
    name: String,
    /// Patterns for the folders of its workspace's members.
    members: Vec<String>,
}

pub(super) fn selected(request: &Request, from: &Path, walker: &mut Walker) -> Vec<Package> {
    let context = walker.context;
    let told = request.folder.as_ref().map(|folder| paths::absolute(folder, from, context.home));
    let from = paths::resolve(told.as_deref().unwrap_or(from), context.files);
    let mut packages = Vec::new();
    if request.in_nearest || request.members.is_empty() && !request.in_root {
        packages.extend(from.ancestors().find_map(|folder| read(folder, walker)));
    }
    if request.members.is_empty() && !request.in_root {
        return packages;
    }
    let root = from.ancestors().find_map(|folder| {
        let listed = text(&folder.join("pnpm-workspace.yaml"), walker).map(|yaml| listed_packages(&yaml));
        let members = listed.or_else(|| Some(read(folder, walker)?.members))?;
        (!members.is_empty()).then_some((folder, members))
    });
    let Some((root, patterns)) = root else {
        // Without a workspace, `pnpm -r` runs in the one package that there is.
        return from.ancestors().find_map(|folder| read(folder, walker)).into_iter().collect();
    };
    packages.extend(request.in_root.then(|| read(root, walker)).flatten());
    for folder in member_folders(root, &patterns, walker) {
        let is_chosen = |package: &Package| is_chosen(package, &request.members, &from);
        packages.extend(read(&folder, walker).filter(is_chosen));
    }
    packages
}

fn member_folders(root: &Path, patterns: &[String], walker: &mut Walker) -> Vec<PathBuf> {
    let (mut found, mut left_out) = (Vec::new(), Vec::new());
    for pattern in patterns {
        let (pattern, list) =
            pattern.strip_prefix('!').map_or((&**pattern, &mut found), |it| (it, &mut left_out));
        for depth in 1..=if pattern.contains("**") { MAX_MEMBER_DEPTH } else { 1 } {
            let pattern = pattern.replace("**", &vec!["*"; depth].join("/"));
            list.extend(
                paths::matching(&pattern, root, walker.context, &mut walker.entries).unwrap_or_default(),
            );
        }
    }
    let is_installed = |folder: &Path| folder.iter().skip(root.iter().count()).any(|it| it == "node_modules");
    found.retain(|folder| !left_out.contains(folder) && !is_installed(folder));
    found.iter().map(|folder| paths::tidy(folder)).collect()
}

fn is_chosen(package: &Package, selectors: &[String], from: &Path) -> bool {
    let fits = |selector: &str| {
        let unscoped = package.name.rsplit('/').next().unwrap_or_default();
        let place = paths::tidy(&from.join(selector.trim_matches(['{', '}'])));
        // A choice by dependencies or by changes, as in `app...` or `[main]`, may be any member.
        selector.contains("...")
            || selector.contains('[')
            || [&*package.name, unscoped].iter().any(|name| glob::matches(selector, name, Case::Exact))
            || package.folder.starts_with(&place)
            || glob::matches(&place.to_string_lossy(), &package.folder.to_string_lossy(), Case::Exact)
    };
    let (unwanted, wanted): (Vec<_>, Vec<_>) = selectors.iter().partition(|it| it.starts_with('!'));
    let is_wanted = wanted.iter().any(|it| fits(it)) || wanted.is_empty() && !unwanted.is_empty();
    is_wanted && !unwanted.iter().any(|it| it[1..] == package.name)
}

fn text(file: &Path, walker: &mut Walker) -> Option<String> {
    walker.entries.spend(1).ok()?;
    walker.bytes.spend(1).ok()?;
    let bytes = walker.context.files.bytes(file, MAX_CONFIG_BYTES)?;
    // A file that does not fit uses up the budget, so that no more are read.
    walker.bytes.spend_at_most(bytes.len());
    Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
}

fn read(folder: &Path, walker: &mut Walker) -> Option<Package> {
    let json: Value = serde_json::from_str(&text(&folder.join("package.json"), walker)?).unwrap_or_default();
    let string = |value: &Value| value.as_str().map(String::from);
    let scripts = json["scripts"].as_object().into_iter().flatten();
    let members = json["workspaces"].as_array().or(json["workspaces"]["packages"].as_array());
    Some(Package {
        folder: folder.into(),
        scripts: scripts.filter_map(|(name, script)| Some((name.clone(), string(script)?))).collect(),
        name: string(&json["name"]).unwrap_or_default(),
        members: members.into_iter().flatten().filter_map(string).collect(),
    })
}

/// The list under `packages:` in `pnpm-workspace.yaml`, with dashes or in brackets.
fn listed_packages(yaml: &str) -> Vec<String> {
    let mut lines = yaml.lines().map(|line| line.split('#').next().unwrap_or(line));
    let first = lines.find_map(|line| line.strip_prefix("packages:"));
    let rest = lines.take_while(|line| !line.starts_with(char::is_alphabetic));
    let items = first.into_iter().chain(rest).flat_map(|line| line.split(','));
    let items =
        items.map(|item| item.trim().trim_start_matches("- ").trim_matches([' ', '[', ']', '\'', '"']));
    items.filter(|item| !item.is_empty()).map(String::from).collect()
}
