//! A scene's text with its overrides applied, and messages that point at a key in it.

use crate::{Error, Result};
use serde::de::DeserializeOwned;
use std::fmt::Display;
use std::str::FromStr;
use std::sync::{Mutex, OnceLock};
use toml::Value;
use toml::de::{DeTable, DeValue};

/// A value that replaces or adds a key of a scene, as `--set KEY=VALUE` does.
///
/// Dots separate tables and items of lists are numbered from 0: `light.0.color=#ffddaa`. The value is TOML,
/// but a word or a path needs no quotes.
#[derive(Clone, Debug)]
pub struct Override {
    key: Vec<String>,
    value: Value,
    /// How the user wrote it.
    origin: String,
}

impl Override {
    /// The same override, which messages will call `origin`.
    pub fn called(self, origin: impl Into<String>) -> Self {
        Self { origin: origin.into(), ..self }
    }

    /// Whether it replaces this key, alone or with a table around it.
    pub(super) fn replaces(&self, key: &[&str]) -> bool {
        self.key.iter().zip(key).all(|(own, step)| own == step)
    }

    fn apply(&self, mut place: &mut Value) -> std::result::Result<(), String> {
        for (depth, step) in self.key.iter().enumerate() {
            let parent = self.key[..depth].join(".");
            let is_list = self.key.get(depth + 1).is_some_and(|next| next == "0");
            let empty = if is_list { Value::Array(Vec::new()) } else { Value::Table(toml::Table::new()) };
            place = match place {
                Value::Table(table) => table.entry(step).or_insert(empty),
                Value::Array(list) => {
                    let index = step.parse::<usize>().ok().filter(|&index| index <= list.len());
                    let index = index.ok_or(format!(
                        "`{parent}` is a list of {}; give an item's number, from 0",
                        list.len()
                    ))?;
                    list.extend((index == list.len()).then_some(empty));
                    &mut list[index]
                }
                _ => return Err(format!("`{parent}` is neither a table nor a list")),
            };
        }
        *place = self.value.clone();
        Ok(())
    }
}

/// `KEY=VALUE`, the same however it was spelled.
impl Display for Override {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}={}", self.key.join("."), self.value)
    }
}

impl FromStr for Override {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let malformed = || Error::Invalid(format!("`{text}` is not KEY=VALUE"));
        let (key, value) = text.split_once('=').ok_or_else(malformed)?;
        let key: Vec<_> = key.replace(']', "").split(['.', '[']).map(|step| step.trim().to_owned()).collect();
        if key.iter().any(String::is_empty) || key.len() > 32 {
            return Err(malformed());
        }
        let value = value.trim().parse().unwrap_or_else(|_| Value::from(value.trim()));
        Ok(Self { key, value, origin: format!("--set {text}") })
    }
}

pub struct Document<'a> {
    name: &'a str,
    text: &'a str,
    overrides: &'a [Override],
    tree: Value,
    /// The text parsed again with its positions, which only messages need.
    spans: OnceLock<Option<DeValue<'a>>>,
    warnings: Mutex<Vec<String>>,
}

/// More warnings than this would only hide the first.
const MOST_WARNINGS: usize = 20;

impl<'a> Document<'a> {
    pub fn parse(name: &'a str, text: &'a str, overrides: &'a [Override]) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let mut tree = text.parse().map(Value::Table).map_err(|error: toml::de::Error| {
            let offset = error.span().map_or(0, |span| span.start);
            let escape = text[..offset].ends_with('\\') || error.message().contains("unicode");
            let hint = if escape { "; write a path with / or in 'single quotes'" } else { "" };
            Error::Scene(quote(name, text, offset, format_args!("{}{hint}", error.message())))
        })?;
        for change in overrides {
            change
                .apply(&mut tree)
                .map_err(|cause| Error::Scene(format!("{name}: {}: {cause}", change.origin)))?;
        }
        Ok(Self { name, text, overrides, tree, spans: OnceLock::new(), warnings: Mutex::default() })
    }

    /// For a text that the user has never seen: messages do not point into it.
    pub fn unquoted(self) -> Self {
        Self { text: "", ..self }
    }

    pub fn root(&'a self) -> Key<'a> {
        Key { document: self, path: Vec::new() }
    }

    pub fn read<T: DeserializeOwned>(&'a self) -> Result<T> {
        serde_path_to_error::deserialize(self.tree.clone()).map_err(|error| {
            let path = error.path().iter().map(|step| match step {
                serde_path_to_error::Segment::Seq { index } => index.to_string(),
                named => named.to_string(),
            });
            Key { document: self, path: path.collect() }.error(reword(error.inner().message()))
        })
    }

    pub fn warnings(&self) -> Vec<String> {
        self.warnings.lock().map(|warnings| warnings.clone()).unwrap_or_default()
    }

    /// Where the key is in the text, or failing that the nearest table around it.
    fn offset(&self, path: &[String]) -> Option<usize> {
        let spans = self
            .spans
            .get_or_init(|| DeTable::parse(self.text).ok().map(|table| DeValue::Table(table.into_inner())));
        let (mut value, mut offset) = (spans.as_ref()?, None);
        for step in path {
            let found = match value {
                DeValue::Table(table) => {
                    table.get_key_value(step.as_str()).map(|(key, value)| (key.span(), value))
                }
                _ => step
                    .parse::<usize>()
                    .ok()
                    .and_then(|index| value.get(index))
                    .map(|item| (item.span(), item)),
            };
            let Some((span, inner)) = found else { break };
            (value, offset) = (inner.get_ref(), Some(span.start));
        }
        offset
    }
}

