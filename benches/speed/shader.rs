//! Shaders written plainly against the public API, beside the same effects built in.

use crate::{Result, heading, median, root};
use goldrast::effects::voronoi::{Search, Voronoi};
use goldrast::effects::waves::{self, Wave};
use goldrast::material::{Material, Stage};
use goldrast::prelude::*;
use goldrast::{Image, Renderer};
use std::path::Path;

varyings! {
    struct Flat { uv: Float2 }
}

struct Cells<'a>(Stage<'a>);

impl Shader for Cells<'_> {
    type Varyings = Flat;

    fn vertex(&self, vertex: &Vertex) -> (Float4, Flat) {
        (self.0.clip(self.0.transform(vertex).position(vertex.position())), Flat { uv: vertex.uv() })
    }

    fn fragment(&self, flat: &Flat, _: &Fragment) -> Float4 {
        let [f1, f2] =
            Voronoi { search: Search::ThreeByThree, ..Voronoi::default() }.distances(flat.uv * 6000.0);
        mix(Float3::ONE, vec3(0.033, 0.214, 0.604), smoothstep(0.0, 0.3, f2 - f1)).extend(1.0)
    }
}

varyings! {
    struct Placed { position: Float3 }
}

struct Ripples<'a> {
    stage: Stage<'a>,
    waves: Vec<Wave>,
    material: Material,
}

impl Shader for Ripples<'_> {
    type Varyings = Placed;

    fn vertex(&self, vertex: &Vertex) -> (Float4, Placed) {
        let rest = self.stage.transform(vertex).position(vertex.position());
        let position = rest + waves::offset(&self.waves, rest.xz());
        (self.stage.clip(position), Placed { position })
    }

    fn fragment(&self, &Placed { position }: &Placed, _: &Fragment) -> Float4 {
        let [along_x, along_z] = waves::partials(&self.waves, position.xz());
        let normal = normalize(float3(-along_x.y, 1.0, -along_z.y));
        let (view, surface) = (normalize(self.stage.to_viewer(position)), &self.material.surface);
        let mut color = Float3::from(self.stage.world.ambient * surface.color);
        for light in &self.stage.world.lights {
            let (to_light, light) = light.arriving(position);
            let highlight = pow(saturate(dot(normal, normalize(to_light + view))), 32.0);
            color += light * (max(dot(normal, to_light), 0.0) * surface.color + highlight * surface.specular);
        }
        color.extend(1.0)
    }
}

pub fn beside_the_built_in(_: &Path) -> Result {
    heading(&["Scene", "Built in", "Your own", "Ratio"]);
    let open = |name| Scene::open(root().join("benches/scenes").join(name));
    let (cells, lights) = (open("tiny-cells.toml")?, open("three-lights.toml")?);
    let own_ripples = lights.frame_replacing("main", |standard| {
        let material = standard.material().clone();
        Ripples { stage: standard.stage, waves: material.waves.clone(), material }
    })?;
    let own_cells = cells.frame_replacing("main", |standard| Cells(standard.stage))?;
    for (name, frames) in
        [("tiny-cells", [cells.frame(), own_cells]), ("three-lights", [lights.frame(), own_ripples])]
    {
        let (mut renderer, mut images): (Renderer, [Image; 2]) = Default::default();
        let built_in = median(|| renderer.render_into(&frames[0], &mut images[0]))?;
        let own = median(|| renderer.render_into(&frames[1], &mut images[1]))?;
        assert!(
            images[0].iter().zip(images[1].iter()).all(|(a, b)| a.abs_diff(*b) <= 1),
            "{name} is another effect"
        );
        println!("| {name} | {built_in:.2} ms | {own:.2} ms | {:.2} |", own / built_in);
    }
    Ok(())
}
