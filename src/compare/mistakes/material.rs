//! Mistakes that amount to another material.

use super::Trials;
use super::patterns::{IMPRECISE_TIME, LARGE_TIME};
use crate::effects::voronoi::{Hash, Metric, Search};
use crate::effects::waves::Wave;
use crate::material::{Field, Layout, Material, Normals, Paint, Source, VoronoiSource};
use crate::math::srgb;
use glam::{Vec3, vec3};

pub const LINEARISE: &str =
    "A colour picker's numbers are sRGB: decode them to linear light before they reach the shader.";
pub const PADDING: &str =
    "A float3 is aligned to 16 bytes in a uniform block. Make the host's struct match the shader's.";
/// A vector that is read one float late, ending with a likely neighbour, or one float early.
pub const SHIFTS: [fn(Vec3) -> Vec3; 3] =
    [|v| vec3(v.y, v.z, 0.0), |v| vec3(v.y, v.z, 1.0), |v| vec3(0.0, v.x, v.y)];

pub const UNDECODED: [fn(Vec3) -> Vec3; 2] = [unlinearised, as_picked];

pub fn unlinearised(color: Vec3) -> Vec3 {
    color.as_dvec3().map(srgb::encode).as_vec3()
}

/// The same, but only for a colour that was written as `"#rrggbb"`.
pub fn as_picked(color: Vec3) -> Vec3 {
    let codes = unlinearised(color) * 255.0;
    if codes.abs_diff_eq(codes.round(), 1e-3) { codes / 255.0 } else { color }
}

/// Calls `visit` with each part of a field that is not a sum or a product.
pub fn leaves(field: &mut Field, visit: &mut dyn FnMut(&mut Field)) {
    match &mut field.source {
        Source::Sum(parts) | Source::Product(parts) => parts.iter_mut().for_each(|part| leaves(part, visit)),
        _ => visit(field),
    }
}

pub fn each_leaf(material: &mut Material, visit: &mut dyn FnMut(&mut Field)) {
    material.fields_mut().for_each(|field| leaves(field, visit));
}

/// Changes every Voronoi field, and returns whether any is now different.
pub fn each_voronoi(material: &mut Material, change: impl Fn(&mut VoronoiSource)) -> bool {
    let mut changed = false;
    each_leaf(material, &mut |field| {
        if let Source::Voronoi(source) = &mut field.source {
            let before = *source;
            change(source);
            changed |= before != *source;
        }
    });
    changed
}

pub fn layouts(material: &mut Material) -> impl Iterator<Item = &mut Layout> {
    material.maps_mut().map(|maps| &mut maps.layout)
}

pub fn try_all(trials: &mut Trials) {
    normals(trials);
    cells(trials);
    waves(trials);
    colors(trials);
    trials.materials(
        "cut-outs are not discarded",
        "Discard where alpha is below the cutoff.",
        |_, material| material.alpha.cutoff.take().is_some(),
    );
    trials.materials(
        "vertex colours are ignored",
        "Multiply the albedo and the alpha by them.",
        |_, material| std::mem::take(&mut material.vertex_colors),
    );
    trials.materials(
        "bombing's rotation matrix is transposed: built from rows in place of columns",
        super::models::ROWS,
        |_, material| {
            let turned = layouts(material).filter_map(|layout| match layout {
                Layout::BombedFromAbove(bombing) | Layout::BombedInUv(bombing) => Some(bombing),
                Layout::Tiled { .. } => None,
            });
            turned.map(|bombing| bombing.rotation = -bombing.rotation).count() > 0
        },
    );
}

fn normals(trials: &mut Trials) {
    let kinds = [
        (
            Normals::Mesh,
            "displaced vertices keep their old normals",
            "Bend the normal by the displacement's slope, in each pixel.",
        ),
        (
            Normals::Derivative,
            "normals are faceted, from screen derivatives",
            "Interpolate the mesh's normal, as the material asks.",
        ),
    ];
    for (kind, name, fix) in kinds {
        trials.materials(name, fix, |_, material| {
            let displaced = !material.waves.is_empty() || !material.displace.is_empty();
            (displaced || kind != Normals::Mesh)
                && std::mem::replace(&mut material.normals, kind) != kind
                && !material.unlit
        });
    }
}

