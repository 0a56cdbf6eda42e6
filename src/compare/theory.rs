//! What a capture may be a picture of: the reference, with any number of mistakes made in it.

use super::area::{Area, pixels};
use super::mistakes::material::{leaves, unlinearised};
use super::mistakes::mistaken::Mistaken;
use super::mistakes::shader::Slip;
use crate::material::{Field, Material, Source};
use crate::math::srgb;
use crate::{Frame, Image, Renderer, Result, Rules, Scene, State};
use glam::{Vec2, Vec3};
use rayon::prelude::*;
use std::sync::Arc;

/// Differences of this many codes do not count, short of a judgement.
pub const SLACK: u8 = 2;

#[derive(Clone)]
pub struct Theory {
    /// Absent when the reference is a user's own frame or a plain image.
    pub scene: Option<Scene>,
    /// The capture, with the mistakes undone that can be undone exactly.
    pub capture: Arc<Image>,
    /// Whether linear light was stored with no encoding.
    pub unencoded: bool,
    /// Whether the shader encodes, so that the target blends and resolves encoded values.
    pub in_gamma: bool,
    /// How far the picture has moved, in pixels.
    pub shift: Vec2,
    /// How far a copy with a bilinear filter has then moved it.
    pub blit: Vec2,
    /// A mip bias beyond the legal ones.
    pub mip_bias: f32,
    /// A change to the state of every draw.
    pub state: Option<fn(&mut State)>,
    /// Mistakes in the shader, each with the number of its material, or none for all.
    pub slips: Vec<(Slip, Option<usize>)>,
}

impl Theory {
    /// That nothing is wrong.
    pub fn new(scene: Option<&Scene>, capture: &Image) -> Self {
        let (scene, capture) = (scene.cloned(), Arc::new(capture.clone()));
        Self {
            scene,
            capture,
            unencoded: false,
            in_gamma: false,
            shift: Vec2::ZERO,
            blit: Vec2::ZERO,
            mip_bias: 0.0,
            state: None,
            slips: Vec::new(),
        }
    }

    pub fn with(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut theory = self.clone();
        change(&mut theory);
        theory
    }

    pub fn with_scene(&self, change: impl FnOnce(&mut Scene)) -> Self {
        self.with(|theory| theory.scene.as_mut().map_or((), change))
    }

    /// Whether any sampler is anisotropic. That of a user's own frame may be.
    pub fn may_be_anisotropic(&self) -> bool {
        let is_such = |material: &Material| {
            let leaves = material.colouring_fields().chain(material.shaping_fields()).flat_map(Field::leaves);
            let of_fields = leaves.filter_map(|leaf| match &leaf.source {
                Source::Texture(texture, _) => Some(texture),
                _ => None,
            });
            let of_maps = material.maps().flat_map(|maps| maps.texture.iter().chain(&maps.normal_map));
            of_maps.chain(of_fields).any(|texture| texture.sampler().anisotropy > 1)
        };
        self.scene.as_ref().is_none_or(|scene| scene.materials.iter().any(|(_, material)| is_such(material)))
    }

    fn frame<'a>(&self, scene: &'a Scene) -> Frame<'a> {
        let mut frame = scene.empty_frame();
        if self.in_gamma {
            frame.background = unlinearised(scene.background.min(Vec3::ONE)).extend(1.0);
        }
        for draw in scene.draws() {
            let applies = |material: Option<usize>| {
                material.is_none_or(|index| scene.materials[index].0 == draw.material)
            };
            let slips: Vec<_> =
                self.slips.iter().filter(|(_, material)| applies(*material)).map(|(slip, _)| *slip).collect();
            if slips.is_empty() && !self.in_gamma {
                draw.record(&mut frame, |standard| standard);
            } else if !slips.contains(&Slip::NotDrawn) {
                draw.record(&mut frame, |standard| Mistaken::shader(slips, self.in_gamma, standard));
            }
        }
        frame
    }
}

/// What is drawn when a theory has no scene.
pub enum Fixed<'a> {
    Frame(Frame<'a>),
    Image(&'a Image),
}

/// Draws theories.
#[derive(Default)]
pub struct Easel<'a> {
    pub fixed: Option<Fixed<'a>>,
    /// The pixels that have no ground truth. They are copied from the capture, and so always agree with it.
    pub unknown: Vec<bool>,
    renderer: Renderer,
    /// A picture that is done with. Clearing a new one would take longer than drawing a few squares.
    spare: Image,
}

impl<'a> Easel<'a> {
    pub fn new(fixed: Option<Fixed<'a>>, unknown: Vec<bool>) -> Self {
        Self { fixed, unknown, ..Self::default() }
    }

