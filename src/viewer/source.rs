//! A scene's files, and noticing when they are saved.
//!
//! They are looked at by name, so it does not matter whether an editor rewrites a file or renames another over it.

use crate::scene::Override;
use crate::{Result, Scene};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

pub const LOOK_EVERY: Duration = Duration::from_millis(50);
/// A broken scene is tried again unasked, because it may be waiting for a file that is not known here.
const RETRY_EVERY: Duration = Duration::from_secs(2);

/// When a file was made and changed, and its length.
type Stamp = Option<(Option<SystemTime>, Option<SystemTime>, u64)>;

pub struct Source {
    path: PathBuf,
    overrides: Vec<Override>,
    /// The files as they were before the latest reading, and at the latest look.
    read: BTreeMap<PathBuf, Stamp>,
    seen: BTreeMap<PathBuf, Stamp>,
    looked: Instant,
    failed: Option<Instant>,
}

impl Source {
    pub fn new(path: &Path, overrides: Vec<Override>) -> Self {
        let seen = BTreeMap::from([(path.to_owned(), stamp(path))]);
        Self {
            path: path.to_owned(),
            overrides,
            read: seen.clone(),
            seen,
            looked: Instant::now(),
            failed: None,
        }
    }

    pub fn read(&mut self) -> Result<Scene> {
        self.read = self.seen.clone();
        let scene = Scene::open_with(&self.path, &self.overrides)?;
        scene.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
        let before = |file: &PathBuf| self.seen.get(file).copied().unwrap_or_else(|| stamp(file));
        self.read = scene.files().iter().map(|file| (file.clone(), before(file))).collect();
        Ok(scene)
    }

    /// The scene read again, if a file has changed and has then stayed the same for one look.
    pub fn poll(&mut self, now: Instant) -> Option<Result<Scene>> {
        if now < self.looked + LOOK_EVERY {
            return None;
        }
        let files = self.read.keys().map(|file| (file.clone(), stamp(file))).collect();
        let settled = std::mem::replace(&mut self.seen, files) == self.seen;
        self.looked = now;
        let wanted = self.seen != self.read || self.failed.is_some_and(|failed| now >= failed + RETRY_EVERY);
        (settled && wanted).then(|| {
            let scene = self.read();
            self.failed = scene.is_err().then_some(now);
            scene
        })
    }
}

fn stamp(file: &Path) -> Stamp {
    file.metadata().ok().map(|data| (data.created().ok(), data.modified().ok(), data.len()))
}
