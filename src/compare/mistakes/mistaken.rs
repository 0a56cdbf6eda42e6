//! The standard shader with [`Slip`]s in it, made by replacing its steps.

use super::shader::Slip;
use crate::effects::bombing::{Tap, Texels};
use crate::effects::lighting::Reflected;
use crate::effects::normals::{self, Basis};
use crate::effects::time::Scroll;
use crate::material::*;
use crate::math::*;
use crate::{Fragment, Shader, Texture, Vertex};
use std::sync::Arc;

fn first_cells<'a>(fields: impl IntoIterator<Item = &'a Field>) -> Option<(&'a Field, Scroll)> {
    fields.into_iter().find_map(|field| match &field.source {
        Source::Voronoi(source) => Some((field, source.cells.scroll)),
        _ => None,
    })
}

/// A shader with the mistakes that lie around its steps.
pub struct Around<'a> {
    inner: Standard<'a, Mistaken>,
    /// Whether it encodes its own colour as sRGB.
    encodes: bool,
    /// UV times w, over w, is linear on the screen once both are interpolated.
    has_affine_uv: bool,
}

impl Shader for Around<'_> {
    type Varyings = Interpolated;

    fn vertex(&self, vertex: &Vertex) -> (Float4, Interpolated) {
        let (clip, mut point) = self.inner.vertex(vertex);
        if self.has_affine_uv {
            point.uv *= clip.w;
        }
        (clip, point)
    }

    fn fragment(&self, point: &Interpolated, fragment: &Fragment) -> Float4 {
        let uv =
            if self.has_affine_uv { point.uv / self.inner.stage.clip(point.position).w } else { point.uv };
        let color = self.inner.fragment(&Interpolated { uv, ..*point }, fragment);
        if self.encodes { color.xyz().map(super::textures::encode).extend(color.w) } else { color }
    }
}

pub struct Mistaken(Vec<Slip>);

/// What the first slip of a kind holds, if there is one.
macro_rules! value_of {
    ($mistaken:expr, $kind:ident) => {
        $mistaken.0.iter().find_map(|slip| if let Slip::$kind(value) = slip { Some(*value) } else { None })
    };
}

impl Mistaken {
    pub fn shader(slips: Vec<Slip>, encodes: bool, mut standard: Standard) -> Around {
        for slip in slips.iter().filter(|slip| slip.moves_camera()) {
            let camera = &mut Arc::make_mut(&mut standard.stage.world).clip_from_world;
            *camera = match slip {
                Slip::Stretched(factor) => glam::Mat4::from_scale(glam::vec3(*factor, 1.0, 1.0)) * *camera,
                _ => camera.transpose(),
            };
        }
        Around {
            encodes,
            has_affine_uv: slips.contains(&Slip::AffineUv),
            inner: standard.with_steps(Self(slips)),
        }
    }

    fn has(&self, slip: Slip) -> bool {
        self.0.contains(&slip)
    }

    /// Runs a step, which reads `fields`, at the place that the mistaken shader would have.
    fn at<'f, T>(
        &self,
        place: &Place,
        fields: impl IntoIterator<Item = &'f Field>,
        step: impl FnOnce(&Place) -> T,
    ) -> T {
        let (mut point, mut rest) = (*place.point, *place.rest);
        if self.has(Slip::MeshVFlipped) {
            point.uv.y = 1.0 - point.uv.y;
        }
        if let Some((rounding, (field, scroll))) = value_of!(self, NegativeCells).zip(first_cells(fields)) {
            let p = place.coordinates(field.space) * field.scale + scroll.fraction + scroll.whole.as_vec2();
            let shift = rounding.shift(p) / field.scale;
            match field.space {
                Space::Uv => point.uv += shift,
                Space::World => rest += float3(shift.x, 0.0, shift.y),
                Space::Object => point.object_xz += shift,
                Space::Screen => {}
            }
        }
        step(&Place { point: &point, rest: &rest, ..*place })
    }

    /// The maps, with each tap sampled and turned as the mistakes have it.
    fn own_texels(&self, maps: &Maps, place: &Place, fragment: &Fragment) -> Texels {
        let (mut sum, mut total) = (Texels { color: Float4::ZERO, bump: Float2::ZERO }, Float::ZERO);
        let mut add = |tap: Tap, gradients: [Float2; 2]| {
            let implicit = self.has(Slip::ImplicitGradients) || self.has(Slip::WrappedWithFract);
            let gradients = if implicit {
                [ddx_coarse(tap.uv), ddy_coarse(tap.uv)]
            } else {
                gradients.map(|g| rotate(g, tap.turn))
            };
            let sample =
                |texture: &Arc<Texture>| fragment.sample_grad(texture, tap.uv, gradients[0], gradients[1]);
            let bump = maps.normal_map.as_ref().map_or(Float2::ZERO, |map| normals::bump(sample(map)));
            sum.color += maps.texture.as_ref().map_or(Float4::ONE, sample) * tap.weight;
            let turn = match value_of!(self, BumpTurned) {
                Some(0) => glam::Vec2::X.into(),
                times => tap.turn * glam::vec2(1.0, times.unwrap_or(-1).into()),
            };
            sum.bump += rotate(bump, turn) * tap.weight;
            total += tap.weight;
        };
        let (bombing, p) = match maps.layout {
            Layout::Tiled { tiling, offset } => {
                let uv = place.point.uv * tiling + offset;
                (None, if self.has(Slip::WrappedWithFract) { fract(uv) } else { uv })
            }
            Layout::BombedFromAbove(bombing) => (Some(bombing), place.point.position.xz()),
            Layout::BombedInUv(bombing) => (Some(bombing), place.point.uv),
        };
        let gradients = [ddx_coarse(p), ddy_coarse(p)];
        match bombing {
            None => add(
                Tap { cell: Default::default(), uv: p, turn: glam::Vec2::X.into(), weight: Float::ONE },
                gradients,
            ),
            Some(bombing) => {
                let mipmapped = matches!(bombing.method, crate::effects::bombing::Method::Hex { .. });
                let scale = f32::from(mipmapped) * bombing.tiling / bombing.cell_size;
                let visit = |tap| add(tap, gradients.map(|gradient| gradient * scale));
                match value_of!(self, NegativeTaps) {
                    Some(rounding) => rounding.for_each_tap(&bombing, p, visit),
                    None => bombing.for_each_tap(p, visit),
                }
            }
        }
        Texels { color: sum.color / total, bump: sum.bump / total }
    }
}

