//! The allow rules that the user keeps for one project, in their own settings.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use reins_gate::Rules;
use reins_types::{
    rules::{RuleLists, RuleScope},
    settings::Settings,
};

#[derive(Clone)]
pub(super) struct LocalRules {
    /// Where their paths start: the project's folder, or its place in a task's worktree.
    pub folder: PathBuf,
    pub lists: RuleLists,
    pub compiled: Arc<Rules>,
}

impl LocalRules {
    /// Those of the projects that hold `origin` and pass `counts`. `origin` is the place of `folder` in the project's
    /// own checkout.
    pub fn at(settings: &Settings, folder: &str, origin: &str, counts: impl Fn(&str) -> bool) -> Vec<Self> {
        let projects =
            settings.projects_holding(origin).filter(|(path, it)| !it.allow.is_empty() && counts(path));
        let rules = projects.filter_map(|(path, project)| {
            let depth = Path::new(origin).strip_prefix(path).ok()?.components().count();
            let folder = Path::new(folder).ancestors().nth(depth)?;
            let lists = RuleLists { allow: project.allow.clone(), ..RuleLists::default() };
            // Each rule was checked as it was read.
            let compiled = Rules::compile(&lists, RuleScope::Local, reins_launch::tools()).ok()?;
            Some(Self { folder: folder.into(), lists, compiled: Arc::new(compiled.starting_in(folder)) })
        });
        rules.collect()
    }
}
