//! The one place for what Reins adds to a launch beyond its mode: options, and settings that are merged with the
//! user's own into a single document, because an agent keeps only the last one that it is given.

use reins_types::{
    LaunchMode, PermissionMode,
    launch::{Field, LaunchMachine, Problem},
    session::Surface,
};

use super::{
    agent::{listed, take_assignments},
    catalog::{Role, Row},
    item::{Item, Kind, Object, merge, parse},
    resolve::Decision,
    shell::{MAX_TEXT, Word},
    table::Table,
    typed::Typed,
    verdict::ours,
};

#[derive(Default)]
pub(super) struct Additions {
    options: Vec<&'static str>,
    settings: Object,
}

/// The result of merging the user's settings JSON with ours.
#[derive(Default)]
pub(super) struct Merged {
    pub note: Option<String>,
    pub private_word: Option<String>,
}

impl Additions {
    pub fn new(row: &'static Row, surface: Surface, decision: &Decision) -> Self {
        let mode = decision.mode;
        let mut additions = Self::default();

        if surface == Surface::Terminal {
            additions.options.push(row.terminal);
            let settings = row.document.iter().flat_map(|document| document.terminal);
            for (_, json) in settings.filter(|(listed, _)| mode.known() == Some(*listed)) {
                merge(&mut additions.settings, parse(json).unwrap_or_default());
            }
        }
        if decision.statement.is_some() && mode == LaunchMode::Known(PermissionMode::Bypass) {
            additions.options.push(row.bypass_extras);
        }
        additions
    }

    /// Adds to `front`, which goes before the user's arguments, and takes their document out of `kept` to merge it.
    pub fn apply<'a>(
        self,
        table: &'a Table<'a>,
        machine: &LaunchMachine,
        typed: &Typed,
        front: &mut Vec<Item<'a>>,
        kept: &mut Vec<Item<'a>>,
    ) -> Result<Merged, Problem> {
        let mut words = listed(&self.options.join(" "));
        let env = take_assignments(&mut words);
        let env = env.iter().map(|(name, value)| (name, value));
        let options = ours(table, env, words).map_err(|fault| fault.place(Field::Flags, ""))?;
        let is_new = |option: &Item| {
            let same = |item: &Item| {
                item.name() == option.name() && (!option.collects() || item.values == option.values)
            };
            !kept.iter().any(same)
        };
        front.extend(options.into_iter().filter(is_new));
        kept.retain(|item| !machine.wiring.outranks.iter().any(|name| name == item.name()));
        let wiring = machine.wiring.options.iter().map(|text| Word { text: text.clone(), span: 0..0 });
        front.extend(ours(table, [], wiring.collect()).map_err(|fault| fault.place(Field::Flags, ""))?);

        let Some(carrier) = table.row.document.and_then(|document| table.variable(document.carrier)) else {
            return Ok(Merged::default());
        };
        let is_document = |item: &Item| item.role() == Role::Document;
        let stored = front.iter().position(is_document).and_then(|at| front.remove(at).document);
        let carries_mode = stored.is_some();
        let mut ours = stored.unwrap_or_default();
        merge(&mut ours, self.settings);
        merge(&mut ours, parse(&machine.wiring.settings).unwrap_or_default());
        if ours.is_empty() {
            return Ok(Merged::default());
        }

        let kind = if carrier.names.starts_with('-') { Kind::Option } else { Kind::Variable };
        let theirs = kept.iter().position(is_document);
        let mut from_file = false;
        let mut document = match theirs.map(|at| &kept[at]) {
            Some(Item { document: Some(inline), .. }) => inline.clone(),
            Some(item) => {
                let path = item.values.concat();
                let refuse = |cause| typed.place(item.field, item.fault(format!("{path} {cause}")));
                from_file = true;
                match machine.files.get(&path) {
                    Some(text) if text.len() > MAX_TEXT => {
                        return Err(refuse("is too large. Shorten it.".into()));
                    }
                    Some(text) => parse(text).map_err(refuse)?,
                    None if carries_mode => return Err(refuse("could not be read. Check the path.".into())),
                    // The mode is stated by a flag, which beats the file, so only our extras are lost.
                    None => {
                        let note =
                            format!("{path} was not read, so Reins' own settings are not merged with it.");
                        return Ok(Merged { note: Some(note), private_word: None });
                    }
                }
            }
            None => match machine.variables.get(carrier.names).filter(|text| !text.is_empty()) {
                Some(inherited) => parse(inherited).map_err(|cause| {
                    Problem::of(Field::Env, format!("{}, from your shell, {cause}", carrier.names))
                })?,
                None => Object::new(),
            },
        };
        let private = from_file || ["env", "apiKeyHelper"].iter().any(|key| document.contains_key(*key));
        merge(&mut document, ours);
        theirs.map(|at| kept.remove(at));
        let merged = Item::new(kind, Some(carrier), Field::Flags, 0..0).holding(document);
        let private_word = private.then(|| merged.values.concat());
        front.push(merged);
        Ok(Merged { note: None, private_word })
    }
}
