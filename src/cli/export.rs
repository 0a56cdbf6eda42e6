use super::options::SceneOptions;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use goldrast::Result;
use goldrast::export::{self, Language};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Export {
    /// A scene file, a model (.obj, .gltf or .glb), or the name of a built-in scene
    scene: PathBuf,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The language of the shaders; hlsl comes with a kit for Unity
    #[arg(long, default_value = "wgsl", value_parser = languages())]
    language: Language,
    /// Also replace files that you have changed
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    options: SceneOptions,
}

pub fn languages() -> impl TypedValueParser<Value = Language> {
    PossibleValuesParser::new(Language::ALL.map(Language::name)).try_map(|name| name.parse())
}

impl Export {
    pub fn run(self) -> Result<()> {
        let scene = self.options.open(&self.scene)?;
        super::warn(&export::write(&scene, self.language, &self.output, self.force)?);
        eprintln!("wrote {}; start with its frame.json", self.output.display());
        Ok(())
    }
}
