//! The standard shader's fragment stage. It is compiled once for each set of common steps, and once for all.

use super::{Finish, Interpolated, Maps, Material, Normals, Paint, Place, Stage, Steps, Surface};
use crate::effects::bombing::Texels;
use crate::effects::lighting::exponent;
use crate::effects::ramp::ramp;
use crate::math::*;
use crate::{Cull, Fragment, Look};

const LIT: u8 = 1;
const MAPPED: u8 = 2;
const PAINTED: u8 = 4;
/// Any step may be there, and a debug view or a probe may be watching.
pub const ANYTHING: u8 = u8::MAX;

/// The common steps that a material uses, or [`ANYTHING`] if it has others.
pub fn uses(material: &Material) -> u8 {
    let Material { cover, glow, rim, alpha, state, vertex_colors, .. } = material;
    let has_alpha = alpha.cutoff.is_some() || material.blends();
    if cover.is_some()
        || !glow.is_empty()
        || rim.is_some()
        || has_alpha
        || state.cull != Cull::Back
        || *vertex_colors
    {
        return ANYTHING;
    }
    let steps = [
        (LIT, !material.unlit),
        (MAPPED, material.surface.maps.is_some()),
        (PAINTED, !material.paint.is_empty()),
    ];
    steps.into_iter().map(|(step, used)| step * u8::from(used)).sum()
}

pub struct Shading<'a, S, const USES: u8> {
    pub stage: &'a Stage<'a>,
    pub material: &'a Material,
    /// Whether the rest position is interpolated.
    pub has_rest: bool,
    /// That of the surface below any cover.
    pub exponent: f32,
    pub steps: &'a S,
}

