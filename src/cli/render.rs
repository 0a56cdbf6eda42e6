use super::options::{self, Replaced, SceneOptions};
use super::{Status, fail};
use goldrast::animation::{Animation, Format, Output};
use goldrast::{Error, Result, Scene};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Render {
    /// Scene files, models (.obj, .gltf or .glb), or the names of built-in scenes
    #[arg(value_name = "SCENE", default_value = "showcase")]
    scenes: Vec<PathBuf>,
    /// A .png for sRGB, an .exr for linear floats, a .gif, or a folder, as it is for several scenes
    /// [default: the scene's name, in this folder]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// The kind of file, where -o does not name one [default: png]
    #[arg(long, value_parser = ["png", "exr", "gif"])]
    format: Option<String>,
    /// Bits for each channel of a PNG [default: 8]
    #[arg(long, value_parser = ["8", "16"])]
    bits: Option<String>,
    /// Animate from frame A to just before B; N means 0..N. Frame n shows the time n/fps, and goes into a
    /// GIF or a numbered file such as OUT-000012.png
    #[arg(long, value_name = "A..B", value_parser = parse_frames, conflicts_with = "time")]
    frames: Option<Range<u32>>,
    /// Frames a second
    #[arg(long, default_value_t = 30.0, requires = "frames")]
    fps: f64,
    #[command(flatten)]
    options: SceneOptions,
}

fn parse_frames(text: &str) -> std::result::Result<Range<u32>, &'static str> {
    let (start, end) = text.split_once("..").unwrap_or(("0", text));
    let frames = start.parse().and_then(|start| Ok(start..end.parse()?));
    frames.map_err(|_| "give a count or a range of frames up to 1000000, as in 60 or 60..120")
}

impl Render {
    pub fn run(self) -> Result<Status> {
        let outputs = self.outputs()?;
        let overrides = self.options.start()?;
        let replaced = Replaced::by(outputs.iter().flat_map(Output::files));
        replaced.protect(&self.scenes)?;
        // One scene's output may be a later one's texture. Opening them twice spares holding them all.
        if self.scenes.len() > 1 && !replaced.is_empty() {
            let mut scenes = self.scenes.iter().flat_map(|path| Scene::open_with(path, &overrides));
            scenes.try_for_each(|scene| replaced.protect(scene.files()))?;
        }
        let statuses = self.scenes.iter().zip(&outputs).map(|(path, output)| {
            let written = options::open(path, &overrides).and_then(|scene| {
                replaced.protect(scene.files())?;
                self.write(&scene, path, output)
            });
            written.map_or_else(fail, |()| Status::Success)
        });
        Ok(statuses.max().unwrap_or(Status::Success))
    }

    /// One for each scene, no two with the same name.
    fn outputs(&self) -> Result<Vec<Output>> {
        let animation = self.frames.clone().map(|frames| Animation::new(frames, self.fps)).transpose()?;
        let mut taken = BTreeMap::new();
        let outputs = self.scenes.iter().map(|scene| {
            let path = self.path(scene)?;
            // Some file systems take `A.png` and `a.png` for one file.
            if let Some(twin) = taken.insert(path.to_string_lossy().to_lowercase(), scene) {
                let cause = format!("would be written for both {} and {}", twin.display(), scene.display());
                return Err(Error::File { path, cause });
            }
            Output::new(&path, self.format(&path)?, animation.clone())
        });
        outputs.collect()
    }

    fn path(&self, scene: &Path) -> Result<PathBuf> {
        let output = self.output.clone().unwrap_or_default();
        let slash = output.to_string_lossy().ends_with(std::path::is_separator);
        let names_file = !slash && Format::of(&output).is_ok();
        if names_file && self.scenes.len() > 1 {
            let cause = "is the name of one file, but several scenes need a folder".to_owned();
            return Err(Error::File { path: output, cause });
        }
        if names_file || !(self.output.is_none() || self.scenes.len() > 1 || slash || output.is_dir()) {
            return Ok(output);
        }
        let name = Path::new(scene.file_name().unwrap_or("scene".as_ref()));
        Ok(output.join(name.with_extension(self.format.as_deref().unwrap_or("png"))))
    }

    fn format(&self, path: &Path) -> Result<Format> {
        let extension = path.extension().unwrap_or_default();
        let cause = match (Format::of(path)?, &self.format, self.bits.as_deref()) {
            (_, Some(format), _) if !extension.eq_ignore_ascii_case(format) => {
                format!("the name must end in .{format}, as --format says")
            }
            (Format::Png, _, Some("16")) => return Ok(Format::Png16),
            (format @ Format::Png, ..) | (format, _, None) => return Ok(format),
            _ => "--bits is only for .png".to_owned(),
        };
        Err(Error::File { path: path.to_owned(), cause })
    }

    fn write(&self, scene: &Scene, name: &Path, output: &Output) -> Result<()> {
        let bar = self.frames.as_ref().map_or_else(ProgressBar::hidden, |frames| progress_bar(name, frames));
        output.render(scene, || bar.inc(1))?;
        drop(bar);
        let mut files = output.files();
        let ends = [files.next(), files.next_back()].into_iter().flatten();
        let ends = ends.map(|file| file.display().to_string()).collect::<Vec<_>>().join(" to ");
        eprintln!("wrote {ends} ({}x{})", scene.width, scene.height);
        Ok(())
    }
}

/// On standard error, and only if that is a terminal.
fn progress_bar(name: &Path, frames: &Range<u32>) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} frames, {eta} left");
    ProgressBar::new(frames.len() as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(name.display().to_string())
        .with_finish(ProgressFinish::AndClear)
}
