//! Mistakes in a shader's code, made by replacing steps of the standard one.

use super::Trials;
use crate::effects::bombing::{Tap, Texels};
use crate::effects::lighting::Reflected;
use crate::effects::normals::{self, Basis};
use crate::material::*;
use crate::math::*;
use crate::{Fragment, Shader, Texture, Vertex};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub enum Slip {
    FacetsTurnedAway,
    TangentSignFlipped,
    TangentSignUnmirrored,
    BasisTransposed,
    BumpNotTurnedBack,
    ImplicitGradients,
    MeshVFlipped,
    ViewNotNormalised,
    Phong,
    SpecularMasked,
    DiffuseNotClamped,
    CameraTransposed,
    NotDrawn,
}

pub fn try_all(trials: &mut Trials) {
    use Slip::*;
    let lit: fn(&Material) -> bool = |material| !material.unlit;
    let faceted: fn(&Material) -> bool = |material| material.normals == Normals::Derivative;
    let bumpy: fn(&Material) -> bool = |material| material.maps().any(|maps| maps.normal_map.is_some());
    let bombed: fn(&Material) -> bool =
        |material| material.maps().any(|maps| !matches!(maps.layout, Layout::Tiled { .. }));
    let never: fn(&Material) -> bool = |_| false;
    let any: fn(&Material) -> bool = |_| true;
    // One material alone with a transposed camera would look just as if it were left out.
    let (alone, together): (fn(&Material) -> bool, _) =
        if trials.scope.is_some() { (any, never) } else { (never, any) };
    let rows = "Matrices here are lists of columns. HLSL's constructors take rows, and GLSL's and WGSL's take columns.";
    let slips = [
        (
            FacetsTurnedAway,
            faceted,
            "the sign of ddy is wrong: derivative normals point away",
            "Turn cross(ddx P, ddy P) towards the camera, since its sign depends on the API and the target.",
        ),
        (
            TangentSignFlipped,
            bumpy,
            "the tangent's w is flipped",
            "The bitangent is cross(normal, tangent)·w.",
        ),
        (
            TangentSignUnmirrored,
            bumpy,
            "the tangent's w is not flipped on mirrored objects",
            "Negate w where the model matrix has a negative determinant.",
        ),
        (
            BasisTransposed,
            bumpy,
            "the TBN matrix is transposed",
            "The normal is x·T + y·B + z·N. HLSL's float3x3(T, B, N) has them as rows, so use mul(v, tbn).",
        ),
        (
            BumpNotTurnedBack,
            bombed,
            "bombed normals are not turned back",
            "Rotate each tap's normal by the opposite of that tap's angle.",
        ),
        (
            ImplicitGradients,
            bombed,
            "bombing uses implicit gradients, which jump across cell borders",
            "Sample each tap with explicit gradients, or at the level that the scene asks for.",
        ),
        (
            MeshVFlipped,
            any,
            "V is flipped in the mesh's UV",
            "v = 0 is the bottom. Do not replace v with 1 − v when loading the mesh.",
        ),
        (
            ViewNotNormalised,
            lit,
            "the view direction is not normalised",
            "Normalise the vector to the camera before adding the light's.",
        ),
        (
            Phong,
            lit,
            "highlights are Phong's, from the reflected ray",
            "Use Blinn-Phong's half vector: normalize(L + V).",
        ),
        (SpecularMasked, lit, "highlights are masked by n·L", "Specular light is not multiplied by n·L."),
        (DiffuseNotClamped, lit, "n·L is not clamped", "Use max(n·L, 0)."),
        (
            NotDrawn,
            alone,
            "nothing is drawn",
            "Check that these draws are submitted, that their shader compiles, and their matrices.",
        ),
        (
            CameraTransposed,
            together,
            "the view-projection matrix is transposed: built from rows in place of columns",
            rows,
        ),
    ];
    for (slip, applies, name, fix) in slips {
        if trials.any(applies) {
            trials.theory(name, fix, trials.base.with(|theory| theory.slips.push((slip, trials.scope))));
        }
    }
}

/// A shader that encodes its own colour as sRGB.
pub struct Encoding<S>(pub S);

