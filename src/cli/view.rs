use super::options::SceneOptions;
use super::print;
use goldrast::Result;
use goldrast::viewer::{Timing, Viewer};
use std::num::NonZeroUsize;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct View {
    /// A scene file, a model (.obj, .gltf or .glb), or the name of a built-in scene
    #[arg(default_value = "showcase")]
    scene: PathBuf,
    /// Start with time standing still
    #[arg(long)]
    paused: bool,
    /// Time this many frames with the window and without it, then quit
    #[arg(long, value_name = "FRAMES")]
    bench: Option<NonZeroUsize>,
    #[command(flatten)]
    options: SceneOptions,
}

impl View {
    pub fn run(self) -> Result<()> {
        let viewer = Viewer::open(&self.scene, self.options.start()?)?.paused(self.paused);
        let Some(frames) = self.bench else { return viewer.run() };
        let Timing { render, window, display } = viewer.time(frames)?;
        let added = 100.0 * (window.div_duration_f64(render) - 1.0);
        print(format_args!(
            "render {render:.2?}, in the window {window:.2?} ({added:+.1}%), copy to the display {display:.2?}"
        ))
    }
}
