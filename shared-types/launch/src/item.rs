//! One part of a launch (an option with its values, an operand or a variable) and what it says about permissions.

use std::ops::Range;

use serde_json::{Map, Value};

use reins_types::launch::Field;

use super::{
    catalog::{Opt, Rank, Role, Row, Takes},
    fault::Fault,
};

pub type Object = Map<String, Value>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Option,
    Operand,
    /// `--` and every word after it.
    Rest,
    Variable,
}

/// One aspect of permissions set to one value, such as Codex's sandbox set to `read-only`.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Choice<'a> {
    pub aspect: &'a str,
    pub value: String,
    pub rank: Rank,
}

#[derive(Debug, Clone)]
pub(super) struct Item<'a> {
    pub kind: Kind,
    /// Absent where the table does not know it.
    pub entry: Option<Opt<'a>>,
    /// As they go to the program. A variable's are its name and its value.
    pub words: Vec<String>,
    pub values: Vec<String>,
    pub field: Field,
    pub span: Range<usize>,
    /// Whether it follows a subcommand, whose options replace those before it.
    pub nested: bool,
    /// Whether it follows an unknown option that may have taken the next word as its value.
    pub maybe_a_value: bool,
    pub choices: Vec<Choice<'a>>,
    /// The JSON that it holds inline.
    pub document: Option<Object>,
}

impl<'a> Item<'a> {
    pub fn new(kind: Kind, entry: Option<Opt<'a>>, field: Field, span: Range<usize>) -> Self {
        let (words, values, choices) = (Vec::new(), Vec::new(), Vec::new());
        Self {
            kind,
            entry,
            words,
            values,
            field,
            span,
            nested: false,
            maybe_a_value: false,
            choices,
            document: None,
        }
    }

