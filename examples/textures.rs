//! Makes the textures of the built-in scenes from periodic noise and Voronoi fields, so that they tile.
//!
//! `cargo run --example textures -- [FOLDER]`

use goldrast::effects::noise::Noise;
use goldrast::effects::ramp::ramp;
use goldrast::effects::voronoi::Voronoi;
use goldrast::image::{ImageBuffer, Rgb, Rgba};
use goldrast::prelude::*;
use goldrast::{Renderer, Result, save};
use std::path::{Path, PathBuf};

/// Gives the linear colour at each UV in x, y and z, and the height, in units of UV, in w.
type Pattern = fn(Float2) -> Float4;

fn noise(uv: Float2, period: u32, octaves: u32, seed: u32) -> Float {
    Noise { octaves, seed, period: Some(period), ..Noise::default() }.value_and_gradient(uv * period as f32).0
}

fn cells(period: u32, seed: u32) -> Voronoi {
    Voronoi { period: Some(period), seed, ..Voronoi::default() }
}

fn water(uv: Float2) -> Float4 {
    let drift = float2(noise(uv, 4, 2, 1), noise(uv, 4, 2, 2)) * 0.12;
    Float3::ONE.extend(noise(uv + drift, 8, 4, 3) * 0.075)
}

fn pebbles(uv: Float2) -> Float4 {
    let bent = uv + float2(noise(uv, 16, 2, 4), noise(uv, 16, 2, 5)) * 0.03;
    let [first, second] = cells(9, 1).nearest(bent * 9.0);
    let dome =
        smoothstep(0.02, 0.45, second.distance - first.distance) * smoothstep(0.95, 0.2, first.distance);
    let (grain, stone) = (noise(uv, 32, 3, 6), smoothstep(0.03, 0.2, dome));
    let rock = ramp(
        &[(0.0, vec3(0.2, 0.17, 0.14)), (0.6, vec3(0.42, 0.34, 0.25)), (1.0, vec3(0.5, 0.48, 0.45))],
        first.random,
    );
    (mix(vec3(0.09, 0.06, 0.035), rock, stone) * (0.45 + 1.1 * grain)).extend(dome * 0.025 + grain * 0.006)
}

fn grass(uv: Float2) -> Float4 {
    let (patches, blades) = (noise(uv, 3, 4, 7), noise(uv, 48, 2, 8));
    let green =
        [(0.3, vec3(0.03, 0.1, 0.012)), (0.52, vec3(0.1, 0.23, 0.025)), (0.68, vec3(0.27, 0.29, 0.06))];
    let [flower] = cells(14, 2).nearest(uv * 14.0);
    let petal =
        smoothstep(0.17, 0.1, flower.distance) * step(0.72, flower.random) * smoothstep(0.53, 0.45, patches);
    let bloom = select(flower.random.gt(0.88), vec3(0.9, 0.65, 0.04), vec3(0.85, 0.85, 0.8));
    mix(ramp(&green, patches) * (0.2 + 1.6 * blades), bloom, petal).extend(blades * 0.009 + patches * 0.05)
}

fn rust(uv: Float2) -> Float4 {
    let (flakes, pits) = (noise(uv, 6, 5, 9), noise(uv, 40, 2, 10));
    let colors =
        [(0.3, vec3(0.05, 0.018, 0.01)), (0.5, vec3(0.24, 0.065, 0.018)), (0.7, vec3(0.5, 0.19, 0.04))];
    (ramp(&colors, flakes) * (0.5 + pits)).extend(flakes * 0.04 + pits * 0.01)
}

/// Red grows with u and green with v, so a flip or a swap shows.
fn grid(uv: Float2) -> Float4 {
    let square = floor(uv * 8.0);
    (float3((square.x + 1.0) / 8.0, (square.y + 1.0) / 8.0, 0.25) * (0.3 + 0.65 * modulo(square.sum(), 2.0)))
        .extend(0.0)
}