/// A place in a document, whether or not anything is written there.
#[derive(Clone)]
pub struct Key<'a> {
    document: &'a Document<'a>,
    path: Vec<String>,
}

impl Key<'_> {
    /// A key of this table, or an item of this list.
    pub fn at(&self, step: impl ToString) -> Self {
        let mut key = self.clone();
        key.path.push(step.to_string());
        key
    }

    /// Whether this table has the key.
    pub fn has(&self, key: &str) -> bool {
        let inner =
            |value: &'_ Value, step: &str| value.is_array().then(|| step.parse::<usize>().ok()).flatten();
        let mut steps = self.path.iter().map(String::as_str).chain([key]);
        let found = steps.try_fold(&self.document.tree, |value, step| {
            inner(value, step).map_or(value.get(step), |i| value.get(i))
        });
        found.is_some()
    }

    pub fn error(&self, cause: impl Display) -> Error {
        Error::Scene(self.message(cause))
    }

    /// The value of a key that must be there.
    pub fn required<'v, T>(&self, key: &str, value: &'v Option<T>) -> Result<&'v T> {
        value.as_ref().ok_or_else(|| self.error(format!("needs `{key}`")))
    }

    /// Fails if this table has any of the keys.
    pub fn forbid(&self, keys: &[&str], cause: &str) -> Result<()> {
        keys.iter().find(|key| self.has(key)).map_or(Ok(()), |key| Err(self.at(key).error(cause)))
    }

    /// Warns of each of the keys that this table has, if `ignored`.
    pub fn warn_if(&self, ignored: bool, keys: &[&str], why: &str) {
        for key in keys.iter().filter(|key| ignored && self.has(key)) {
            self.warn(|| self.at(key).message(format_args!("has no effect {why}")));
        }
    }

    pub fn warn(&self, message: impl FnOnce() -> String) {
        if let Some(mut warnings) =
            self.document.warnings.lock().ok().filter(|list| list.len() < MOST_WARNINGS)
        {
            warnings.push(message());
        }
    }

    fn message(&self, cause: impl Display) -> String {
        let Document { name, text, overrides, .. } = self.document;
        let bare = cause.to_string();
        let cause = format!("{}: {bare}", self.path.join("."));
        let offset = self.document.offset(&self.path);
        let written = offset.is_some()
            && offset != self.document.offset(&self.path[..self.path.len().saturating_sub(1)]);
        let blamed = |change: &&Override| {
            self.path.starts_with(&change.key) || !written && change.key.starts_with(&self.path)
        };
        match (overrides.iter().rfind(blamed), offset) {
            (Some(change), _) => format!("{name}: {}: {cause}", change.origin),
            (None, Some(offset)) => quote(name, text, offset, cause),
            // A model file that is the whole scene has named itself.
            (None, None) if text.is_empty() && bare.starts_with(name) => bare,
            (None, None) => format!("{name}: {cause}"),
        }
    }
}

/// `file:line:column: cause`, and under it the line with a mark.
fn quote(name: &str, text: &str, offset: usize, cause: impl Display) -> String {
    const CONTEXT: usize = 70;
    let start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
    let (number, column) = (text[..start].matches('\n').count() + 1, text[start..offset].chars().count());
    let skipped = column.saturating_sub(CONTEXT);
    let line = text[start..].lines().next().unwrap_or_default().chars().skip(skipped).take(2 * CONTEXT);
    let line: String = line.map(|letter| if letter.is_control() { ' ' } else { letter }).collect();
    format!(
        "{name}:{number}:{}: {cause}\n    {line}\n    {:indent$}^",
        column + 1,
        "",
        indent = column - skipped
    )
}

/// Turns serde's words into a scene author's.
fn reword(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    match (message.split(" `").next(), quoted.next()) {
        (Some("unknown field"), Some(key)) => format!("unknown key; {}", suggest(key, quoted)),
        (Some("unknown variant"), Some(word)) => format!("cannot be \"{word}\"; {}", suggest(word, quoted)),
        _ => message
            .replace("a sequence", "a list")
            .replace("sequence", "list")
            .replace("a map", "a table")
            .replace("map,", "table,"),
    }
}

/// The choice that was probably meant, or else all of them.
pub fn suggest<'c>(given: &str, choices: impl IntoIterator<Item = &'c str>) -> String {
    let choices: Vec<_> = choices.into_iter().collect();
    let likeness = |choice: &&str| strsim::jaro_winkler(&given.to_lowercase(), &choice.to_lowercase());
    match choices.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        None => "there are none".to_owned(),
        Some(best) if likeness(best) > 0.8 => format!("did you mean `{best}`?"),
        Some(_) => format!("the choices are {}", choices.join(", ")),
    }
}