impl Steps for Mistaken {
    fn world_tangent(&self, transform: &Transform, vertex: &Vertex) -> Float4 {
        let flipped = self.has(Slip::TangentSignFlipped)
            != (self.has(Slip::TangentSignUnmirrored) && transform.mirrored);
        Reference.world_tangent(transform, vertex)
            * glam::vec4(1.0, 1.0, 1.0, if flipped { -1.0 } else { 1.0 })
    }

    fn displace(&self, material: &Material, place: &Place) -> Float3 {
        self.at(place, material.shaping_fields(), |place| Reference.displace(material, place))
    }

    fn field(&self, field: &Field, place: &Place) -> Float {
        self.at(place, [field], |place| Reference.field(field, place))
    }

    fn texels(&self, maps: &Maps, place: &Place, fragment: &Fragment) -> Texels {
        let is_tiled = matches!(maps.layout, Layout::Tiled { .. });
        let own = value_of!(self, BumpTurned).is_some()
            || self.has(Slip::ImplicitGradients)
            || if is_tiled {
                self.has(Slip::WrappedWithFract)
            } else {
                value_of!(self, NegativeTaps).is_some()
            };
        let Texels { color, bump } = self.at(place, [], |place| {
            if own { self.own_texels(maps, place, fragment) } else { Reference.texels(maps, place, fragment) }
        });
        Texels { color, bump: if self.has(Slip::BumpYFlipped) { float2(bump.x, -bump.y) } else { bump } }
    }

    fn surface_normal(
        &self,
        material: &Material,
        stage: &Stage,
        place: &Place,
        fragment: &Fragment,
    ) -> Float3 {
        let normal = self.at(place, material.shaping_fields(), |place| {
            Reference.surface_normal(material, stage, place, fragment)
        });
        if self.has(Slip::FacetsTurnedAway) && material.normals == Normals::Derivative {
            -normal
        } else if self.has(Slip::NormalNotNormalised) && material.normals != Normals::Derivative {
            // Bending by a slope leaves y as it is.
            let is_bent = material.normals == Normals::Analytic && material.is_displaced();
            if is_bent { normal * (place.point.normal.y / normal.y) } else { place.point.normal }
        } else {
            normal
        }
    }

    fn mapped_normal(
        &self,
        material: &Material,
        maps: &Maps,
        place: &Place,
        normal: Float3,
        bump: Float2,
    ) -> Float3 {
        if !self.has(Slip::BasisTransposed) {
            return Reference.mapped_normal(material, maps, place, normal, bump);
        }
        // A lean of one along an axis gives that axis of the basis.
        let [t, b, n] = [glam::Vec2::X, glam::Vec2::Y, glam::Vec2::ZERO]
            .map(|lean| Reference.mapped_normal(material, maps, place, normal, lean.into()));
        Basis {
            tangent: float3(t.x, b.x, n.x),
            bitangent: float3(t.y, b.y, n.y),
            normal: float3(t.z, b.z, n.z),
        }
        .lean(bump)
    }

    fn light(&self, stage: &Stage, position: Float3, to_viewer: Float3, finish: &Finish) -> Reflected {
        let to_viewer = if self.has(Slip::ViewNotNormalised) { stage.to_viewer(position) } else { to_viewer };
        let mut light = Reference.light(stage, position, to_viewer, finish);
        let (phong, masked, unclamped) =
            (self.has(Slip::Phong), self.has(Slip::SpecularMasked), self.has(Slip::DiffuseNotClamped));
        let scale = value_of!(self, HalfVectorScaled);
        let own_highlights = phong || masked || scale.is_some();
        if own_highlights {
            light.specular = Float3::ZERO;
        }
        for (to_light, color) in stage.world.lights.iter().map(|light| light.arriving(position)) {
            let facing = dot(finish.normal, to_light);
            if own_highlights {
                let cosine = if phong {
                    dot(reflect(-to_light, finish.normal), to_viewer)
                } else if let Some(scale) = scale {
                    dot(finish.normal, to_light + to_viewer) * scale
                } else {
                    dot(finish.normal, normalize(to_light + to_viewer))
                };
                let highlight = pow(saturate(cosine), finish.exponent);
                light.specular +=
                    color * finish.specular * highlight * if masked { saturate(facing) } else { Float::ONE };
            }
            if unclamped {
                light.diffuse += color * finish.albedo * min(facing, 0.0);
            }
        }
        light
    }
}