impl<S: Steps, const USES: u8> Shading<'_, S, USES> {
    const ANYTHING: bool = USES == ANYTHING;

    #[inline(never)]
    pub fn run(&self, point: &Interpolated, fragment: &Fragment) -> Float4 {
        let material = self.material;
        let rest = if self.has_rest { &point.rest } else { &point.position };
        let place = &Place { point, rest, fragment: Some(fragment) };
        let (mut finish, texel_alpha) = self.finish(place, fragment);
        // A back face is lit as the other side of a thin sheet. Derivative normals face the viewer already.
        if Self::ANYTHING && material.state.cull != Cull::Back && material.normals != Normals::Derivative {
            finish.normal = select(fragment.is_front_facing(), finish.normal, -finish.normal);
        }
        let mut color = if self.is_lit() { self.lit(&finish, place, fragment) } else { finish.albedo };
        if !Self::ANYTHING {
            return color.extend(1.0);
        }
        for glow in &material.glow {
            color += self.painted(glow, place);
        }
        if fragment.is_watched() {
            self.note(apart(finish.albedo), apart(finish.normal), place, fragment);
        }
        color.extend(self.alpha(texel_alpha, place, fragment))
    }

    #[inline(always)]
    fn is_lit(&self) -> bool {
        if Self::ANYTHING { !self.material.unlit } else { USES & LIT != 0 }
    }

    /// An unlit material has a normal only when it is watched.
    #[inline(always)]
    fn has_normal(&self, fragment: &Fragment) -> bool {
        self.is_lit() || Self::ANYTHING && fragment.is_watched()
    }

    /// Discards what is cut out, and returns the alpha to blend with.
    #[inline(always)]
    fn alpha(&self, texel: Float, place: &Place, fragment: &Fragment) -> Float {
        let material = self.material;
        if material.alpha.cutoff.is_none() && !material.blends() {
            return Float::ONE;
        }
        let mut alpha = texel * material.alpha.opacity;
        if material.vertex_colors {
            alpha *= place.point.color.w;
        }
        if let Some(field) = &material.alpha.field {
            alpha *= self.steps.field(field, place);
        }
        fragment.note("alpha", alpha);
        if let Some(cutoff) = material.alpha.cutoff {
            fragment.discard(alpha.lt(cutoff));
        }
        if material.blends() { saturate(alpha) } else { Float::ONE }
    }

    /// The surface, its paint, and its cover over both. With it comes the alpha of the surface's texture.
    #[inline(always)]
    fn finish(&self, place: &Place, fragment: &Fragment) -> (Finish, Float) {
        let material = self.material;
        // Fields and textures come first, because no register outlives a call to them.
        let mut tint =
            if Self::ANYTHING && material.vertex_colors { place.point.color.xyz() } else { Float3::ONE };
        if USES & PAINTED != 0
            && let [first, others @ ..] = &material.paint[..]
        {
            tint *= self.painted(first, place);
            for paint in others {
                tint *= self.painted(paint, place);
            }
        }
        let mut mapped = None;
        if USES & MAPPED != 0
            && let Some(maps) = &material.surface.maps
        {
            mapped = Some((maps, self.steps.texels(maps, place, fragment)));
        }
        let mut normal = Float3::ZERO;
        if self.has_normal(fragment) {
            // When it is watched, every varying is there.
            let place = &Place { rest: if self.is_lit() { place.rest } else { &place.point.rest }, ..*place };
            normal = self.steps.surface_normal(material, self.stage, place, fragment);
            if Self::ANYTHING {
                fragment.note_as("displaced-normal", normal, Look::Signed);
            }
        }
        let mut below = self.surface(&material.surface, mapped, normal, place, fragment);
        below.albedo *= tint;
        let alpha = mapped.map_or(Float::ONE, |(_, texels)| texels.color.w);
        let Some(cover) = material.cover.as_ref().filter(|_| Self::ANYTHING) else { return (below, alpha) };
        let own = cover.surface.maps.as_ref().map(|maps| (maps, self.steps.texels(maps, place, fragment)));
        let above = self.surface(&cover.surface, own.or(mapped), normal, place, fragment);
        let mask = saturate(self.steps.field(&cover.mask, place));
        fragment.note("mask", mask);
        let finish = Finish {
            albedo: mix(below.albedo, above.albedo, mask),
            normal: normalize(mix(below.normal, above.normal, mask)),
            exponent: exponent(mix(material.surface.smoothness, cover.surface.smoothness, mask)),
            specular: mix(below.specular, above.specular, mask),
        };
        (finish, alpha)
    }

    #[inline(always)]
    fn surface(
        &self,
        surface: &Surface,
        mapped: Option<(&Maps, Texels)>,
        normal: Float3,
        place: &Place,
        fragment: &Fragment,
    ) -> Finish {
        let Surface { color, specular, normal_strength, .. } = *surface;
        let mut finish = Finish {
            albedo: color.into(),
            normal,
            exponent: self.exponent.into(),
            specular: specular.into(),
        };
        if let Some((maps, texels)) = mapped {
            finish.albedo *= texels.color.xyz();
            if maps.normal_map.is_some() && self.has_normal(fragment) {
                finish.normal = self.steps.mapped_normal(
                    self.material,
                    maps,
                    place,
                    normal,
                    texels.bump * normal_strength,
                );
            }
        }
        finish
    }

    #[inline(always)]
    fn painted(&self, paint: &Paint, place: &Place) -> Float3 {
        ramp(&paint.stops, self.steps.field(&paint.field, place))
    }

    #[inline(always)]
    fn lit(&self, finish: &Finish, place: &Place, fragment: &Fragment) -> Float3 {
        let to_viewer = normalize(self.stage.to_viewer(place.point.position));
        let light = self.steps.light(self.stage, place.point.position, to_viewer, finish);
        if Self::ANYTHING {
            fragment.note("diffuse", light.diffuse);
            fragment.note("specular", light.specular);
        }
        match self.material.rim.filter(|_| Self::ANYTHING) {
            Some(rim) => {
                mix(light.diffuse, rim.color, pow(saturate(1.0 - dot(finish.normal, to_viewer)), rim.power))
                    + light.specular
            }
            None => light.diffuse + light.specular,
        }
    }

    #[cold]
    fn note(&self, albedo: Float3, normal: Float3, place: &Place, fragment: &Fragment) {
        let point = place.point;
        fragment.note_as("position", point.position, Look::Wrapped);
        fragment.note_as("wave-offset", point.position - point.rest, Look::Signed);
        fragment.note_as("uv", point.uv, Look::Wrapped);
        fragment.note_as("mesh-normal", normalize(point.normal), Look::Signed);
        fragment.note_as("tangent", normalize(point.tangent), Look::Signed);
        fragment.note_as("normal", normal, Look::Signed);
        fragment.note("albedo", albedo);
        if self.material.normals != Normals::Analytic {
            // Nothing else has read these fields in this stage.
            for field in self.material.shaping_fields() {
                fragment.note(
                    "displacement-field",
                    field.value_and_gradient(&Place { rest: &point.rest, ..*place }).0,
                );
            }
        }
    }
}
