use super::print;
use goldrast::Result;
use goldrast::scene::BuiltIn;
use std::path::PathBuf;

pub fn list() -> Result<()> {
    let scenes = BuiltIn::all();
    let width = scenes.iter().map(|scene| scene.name.len()).max().unwrap_or_default();
    scenes.iter().try_for_each(|scene| print(format_args!("{:width$}  {}", scene.name, scene.summary())))
}

#[derive(clap::Args)]
pub struct New {
    /// A name from `goldrast scenes`
    name: String,
    /// Where to write the scene; its textures go in a folder beside it [default: NAME.toml]
    #[arg(short, long, value_name = "OUT.toml")]
    output: Option<PathBuf>,
}

impl New {
    pub fn run(self) -> Result<()> {
        let name = format!("{}.toml", self.name);
        let output = self.output.map_or(name.clone().into(), |path| {
            if path.extension().is_some() { path } else { path.join(name) }
        });
        for file in BuiltIn::named(&self.name)?.copy_to(&output)? {
            eprintln!("wrote {}", file.display());
        }
        eprintln!("draw it with: goldrast render {}", output.display());
        Ok(())
    }
}
