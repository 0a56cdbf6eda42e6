//! Finding, reading and writing files.

mod encode;
mod read;
mod sources;
mod write;

use crate::{Error, Result};
pub use encode::*;
pub(crate) use read::*;
pub(crate) use sources::Files;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
pub(crate) use write::*;

/// The files with one of some extensions in and below a folder, by their paths below it without the extension.
pub(crate) fn find(folder: &Path, extensions: &[&str]) -> Result<BTreeMap<String, PathBuf>> {
    let mut found = BTreeMap::new();
    let visible = |entry: &walkdir::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    for entry in
        walkdir::WalkDir::new(folder).min_depth(1).follow_links(true).into_iter().filter_entry(visible)
    {
        let path = entry.map_err(|cause| Error::file(folder, cause))?.into_path();
        if path.is_file() && extensions.iter().any(|extension| has_extension(&path, extension)) {
            let name = path
                .strip_prefix(folder)
                .unwrap_or(&path)
                .with_extension("")
                .to_string_lossy()
                .replace('\\', "/");
            if let Some(twin) = found.insert(name, path.clone()) {
                return Err(Error::file(path, format!("has the same name as {}", twin.display())));
            }
        }
    }
    Ok(found)
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Text without the byte order mark that some editors start it with.
pub(crate) fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}
