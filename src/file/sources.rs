//! Finds and reads the files that scenes and models name, and remembers which.

use crate::{Error, Result, file};
use image::DynamicImage;
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// The largest model, buffer or image file, in bytes.
const MAX_FILE_SIZE: u64 = 8 << 30;

pub struct Files {
    /// Files in memory, which come before those on disk.
    embedded: fn(&Path) -> Option<&'static [u8]>,
    opened: Mutex<BTreeSet<PathBuf>>,
}

impl Files {
    pub fn on_disk() -> Self {
        Self::embedding(|_| None)
    }

    pub fn embedding(embedded: fn(&Path) -> Option<&'static [u8]>) -> Self {
        Self { embedded, opened: Mutex::default() }
    }

    /// The file that a name means in a folder, whichever system it was written on.
    pub fn find(&self, folder: &Path, name: &str) -> Result<PathBuf> {
        let name = name.replace('\\', "/");
        if name.contains("://") {
            return Err(Error::file(name, "is a URL, and only local files are read"));
        }
        let path = folder.join(&name);
        // On Windows, even a look at //host/share goes to the network.
        let is_remote = cfg!(windows) && name.starts_with("//");
        if !is_remote && ((self.embedded)(&path).is_some() || path.exists()) {
            return Ok(path);
        }
        // Exporters write the paths of the artist's machine, and the files then travel side by side.
        let is_absolute = name.starts_with('/') || name.get(1..3) == Some(":/");
        let local = if is_absolute { name.rsplit('/').next().unwrap_or_default() } else { &name };
        let found = local.split('/').try_fold(folder.to_owned(), in_any_case);
        Ok(found.unwrap_or(if is_remote { folder.join(local) } else { path }))
    }

    pub fn read(&self, path: &Path) -> Result<Cow<'static, [u8]>> {
        self.opened.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned());
        if let Some(bytes) = (self.embedded)(path) {
            return Ok(bytes.into());
        }
        let metadata = path.metadata().map_err(|cause| Error::file(path, cause))?;
        match metadata.len() {
            // A pipe or a device might never end.
            _ if !metadata.is_file() => Err(Error::file(path, "is not a regular file")),
            // So might a file of the kernel's, which claims to be empty.
            0 => Ok(Cow::Borrowed(&[])),
            1..=MAX_FILE_SIZE => {
                std::fs::read(path).map(Into::into).map_err(|cause| Error::file(path, cause))
            }
            _ => Err(Error::file(path, format!("a file must be at most {} GiB", MAX_FILE_SIZE >> 30))),
        }
    }

    pub fn image(&self, path: &Path) -> Result<DynamicImage> {
        file::decode_bytes(&self.read(path)?, path)
    }

    /// The files read so far: those in memory, and those on disk.
    pub fn opened(&self) -> (Vec<PathBuf>, Vec<PathBuf>) {
        let opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        opened.iter().cloned().partition(|path| (self.embedded)(path).is_some())
    }
}

fn in_any_case(folder: PathBuf, name: &str) -> Option<PathBuf> {
    let (exact, name) = (folder.join(name), name.to_lowercase());
    if exact.exists() {
        return Some(exact);
    }
    let names = Path::new(".").join(&folder).read_dir().ok()?.flatten().map(|entry| entry.file_name());
    Some(folder.join(names.filter(|own| own.to_string_lossy().to_lowercase() == name).min()?))
}
