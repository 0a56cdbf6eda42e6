//! Mistakes in a shader's code.

use super::cells::{has_voronoi, is_bombed};
use super::material::each_voronoi;
use super::negative::{ROUNDINGS, Rounding};
use super::patterns::NEGATIVE;
use super::{Likeness, Trials};
use crate::material::{Material, Normals};

#[derive(Clone, Copy, PartialEq)]
pub enum Slip {
    FacetsTurnedAway,
    TangentSignFlipped,
    TangentSignUnmirrored,
    BasisTransposed,
    /// Each tap's bump is turned by this many times its angle, in place of −1.
    BumpTurned(i8),
    /// After the taps are blended.
    BumpYFlipped,
    WrappedWithFract,
    ImplicitGradients,
    MeshVFlipped,
    AffineUv,
    ViewNotNormalised,
    NormalNotNormalised,
    /// The half vector is the sum of the two directions, times this.
    HalfVectorScaled(f32),
    Phong,
    SpecularMasked,
    DiffuseNotClamped,
    CameraTransposed,
    /// The picture is this many times too wide.
    Stretched(f32),
    /// In Voronoi fields, and in bombing.
    NegativeCells(Rounding),
    NegativeTaps(Rounding),
    NotDrawn,
}

impl Slip {
    pub fn moves_fields(&self) -> bool {
        matches!(self, Self::MeshVFlipped | Self::NegativeCells(_))
    }

    pub fn moves_camera(&self) -> bool {
        matches!(self, Self::CameraTransposed | Self::Stretched(_))
    }
}

pub fn try_all(trials: &mut Trials) {
    use Slip::*;
    let lit: fn(&Material) -> bool = |material| !material.unlit;
    let faceted: fn(&Material) -> bool = |material| material.normals == Normals::Derivative;
    let bumpy: fn(&Material) -> bool = |material| material.maps().any(|maps| maps.normal_map.is_some());
    let bombed: fn(&Material) -> bool = is_bombed;
    let tiled: fn(&Material) -> bool = |material| material.maps().next().is_some() && !is_bombed(material);
    let never: fn(&Material) -> bool = |_| false;
    let any: fn(&Material) -> bool = |_| true;
    // One material alone with a transposed camera would look just as if it were left out.
    let (alone, together): (fn(&Material) -> bool, _) =
        if trials.scope.is_some() { (any, never) } else { (never, any) };
    let turn = "Rotate each tap's normal by the opposite of that tap's angle.";
    let half = ("the half vector is not normalised", "It is normalize(L + V).");
    let slips = [
        (
            FacetsTurnedAway,
            faceted,
            "the sign of ddy is wrong: derivative normals point away",
            "Turn cross(ddx P, ddy P) towards the camera, since its sign depends on the API and the target.",
        ),
        (
            TangentSignFlipped,
            // Otherwise it draws the same as a flipped green channel.
            if trials.any(is_bombed) { bumpy } else { never },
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
        (BumpTurned(0), bombed, "bombed normals are not turned back", turn),
        (BumpTurned(1), bombed, "bombed normals are not turned back, but further forwards", turn),
        (
            BumpYFlipped,
            bombed,
            "the normal map's green channel is flipped after blending",
            "Leave its sign as it is.",
        ),
        (
            WrappedWithFract,
            tiled,
            "implicit gradients jump where the shader wraps UV with fract",
            "Let the sampler repeat, or take the gradients before wrapping.",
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
            NormalNotNormalised,
            lit,
            "the normal is not normalised",
            "Normalise it in each pixel, after bending it.",
        ),
        (HalfVectorScaled(1.0), lit, half.0, half.1),
        (HalfVectorScaled(0.5), lit, half.0, half.1),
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
            super::models::ROWS,
        ),
    ];
    slips.into_iter().for_each(|(slip, applies, name, fix)| trials.slip(slip, applies, name, fix));
    affine_uv(trials);
    let aspect = trials.base.capture.width() as f32 / trials.base.capture.height() as f32;
    for other in [1.0, 4.0 / 3.0, 1.5, 16.0 / 9.0, 1.0 / aspect] {
        let name = format!("the projection's aspect ratio is {other:.3}");
        trials.slip(Stretched(aspect / other), together, &name, "It is the target's width over its height.");
    }
    trials.with_likeness(Likeness::Rough, |trials| {
        let (name, fix) = NEGATIVE;
        for rounding in ROUNDINGS {
            let (cells, taps) = (NegativeCells(rounding), NegativeTaps(rounding));
            trials.slip(cells, has_voronoi, name, fix);
            trials.slip(taps, is_bombed, name, fix);
            if trials.any(has_voronoi) && trials.any(is_bombed) {
                let both = trials
                    .base
                    .with(|theory| theory.slips.extend([(cells, trials.scope), (taps, trials.scope)]));
                trials.theory(name, fix, both);
            }
        }
        // A cast to unsigned gives one hash to all cells that are negative both ways.
        trials.materials(name, fix, |_, material| {
            let displace = std::mem::take(&mut material.displace);
            let changed = each_voronoi(material, |source| source.cells.period = Some(1));
            material.displace = displace;
            changed
        });
    });
}

pub fn affine_uv(trials: &mut Trials) {
    let reads_uv = |material: &Material| {
        material.maps().next().is_some() || material.colouring_fields().next().is_some()
    };
    let fix = "Do not declare it `noperspective` or `linear`.";
    trials.slip(Slip::AffineUv, reads_uv, "UV is interpolated without perspective", fix);
}

impl Trials<'_> {
    fn slip(&mut self, slip: Slip, applies: fn(&Material) -> bool, name: &str, fix: &str) {
        if self.any(applies) {
            self.theory(name, fix, self.base.with(|theory| theory.slips.push((slip, self.scope))));
        }
    }
}
