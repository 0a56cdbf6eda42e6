use super::options::{SceneOptions, protect};
use goldrast::glam::Vec2;
use goldrast::{Error, Result};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Bake {
    /// A scene file, or the name of a built-in scene
    scene: PathBuf,
    /// The NAME of one of its [field.NAME] tables
    field: String,
    /// Where to write: .png, or .exr for floats [default: FIELD.png]
    #[arg(short, long, value_name = "OUT.png")]
    output: Option<PathBuf>,
    /// Bits for each texel of a PNG
    #[arg(long, default_value = "16", value_parser = ["8", "16"])]
    bits: String,
    /// How much of the field's coordinates to cover [default: one period, or else 1]
    #[arg(long)]
    span: Option<f32>,
    #[command(flatten)]
    options: SceneOptions,
}

impl Bake {
    pub fn run(self) -> Result<()> {
        if self.span.is_some_and(|span| !(span > 0.0 && span.is_finite())) {
            return Err(Error::Invalid("--span must be above 0 and below 1e38".to_owned()));
        }
        let mut scene = self.options.open(&self.scene)?;
        (scene.width, scene.height) = self.options.size.unwrap_or((1024, 1024));
        let output = self.output.unwrap_or_else(|| format!("{}.png", self.field).into());
        protect(&scene, &output)?;
        let baked = scene.bake(&self.field, self.span.map(Vec2::splat))?;
        let (scale, tiles) = (1.0 / baked.span, baked.tiles);
        let (gain, bias) = if image::ImageFormat::from_path(&output)
            .is_ok_and(|format| format == image::ImageFormat::OpenExr)
        {
            goldrast::save(baked.image, &output).map(|()| (1.0, 0.0))?
        } else if self.bits == "8" {
            goldrast::save(baked.quantized::<u8>(), &output).map(|()| baked.gain_and_bias())?
        } else {
            goldrast::save(baked.quantized::<u16>(), &output).map(|()| baked.gain_and_bias())?
        };
        let seams = if tiles { "tiles" } else { "does not tile (give each part a `period`)" };
        eprintln!("wrote {}, which {seams}. In the field's place, use:", output.display());
        let path = toml::Value::from(output.to_string_lossy().as_ref());
        let space = format!("{:?}", baked.space).to_lowercase();
        super::print(format_args!(
            "texture = {path}\nspace = \"{space}\"\nscale = [{:?}, {:?}]\ngain = {gain:?}\nbias = {bias:?}",
            scale.x, scale.y
        ))
    }
}