fn cells(trials: &mut Trials) {
    let mut voronoi = |name, fix, change: fn(&mut VoronoiSource)| {
        trials.materials(name, fix, |_, material| each_voronoi(material, change));
    };
    let (squared, root) =
        ("Voronoi distances are squared", "Take the square root of each distance after the search.");
    voronoi(squared, root, |source| source.squared = true);
    // Only a Euclidean search has a root to forget.
    voronoi(squared, root, |source| source.squared |= source.cells.metric == Metric::Euclidean);
    voronoi(
        "the Voronoi search has a distance cap of 1",
        "Start the search with distances far above 1, so that there is no distance cap.",
        |source| {
            source.cells.max_distance = 1.0;
        },
    );
    let hash = "Use the integer hash in ports/, which is the same on every GPU.";
    voronoi("the cells come from the sine hash", hash, |source| source.cells.hash = Hash::Sine);
    let search = "Search as many squares as the scene asks for: an exact search looks two away, or three with Manhattan.";
    voronoi("the Voronoi search covers only 3x3 squares", search, |source| {
        source.cells.search = Search::ThreeByThree
    });
    voronoi("the Voronoi search covers only 2x2 squares", search, |source| {
        source.cells.search = Search::TwoByTwo
    });
    let metric = "Measure distances with the scene's metric.";
    voronoi("Voronoi distances are Euclidean", metric, |source| source.cells.metric = Metric::Euclidean);
    voronoi("Voronoi distances are Manhattan", metric, |source| source.cells.metric = Metric::Manhattan);
    voronoi("Voronoi distances are Chebyshev", metric, |source| source.cells.metric = Metric::Chebyshev);
    // Each stage may have a search of its own.
    for in_vertices in [false, true] {
        trials.materials(squared, root, |_, material| {
            let Material { paint, displace, .. } = material.clone();
            let has_both = !paint.is_empty() && !displace.is_empty();
            let changed = has_both && each_voronoi(material, |source| source.squared = true);
            if in_vertices {
                material.paint = paint;
            } else {
                material.displace = displace;
            }
            changed
        });
    }
}

fn waves(trials: &mut Trials) {
    let Some(scene) = &trials.base.scene else { return };
    if scene.time.abs() >= LARGE_TIME && trials.scope.is_none() {
        let (name, fix) = IMPRECISE_TIME;
        let rounded = scene.time as f32;
        trials.scene(name, fix, |scene| scene.time = rounded.into());
        trials.materials(name, fix, |_, material| {
            for Wave { phase, .. } in &mut material.waves {
                phase.angle =
                    f64::from(rounded * phase.speed as f32 + phase.angle as f32) - scene.time * phase.speed;
            }
            !material.waves.is_empty()
        });
    }
    trials.materials(
        "a wave's direction is not normalised",
        "Normalise each wave's direction before using it.",
        |index, material| lengthen_waves(material, &scene.lengths.waves[index]),
    );
}

/// Gives each wave's direction the length that it had in the file, and returns whether there is any.
pub fn lengthen_waves(material: &mut Material, lengths: &[f32]) -> bool {
    material.waves.iter_mut().zip(lengths).map(|(wave, length)| wave.direction *= length).count() > 0
}

fn stops<'a>(paint: &'a mut [Paint], glow: &'a mut [Paint]) -> impl Iterator<Item = &'a mut Vec3> {
    paint.iter_mut().chain(glow).flat_map(|paint| &mut paint.stops).map(|stop| &mut stop.1)
}

pub fn every_color(Material { paint, glow, surface, .. }: &mut Material) -> Vec<&mut Vec3> {
    stops(paint, glow).chain([&mut surface.color, &mut surface.specular]).collect()
}

fn colors(trials: &mut Trials) {
    let changes = UNDECODED.map(|change| ("is not linearised", LINEARISE, change));
    let shifts = SHIFTS.map(|shift| ("is shifted by one float, as by uniform padding", PADDING, shift));
    type Colors = fn(&mut Material) -> Vec<&mut Vec3>;
    let groups: [(_, Colors); 4] = [
        ("the material's colour", |material| vec![&mut material.surface.color]),
        ("the specular colour", |material| vec![&mut material.surface.specular]),
        ("the colour of cells and ramps", |material| {
            stops(&mut material.paint, &mut material.glow).collect()
        }),
        ("every colour of the material", every_color),
    ];
    for (what, fix, change) in changes.into_iter().chain(shifts) {
        for (name, group) in groups {
            trials.materials(&format!("{name} {what}"), fix, |index, material| {
                let changed = group(material)
                    .into_iter()
                    .map(|color| !std::mem::replace(color, change(*color)).abs_diff_eq(*color, 1e-4));
                changed.filter(|&changed| changed).count() > 0 && index > 0
            });
        }
    }
}
