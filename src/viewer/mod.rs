//! A live window on a scene, or on your own shader.
//!
//! ```no_run
//! goldrast::viewer::Viewer::open("ocean", Vec::new())?.run()?;
//! # Ok::<(), goldrast::Error>(())
//! ```

mod canvas;
mod controls;
mod input;
mod lens;
mod orbit;
mod pace;
mod player;
mod screenshot;
mod source;
#[cfg(test)]
mod tests;
mod timing;
mod window;

use crate::scene::Override;
use crate::{Frame, Result, Scene};
use player::Player;
use source::Source;
use std::marker::PhantomData;
use std::path::Path;
pub use timing::Timing;

/// A window that has not been opened yet. Run it on the main thread, as macOS demands.
pub struct Viewer {
    name: String,
    scene: Scene,
    source: Option<Source>,
    paused: bool,
    views: Vec<String>,
}

impl Viewer {
    /// Shows a scene as it is. `name` is for the title and for screenshots.
    pub fn new(name: impl Into<String>, scene: Scene) -> Self {
        let views = Scene::views().map(|(name, _)| name.to_owned()).collect();
        Self { name: name.into(), scene, source: None, paused: false, views }
    }

    /// Reads a scene as [`Scene::open_with`] does, and again whenever one of its files is saved.
    ///
    /// Its warnings go to standard error.
    pub fn open(path_or_name: impl AsRef<Path>, overrides: Vec<Override>) -> Result<Self> {
        let path = path_or_name.as_ref();
        let mut source = Source::new(path, overrides);
        let scene = source.read()?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        Ok(Self { source: Some(source), ..Self::new(name, scene) })
    }

    /// Whether time stands still at the start.
    pub fn paused(self, paused: bool) -> Self {
        Self { paused, ..self }
    }

    /// Puts values that your shader [notes](crate::Fragment::note), or its varyings, first among the debug views.
    pub fn views<'a>(mut self, names: impl IntoIterator<Item = &'a str>) -> Self {
        let own: Vec<_> = names.into_iter().map(str::to_owned).collect();
        self.views.retain(|view| !own.contains(view));
        self.views.splice(..0, own);
        self
    }

    /// Opens the window, and returns when it is closed.
    pub fn run(self) -> Result<()> {
        self.run_with(|scene| Ok(scene.frame()))
    }

    /// [`Viewer::run`], with frames that you record.
    ///
    /// `record` is given the scene with the window's size, camera, time and debug view. Start from its
    /// [`frame`](Scene::frame), [`frame_replacing`](Scene::frame_replacing) or [`empty_frame`](Scene::empty_frame).
    /// An error closes the window, unless a reload has caused it.
    pub fn run_with<'env>(
        self,
        record: impl for<'a> Fn(&'a Live<'env>) -> Result<Frame<'a>> + Sync,
    ) -> Result<()> {
        window::run(Player::new(self, &record)?)
    }

    /// Opens the window for this many frames at full resolution, and times them beside plain renders.
    pub fn time(self, frames: std::num::NonZeroUsize) -> Result<Timing> {
        timing::measure(Player::new(self, &|scene| Ok(scene.frame()))?, frames.get())
    }
}

/// The [`Scene`] in a window. Its lifetime lets a frame borrow meshes and textures from outside the closure.
pub struct Live<'env>(Scene, PhantomData<&'env ()>);

impl std::ops::Deref for Live<'_> {
    type Target = Scene;

    fn deref(&self) -> &Scene {
        &self.0
    }
}
