//! A folder of scenes against a folder of captures.

use super::{Comparison, read_capture};
use crate::report::{Case, Status};
use crate::scene::Override;
use crate::{Error, Result, Scene};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const EXTENSIONS: [&str; 6] = ["png", "tga", "bmp", "exr", "jpg", "jpeg"];

/// Judges each scene in and below a folder against the capture of the same name, one at a time.
///
/// A scene without a capture fails, and one that cannot be read is an error in its own case.
pub fn folder<'a>(
    scenes: &Path,
    captures: &Path,
    overrides: &'a [Override],
) -> Result<impl Iterator<Item = Case> + use<'a>> {
    let (found, captures) = (crate::file::find(scenes, &["toml"])?, captures_in(captures)?);
    if found.is_empty() {
        return Err(Error::file(scenes, "has no scenes (.toml files)"));
    }
    Ok(found.into_iter().map(move |(name, path)| {
        let bare = |status, summary| Case {
            name: name.clone(),
            status,
            summary,
            causes: Vec::new(),
            notes: Vec::new(),
            reference: None,
            capture: None,
            excess: None,
        };
        let Some(capture) = captures.get(&name) else {
            return bare(Status::Failed, "there is no capture of this name".to_owned());
        };
        let compare = || super::scene(&Scene::open_with(&path, overrides)?, &read_capture(capture)?);
        compare().map_or_else(
            |error| bare(Status::Error, error.to_string()),
            |comparison| Comparison::into_case(comparison, &name),
        )
    }))
}

pub(super) fn captures_in(folder: &Path) -> Result<BTreeMap<String, PathBuf>> {
    crate::file::find(folder, &EXTENSIONS)
}
