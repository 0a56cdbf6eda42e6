//! The shader that draws a [`Material`].

use super::varyings::Needs;
use super::{Finish, Interpolated, Maps, Material, Normals, Paint, Place, Reference, Stage, Steps, Surface};
use crate::effects::bombing::Texels;
use crate::effects::lighting::exponent;
use crate::effects::ramp::ramp;
use crate::math::*;
use crate::{Cull, Fragment, Look, Shader, Vertex};
use std::sync::Arc;

/// The debug views of the standard shader: a name, and what it shows.
pub const MATERIAL_VIEWS: [(&str, &str); 16] = [
    ("position", "the world position, wrapped to 0..1"),
    ("mesh-normal", "the mesh's normal"),
    ("displaced-normal", "the normal before any normal map"),
    ("normal", "the final normal"),
    ("tangent", "the mesh's tangent"),
    ("uv", "the mesh's UV, wrapped to 0..1"),
    ("albedo", "the colour before lighting"),
    ("diffuse", "the ambient and diffuse light, times the albedo"),
    ("specular", "the highlights"),
    ("wave-offset", "how far waves and fields have moved the surface"),
    ("voronoi-hash", "the hash of the first Voronoi field's cell"),
    ("voronoi-cell", "a colour for each of its cells"),
    ("f1", "its distance to the nearest point"),
    ("f2", "its distance to the second nearest"),
    ("bombing-cell", "a colour for the cell of the heaviest bombing tap"),
    ("bombing-weights", "the weights of the bombing taps"),
];

/// Draws instances with a material.
#[derive(Clone)]
pub struct Standard<'a, S = Reference> {
    /// The camera, the lights and the instances.
    pub stage: Stage<'a>,
    material: Arc<Material>,
    needs: Needs,
    /// That of the surface below any cover.
    exponent: f32,
    steps: S,
}

impl<'a> Standard<'a> {
    /// The material should already be [at](Material::at) the frame's time.
    pub fn new(material: Arc<Material>, stage: Stage<'a>) -> Self {
        let exponent = exponent(material.surface.smoothness).lane(0);
        Self { stage, exponent, needs: Needs::of(&material), material, steps: Reference }
    }

    /// The same shader with some of its steps replaced. They may read any varying.
    pub fn with_steps<S: Steps>(self, steps: S) -> Standard<'a, S> {
        Standard {
            stage: self.stage,
            material: self.material,
            needs: Needs::ALL,
            exponent: self.exponent,
            steps,
        }
    }

    /// The material that it draws.
    pub fn material(&self) -> &Material {
        &self.material
    }
}