    /// How far a theory's picture is from its capture, within an area.
    pub fn error(&mut self, theory: &Theory, rules: Rules, area: &Area) -> Result<u64> {
        Ok(area.error(self.sketch(theory, rules, area)?, &theory.capture, SLACK))
    }

    /// [`Easel::draw`], into a picture that the next drawing reuses.
    pub fn sketch(&mut self, theory: &Theory, rules: Rules, area: &Area) -> Result<&Image> {
        self.spare = self.draw(theory, rules, area)?;
        Ok(&self.spare)
    }

    pub fn draw(&mut self, theory: &Theory, rules: Rules, area: &Area) -> Result<Image> {
        let mip_bias = theory.mip_bias + rules.mip_bias;
        let mut draw = |frame: &mut Frame| {
            let states: Vec<_> = frame.draws.iter().map(|draw| draw.state).collect();
            let shift = (theory.shift * frame.supersample as f32).clamp_length_max(6.0);
            frame.rules = Rules { shift: rules.shift + shift, mip_bias, ..rules };
            frame.draws.iter_mut().for_each(|draw| theory.state.map_or((), |change| change(&mut draw.state)));
            let image = area.draw(&mut self.renderer, frame, std::mem::take(&mut self.spare));
            frame.draws.iter_mut().zip(states).for_each(|(draw, state)| draw.state = state);
            image
        };
        let mut image = match (&theory.scene, &mut self.fixed) {
            (Some(scene), _) if rules.texel_error != Vec2::ZERO => {
                draw(&mut theory.frame(&raised(scene, rules.texel_error.y)))?
            }
            (Some(scene), _) => draw(&mut theory.frame(scene))?,
            (None, Some(Fixed::Frame(frame))) => draw(frame)?,
            (None, Some(Fixed::Image(image))) => shifted(image, theory.shift, area),
            (None, None) => Image::clone(&theory.capture),
        };
        if theory.blit != Vec2::ZERO {
            // The pixels around the area are read too.
            image = shifted(&area.lay(image, &theory.capture), theory.blit, area);
        }
        if theory.unencoded || theory.in_gamma {
            decode(&mut image);
        }
        if theory.shift != Vec2::ZERO {
            copy_border(&theory.capture, &mut image);
        }
        let both = image.as_chunks_mut().0.iter_mut().zip(pixels(&theory.capture));
        both.zip(&self.unknown)
            .filter(|(_, unknown)| **unknown)
            .for_each(|((drawn, captured), _)| *drawn = *captured);
        Ok(image)
    }
}

/// The scene with an error in the texels that move vertices, which a frame's rules do not reach.
fn raised(scene: &Scene, error: f32) -> Scene {
    let mut scene = scene.clone();
    for (_, material) in &mut scene.materials {
        for field in material
            .displace
            .iter_mut()
            .map(|displace| &mut displace.field)
            .chain(&mut material.wave_strength)
        {
            leaves(field, &mut |leaf| {
                leaf.bias += if matches!(leaf.source, Source::Texture(..)) { leaf.gain * error } else { 0.0 }
            });
        }
    }
    scene
}

/// Turns sRGB codes into linear ones.
pub fn decode(image: &mut Image) {
    let table: [u8; 256] =
        std::array::from_fn(|code| (srgb::decode(code as f64 / 255.0) * 255.0).round() as u8);
    image
        .par_chunks_mut(1 << 16)
        .for_each(|codes| codes.iter_mut().for_each(|code| *code = table[usize::from(*code)]));
}

/// What a shift uncovers may hold anything.
fn copy_border(from: &Image, to: &mut Image) {
    let (width, height) = from.dimensions();
    let rows = (0..width).flat_map(|x| [(x, 0), (x, height - 1)]);
    rows.chain((0..height).flat_map(|y| [(0, y), (width - 1, y)])).for_each(|at| to[at] = from[at]);
}

/// Moves an image by whole or half pixels.
fn shifted(image: &Image, shift: Vec2, area: &Area) -> Image {
    if shift == Vec2::ZERO {
        return area.paint(|x, y| image[(x, y)].0);
    }
    let last = glam::IVec2::new(image.width() as i32 - 1, image.height() as i32 - 1);
    let (low, high) = (shift.floor().as_ivec2(), shift.ceil().as_ivec2());
    let offsets = [low, high, glam::ivec2(low.x, high.y), glam::ivec2(high.x, low.y)];
    area.paint(|x, y| {
        let sources = offsets.map(|offset| {
            (glam::ivec2(x as i32, y as i32) - offset).clamp(glam::IVec2::ZERO, last).as_uvec2()
        });
        [0, 1, 2, 3].map(|i| {
            ((sources.iter().map(|at| u32::from(image[(at.x, at.y)][i])).sum::<u32>() + 2) / 4) as u8
        })
    })
}