impl<S: Shader> Shader for Encoding<S> {
    type Varyings = S::Varyings;

    fn vertex(&self, vertex: &Vertex) -> (Float4, S::Varyings) {
        self.0.vertex(vertex)
    }

    fn fragment(&self, varyings: &S::Varyings, fragment: &Fragment) -> Float4 {
        let color = self.0.fragment(varyings, fragment);
        color.xyz().map(super::textures::encode).extend(color.w)
    }
}

pub struct Mistaken(Vec<Slip>);

impl Mistaken {
    pub fn shader(slips: Vec<Slip>, mut standard: Standard) -> Standard<Self> {
        if slips.contains(&Slip::CameraTransposed) {
            let world = Arc::make_mut(&mut standard.stage.world);
            world.clip_from_world = world.clip_from_world.transpose();
        }
        standard.with_steps(Self(slips))
    }

    fn has(&self, slip: Slip) -> bool {
        self.0.contains(&slip)
    }

    /// Runs a step with the UV that the mistaken shader would have.
    fn at<T>(&self, place: &Place, step: impl FnOnce(&Place) -> T) -> T {
        let uv = place.point.uv;
        let flipped = self
            .has(Slip::MeshVFlipped)
            .then(|| Interpolated { uv: float2(uv.x, 1.0 - uv.y), ..*place.point });
        step(&Place { point: flipped.as_ref().unwrap_or(place.point), ..*place })
    }

    /// The maps, with each tap sampled and turned as the mistakes have it.
    fn own_texels(&self, maps: &Maps, place: &Place, fragment: &Fragment) -> Texels {
        let (mut sum, mut total) = (Texels { color: Float4::ZERO, bump: Float2::ZERO }, Float::ZERO);
        let mut add = |tap: Tap, gradients: [Float2; 2]| {
            let implicit = self.has(Slip::ImplicitGradients);
            let gradients = if implicit {
                [ddx_coarse(tap.uv), ddy_coarse(tap.uv)]
            } else {
                gradients.map(|g| rotate(g, tap.turn))
            };
            let sample =
                |texture: &Arc<Texture>| fragment.sample_grad(texture, tap.uv, gradients[0], gradients[1]);
            let bump = maps.normal_map.as_ref().map_or(Float2::ZERO, |map| normals::bump(sample(map)));
            sum.color += maps.texture.as_ref().map_or(Float4::ONE, sample) * tap.weight;
            sum.bump += tap.weight
                * if self.has(Slip::BumpNotTurnedBack) {
                    bump
                } else {
                    rotate(bump, tap.turn * glam::vec2(1.0, -1.0))
                };
            total += tap.weight;
        };
        let (bombing, p) = match maps.layout {
            Layout::Tiled { tiling, offset } => (None, place.point.uv * tiling + offset),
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
                bombing.for_each_tap(p, |tap| add(tap, gradients.map(|gradient| gradient * scale)));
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
        self.at(place, |place| Reference.displace(material, place))
    }

    fn field(&self, field: &Field, place: &Place) -> Float {
        self.at(place, |place| Reference.field(field, place))
    }

    fn texels(&self, maps: &Maps, place: &Place, fragment: &Fragment) -> Texels {
        let own = self.has(Slip::BumpNotTurnedBack) || self.has(Slip::ImplicitGradients);
        self.at(place, |place| {
            if own { self.own_texels(maps, place, fragment) } else { Reference.texels(maps, place, fragment) }
        })
    }

    fn surface_normal(
        &self,
        material: &Material,
        stage: &Stage,
        place: &Place,
        fragment: &Fragment,
    ) -> Float3 {
        let normal = self.at(place, |place| Reference.surface_normal(material, stage, place, fragment));
        if self.has(Slip::FacetsTurnedAway) && material.normals == Normals::Derivative {
            -normal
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
        if phong || masked {
            light.specular = Float3::ZERO;
        }
        for (to_light, color) in stage.world.lights.iter().map(|light| light.arriving(position)) {
            let facing = dot(finish.normal, to_light);
            if phong || masked {
                let cosine = if phong {
                    dot(reflect(-to_light, finish.normal), to_viewer)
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