impl<S: Steps> Shader for Standard<'_, S> {
    type Varyings = Interpolated;

    fn vertex(&self, vertex: &Vertex) -> (Float4, Interpolated) {
        let (material, transform) = (&*self.material, self.stage.transform(vertex));
        let needs = if vertex.is_watched() { Needs::ALL } else { self.needs };
        let (rest, matrix) = (transform.position(vertex.position()), &transform.world_from_object);
        let mut point = Interpolated {
            position: rest,
            rest,
            object_xz: vertex.position().xz(),
            object_x: matrix.x_axis.truncate().into(),
            object_y: matrix.y_axis.truncate().into(),
            object_z: matrix.z_axis.truncate().into(),
            ..Interpolated::default()
        };
        if needs.uv || material.shaping_fields().next().is_some() {
            point.uv = vertex.uv();
        }
        if material.vertex_colors {
            point.color = vertex.color();
        }
        if needs.normal || material.moves_sideways() {
            point.normal = self.steps.world_normal(transform, vertex);
        }
        if needs.tangent {
            let tangent = self.steps.world_tangent(transform, vertex);
            (point.tangent, point.tangent_sign) = (tangent.xyz(), tangent.w);
            point.bitangent = cross(point.normal, point.tangent) * tangent.w;
        }
        point.position =
            rest + self.steps.displace(material, &Place { point: &point, rest: &point.rest, fragment: None });
        (self.stage.clip(point.position), point)
    }

    fn fragment(&self, point: &Interpolated, fragment: &Fragment) -> Float4 {
        let material = &*self.material;
        let rest = if self.needs.rest { &point.rest } else { &point.position };
        let place = &Place { point, rest, fragment: Some(fragment) };
        let (mut finish, texel_alpha) = self.finish(place, fragment);
        // A back face is lit as the other side of a thin sheet. Derivative normals face the viewer already.
        if material.state.cull != Cull::Back && material.normals != Normals::Derivative {
            finish.normal = select(fragment.is_front_facing(), finish.normal, -finish.normal);
        }
        let mut color = if material.unlit { finish.albedo } else { self.lit(&finish, place, fragment) };
        for glow in &material.glow {
            color += self.painted(glow, place);
        }
        if fragment.is_watched() {
            self.note(&finish, place, fragment);
        }
        color.extend(self.alpha(texel_alpha, place, fragment))
    }

    fn reads(&self, varying: &str) -> bool {
        match varying {
            "position" => self.needs.position,
            "normal" => self.needs.normal,
            "uv" => self.needs.uv,
            "tangent" => self.needs.tangent,
            "tangent_sign" => self.needs.tangent_sign,
            "bitangent" => self.needs.bitangent,
            "rest" => self.needs.rest,
            "color" => self.material.vertex_colors,
            _ => self.needs.object,
        }
    }
}

impl<S: Steps> Standard<'_, S> {
    /// Discards what is cut out, and returns the alpha to blend with.
    #[inline(always)]
    fn alpha(&self, texel: Float, place: &Place, fragment: &Fragment) -> Float {
        let material = &*self.material;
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
        let material = &*self.material;
        let mut tint = if material.vertex_colors { place.point.color.xyz() } else { Float3::ONE };
        for paint in &material.paint {
            tint *= self.painted(paint, place);
        }
        let mut normal = Float3::ZERO;
        if !material.unlit || fragment.is_watched() {
            // An unlit material has a normal only when watched, and then every varying is there.
            let place =
                &Place { rest: if material.unlit { &place.point.rest } else { place.rest }, ..*place };
            normal = self.steps.surface_normal(material, &self.stage, place, fragment);
            fragment.note_as("displaced-normal", normal, Look::Signed);
        }
        let mut mapped = None;
        if let Some(maps) = &material.surface.maps {
            mapped = Some((maps, self.steps.texels(maps, place, fragment)));
        }
        let mut below = self.surface(&material.surface, mapped, normal, place, fragment);
        below.albedo *= tint;
        let alpha = mapped.map_or(Float::ONE, |(_, texels)| texels.color.w);
        let Some(cover) = &material.cover else { return (below, alpha) };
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
            if maps.normal_map.is_some() && (!self.material.unlit || fragment.is_watched()) {
                finish.normal = self.steps.mapped_normal(
                    &self.material,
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
        let light = self.steps.light(&self.stage, place.point.position, to_viewer, finish);
        fragment.note("diffuse", light.diffuse);
        fragment.note("specular", light.specular);
        match self.material.rim {
            Some(rim) => {
                mix(light.diffuse, rim.color, pow(saturate(1.0 - dot(finish.normal, to_viewer)), rim.power))
                    + light.specular
            }
            None => light.diffuse + light.specular,
        }
    }

    #[cold]
    fn note(&self, finish: &Finish, place: &Place, fragment: &Fragment) {
        let point = place.point;
        fragment.note_as("position", point.position, Look::Wrapped);
        fragment.note_as("wave-offset", point.position - point.rest, Look::Signed);
        fragment.note_as("uv", point.uv, Look::Wrapped);
        fragment.note_as("mesh-normal", normalize(point.normal), Look::Signed);
        fragment.note_as("tangent", normalize(point.tangent), Look::Signed);
        fragment.note_as("normal", finish.normal, Look::Signed);
        fragment.note("albedo", finish.albedo);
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
