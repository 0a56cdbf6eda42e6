//! Mistakes that cannot be drawn, because each driver or author makes them differently. They are known by
//! where the error lies, and by what it looks like there.

use super::material::{each_leaf, each_voronoi, layouts};
use crate::compare::area::{difference, pixels};
use crate::compare::{materials_shown, raw_view};
use crate::material::{Field, Layout, Material, Source, Space};
use crate::report::Cause;
use crate::{Image, Result, Scene};
use image::GrayImage;

/// The share of the error that must lie where a cause says.
const CONFINED: f64 = 0.95;

const NEGATIVE: (&str, &str) = (
    "cells are wrong at negative coordinates: fmod, % or truncation, or a cast to unsigned",
    "Take the cell with floor and the rest with p − floor(p). Cast to a signed integer before an unsigned one.",
);
/// From this many seconds on, an `f32` time can be coarse enough to show.
const LARGE_TIME: f64 = 1e3;
const IMPRECISE_TIME: (&str, &str) = (
    "a large time value has lost its precision in f32",
    "Reduce time·speed to one turn, or to a whole cell and a fraction, in double precision before it reaches the shader.",
);
const OTHER_HASH: (&str, &str) = (
    "the random pattern is another one, as from a sine hash",
    "Use the integer hash in ports/, with the scene's seed. It is the same on every GPU.",
);

pub fn recognise(
    scene: &Scene,
    reference: &Image,
    capture: &Image,
    excess: &GrayImage,
) -> Result<Option<Cause>> {
    if let Some(cause) = imprecise_time(scene, reference, capture, excess)? {
        return Ok(Some(cause));
    }
    if !scene.materials.iter().any(|(_, material)| has_cells(material)) {
        return Ok(None);
    }
    let shown = materials_shown(scene)?;
    let mut tallies = vec![(0, 0); scene.materials.len()];
    for (material, &excess) in
        shown.iter().zip(excess.iter()).filter_map(|(material, excess)| Some(((*material)?, excess)))
    {
        tallies[material] = (tallies[material].0 + usize::from(excess > 0), tallies[material].1 + 1);
    }
    // The right pixels of a material that is right everywhere would say nothing of positive cells.
    let is_suspect = |material: usize| tallies[material].0 * 100 > tallies[material].1;
    // A period would hide which cells are negative.
    let mut unwrapped = scene.clone();
    for (_, material) in &mut unwrapped.materials {
        each_voronoi(material, |source| source.cells.period = None);
    }
    let voronoi = lower_cell_numbers(&unwrapped, "voronoi-cell", "f2")?;
    let bombing = lower_cell_numbers(&unwrapped, "bombing-cell", "bombing-weights")?;
    let displacing = lower_displacing_cell_numbers(scene)?;
    // One hash or one floor often serves several.
    for kinds in [[true, false, false], [false, true, false], [false, false, true], [true; 3]] {
        let lowest = |index: usize| {
            let numbers = [voronoi[index], bombing[index], displacing[index]].into_iter().zip(kinds);
            numbers.filter_map(|(number, counts)| number.filter(|_| counts)).reduce(f32::min)
        };
        // The excess of each pixel that has cells, the lowest of its cells' numbers, and whether it is a suspect's.
        let all = excess.iter().zip(&shown).enumerate();
        let points: Vec<_> = all
            .filter_map(|(index, (&excess, &material))| {
                Some((excess, lowest(index)?, material.is_some_and(is_suspect)))
            })
            .collect();
        let total: f64 = excess.iter().map(|&excess| f64::from(excess)).sum();
        let error_below = |limit: f32| {
            points.iter().filter(|point| point.1 < limit).map(|point| f64::from(point.0)).sum::<f64>() / total
        };
        // How many of the suspects' pixels are on one side of zero, and the share of them that is wrong.
        let side = |negative: bool| {
            let own = points.iter().filter(|point| point.2 && (point.1 < 0.0) == negative);
            (own.clone().count(), own.clone().filter(|point| point.0 > 0).count() as f64 / own.count() as f64)
        };
        let ((_, negative_wrong), (positive_count, positive_wrong)) = (side(true), side(false));
        // A search, or a tap, reaches into the squares around its own.
        let (near_negative, anywhere) = (error_below(2.0), error_below(f32::INFINITY));
        let is_control = positive_count > excess.len() / 500;
        let cause = |parts: &[(&str, &str)], explains: f64| {
            let (names, fixes): (Vec<_>, Vec<_>) = parts.iter().copied().unzip();
            Ok(Some(Cause {
                name: names.join("; or else "),
                fix: fixes.join(" "),
                explains: explains as f32,
            }))
        };
        if near_negative > CONFINED
            && is_control
            && negative_wrong > 0.03
            && positive_wrong < 0.5 * negative_wrong
        {
            return cause(&[NEGATIVE], near_negative);
        }
        if anywhere > CONFINED
            && is_another_pattern(scene, reference, capture, [kinds[0] || kinds[2], kinds[1]])?
        {
            // With no positive cell in sight, the two look the same.
            return if is_control {
                cause(&[OTHER_HASH], anywhere)
            } else {
                cause(&[OTHER_HASH, NEGATIVE], anywhere)
            };
        }
    }
    Ok(None)
}

fn has_cells(material: &Material) -> bool {
    let mut leaves = material.colouring_fields().chain(material.shaping_fields()).flat_map(Field::leaves);
    leaves.any(|leaf| matches!(leaf.source, Source::Voronoi(_)))
        || material
            .maps()
            .any(|maps| matches!(maps.layout, Layout::BombedFromAbove(_) | Layout::BombedInUv(_)))
}