    pub fn role(&self) -> Role<'a> {
        self.entry.map_or(Role::Plain, |entry| entry.role)
    }

    pub fn name(&self) -> &str {
        self.entry.map(|entry| entry.names).or(self.words.first().map(String::as_str)).unwrap_or_default()
    }

    pub fn decides(&self) -> bool {
        !self.choices.is_empty() || self.role() == Role::Profile
    }

    /// An unknown option with no value: for all we know, it takes the next word whatever that is.
    pub fn may_swallow(&self) -> bool {
        self.kind == Kind::Option && self.entry.is_none() && self.values.is_empty()
    }

    /// Whether a word placed after this option would be read as its value.
    pub fn is_open(&self) -> bool {
        let takes = self.entry.map(|entry| entry.takes);
        self.may_swallow()
            || takes == Some(Takes::List)
            || takes == Some(Takes::Optional) && self.values.is_empty()
    }

    /// Whether giving it again adds to it.
    pub fn collects(&self) -> bool {
        self.entry.is_some_and(|entry| matches!(entry.takes, Takes::Repeated | Takes::List))
    }

    pub fn fault(&self, message: String) -> Fault {
        Fault::at(self.span.clone(), message)
    }

    /// Works out `choices` and `document` from its role and values.
    pub fn interpret(&mut self, row: &'static Row) -> Result<(), Fault> {
        let value = self.values.join(" ");
        self.choices = match self.role() {
            Role::Chooses { .. } | Role::Means { .. } => self.choose(self.role(), self.name(), &value)?,
            Role::Removed => {
                return Err(self.fault(format!(
                    "{} no longer has {}. Remove it, and pick a mode.",
                    row.name,
                    self.name()
                )));
            }
            Role::Override => {
                let missing = || self.fault(format!("{} takes key=value.", self.name()));
                let (path, value) = value.split_once('=').ok_or_else(missing)?;
                let (path, value) = (path.trim(), value.trim().trim_matches(['"', '\'']));
                let (key, value) = path.split_once('.').map_or((path, value), |(table, _)| (table, "{"));
                match keys(row).find(|(name, _)| *name == key) {
                    Some((_, role)) => self.choose(role, key, value)?,
                    None => Vec::new(),
                }
            }
            Role::Document if self.kind == Kind::Variable || value.trim_start().starts_with('{') => {
                let document =
                    parse(&value).map_err(|cause| self.fault(format!("{} {cause}", self.name())))?;
                let mut choices = Vec::new();
                for (path, role) in keys(row) {
                    if let Some(value) = take(&mut document.clone(), path) {
                        choices.extend(self.choose(role, path, value.as_str().unwrap_or("{"))?);
                    }
                }
                self.document = Some(document);
                choices
            }
            Role::Document
            | Role::Plain
            | Role::Profile
            | Role::Allows
            | Role::Conversation
            | Role::TerminalOnly => Vec::new(),
        };
        Ok(())
    }

    fn choose(&self, role: Role<'a>, name: &str, value: &str) -> Result<Vec<Choice<'a>>, Fault> {
        // `--flag=true` is the flag. Any other value is some setting of it that fits no mode.
        let plain = value.is_empty() || value == "true";
        if let Role::Means { choices, rank } = role {
            let pairs = choices.split(' ').filter_map(|choice| choice.split_once('='));
            let meant = |meant| if plain { String::from(meant) } else { format!("{name}={value}") };
            return Ok(pairs.map(|(aspect, value)| Choice { aspect, value: meant(value), rank }).collect());
        }
        let Role::Chooses { aspect, values, rank } = role else { return Ok(Vec::new()) };
        let is_flag = self.entry.is_some_and(|entry| entry.takes == Takes::Nothing);
        let value = if is_flag && plain { "true" } else { value };
        let known = values.split(' ').find(|same| same.split('|').any(|spelling| spelling == value));
        let open = |pattern: &str| pattern.strip_suffix('…').is_some_and(|start| value.starts_with(start));
        if known.is_none() && !values.is_empty() && !values.split(' ').any(open) {
            let listed = values
                .split(' ')
                .filter(|value| !value.ends_with('…'))
                .filter_map(|same| same.split('|').next());
            let listed = listed.collect::<Vec<_>>().join(", ");
            return Err(self.fault(format!("{name} does not take \"{value}\". Use one of: {listed}.")));
        }
        let value = known.and_then(|same| same.split('|').next()).unwrap_or(value).into();
        Ok(vec![Choice { aspect, value, rank }])
    }

    /// The allow rules in it, for a person to read.
    pub fn allows(&self, row: &'static Row) -> Vec<String> {
        let Some(document) = &self.document else {
            return Vec::from_iter((self.role() == Role::Allows).then(|| self.words.join(" ")));
        };
        let paths = keys(row).filter(|(_, role)| *role == Role::Allows);
        paths.filter_map(|(path, _)| Some(format!("{path} {}", take(&mut document.clone(), path)?))).collect()
    }

    /// Splits the item into the part that sets no permissions and the part that does. A profile is in both.
    pub fn split(&self, row: &'static Row) -> (Option<Self>, Option<Self>) {
        if !self.decides() {
            return (Some(self.clone()), None);
        }
        let Some(mut rest) = self.document.clone() else {
            return ((self.role() == Role::Profile).then(|| self.clone()), Some(self.clone()));
        };
        let mut permissions = Object::new();
        for (path, _) in keys(row).filter(|(_, role)| *role != Role::Allows) {
            let nest = |value, key: &str| Value::Object(Object::from_iter([(key.into(), value)]));
            if let Some(Value::Object(nested)) =
                take(&mut rest, path).map(|value| path.rsplit('.').fold(value, nest))
            {
                merge(&mut permissions, nested);
            }
        }
        let rest = (!rest.is_empty()).then(|| Self { choices: Vec::new(), ..self.holding(rest) });
        (rest, Some(self.holding(permissions)))
    }

    pub fn holding(&self, document: Object) -> Self {
        let text = Value::Object(document.clone()).to_string();
        let words = vec![self.name().into(), text.clone()];
        Self { words, values: vec![text], document: Some(document), ..self.clone() }
    }
}

fn keys(row: &'static Row) -> impl Iterator<Item = (&'static str, Role<'static>)> {
    row.keys.iter().flat_map(|entry| entry.names.split(' ').map(|name| (name, entry.role)))
}

/// The error completes a sentence that starts with the text's name.
pub(super) fn parse(text: &str) -> Result<Object, String> {
    match serde_json::from_str(text.trim_start_matches('\u{feff}')) {
        Ok(Value::Object(object)) => Ok(object),
        Ok(_) => Err("must be a JSON object, such as {}.".into()),
        Err(cause) => Err(format!("is not valid JSON: {cause}. Correct it, and check its quoting.")),
    }
}

/// Removes the value at a dotted path, and any object that this leaves empty.
fn take(object: &mut Object, path: &str) -> Option<Value> {
    let Some((key, path)) = path.split_once('.') else { return object.shift_remove(path) };
    let inner = object.get_mut(key)?.as_object_mut()?;
    let value = take(inner, path)?;
    if inner.is_empty() {
        object.shift_remove(key);
    }
    Some(value)
}

/// Lists are joined, so that neither side loses a rule or a hook. Otherwise `over` wins.
pub fn merge(base: &mut Object, over: Object) {
    for (key, value) in over {
        match (base.entry(key).or_insert(Value::Null), value) {
            (Value::Object(base), Value::Object(over)) => merge(base, over),
            (Value::Array(base), Value::Array(over)) => base.extend(over),
            (slot, value) => *slot = value,
        }
    }
}
