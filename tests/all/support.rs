//! What several test modules use.

use goldrast::glam::{DVec2, DVec3};
use goldrast::prelude::*;
use goldrast::{Image, Renderer};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::path::{Path, PathBuf};

pub fn cases(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).to_owned()
}

/// A scene whose texture paths start at the project's `scenes`.
pub fn scene(text: &str) -> Scene {
    let scene = Scene::parse(text, root().join("scenes")).unwrap();
    assert_eq!(scene.warnings(), [] as [&str; 0]);
    scene
}

pub fn linear(frame: &Frame) -> Image<f32> {
    Renderer::new().render(frame).unwrap()
}

/// The raw values of a debug view.
pub fn view(scene: &Scene, name: &str) -> Image<f32> {
    linear(&Frame { view: Some(name.to_owned()), ..scene.frame() })
}

pub fn rgb(image: &Image<f32>, x: u32, y: u32) -> Vec3 {
    Vec4::from(image[(x, y)].0).truncate()
}

pub fn largest_difference(a: &Image<f32>, b: &Image<f32>) -> f32 {
    a.iter().zip(b.iter()).map(|(a, b)| (a - b).abs()).max_by(f32::total_cmp).unwrap()
}

/// A square picture of the XZ plane from −`half` to `half`, with +X to the right and +Z down.
pub fn from_above(side: u32, half: f32) -> String {
    format!(
        "image = {{ width = {side}, height = {side} }}\n\
         camera = {{ position = [0, 20, 0], up = [0, 0, -1], projection = 'orthographic', size = {half} }}\n"
    )
}

/// One random point in each lane.
pub fn points(reach: f32) -> impl Strategy<Value = Float2> {
    // Batches that span one cell, a few and many take different paths.
    let spread = prop_oneof![Just(0.05f32), Just(0.8), Just(reach)];
    ([-reach..reach, -reach..reach], spread, prop::collection::vec([-1.0f32..1.0, -1.0f32..1.0], LANES))
        .prop_map(|(centre, spread, offsets)| {
            Float2::from_fn(|lane| Vec2::from(centre) + Vec2::from(offsets[lane]) * spread)
        })
}

/// pcg3d, from its paper.
pub fn pcg3d_reference(x: i32, y: i32, index: u32) -> DVec3 {
    let mut v = [x as u32, y as u32, index]
        .map(|v| std::num::Wrapping(v.wrapping_mul(1_664_525).wrapping_add(1_013_904_223)));
    for round in 0..2 {
        for i in 0..3 {
            v[i] += v[(i + 1) % 3] * v[(i + 2) % 3];
        }
        v = v.map(|v| if round == 0 { v ^ (v >> 16) } else { v >> 8 });
    }
    DVec3::from(v.map(|v| f64::from(v.0) / 16_777_216.0))
}

/// Triangles whose vertices have clip-space positions and colours.
pub fn clip_mesh(vertices: &[(Vec4, Vec4)], triangles: Vec<[u32; 3]>) -> Mesh {
    let (clip, colors) = vertices.iter().copied().unzip();
    Mesh::new(&Geometry {
        positions: vec![Vec3::ZERO; vertices.len()],
        custom: vec![clip],
        colors,
        triangles,
        ..Geometry::default()
    })
    .unwrap()
}

pub fn separate_triangles(vertices: &[(Vec4, Vec4)]) -> Mesh {
    clip_mesh(vertices, (0..vertices.len() as u32 / 3).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect())
}

/// The clip-space position of a point that is given in pixels.
pub fn at_pixel(pixel: DVec2, size: [u32; 2], depth: f32, w: f32) -> Vec4 {
    let ndc = (2.0 * pixel / DVec2::from(size.map(f64::from)) - 1.0).as_vec2();
    vec4(ndc.x, -ndc.y, depth, 1.0) * w
}

varyings! {
    pub struct Colored { pub color: Float4 }
}

/// Draws a [`clip_mesh`], with a function of its colour as the fragment stage.
pub struct Direct<F>(pub F);

impl<F: Fn(Float4, &Fragment) -> Float4 + Sync> Shader for Direct<F> {
    type Varyings = Colored;

    fn vertex(&self, vertex: &Vertex) -> (Float4, Colored) {
        (vertex.custom(0), Colored { color: vertex.color() })
    }

    fn fragment(&self, varyings: &Colored, fragment: &Fragment) -> Float4 {
        self.0(varyings.color, fragment)
    }
}

pub fn vertex_color(color: Float4, _: &Fragment) -> Float4 {
    color
}

/// The slow, obviously right rasterizer. Positions are in 1/256 pixel, with y down.
pub mod oracle {
    pub type Point = [i128; 2];

    pub fn edge(a: Point, b: Point, p: Point) -> i128 {
        (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0])
    }

    /// The top-left rule is the same as moving the sample a little right, and much less down.
    pub fn covers(triangle: [Point; 3], sample: Point) -> bool {
        const FINE: i128 = 1 << 30;
        let [a, b, c] = triangle;
        let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| {
            (edge(from, to, sample) * FINE * FINE - (to[1] - from[1]) * FINE + (to[0] - from[0])).signum()
        });
        edge(a, b, c) != 0 && sides == [edge(a, b, c).signum(); 3]
    }

    pub fn samples(x: u32, y: u32, four: bool) -> Vec<Point> {
        let eighths: &[Point] = if four { &[[3, 1], [7, 3], [1, 5], [5, 7]] } else { &[[4, 4]] };
        eighths
            .iter()
            .map(|[right, down]| [i128::from(x) * 256 + right * 32, i128::from(y) * 256 + down * 32])
            .collect()
    }
}

pub fn samples(four: bool) -> goldrast::Samples {
    if four { goldrast::Samples::Four } else { goldrast::Samples::One }
}