/// For each pixel that has such cells, the lower of its cell's column and row.
fn lower_cell_numbers(scene: &Scene, cell_view: &str, presence_view: &str) -> Result<Vec<Option<f32>>> {
    let (cells, presence) = (raw_view(scene, cell_view)?, raw_view(scene, presence_view)?);
    let both = cells.pixels().zip(presence.pixels());
    Ok(both
        .map(|(cell, present)| (present[0] + present[1] + present[2] > 0.0).then(|| cell[0].min(cell[1])))
        .collect())
}

/// The same for Voronoi cells that displace across the world, which no view shows if others paint.
fn lower_displacing_cell_numbers(scene: &Scene) -> Result<Vec<Option<f32>>> {
    let scales = scene.materials.iter().map(|(_, material)| {
        let mut leaves = material.shaping_fields().flat_map(|field| field.leaves());
        leaves
            .find(|leaf| leaf.space == Space::World && matches!(leaf.source, Source::Voronoi(_)))
            .map(|leaf| leaf.scale)
    });
    let scales: Vec<_> = scales.collect();
    let lower = |(position, material): (&image::Rgba<f32>, Option<usize>)| {
        Some((glam::vec2(position[0], position[2]) * scales[material?]?).floor().min_element())
    };
    let mut numbers = vec![None; scene.width as usize * scene.height as usize];
    // Other cells give another outline, which lies between those of the least and the greatest distance.
    for distance in [None, Some(0.0), Some(1.0)].into_iter().filter(|_| scales.iter().any(Option::is_some)) {
        let mut level = scene.clone();
        for (_, material) in &mut level.materials {
            each_leaf(material, &mut |field| {
                if let (Source::Voronoi(_), Some(distance)) = (&field.source, distance) {
                    (field.gain, field.bias) = (0.0, field.bias + field.gain * distance);
                }
            });
        }
        let (positions, shown) = (raw_view(&level, "position")?, materials_shown(&level)?);
        for (number, point) in numbers.iter_mut().zip(positions.pixels().zip(shown)) {
            *number = number.or(lower(point));
        }
    }
    Ok(numbers)
}

/// An `f32` time is wrong by some of its last bits, and each driver's sine adds errors of its own. So the error
/// lies where a few such steps of time change the picture, and is no larger than they make it.
fn imprecise_time(
    scene: &Scene,
    reference: &Image,
    capture: &Image,
    excess: &GrayImage,
) -> Result<Option<Cause>> {
    if scene.time.abs() < LARGE_TIME {
        return Ok(None);
    }
    let (mut moves, mut most) = (vec![false; excess.len()], 0.0f64);
    for steps in [-4.0, -1.0, -0.3, 0.3, 1.0, 4.0] {
        let mut later = scene.clone();
        later.time *= 1.0 + steps * f64::from(f32::EPSILON);
        let later = later.render()?;
        moves
            .iter_mut()
            .zip(pixels(&later).iter().zip(pixels(reference)))
            .for_each(|(moves, (a, b))| *moves |= a != b);
        most = most.max(distance(&later, reference));
    }
    let sum = |all: bool| {
        excess
            .iter()
            .zip(&moves)
            .filter(|(_, moves)| all || **moves)
            .map(|(&excess, _)| f64::from(excess))
            .sum::<f64>()
    };
    let (explains, (name, fix)) = (sum(false) / sum(true), IMPRECISE_TIME);
    let fits = explains > CONFINED && distance(capture, reference) < most;
    Ok(fits.then(|| Cause { name: name.to_owned(), fix: fix.to_owned(), explains: explains as f32 }))
}

fn distance(a: &Image, b: &Image) -> f64 {
    pixels(a).iter().zip(pixels(b)).map(|(a, b)| f64::from(difference(a, b))).sum()
}

/// Whether the capture is as far from the reference as another seed is, and has the same colours overall.
fn is_another_pattern(
    scene: &Scene,
    reference: &Image,
    capture: &Image,
    [voronoi, bombing]: [bool; 2],
) -> Result<bool> {
    // The whole scene may have the other hash, or just one material.
    for scope in std::iter::once(None).chain((1..scene.materials.len()).take(4).map(Some)) {
        let mut reseeded = scene.clone();
        for (_, (_, material)) in reseeded
            .materials
            .iter_mut()
            .enumerate()
            .filter(|(index, _)| scope.is_none_or(|scope| scope == *index))
        {
            if voronoi {
                each_voronoi(material, |source| source.cells.seed ^= 1);
                each_leaf(material, &mut |field| {
                    if let Source::Noise(noise) = &mut field.source {
                        noise.seed ^= 1;
                    }
                });
            }
            if bombing {
                for layout in layouts(material) {
                    if let Layout::BombedFromAbove(bombing) | Layout::BombedInUv(bombing) = layout {
                        (bombing.rotation, bombing.offset) = (-bombing.rotation, -bombing.offset);
                    }
                }
            }
        }
        let other = reseeded.render()?;
        let typical = distance(reference, &other);
        let as_far =
            [reference, &other].iter().all(|image| (distance(image, capture) / typical - 1.0).abs() < 0.25);
        if as_far
            && histogram_distance(reference, capture)
                < 2.0 * histogram_distance(reference, &other) + 0.1 * typical
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// How many codes green must move in all to turn one image's histogram into the other's.
fn histogram_distance(a: &Image, b: &Image) -> f64 {
    let mut surplus = [0i64; 256];
    for (a, b) in pixels(a).iter().zip(pixels(b)) {
        surplus[usize::from(a[1])] += 1;
        surplus[usize::from(b[1])] -= 1;
    }
    let carried = surplus.iter().scan(0, |carried, surplus| {
        *carried += surplus;
        Some(carried.abs() as f64)
    });
    carried.sum()
}
