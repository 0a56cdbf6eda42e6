//! The options that every command with a scene has.

use clap::builder::{PathBufValueParser, PossibleValue, PossibleValuesParser, TypedValueParser};
use goldrast::scene::Override;
use goldrast::{Error, Result, Scene};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(next_help_heading = "Scene options")]
pub struct SceneOptions {
    /// The picture's size, in place of the scene's
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub size: Option<(u32, u32)>,
    /// The time in seconds, in place of the scene's
    #[arg(long, value_name = "T", allow_negative_numbers = true)]
    time: Option<f64>,
    /// Draw 1, 2, 4 or 8 times as large each way, and average down
    #[arg(long, value_name = "N")]
    supersample: Option<u32>,
    /// Show a debug view in place of colour
    #[arg(long, value_name = "NAME", value_parser = views())]
    view: Option<String>,
    /// Replace a key of the scene, as in camera.fov_y=40 or light.0.color=#ffddaa
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Override>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

fn views() -> PossibleValuesParser {
    PossibleValuesParser::new(Scene::views().map(|(name, shows)| PossibleValue::new(name).help(shows)))
}

/// A path with this extension, so that a wrong one is refused before any work.
pub fn named(extension: &'static str) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(move |path| match path.extension() {
        Some(own) if own.eq_ignore_ascii_case(extension) => Ok(path),
        _ => Err(format!("the name must end in .{extension}")),
    })
}

fn parse_size(text: &str) -> std::result::Result<(u32, u32), &'static str> {
    let size = text
        .split_once(['x', 'X'])
        .and_then(|(width, height)| Some((width.parse().ok()?, height.parse().ok()?)));
    size.ok_or("give a width and a height, as in 1920x1080")
}

impl SceneOptions {
    /// Starts the threads, and returns the changes to make to each scene.
    pub fn start(&self) -> Result<Vec<Override>> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0).into());
        pool.build_global().map_err(|cause| Error::Invalid(format!("--threads: {cause}")))?;
        let shorthands = [
            ("--size", self.size.map(|(width, _)| format!("image.width={width}"))),
            ("--size", self.size.map(|(_, height)| format!("image.height={height}"))),
            ("--time", self.time.map(|time| format!("time={}", toml::Value::from(time)))),
            ("--supersample", self.supersample.map(|factor| format!("image.supersample={factor}"))),
            ("--view", self.view.as_ref().map(|view| format!("image.view='{view}'"))),
        ];
        let shorthands = shorthands
            .into_iter()
            .filter_map(|(flag, text)| Some(text?.parse().map(|set: Override| set.called(flag))));
        self.set.iter().cloned().map(Ok).chain(shorthands).collect()
    }

    pub fn open(&self, path: &Path) -> Result<Scene> {
        open(path, &self.start()?)
    }
}

/// Opens a scene, and prints its warnings.
pub fn open(path: &Path, overrides: &[Override]) -> Result<Scene> {
    let scene = Scene::open_with(path, overrides)?;
    super::warn(scene.warnings());
    if scene.draws().next().is_none() {
        super::warn(&[format!("{}: has no [[object]], so there is only the background", path.display())]);
    }
    Ok(scene)
}

/// Refuses an output that is one of the scene's own files, as the default `rock.png` for `rock.toml` may be.
pub fn protect(scene: &Scene, output: &Path) -> Result<()> {
    Replaced::by([output.to_owned()]).protect(scene.files())
}

/// The outputs that are there already, by their canonical paths.
pub struct Replaced(BTreeMap<PathBuf, PathBuf>);

impl Replaced {
    pub fn by(outputs: impl IntoIterator<Item = PathBuf>) -> Self {
        Self(outputs.into_iter().filter_map(|path| Some((path.canonicalize().ok()?, path))).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Fails if one of a scene's files is among them.
    pub fn protect(&self, files: &[PathBuf]) -> Result<()> {
        let Some(output) = files.iter().find_map(|file| self.0.get(&file.canonicalize().ok()?)) else {
            return Ok(());
        };
        let cause = "is one of the scene's own files; choose another name with -o".to_owned();
        Err(Error::File { path: output.clone(), cause })
    }
}
