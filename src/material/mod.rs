//! The standard material, composed from the effects through the same [`Shader`](crate::Shader) trait as any other.
//!
//! A [`Field`] gives a value at each point. A value can [displace](Displace) the surface, [paint](Paint)
//! it, scale its waves, or blend in a second surface, its [`Cover`]. [`Standard`] draws a [`Material`] in a
//! few named [`Steps`], each of which can be replaced.

mod field;
mod place;
mod shading;
mod shape;
mod stage;
mod standard;
mod steps;
mod varyings;

use crate::effects::bombing::Bombing;
use crate::effects::waves::Wave;
use crate::{Blend, State, Texture};
pub use field::{Field, Source, VoronoiSource};
use glam::{Vec2, Vec3};
pub use place::{Place, Space};
pub use stage::{Eye, Stage, Transform, World};
pub use standard::{MATERIAL_VIEWS, Standard};
use std::sync::Arc;
pub use steps::{Finish, Reference, Steps};
pub use varyings::Interpolated;

/// What a surface looks like, and how it moves.
#[derive(Clone, Default)]
pub struct Material {
    /// Colour, maps and gloss.
    pub surface: Surface,
    /// Colours that multiply the surface's albedo.
    pub paint: Vec<Paint>,
    /// A second surface that lies over the first.
    pub cover: Option<Cover>,
    /// Colours that are added after lighting.
    pub glow: Vec<Paint>,
    /// A colour that takes over at grazing angles.
    pub rim: Option<Rim>,
    /// Shows the albedo as it is, with no light.
    pub unlit: bool,
    /// Where the normal comes from, before any normal map.
    pub normals: Normals,
    /// Layers of waves.
    pub waves: Vec<Wave>,
    /// Runs the waves across the object's own XZ and along its own Y, so that they stick to it.
    pub waves_in_object_space: bool,
    /// Multiplies the waves' offset.
    pub wave_strength: Option<Field>,
    /// Displacements by fields.
    pub displace: Vec<Displace>,
    /// Multiplies the albedo and the alpha by the mesh's colours.
    pub vertex_colors: bool,
    /// What cut-outs and blending go by.
    pub alpha: Alpha,
    /// Culling, depth and blending, for a scene's draws. They have their own `front`.
    pub state: State,
}

/// A surface's alpha: `opacity`, times its texture's alpha, its vertices' and `field`.
///
/// It counts only with a `cutoff`, or where the material blends.
#[derive(Clone)]
pub struct Alpha {
    /// From 0, unseen, to 1.
    pub opacity: f32,
    /// A factor that varies across the surface.
    pub field: Option<Field>,
    /// Pixels whose alpha is below this are discarded.
    pub cutoff: Option<f32>,
}

impl Default for Alpha {
    fn default() -> Self {
        Self { opacity: 1.0, field: None, cutoff: None }
    }
}

/// Colour, maps and gloss.
#[derive(Clone)]
pub struct Surface {
    /// The linear colour that multiplies the texture.
    pub color: Vec3,
    /// Its textures. A [`Cover`] without any shares those below it.
    pub maps: Option<Maps>,
    /// Scales the normal map's lean.
    pub normal_strength: f32,
    /// From 0 to 1. See [`exponent`](crate::effects::lighting::exponent).
    pub smoothness: f32,
    /// The linear colour of highlights.
    pub specular: Vec3,
}

impl Default for Surface {
    fn default() -> Self {
        Self {
            color: Vec3::ONE,
            maps: None,
            normal_strength: 1.0,
            smoothness: 0.5,
            specular: Vec3::splat(0.1),
        }
    }
}

/// Textures, and how they are laid on a surface.
#[derive(Clone)]
pub struct Maps {
    /// The albedo map.
    pub texture: Option<Arc<Texture>>,
    /// A +Y normal map.
    pub normal_map: Option<Arc<Texture>>,
    /// How both are laid.
    pub layout: Layout,
}

/// How textures are laid on a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// At `uv·tiling + offset`.
    Tiled {
        /// Repeats for each unit of UV.
        tiling: Vec2,
        /// A shift, in repeats.
        offset: Vec2,
    },
    /// Bombed across world XZ.
    BombedFromAbove(Bombing),
    /// Bombed across the mesh's UV.
    BombedInUv(Bombing),
}

/// A colour that a field picks from a ramp.
#[derive(Clone)]
pub struct Paint {
    /// Gives the value.
    pub field: Field,
    /// See [`ramp`](crate::effects::ramp::ramp).
    pub stops: Vec<(f32, Vec3)>,
}

/// A second surface.
#[derive(Clone)]
pub struct Cover {
    /// Where it shows: not at all from 0 down, wholly from 1 up.
    pub mask: Field,
    /// What it looks like.
    pub surface: Surface,
}

/// Blends the lit colour towards another by `(1 − n·V)^power`, as a sky shows in distant water.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rim {
    /// The linear colour at grazing angles.
    pub color: Vec3,
    /// More keeps it nearer to the silhouette.
    pub power: f32,
}

/// Moves the surface by `strength` times a field's value.
#[derive(Clone)]
pub struct Displace {
    /// Gives the value.
    pub field: Field,
    /// World units for each unit of the value.
    pub strength: f32,
    /// Moves along the mesh's normal, in place of world +Y.
    pub along_normal: bool,
}

/// Where the normal comes from, before any normal map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Normals {
    /// The mesh's, bent in each pixel by the true derivatives of the displacement.
    #[default]
    Analytic,
    /// The mesh's, whatever the displacement.
    Mesh,
    /// The triangle's own, from screen derivatives.
    Derivative,
}

impl Material {
    /// The material as it is at `time`, in seconds.
    pub fn at(&self, time: f64) -> Self {
        let mut now = self.clone();
        now.waves.iter_mut().for_each(|wave| *wave = wave.at(time));
        now.fields_mut().for_each(|field| *field = field.at(time));
        now
    }

    /// Whether its colour joins what is already there.
    pub fn blends(&self) -> bool {
        self.state.blend != Blend::Replace
    }

    /// Every field that it uses, sums and products as wholes.
    pub(crate) fn fields_mut(&mut self) -> impl Iterator<Item = &mut Field> {
        let painted = self.paint.iter_mut().chain(&mut self.glow).map(|paint| &mut paint.field);
        let shaping =
            self.displace.iter_mut().map(|displace| &mut displace.field).chain(&mut self.wave_strength);
        painted
            .chain(shaping)
            .chain(self.cover.as_mut().map(|cover| &mut cover.mask))
            .chain(&mut self.alpha.field)
    }

    /// The fields that colour the surface.
    pub(crate) fn colouring_fields(&self) -> impl Iterator<Item = &Field> {
        let painted = self.paint.iter().chain(&self.glow).map(|paint| &paint.field);
        painted.chain(self.cover.as_ref().map(|cover| &cover.mask)).chain(&self.alpha.field)
    }

    /// The fields that move the surface.
    pub(crate) fn shaping_fields(&self) -> impl Iterator<Item = &Field> {
        self.displace.iter().map(|displace| &displace.field).chain(&self.wave_strength)
    }

    pub(crate) fn maps_mut(&mut self) -> impl Iterator<Item = &mut Maps> {
        self.surface.maps.iter_mut().chain(self.cover.iter_mut().flat_map(|cover| &mut cover.surface.maps))
    }

    pub(crate) fn maps(&self) -> impl Iterator<Item = &Maps> {
        self.surface.maps.iter().chain(self.cover.iter().flat_map(|cover| &cover.surface.maps))
    }
}
