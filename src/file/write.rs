//! Replacing files so that no reader ever sees half of one.

use crate::{Error, Result};
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// A temporary file that takes the place of another when it is finished, and is removed if it is dropped.
///
/// Its name is hidden and has no extension, so [`find`](super::find) passes over one that a killed process left.
pub(crate) struct Draft {
    file: NamedTempFile,
    target: PathBuf,
}

impl Draft {
    /// Starts an empty one beside `path`. Missing folders are made.
    pub fn new(path: &Path) -> io::Result<Self> {
        // Through a link, it is the target that is replaced.
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        match target.metadata() {
            Ok(old) if !old.is_file() => return Err(io::Error::other("it is a folder or a device")),
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        let folder = target.parent().unwrap_or(&target);
        std::fs::create_dir_all(folder)?;
        // `make_in` gives the permissions of any new file, where `tempfile_in` would make it private.
        let file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        Ok(Self { file, target })
    }

    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    pub fn finish(self) -> io::Result<()> {
        self.file.persist(&self.target).map(drop).map_err(|error| error.error)
    }
}

/// Replaces `path` in one step with what `fill` writes.
pub(crate) fn write_with(path: &Path, fill: impl FnOnce(&File) -> io::Result<()>) -> Result<()> {
    let replace = |draft: Draft| fill(draft.file()).and_then(|()| draft.finish());
    Draft::new(path).and_then(replace).map_err(|cause| unwritable(path, cause))
}

/// Replaces `path` in one step.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with(path, |mut file| file.write_all(bytes))
}

pub(crate) fn unwritable(path: &Path, cause: impl Display) -> Error {
    Error::file(path, format!("cannot be written: {cause}"))
}
