use super::options::{SceneOptions, protect};
use goldrast::{Renderer, Result};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Render {
    /// A scene file, or the name of a built-in scene
    #[arg(default_value = "showcase")]
    scene: PathBuf,
    /// Where to write: .png for sRGB, .exr for linear floats [default: the scene's name with .png]
    #[arg(short, long, value_name = "OUT.png")]
    output: Option<PathBuf>,
    #[command(flatten)]
    options: SceneOptions,
}

impl Render {
    pub fn run(self) -> Result<()> {
        let scene = self.options.open(&self.scene)?;
        let output = self.output.unwrap_or_else(|| {
            PathBuf::from(self.scene.file_name().unwrap_or_default()).with_extension("png")
        });
        protect(&scene, &output)?;
        if image::ImageFormat::from_path(&output).is_ok_and(|format| format == image::ImageFormat::OpenExr) {
            goldrast::save(Renderer::new().render::<f32>(&scene.frame())?, &output)?;
        } else {
            goldrast::save(scene.render()?, &output)?;
        }
        eprintln!("wrote {} ({}x{})", output.display(), scene.width, scene.height);
        Ok(())
    }
}
