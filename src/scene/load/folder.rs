//! Where a scene's files come from.

use crate::file::Files;
use crate::model::{Model, Reading};
use crate::scene::{Scene, built_in, decode_text};
use crate::{ColorSpace, Error, Result, Texture, file};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

/// How deep scenes may be one another's textures, and how many such pictures one scene may take in all.
const DEEPEST: usize = 8;
const MOST_PICTURES: usize = 256;

/// Where a scene's relative paths start.
pub struct Folder {
    path: PathBuf,
    /// The scene files that are being read, outermost first.
    within: Vec<PathBuf>,
    shared: Arc<Shared>,
}

/// What a scene shares with the scenes that are its textures.
struct Shared {
    files: Files,
    pictures: AtomicUsize,
    warnings: Mutex<Vec<String>>,
}

impl Folder {
    pub fn on_disk(path: &Path) -> Self {
        Self::new(path, Files::on_disk())
    }

    /// Among the built-in files and, for a path that an override gives, in the current folder.
    pub fn built_in() -> Self {
        Self::new("".as_ref(), Files::embedding(built_in::read))
    }

    fn new(path: &Path, files: Files) -> Self {
        let shared = Shared { files, pictures: AtomicUsize::new(0), warnings: Mutex::default() };
        Self { path: path.to_owned(), within: Vec::new(), shared: Arc::new(shared) }
    }

    pub fn files(&self) -> &Files {
        &self.shared.files
    }

    /// Those of the scenes that are the outermost scene's textures.
    pub fn warnings(&self) -> Vec<String> {
        let warnings = self.shared.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        let sorted: std::collections::BTreeSet<_> =
            warnings.iter().filter(|_| self.within.is_empty()).collect();
        sorted.into_iter().cloned().collect()
    }

    /// How messages call a file.
    pub fn path_of(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    pub fn model(&self, name: &str, reading: Reading) -> Result<Model> {
        Model::read(&self.files().find(&self.path, name)?, self.files(), reading)
    }

    pub fn texture(&self, name: &str, space: ColorSpace) -> Result<Texture> {
        let path = self.files().find(&self.path, name)?;
        let image = match file::has_extension(&path, "toml") {
            true => self.scene(&path)?.render()?.into(),
            false => self.files().image(&path)?,
        };
        Texture::new(image, space).map_err(|cause| Error::file(path, cause))
    }

    fn scene(&self, path: &Path) -> Result<Scene> {
        let identity = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if self.within.contains(&identity) {
            return Err(Error::file(path, "would be a texture of itself"));
        } else if self.within.len() == DEEPEST {
            return Err(Error::file(
                path,
                format!("scenes may be textures of scenes at most {DEEPEST} deep"),
            ));
        } else if self.shared.pictures.fetch_add(1, Ordering::Relaxed) >= MOST_PICTURES {
            return Err(Error::file(
                path,
                format!("a scene may take at most {MOST_PICTURES} textures from scenes, counting each use"),
            ));
        }
        let folder = Self {
            path: path.parent().unwrap_or(path).to_owned(),
            within: self.within.iter().cloned().chain([identity]).collect(),
            shared: self.shared.clone(),
        };
        let text = decode_text(path, self.files().read(path)?.into_owned())?;
        let scene = Scene::from_text(&path.to_string_lossy(), &text, &folder, &[])?;
        self.shared
            .warnings
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .extend_from_slice(scene.warnings());
        Ok(scene)
    }
}
