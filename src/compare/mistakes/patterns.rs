//! Mistakes that cannot be drawn, because each driver or author makes them differently. They are known by
//! where the error lies, and by what it looks like there.

use super::material::{each_leaf, each_voronoi, layouts};
use crate::compare::area::{difference, pixels};
use crate::compare::raw_view;
use crate::material::{Layout, Source};
use crate::report::Cause;
use crate::{Image, Result, Scene};
use image::GrayImage;

/// The share of the error that must lie where a cause says.
const CONFINED: f64 = 0.95;

pub fn recognise(
    scene: &Scene,
    reference: &Image,
    capture: &Image,
    excess: &GrayImage,
) -> Result<Option<Cause>> {
    for (cell_view, presence_view) in [("voronoi-cell", "f2"), ("bombing-cell", "bombing-weights")] {
        let (cells, presence) = (raw_view(scene, cell_view)?, raw_view(scene, presence_view)?);
        let has_cells: Vec<_> = presence.pixels().map(|pixel| pixel[0] + pixel[1] + pixel[2] > 0.0).collect();
        let lowest: Vec<_> = cells.pixels().map(|cell| cell[0].min(cell[1])).collect();
        // The share of all the error, and the share of wrong pixels, among the cells that `chosen` picks.
        let tally = |chosen: fn(f32) -> bool| {
            let within =
                excess.iter().zip(&has_cells).zip(&lowest).filter(|((_, has), cell)| **has && chosen(**cell));
            let [count, wrong, error] = within.fold([0.0; 3], |[count, wrong, error], ((&excess, _), _)| {
                [count + 1.0, wrong + f64::from(excess > 0), error + f64::from(excess)]
            });
            (
                count / excess.len() as f64,
                wrong / count,
                error / excess.iter().map(|&excess| f64::from(excess)).sum::<f64>(),
            )
        };
        // A cell's search reaches into the squares around it.
        let ((_, negative_wrong, negative_error), (positive_share, positive_wrong, _)) =
            (tally(|cell| cell < 2.0), tally(|cell| cell >= 2.0));
        if negative_error > CONFINED
            && positive_share > 0.002
            && positive_wrong < 0.1 * negative_wrong
            && negative_wrong > 0.01
        {
            return Ok(Some(Cause {
                name: "cells are wrong at negative coordinates: fmod, % or truncation, or a cast to unsigned".to_owned(),
                fix: "Take the cell with floor and the rest with p − floor(p). Cast to a signed integer before an unsigned one.".to_owned(),
                explains: negative_error as f32,
            }));
        }
        let (_, _, error) = tally(|_| true);
        if error > CONFINED && is_another_pattern(scene, reference, capture, cell_view == "voronoi-cell")? {
            return Ok(Some(Cause {
                name: "the random pattern is another one, as from a sine hash".to_owned(),
                fix: "Use the integer hash in ports/, with the scene's seed. It is the same on every GPU."
                    .to_owned(),
                explains: error as f32,
            }));
        }
    }
    Ok(None)
}

/// Whether the capture is as far from the reference as another seed is, and has the same colours overall.
fn is_another_pattern(scene: &Scene, reference: &Image, capture: &Image, voronoi: bool) -> Result<bool> {
    let distance = |a: &Image, b: &Image| {
        pixels(a).iter().zip(pixels(b)).map(|(a, b)| f64::from(difference(a, b))).sum::<f64>()
    };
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
            } else {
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
