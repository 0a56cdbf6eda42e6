//! Where a scene's pictures go, and in which format.

use super::{Animation, gif, overlap};
use crate::file::{self, Draft};
use crate::{Error, Renderer, Result, Scene};
use image::{ColorType, DynamicImage};
use std::path::{Path, PathBuf};

/// A kind of picture file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// 8-bit sRGB.
    Png,
    /// 16-bit sRGB.
    Png16,
    /// Linear floats that are not clamped. Debug views keep their raw values.
    Exr,
    /// A looping animation with 256 colours a frame, and at most 50 frames a second.
    Gif,
}

impl Format {
    /// The format that a file's extension names. For `.png` it is [`Format::Png`].
    pub fn of(path: &Path) -> Result<Self> {
        let mut formats = [Self::Png, Self::Exr, Self::Gif].into_iter();
        let named = formats.find(|format| file::has_extension(path, format.extension()));
        named.ok_or_else(|| Error::file(path, "the name must end in .png, .exr or .gif"))
    }

    fn extension(self) -> &'static str {
        match self {
            Self::Png | Self::Png16 => "png",
            Self::Exr => "exr",
            Self::Gif => "gif",
        }
    }

    fn color(self) -> ColorType {
        match self {
            Self::Png | Self::Gif => ColorType::Rgba8,
            Self::Png16 => ColorType::Rgba16,
            Self::Exr => ColorType::Rgba32F,
        }
    }
}

/// The file or files that one scene is rendered to.
#[derive(Clone, Debug)]
pub struct Output {
    path: PathBuf,
    format: Format,
    animation: Option<Animation>,
}

impl Output {
    /// A still or an animation. Fails if the extension or the animation does not suit the format.
    ///
    /// Except in a GIF, frame 12 of `sea.png` goes to `sea-000012.png`.
    pub fn new(path: impl Into<PathBuf>, format: Format, animation: Option<Animation>) -> Result<Self> {
        let path = path.into();
        let cause = match (format, &animation) {
            _ if !file::has_extension(&path, format.extension()) => {
                format!("the name must end in .{}", format.extension())
            }
            (Format::Gif, None) => "a GIF needs a range of frames, as in --frames 0..60".to_owned(),
            (Format::Gif, Some(Animation { fps, .. })) if *fps > gif::MAX_FPS => {
                format!("a GIF's fps must be at most {}, not {fps}", gif::MAX_FPS)
            }
            _ => return Ok(Self { path, format, animation }),
        };
        Err(Error::file(path, cause))
    }

    /// The files that it writes, in order.
    pub fn files(&self) -> impl DoubleEndedIterator<Item = PathBuf> {
        let numbered = self.animation.as_ref().filter(|_| self.format != Format::Gif);
        let frames = numbered.into_iter().flat_map(|animation| animation.frames.clone());
        frames.map(|frame| self.numbered(frame)).chain(numbered.is_none().then(|| self.path.clone()))
    }

    /// Renders a scene, calling `progress` as each frame is written. Each file is replaced in one step.
    ///
    /// Nothing is rendered unless the first file can be written. Memory does not grow with the frames.
    pub fn render(&self, scene: &Scene, mut progress: impl FnMut()) -> Result<()> {
        if let Some(first) = self.files().next() {
            Draft::new(&first).map_err(|cause| file::unwritable(&first, cause))?;
        }
        let color = self.format.color();
        match &self.animation {
            None => {
                let mut image = DynamicImage::new(0, 0, color);
                overlap::render_into(&mut Renderer::new(), scene, &mut image)?;
                file::save_borrowed(&image, &self.path).inspect(|()| progress())
            }
            Some(animation) if self.format == Format::Gif => {
                gif::write(scene, animation, &self.path, progress)
            }
            Some(animation) => {
                let save = |frame, image: &DynamicImage| file::save_borrowed(image, &self.numbered(frame));
                overlap::run(scene, animation, color, save, |saved| saved.inspect(|()| progress()))
            }
        }
    }

    fn numbered(&self, frame: u32) -> PathBuf {
        let mut name = self.path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{frame:06}."));
        name.push(self.path.extension().unwrap_or_default());
        self.path.with_file_name(name)
    }
}
