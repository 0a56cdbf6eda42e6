//! The scenes that are built into the library, with their textures and models.

use super::document::suggest;
use super::{Scene, load::Folder};
use crate::{Error, Result, file};
use include_dir::{Dir, include_dir};
use std::path::{Path, PathBuf};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenes");

/// A scene that is built into the library.
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn {
    /// What [`Scene::open`] knows it by.
    pub name: &'static str,
    /// Its scene file.
    pub text: &'static str,
}

impl BuiltIn {
    /// All of them, in the order of their names.
    pub fn all() -> Vec<Self> {
        let scenes = FILES.files().filter_map(|file| {
            Some(Self { name: file.path().to_str()?.strip_suffix(".toml")?, text: file.contents_utf8()? })
        });
        let mut scenes: Vec<_> = scenes.collect();
        scenes.sort_by_key(|scene| scene.name);
        scenes
    }

    /// The one with this name.
    pub fn named(name: &str) -> Result<Self> {
        let all = Self::all();
        all.iter().copied().find(|scene| scene.name == name).ok_or_else(|| {
            let suggestion = suggest(name, all.iter().map(|scene| scene.name));
            Error::Invalid(format!("no built-in scene is called `{name}`; {suggestion}"))
        })
    }

    /// What it shows: the comment on its first line.
    pub fn summary(&self) -> &'static str {
        self.text.lines().next().and_then(|line| line.strip_prefix("# ")).unwrap_or_default()
    }

    /// Copies the scene to `path`, and its textures and models to where the copy looks for them. Returns the new files.
    ///
    /// If any of them is there already with other contents, nothing is written.
    pub fn copy_to(&self, path: &Path) -> Result<Vec<PathBuf>> {
        let folder = Folder::built_in();
        Scene::from_text(self.name, self.text, &folder, &[])?;
        let (embedded, _) = folder.files().opened();
        let others = embedded.iter().filter_map(|file| Some((path.with_file_name(file), read(file)?)));
        let files: Vec<_> = std::iter::once((path.to_owned(), self.text.as_bytes())).chain(others).collect();
        let (present, absent): (Vec<_>, Vec<_>) = files.into_iter().partition(|(path, _)| path.exists());
        if let Some((path, _)) =
            present.iter().find(|(path, bytes)| !std::fs::read(path).is_ok_and(|old| old == *bytes))
        {
            return Err(Error::file(path, "is there already with other contents, so nothing was copied"));
        }
        absent.into_iter().map(|(path, bytes)| file::write(&path, bytes).map(|()| path)).collect()
    }
}

pub(super) fn read(path: &Path) -> Option<&'static [u8]> {
    FILES.get_file(path).map(|file| file.contents())
}
