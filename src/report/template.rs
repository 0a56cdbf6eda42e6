//! Fills in a template, so that names and messages stay text.

use super::Case;
use crate::{Error, Result, file};
use minijinja::value::Serde;
use minijinja::{Environment, Value, context, escape_formatter};
use std::path::Path;

/// Everything in a case but its images.
pub(super) fn words(case: &Case) -> Value {
    let Case { name, status, summary, causes, notes, .. } = case;
    // Rounded down, so that only a cause that leaves nothing over claims 100%.
    let causes = causes.iter().map(|cause| {
        let percent = (cause.explains * 100.0 + 1e-4).min(100.0) as u8;
        context! { name => cause.name.as_str(), fix => cause.fix.as_str(), percent }
    });
    context! {
        name => name.as_str(),
        status => Serde(status),
        summary => summary.as_str(),
        causes => causes.collect::<Vec<_>>(),
        notes => notes.clone(),
    }
}

pub(super) fn write(path: &Path, extension: &str, template: &str, values: Value) -> Result<()> {
    // A forgotten argument would otherwise put the report in place of a scene or an image.
    if !file::has_extension(path, extension) {
        return Err(Error::file(path, format!("the report's name must end in .{extension}")));
    }
    let mut environment = Environment::new();
    environment.set_formatter(|out, state, value| match value.as_str() {
        Some(text) if !value.is_safe() => {
            escape_formatter(out, state, &text.replace(is_unprintable, "\u{fffd}").into())
        }
        _ => escape_formatter(out, state, value),
    });
    // It is the name's extension that turns escaping on.
    let text = environment.render_named_str(&format!("report.{extension}"), template, values);
    file::write(path, text.map_err(|cause| Error::file(path, cause))?.as_bytes())
}

/// XML forbids most of these, even when they are escaped.
fn is_unprintable(character: char) -> bool {
    matches!(character, '\u{fffe}' | '\u{ffff}') || character.is_control() && !"\t\n\r".contains(character)
}
