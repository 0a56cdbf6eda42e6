use super::options::SceneOptions;
use super::print;
use goldrast::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Probe {
    /// A scene file, a model (.obj, .gltf or .glb), or the name of a built-in scene
    scene: PathBuf,
    /// The pixel's column, from 0 at the left
    x: u32,
    /// The pixel's row, from 0 at the top
    y: u32,
    /// Print one JSON object, in which a value that is not finite is null
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: SceneOptions,
}

impl Probe {
    pub fn run(self) -> Result<()> {
        let probe = self.options.open(&self.scene)?.frame().probe(self.x, self.y)?;
        if self.json { print(serde_json::json!(probe)) } else { print(probe) }
    }
}
