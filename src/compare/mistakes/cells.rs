//! Where the error lies among a scene's cells.

use super::material::{each_leaf, each_voronoi};
use crate::compare::{materials_shown, raw_view, shrunk};
use crate::material::{Field, Layout, Material, Source, Space};
use crate::{Result, Scene};

/// Which cells count, of Voronoi that paints, bombing, and Voronoi that displaces. One hash or floor often serves all.
pub const KINDS: [[bool; 3]; 4] =
    [[true, false, false], [false, true, false], [false, false, true], [true; 3]];

/// How the error lies among the pixels that have some kinds of cells.
pub struct Spread {
    /// The share of the error that is in them, and that is in or beside negative cells.
    pub anywhere: f64,
    pub near_negative: f64,
    /// Whether enough positive cells are in sight to tell from, and whether they are far more often right.
    pub has_control: bool,
    pub spares_positive: bool,
}

/// The [`Spread`] for Voronoi cells that paint, for bombing, for those that displace, and for all.
pub fn spreads(scene: &Scene, excess: &[u8]) -> Result<[Spread; 4]> {
    let (mut scene, places) = shrunk(scene);
    let excess: Vec<_> = places.into_iter().map(|place| excess[place]).collect();
    let shown = materials_shown(&scene)?;
    let mut tallies = vec![(0, 0); scene.materials.len()];
    for (material, &excess) in
        shown.iter().zip(&excess).filter_map(|(material, excess)| Some(((*material)?, excess)))
    {
        tallies[material] = (tallies[material].0 + usize::from(excess > 0), tallies[material].1 + 1);
    }
    // The right pixels of a material that is right everywhere would say nothing of positive cells.
    let is_suspect = |material: usize| tallies[material].0 * 100 > tallies[material].1;
    let displacing = lower_displacing_cell_numbers(&scene)?;
    // A period would hide which cells are negative.
    for (_, material) in &mut scene.materials {
        each_voronoi(material, |source| source.cells.period = None);
    }
    let numbers =
        |has: fn(&Material) -> bool, views: [&str; 2]| match scene.materials.iter().any(|(_, it)| has(it)) {
            true => lower_cell_numbers(&scene, views),
            false => Ok(vec![None; excess.len()]),
        };
    let voronoi = numbers(has_voronoi, ["voronoi-cell", "f2"])?;
    let bombing = numbers(is_bombed, ["bombing-cell", "bombing-weights"])?;
    let total: f64 = excess.iter().map(|&excess| f64::from(excess)).sum();
    Ok(KINDS.map(|kinds| {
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
        let error_below = |limit: f32| {
            points.iter().filter(|point| point.1 < limit).map(|point| f64::from(point.0)).sum::<f64>() / total
        };
        // How many of the suspects' pixels are on one side of zero, and the share of them that is wrong.
        let side = |negative: bool| {
            let own = points.iter().filter(|point| point.2 && (point.1 < 0.0) == negative);
            (own.clone().count(), own.clone().filter(|point| point.0 > 0).count() as f64 / own.count() as f64)
        };
        let ((_, negative_wrong), (positive_count, positive_wrong)) = (side(true), side(false));
        Spread {
            anywhere: error_below(f32::INFINITY),
            // A search, or a tap, reaches into the squares around its own.
            near_negative: error_below(2.0),
            has_control: positive_count > excess.len() / 500,
            spares_positive: negative_wrong > 0.03 && positive_wrong < 0.5 * negative_wrong,
        }
    }))
}

pub fn has_cells(material: &Material) -> bool {
    has_voronoi(material) || is_bombed(material)
}

pub fn has_voronoi(material: &Material) -> bool {
    let mut leaves = material.colouring_fields().chain(material.shaping_fields()).flat_map(Field::leaves);
    leaves.any(|leaf| matches!(leaf.source, Source::Voronoi(_)))
}

pub fn is_bombed(material: &Material) -> bool {
    material.maps().any(|maps| !matches!(maps.layout, Layout::Tiled { .. }))
}

/// For each pixel that has such cells, the lower of its cell's column and row.
fn lower_cell_numbers(scene: &Scene, [cell_view, presence_view]: [&str; 2]) -> Result<Vec<Option<f32>>> {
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
