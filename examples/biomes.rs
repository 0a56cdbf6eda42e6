//! Draws a biome map from plain Voronoi queries, as game logic would make them: `cargo run --example biomes`

use goldrast::effects::voronoi::Voronoi;
use goldrast::glam::{IVec2, vec2};
use goldrast::image::{Rgb, RgbImage};
use std::collections::HashMap;

const PIXELS_PER_CELL: f32 = 40.0;

fn is_sea(field: &Voronoi, cell: IVec2) -> bool {
    field.point(cell).length() > 4.5 + 3.0 * field.random_value(cell)
}

fn biome(field: &Voronoi, cell: IVec2) -> Rgb<u8> {
    let sea = is_sea(field, cell);
    let on_coast = field.neighbours(cell).iter().any(|&other| is_sea(field, other) != sea);
    Rgb(match (sea, on_coast, field.random_value(cell)) {
        (true, false, _) => [24, 64, 120],
        (true, true, _) => [56, 120, 168],
        (false, true, _) => [224, 204, 144],
        (false, false, ..0.5) => [112, 168, 72],
        (false, false, ..0.85) => [48, 112, 56],
        _ => [144, 136, 128],
    })
}

fn main() -> goldrast::Result<()> {
    let field = Voronoi { seed: 7, ..Voronoi::default() };
    let mut biomes = HashMap::new();
    let map = RgbImage::from_fn(720, 720, |x, y| {
        let p = (vec2(x as f32, y as f32) - 360.0) / PIXELS_PER_CELL;
        let cell = field.cell_at(p);
        let on_point = p.distance(field.point(cell)) < 2.0 / PIXELS_PER_CELL;
        if on_point { Rgb([16; 3]) } else { *biomes.entry(cell).or_insert_with(|| biome(&field, cell)) }
    });
    goldrast::save(map, "biomes.png")
}
