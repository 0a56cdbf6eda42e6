//! Your own shader in the live window: `cargo run --release --example window`. Press H there for the keys.

use goldrast::prelude::*;
use goldrast::viewer::Viewer;

varyings! {
    struct Surface {
        normal: Float3,
    }
}

struct Rings {
    clip_from_world: Mat4,
    time: f32,
}

impl Shader for Rings {
    type Varyings = Surface;

    fn vertex(&self, vertex: &Vertex) -> (Float4, Surface) {
        (self.clip_from_world * vertex.position().extend(1.0), Surface { normal: vertex.normal() })
    }

    fn fragment(&self, surface: &Surface, fragment: &Fragment) -> Float4 {
        let normal = normalize(surface.normal);
        let ring = smoothstep(-0.3, 0.3, sin(normal.y * 20.0 + normal.x * 8.0 - self.time * 3.0));
        // A click shows this value, and so does the first debug view.
        fragment.note("ring", ring);
        let light = saturate(dot(normal, float3(0.48, 0.64, 0.6))) + 0.05;
        (mix(float3(0.02, 0.1, 0.3), float3(1.0, 0.6, 0.1), ring) * light).extend(1.0)
    }
}

fn main() -> goldrast::Result<()> {
    let ball = Mesh::new(&Geometry::sphere(2.0, 96))?;
    // An empty scene gives the window its size, camera and time.
    Viewer::new("rings", Scene::parse("", ".")?).views(["ring"]).run_with(|scene| {
        let aspect = f64::from(scene.width) / f64::from(scene.height);
        let clip_from_world = scene.camera.clip_from_world(aspect).as_mat4();
        let mut frame = scene.empty_frame();
        frame.draw(&ball, Rings { clip_from_world, time: scene.time as f32 });
        Ok(frame)
    })
}
