//! A first triangle: `cargo run --example triangle`

use goldrast::prelude::*;

varyings! {
    struct Corner { color: Float4 }
}

struct Rainbow;

impl Shader for Rainbow {
    type Varyings = Corner;

    fn vertex(&self, vertex: &Vertex) -> (Float4, Corner) {
        (vertex.position().extend(1.0), Corner { color: vertex.color() })
    }

    fn fragment(&self, corner: &Corner, _: &Fragment) -> Float4 {
        corner.color
    }
}

fn main() -> goldrast::Result<()> {
    let mesh = Mesh::new(&Geometry {
        positions: vec![vec3(-0.8, -0.7, 0.5), vec3(0.8, -0.7, 0.5), vec3(0.0, 0.8, 0.5)],
        colors: Vec3::AXES.map(|color| color.extend(1.0)).to_vec(),
        triangles: vec![[0, 1, 2]],
        ..Geometry::default()
    })?;
    let mut frame = Frame::new(512, 512);
    frame.draw(&mesh, Rainbow);
    goldrast::save(frame.render()?, "triangle.png")
}
