//! Writes a set of files into a folder without losing anything that the user has put there or changed.

use super::fingerprint;
use crate::{Error, Result, file};
use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// Holds the fingerprint of each file as it was written.
const RECORD: &str = ".goldrast-export.json";

/// Returns the edited files that were left alone, because what would be written has not changed since.
pub fn update(folder: &Path, files: &[(String, Vec<u8>)], force: bool) -> Result<Vec<PathBuf>> {
    if folder.is_file() {
        return Err(Error::file(folder, "is a file, and an export needs a folder"));
    }
    // Without a readable record, every file counts as the user's.
    let record = read(&folder.join(RECORD))?.and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let mut record: BTreeMap<String, String> = record.unwrap_or_default();
    let (mut writes, mut kept) = (Vec::new(), Vec::new());
    for (name, bytes) in files {
        let (path, new) = (folder.join(name), fingerprint(bytes));
        let written = record.insert(name.clone(), new.clone());
        match read(&path)?.map(|present| fingerprint(&present)) {
            Some(present) if present == new => {}
            Some(present) if !force && written.as_ref() != Some(&present) => {
                if written != Some(new) {
                    let cause = "has your own changes, so nothing was exported; move it, or use --force";
                    return Err(Error::file(path, cause));
                }
                kept.push(path);
            }
            _ => writes.push((path, bytes)),
        }
    }
    writes.iter().try_for_each(|(path, bytes)| file::write(path, bytes))?;
    file::write(&folder.join(RECORD), format!("{:#}\n", serde_json::json!(record)).as_bytes())?;
    Ok(kept)
}

fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match std::fs::read(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        bytes => bytes.map(Some).map_err(|cause| Error::file(path, cause)),
    }
}
