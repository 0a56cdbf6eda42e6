//! Saves pictures under names that nothing has yet.

use crate::{Error, Image, Result};
use std::path::{Path, PathBuf};

/// Saves to the first free one of `STEM-1.png`, `STEM-2.png` and so on.
pub fn save(picture: Image, stem: &Path) -> Result<PathBuf> {
    let mut number = 0;
    loop {
        number += 1;
        let mut path = stem.to_owned();
        path.as_mut_os_string().push(format!("-{number}.png"));
        // Making the file claims its name, even against another window.
        match std::fs::File::create_new(&path).map(drop) {
            Ok(()) => {
                let saved = crate::save(picture, &path).inspect_err(|_| drop(std::fs::remove_file(&path)));
                return saved.map(|()| path);
            }
            Err(cause) if cause.kind() == std::io::ErrorKind::AlreadyExists => {}
            Err(cause) => return Err(Error::file(path, format!("cannot be written: {cause}"))),
        }
    }
}
