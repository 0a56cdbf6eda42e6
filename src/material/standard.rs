//! The shader that draws a [`Material`].

use super::shading::{self, ANYTHING, Shading};
use super::varyings::Needs;
use super::{Interpolated, Material, Place, Reference, Stage, Steps};
use crate::effects::lighting::exponent;
use crate::math::*;
use crate::{Fragment, Shader, Vertex};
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
    uses: u8,
    /// That of the surface below any cover.
    exponent: f32,
    steps: S,
}

impl<'a> Standard<'a> {
    /// The material should already be [at](Material::at) the frame's time.
    pub fn new(material: Arc<Material>, stage: Stage<'a>) -> Self {
        let exponent = exponent(material.surface.smoothness).lane(0);
        Self {
            stage,
            exponent,
            uses: shading::uses(&material),
            needs: Needs::of(&material),
            material,
            steps: Reference,
        }
    }

    /// The same shader with some of its steps replaced. They may read any varying.
    pub fn with_steps<S: Steps>(self, steps: S) -> Standard<'a, S> {
        Standard {
            stage: self.stage,
            material: self.material,
            needs: Needs::ALL,
            uses: ANYTHING,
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
        if needs.color {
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
        // Without the steps that a material does not use, its values stay in registers.
        macro_rules! compiled_for {
            ($($uses:literal)+) => {
                match self.uses {
                    $($uses if !fragment.is_watched() => self.shading::<_, $uses>(&Reference).run(point, fragment),)+
                    _ => self.shading::<S, ANYTHING>(&self.steps).run(point, fragment),
                }
            };
        }
        compiled_for!(0 1 2 3 4 5 6 7)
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
            "color" => self.needs.color,
            _ => self.needs.object,
        }
    }
}

impl<S> Standard<'_, S> {
    #[inline(always)]
    fn shading<'s, T, const USES: u8>(&'s self, steps: &'s T) -> Shading<'s, T, USES> {
        let Self { stage, material, needs, exponent, .. } = self;
        Shading { stage, material, has_rest: needs.rest, exponent: *exponent, steps }
    }
}
