use super::compare::Outputs;
use super::export::languages;
use super::options::{SceneOptions, protect};
use super::{Status, warn};
use goldrast::export::{Language, Port};
use goldrast::{Error, Result, Scene, gpu};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Gpu {
    /// A scene file, a model (.obj, .gltf or .glb), or the name of a built-in scene
    scene: PathBuf,
    /// Where to write [default: the scene's name with -gpu.png]
    #[arg(short, long, value_name = "OUT.png")]
    output: Option<PathBuf>,
    /// Go on to compare the picture with the reference; --json, --report and --junit imply this
    #[arg(long)]
    compare: bool,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    driver: DriverOptions,
    #[command(flatten)]
    options: SceneOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "GPU options")]
pub struct DriverOptions {
    /// The port to draw with; glsl and hlsl need glslangValidator [default: that of --shader, or wgsl]
    #[arg(long, value_parser = languages())]
    language: Option<Language>,
    /// A part of the adapter's name, such as lavapipe or swiftshader [default: a hardware GPU if there is one]
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    /// Your own shader, in place of the one that `export` gives this name; may be repeated
    #[arg(long, value_name = "FILE")]
    shader: Vec<PathBuf>,
}

impl DriverOptions {
    pub fn open(&self, scene: &Scene) -> Result<(gpu::Gpu, Port)> {
        let language = match (self.language, self.shader.first()) {
            (None, Some(path)) => {
                path.extension().unwrap_or_default().to_string_lossy().parse().map_err(|_| Error::File {
                    path: path.clone(),
                    cause: "the name must end in .wgsl, .glsl or .hlsl".into(),
                })?
            }
            (language, _) => language.unwrap_or_default(),
        };
        let mut port = Port::new(scene, language)?;
        warn(&port.warnings());
        for path in &self.shader {
            warn(port.replace_shader(path)?.as_slice());
        }
        Ok((gpu::Gpu::new(self.adapter.as_deref())?, port))
    }
}

impl Gpu {
    pub fn run(self) -> Result<Status> {
        let scene = self.options.open(&self.scene)?;
        let name = self.scene.file_stem().unwrap_or_default().to_string_lossy();
        let output = self.output.unwrap_or_else(|| format!("{name}-gpu.png").into());
        protect(&scene, &output)?;
        let (gpu, port) = self.driver.open(&scene)?;
        let capture = gpu.render(&port)?;
        goldrast::save(capture.clone(), &output)?;
        let (width, height, language) = (port.width, port.height, port.language.name());
        eprintln!("wrote {} ({width}x{height}, {language} on {})", output.display(), gpu.name());
        if !self.compare && self.outputs == Outputs::default() {
            return Ok(Status::Success);
        }
        self.outputs.single(goldrast::compare::scene(&scene, &capture)?, &self.scene)
    }
}
