//! Matches a path against a pattern, name by name.

use std::{
    borrow::Cow,
    path::{Path, PathBuf},
};

use reins_types::rules::{Anchor, PathPattern, RuleKind};

use crate::{
    glob::{self, Case},
    guards::Places,
    paths,
};

#[derive(Debug)]
pub(crate) struct PathRule {
    anchor: Anchor,
    segments: Box<[String]>,
    /// It denies or asks. It then ignores letter case, and takes the wider of two readings.
    strict: bool,
    /// The folder that a pattern from the workspace starts in: as well if it is strict, and otherwise instead.
    pub(super) base: Option<PathBuf>,
}

/// Where among the names of a path a match may begin.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum At {
    Start,
    AnyName,
}

/// A path's names, and where among them the workspace and the home folder end.
pub(crate) struct Target<'a> {
    names: Vec<Cow<'a, str>>,
    workspace: Option<usize>,
    home: Option<usize>,
    path: &'a Path,
}

impl<'a> Target<'a> {
    pub fn new(path: &'a Path, places: &Places, kind: RuleKind) -> Self {
        let strict = kind != RuleKind::Allow;
        let names = paths::names(path);
        let start = |place: &paths::Place| {
            let rest = if strict { place.holds(path) } else { path.strip_prefix(&place.real).ok() };
            rest.map(|rest| names.len().saturating_sub(rest.components().count()))
        };
        Self { workspace: start(&places.workspace), home: start(&places.home), names, path }
    }
}

/// The file or folder that a pattern names before its first wildcard.
pub fn stem(anchor: Anchor, segments: &[String], workspace: &Path, home: &Path) -> PathBuf {
    let base = match anchor {
        Anchor::Root => Path::new("/"),
        Anchor::Home => home,
        Anchor::Workspace { up } => workspace.ancestors().nth(up).unwrap_or(Path::new("/")),
        Anchor::Slash | Anchor::Relative | Anchor::Anywhere => workspace,
    };
    let names = segments.iter().skip_while(|segment| *segment == "**" && anchor == Anchor::Anywhere);
    names.map_while(|segment| glob::literal(segment)).fold(base.to_owned(), |path, name| path.join(&*name))
}

impl PathRule {
    pub fn new(PathPattern { anchor, segments }: PathPattern, kind: RuleKind) -> Self {
        let strict = kind != RuleKind::Allow;
        Self { anchor, segments: segments.into(), strict, base: None }
    }

    pub fn matches(&self, target: &Target, places: &Places) -> bool {
        let from =
            |start: Option<usize>, at| start.is_some_and(|start| self.fits(&target.names[start..], at));
        let before = |rest: &Path| target.names.len().saturating_sub(rest.components().count());
        let after = |folder: &Path| target.path.strip_prefix(folder).ok().map(before);
        let (folder, workspace) = match &self.base {
            Some(base) if !self.strict => (base, after(base)),
            Some(_) | None => (&places.workspace.real, target.workspace),
        };
        if self.strict
            && matches!(self.anchor, Anchor::Slash | Anchor::Workspace { up: 0 } | Anchor::Relative)
            && let Some(rest) = self.base.as_ref().and_then(|base| paths::below(target.path, base))
            && from(Some(target.names.len().saturating_sub(rest.components().count())), At::Start)
        {
            return true;
        }
        match self.anchor {
            Anchor::Root => from(Some(0), At::Start),
            Anchor::Home => from(target.home, At::Start),
            Anchor::Slash => from(workspace, At::Start) || self.strict && from(Some(0), At::Start),
            Anchor::Workspace { up: 0 } => from(workspace, At::Start),
            Anchor::Workspace { up } => from(folder.ancestors().nth(up).and_then(after), At::Start),
            Anchor::Relative if self.strict && self.segments.get(1..).is_some_and(|rest| rest == ["**"]) => {
                from(workspace, At::AnyName)
            }
            Anchor::Relative => from(workspace, At::Start),
            Anchor::Anywhere => from(workspace.or(self.strict.then_some(0)), At::AnyName),
        }
    }

    fn fits(&self, names: &[Cow<str>], at: At) -> bool {
        let (floats, case) = (at == At::AnyName, if self.strict { Case::Any } else { Case::Exact });
        let (mut segment, mut name, mut retry) = (0, 0, floats.then_some((0, 0)));
        while let Some(pattern) = self.segments.get(segment) {
            if pattern == "**" {
                segment += 1;
                retry = Some((segment, name));
            } else if names.get(name).is_some_and(|name| glob::matches(pattern, name, case)) {
                (segment, name) = (segment + 1, name + 1);
            } else if let Some((after, from)) = retry.filter(|(_, from)| from + 1 < names.len()) {
                (segment, name) = (after, from + 1);
                retry = Some((segment, name));
            } else {
                return false;
            }
        }
        // In an allow rule, a last name with a wildcard is not a folder's.
        self.strict
            || name == names.len()
            || self.segments.last().is_none_or(|last| last == "**" || glob::literal(last).is_some())
            || floats
                && self.segments.len() == 1
                && names.last().is_some_and(|last| glob::matches(&self.segments[0], last, Case::Exact))
    }

    /// Whether it could match anything in the folder.
    pub fn may_reach(&self, folder: &Path, places: &Places) -> bool {
        let stem = self.stem(places);
        !self.is_outside() || paths::below(&stem, folder).or_else(|| paths::below(folder, &stem)).is_some()
    }

    pub fn spells(&self, name: &str) -> bool {
        self.segments
            .iter()
            .filter_map(|segment| glob::literal(segment))
            .any(|own| own.eq_ignore_ascii_case(name))
    }

    pub fn stem(&self, places: &Places) -> PathBuf {
        stem(self.anchor, &self.segments, &places.workspace.real, &places.home.real)
    }

    /// Whether the person chose its folder outside the workspace, where no repository can have put a link.
    pub fn is_outside(&self) -> bool {
        matches!(self.anchor, Anchor::Root | Anchor::Home)
    }
}