fn hills(uv: Float2) -> Float4 {
    Float4::from(saturate((noise(uv, 3, 3, 11) - 0.5) * 1.6 + 0.5))
}

/// A leaf along v, with its outline in w.
fn leaf(uv: Float2) -> Float4 {
    let (across, along) = (abs(uv.x - 0.5), saturate(uv.y * 1.1 - 0.05));
    let width = along * (1.0 - along) * (2.2 - 1.2 * along) + 0.02 * fract(along * 9.0) - 0.02;
    let vein = smoothstep(0.02, 0.005, min(across, abs(fract((along - across) * 6.0) - 0.5) * 0.25));
    mix(vec3(0.08, 0.3, 0.03), vec3(0.4, 0.55, 0.12), vein).extend(smoothstep(0.015, -0.015, across - width))
}

struct Painter<F>(F);

impl<F: Fn(Float2) -> Float3 + Sync> Shader for Painter<F> {
    type Varyings = ();

    fn vertex(&self, vertex: &Vertex) -> (Float4, ()) {
        (vertex.position().extend(1.0), ())
    }

    fn fragment(&self, _: &(), fragment: &Fragment) -> Float4 {
        let from_top = fragment.position() / fragment.resolution();
        self.0(float2(from_top.x, 1.0 - from_top.y)).extend(1.0)
    }
}

fn paint(quad: &Mesh, side: u32, color: impl Fn(Float2) -> Float3 + Send + Sync + 'static) -> Frame<'_> {
    let mut frame = Frame::new(side, side);
    frame.draw(quad, Painter(color));
    frame
}

/// Data is saved as it is, not encoded as sRGB.
fn save_data(frame: &Frame, path: &Path) -> Result<()> {
    let data = Renderer::new().render::<f32>(frame)?;
    let codes = |x, y| Rgb([0, 1, 2].map(|channel| (data[(x, y)][channel] * 255.0 + 0.5) as u8));
    save(ImageBuffer::from_fn(frame.width, frame.height, codes), path)
}

fn normal(pattern: Pattern, uv: Float2) -> Float3 {
    const STEP: f32 = 1.0 / 512.0;
    let fall = |step: Vec2| pattern(uv - step).w - pattern(uv + step).w;
    normalize(float3(fall(Vec2::X * STEP), fall(Vec2::Y * STEP), 2.0 * STEP)) * 0.5 + 0.5
}

fn main() -> Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).unwrap_or("scenes/textures".into()));
    let quad = Mesh::new(&Geometry::quad(2.0, 1))?;
    let colored: [(_, _, Pattern); 4] =
        [("pebbles", 256, pebbles), ("grass", 256, grass), ("rust", 256, rust), ("grid", 96, grid)];
    for (name, side, pattern) in colored {
        save(paint(&quad, side, move |uv| pattern(uv).xyz()).render()?, folder.join(format!("{name}.png")))?;
    }
    let bumpy: [(_, Pattern); 4] = [("pebbles", pebbles), ("grass", grass), ("rust", rust), ("water", water)];
    for (name, pattern) in bumpy {
        save_data(
            &paint(&quad, 256, move |uv| normal(pattern, uv)),
            &folder.join(format!("{name}-normal.png")),
        )?;
    }
    save_data(&paint(&quad, 64, |uv| hills(uv).xyz()), &folder.join("hills.png"))?;
    let color = paint(&quad, 64, |uv| leaf(uv).xyz()).render()?;
    let alpha = Renderer::new().render::<f32>(&paint(&quad, 64, |uv| leaf(uv).w.into()))?;
    let texel = |x, y| {
        let [r, g, b, _] = color[(x, y)].0;
        Rgba([r, g, b, (alpha[(x, y)][0] * 255.0 + 0.5) as u8])
    };
    save(ImageBuffer::from_fn(64, 64, texel), folder.join("leaf.png"))?;
    let mut periodic = Scene::open("voronoi-period")?;
    (periodic.width, periodic.height) = (128, 128);
    save(periodic.bake("cracks", None)?.quantized::<u16>(), folder.join("cracks.png"))
}
