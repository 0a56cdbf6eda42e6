//! Mipmapped textures of any size. Each has a sampler, and v = 0 is the bottom row.

mod anisotropy;
mod edit;
mod locate;
mod mips;
mod sample;
mod sampler;
mod stored;

use crate::math::block::Row;
use crate::{Error, Result};
use glam::{UVec2, Vec2, Vec4};
use image::DynamicImage;
pub(crate) use locate::Located;
use rayon::prelude::*;
pub use sampler::{Filter, Sampler, Wrap};
use std::path::Path;
use std::sync::Arc;
pub use stored::{MipFormat, Mips};

/// The longest side that a texture may have: 16,384.
pub const MAX_TEXTURE_SIDE: u32 = crate::file::MAX_SIDE;

/// What an image's colour codes mean. Alpha and floating-point images are always linear.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ColorSpace {
    /// sRGB-encoded colour, decoded before filtering.
    Srgb,
    /// Data such as normals, heights and masks.
    Linear,
    /// Linear data of which only red and green are kept, as in a normal map. It samples about twice as fast.
    /// Blue reads as 0, and alpha as 1.
    RedGreen,
}

/// An image with its mip levels and its [`Sampler`]. A clone shares the texels.
#[derive(Clone)]
pub struct Texture {
    levels: Vec<Level>,
    texels: Arc<Texels>,
    space: ColorSpace,
    sampler: Sampler,
    /// Whether each tap repeats and is trilinear, so that it need not look at the sampler.
    plain: bool,
}

/// Where a mip level lies. It has a border of one wrapped texel, so that a filter never has to wrap.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Level {
    start: u32,
    stride: u32,
    width: f32,
    height: f32,
}

#[derive(Clone)]
enum Texels {
    /// 8-bit images, as linear RGBA in units of 1/[`FIXED_ONE`]: one load fetches two texels.
    Fixed(Vec<[u16; 4]>),
    /// The 8-bit codes of red and of green, each with that of the texel above: one load fetches a whole filter.
    Pairs(Vec<[[u8; 2]; 2]>),
    Float(Vec<Row>),
}

/// What [`Texels::Fixed`] would hold for one of [`Texels::Pairs`].
fn widened([[red, _], [green, _]]: [[u8; 2]; 2]) -> [u16; 4] {
    [red, green, 0, u8::MAX].map(|code| u16::from(code) * 128)
}

/// 255·128, so that linear 8-bit codes are exact and differences fit 16 signed bits.
const FIXED_ONE: f32 = 32_640.0;

impl Texture {
    /// Reads an image file.
    pub fn open(path: impl AsRef<Path>, space: ColorSpace) -> Result<Self> {
        let path = path.as_ref();
        Self::new(crate::file::read_image(path)?, space).map_err(|cause| Error::file(path, cause))
    }

    /// Builds the mip levels of an image, whose first row is its top.
    ///
    /// Each level has half the size, rounded down, and is the area-weighted mean of the unrounded level
    /// above, in linear light. It is then rounded to the image's own 8 or 16 bits, as a GPU would store it.
    pub fn new(image: impl Into<DynamicImage>, space: ColorSpace) -> Result<Self> {
        let image = image.into();
        let size = UVec2::new(image.width(), image.height());
        if size.min_element() == 0 || size.max_element() > MAX_TEXTURE_SIDE {
            let UVec2 { x, y } = size;
            return Err(Error::Invalid(format!(
                "a texture's sides must be 1 to {MAX_TEXTURE_SIDE}, not {x}x{y}"
            )));
        }
        let (levels, count) = lay_out(size);
        let source = mips::Source::new(image, space);
        let fixed = |value: f64| (value * f64::from(FIXED_ONE) + 0.5) as u16;
        let texels = match (source.is_8_bit(), space) {
            (true, ColorSpace::RedGreen) => {
                let code = |value: f64| [(value * 255.0 + 0.5) as u8; 2];
                // A load takes four texels, of which the last two are not used.
                let mut texels = fill(&source, &levels, count + 2, |[r, g, ..]| [code(r), code(g)]);
                for level in &levels {
                    let (start, stride) = (level.start as usize, level.stride as usize);
                    for index in start..start + stride * (level.height as usize + 1) {
                        let [[red, _], [green, _]] = texels[index + stride];
                        (texels[index][0][1], texels[index][1][1]) = (red, green);
                    }
                }
                Texels::Pairs(texels)
            }
            (true, _) => Texels::Fixed(fill(&source, &levels, count, |texel| texel.map(fixed))),
            (false, _) => Texels::Float(fill(&source, &levels, count, |[r, g, b, a]| {
                let texel = if space == ColorSpace::RedGreen { [r, g, 0.0, 1.0] } else { [r, g, b, a] };
                Row::from(texel.map(|value| value as f32))
            })),
        };
        Ok(Self { levels, texels: Arc::new(texels), space, sampler: Sampler::TRILINEAR, plain: true })
    }

    /// The same texels, read in another way.
    pub fn with_sampler(&self, sampler: Sampler) -> Self {
        let plain = Sampler { anisotropy: 1, bias: 0.0, ..sampler } == Sampler::TRILINEAR;
        Self { sampler, plain, ..self.clone() }
    }

    /// How it is read.
    #[inline]
    pub fn sampler(&self) -> &Sampler {
        &self.sampler
    }

    /// The same for all textures that share their texels, whatever their samplers.
    pub(crate) fn texel_address(&self) -> usize {
        Arc::as_ptr(&self.texels).addr()
    }

    /// The size of the top level, in texels.
    #[inline]
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.levels[0].width, self.levels[0].height)
    }

    /// The mean linear RGBA: the last mip level's one texel.
    #[inline]
    pub fn mean(&self) -> Vec4 {
        self.read(&self.locate_as::<true>(&crate::math::Float2::ZERO, &f32::INFINITY.into())).lane(0)
    }

    /// How many mip levels there are, down to 1x1.
    pub fn level_count(&self) -> usize {
        self.levels.len()
    }
}

/// Every level's place, and the number of texels in all.
fn lay_out(size: UVec2) -> (Vec<Level>, usize) {
    let mut end = 0;
    let levels = (0..=size.max_element().ilog2()).map(|level| {
        let (start, size) = (end, (size >> level).max(UVec2::ONE));
        end += (size.x + 2) * (size.y + 2);
        Level { start, stride: size.x + 2, width: size.x as f32, height: size.y as f32 }
    });
    (levels.collect(), end as usize)
}

fn fill<T: bytemuck::Pod + Send>(
    source: &mips::Source,
    levels: &[Level],
    count: usize,
    store: impl Fn([f64; 4]) -> T + Sync,
) -> Vec<T> {
    let mut texels = vec![T::zeroed(); count];
    source.for_each_level(|index, read_row| {
        let Level { start, stride, width, height } = levels[index];
        let (stride, width, height) = (stride as usize, width as usize, height as usize);
        let rows = texels[start as usize..][..stride * (height + 2)].par_chunks_mut(stride);
        rows.enumerate().for_each_init(Vec::new, |linear, (y, row)| {
            read_row((y + height - 1) % height, linear);
            row[1..].iter_mut().zip(linear).for_each(|(texel, linear)| *texel = store(*linear));
            (row[0], row[width + 1]) = (row[width], row[1]);
        });
    });
    texels
}
