//! Replaces a scene's material with a shader that draws a Julia set in each Voronoi cell.
//!
//! `cargo run --example custom_shader`

use goldrast::effects::voronoi::Voronoi;
use goldrast::material::Stage;
use goldrast::prelude::*;

varyings! {
    struct Ground { position: Float2 }
}

struct Fractals<'a> {
    stage: Stage<'a>,
    cells: Voronoi,
}

impl Shader for Fractals<'_> {
    type Varyings = Ground;

    fn vertex(&self, vertex: &Vertex) -> (Float4, Ground) {
        let position = self.stage.transform(vertex).position(vertex.position());
        (self.stage.clip(position), Ground { position: position.xz() })
    }

    fn fragment(&self, ground: &Ground, fragment: &Fragment) -> Float4 {
        let [nearest, second] = self.cells.nearest(ground.position * 0.4);
        let (sine, cosine) = sin_cos(1.2 + nearest.random * 1.8);
        let constant = float2(cosine, sine) * 0.7885;

        // Each lane leaves the loop when its own orbit escapes.
        let (_, steps) = repeat_while(
            48,
            (nearest.offset * 3.0, Float::ZERO),
            |(z, _)| dot(z, z).lt(4.0),
            |(z, steps)| (rotate(z, z) + constant, steps + 1.0),
        );
        fragment.note("steps", steps / 48.0);

        let color = mix(vec3(0.0, 0.01, 0.05), vec3(1.0, 0.6, 0.15), pow(steps / 48.0, 1.2));
        let gap = second.distance - nearest.distance;
        mix(Float3::ONE, color, smoothstep(0.0, 0.03, gap)).extend(1.0)
    }
}

fn main() -> goldrast::Result<()> {
    let mut scene = Scene::open("voronoi")?;
    (scene.width, scene.height) = (1280, 720);
    let cells = Voronoi { jitter: 0.6, ..Voronoi::default() };
    let frame = scene.frame_replacing("cells", |standard| Fractals { stage: standard.stage, cells })?;
    goldrast::save(frame.render()?, "custom_shader.png")
}
