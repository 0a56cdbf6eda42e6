//! Mistakes that cannot be drawn, because each driver or author makes them differently. They are known by
//! where the error lies, and by what it looks like there.

use super::cells::{KINDS, has_cells, spreads};
use super::importer::COMPRESSION;
use super::material::{each_leaf, layouts};
use crate::compare::area::{Area, difference, pixels};
use crate::compare::bench::Bench;
use crate::compare::theory::Theory;
use crate::material::{Layout, Material, Source};
use crate::report::Cause;
use crate::{Image, Result, Scene};

/// In how many wrong squares the capture is set beside other pictures.
const SQUARES: usize = 32;
/// How well the error must correlate with that of compression. A wrong mip level reaches about 0.4.
const CORRELATED: f64 = 0.5;
/// The share of the error that must lie where a cause says.
const CONFINED: f64 = 0.95;
/// The same for another hash. A surface that has moved shows other cells too, but also another outline.
const WHOLLY: f64 = 0.97;

pub const NEGATIVE: (&str, &str) = (
    "cells are wrong at negative coordinates: fmod, % or truncation, or a cast to unsigned",
    "Take the cell with floor and the rest with p − floor(p). Cast to a signed integer before an unsigned one.",
);
/// From this many seconds on, an `f32` time can be coarse enough to show.
pub const LARGE_TIME: f64 = 1e3;
pub const IMPRECISE_TIME: (&str, &str) = (
    "a large time value has lost its precision in f32",
    "Reduce time·speed to one turn, or to a whole cell and a fraction, in double precision before it reaches the shader.",
);
const OTHER_HASH: (&str, &str) = (
    "the random pattern is another one, as from a sine hash",
    "Use the integer hash in ports/, with the scene's seed. It is the same on every GPU. If you do, check the coordinates that reach it.",
);

/// The pixels of some wrong squares, in one picture.
type Patch = Vec<[u8; 4]>;

struct Evidence<'a, 'b, 'e> {
    bench: &'a mut Bench<'b, 'e>,
    base: &'a Theory,
    area: Area,
    reference: Patch,
    capture: Patch,
}

pub fn recognise(bench: &mut Bench, base: &Theory, reference: &Image) -> Result<Option<Cause>> {
    let Some(scene) = &base.scene else { return Ok(None) };
    let area = Area::typical(bench.excess, SQUARES);
    let (reference, capture) = (patch(reference, &area), patch(&base.capture, &area));
    let mut evidence = Evidence { bench, base, area, reference, capture };
    let mut cause = evidence.compression()?;
    if cause.is_none() && scene.time.abs() >= LARGE_TIME {
        cause = evidence.imprecise_time()?;
    }
    if cause.is_none() && scene.materials.iter().any(|(_, material)| has_cells(material)) {
        cause = evidence.wrong_cells(scene)?;
    }
    Ok(cause)
}

fn patch(image: &Image, area: &Area) -> Patch {
    area.pixels().map(|index| pixels(image)[index]).collect()
}

fn cause(parts: &[(&str, &str)], explains: f64) -> Option<Cause> {
    let (names, fixes): (Vec<_>, Vec<_>) = parts.iter().copied().unzip();
    Some(Cause { name: names.join("; or else "), fix: fixes.join(" "), explains: explains as f32 })
}

impl Evidence<'_, '_, '_> {
    fn draw(&mut self, change: impl FnOnce(&mut Scene)) -> Result<Patch> {
        Ok(patch(&self.bench.draw(&self.base.with_scene(change), &self.area)?, &self.area))
    }

    /// How far the error in a channel is of one sign, from 0 to 1.
    fn bias(&self, channel: usize) -> f64 {
        let changes = || {
            self.capture
                .iter()
                .zip(&self.reference)
                .map(|(a, b)| f64::from(a[channel]) - f64::from(b[channel]))
        };
        changes().sum::<f64>().abs() / changes().map(f64::abs).sum::<f64>()
    }

    fn wrong_cells(&mut self, scene: &Scene) -> Result<Option<Cause>> {
        // Other cells make some pixels lighter and others darker.
        if (0..3).any(|channel| self.bias(channel) > 0.98) {
            return Ok(None);
        }
        let spreads = spreads(scene, self.bench.excess)?;
        for (spread, [_, bombs, _]) in spreads.iter().zip(KINDS) {
            if spread.near_negative > CONFINED && spread.has_control && spread.spares_positive {
                // A Voronoi search that is off its centre moves few pixels, but a wrong tap moves them all.
                let other = self
                    .draw(|scene| scene.materials.iter_mut().for_each(|(_, it)| reseed(it, false, true)))?;
                let is_scrambled =
                    distance(&self.reference, &self.capture) > 0.3 * distance(&self.reference, &other);
                if !bombs || is_scrambled {
                    return Ok(cause(&[NEGATIVE], spread.near_negative));
                }
            }
        }
        for (spread, [paints, bombs, displaces]) in spreads.iter().zip(KINDS) {
            if spread.anywhere > WHOLLY && self.is_another_pattern(scene, paints || displaces, bombs)? {
                // With no positive cell in sight, the two look the same.
                let can_tell = spread.has_control && spreads[3].has_control;
                return Ok(cause(
                    if can_tell { &[OTHER_HASH] } else { &[OTHER_HASH, NEGATIVE] },
                    spread.anywhere,
                ));
            }
        }
        Ok(None)
    }

    /// Encoders pick other ends for a block, but all lose the same colours that lie off its line.
    fn compression(&mut self) -> Result<Option<Cause>> {
        let (plain, mut most) = (self.draw(|_| ())?, 0.0f64);
        let changes = |patch: &Patch| -> Vec<f64> {
            let channels = patch.as_flattened().iter().zip(plain.as_flattened());
            channels.map(|(&a, &b)| (f64::from(a) - f64::from(b)).clamp(-16.0, 16.0)).collect()
        };
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let seen = changes(&self.capture);
        super::hidden_only(self.base, &mut |mistake| {
            if mistake.name == COMPRESSION.0 {
                let drawn = changes(&patch(&self.bench.draw(&mistake.theory, &self.area)?, &self.area));
                most = most.max(dot(&seen, &drawn) / (dot(&seen, &seen) * dot(&drawn, &drawn)).sqrt());
            }
            Ok(false)
        })?;
        Ok(cause(&[COMPRESSION], most * most).filter(|_| most > CORRELATED))
    }

    /// An `f32` time is wrong by some of its last bits, and each driver's sine adds errors of its own. So the error
    /// lies where a few such steps of time change the picture, is as large as they make it, and has both signs.
    fn imprecise_time(&mut self) -> Result<Option<Cause>> {
        if self.bias(1) > 0.85 {
            return Ok(None);
        }
        let (now, seen) = (self.draw(|_| ())?, distance(&self.capture, &self.reference));
        // A port may have reduced the time for its waves or for its cells, and not for both.
        for [waves, cells] in [[1.0, 1.0], [1.0, 0.0], [0.0, 1.0]] {
            let (mut moves, mut least, mut most) = (vec![false; now.len()], f64::MAX, 0.0f64);
            for steps in [-4.0, -1.0, -0.125, 0.125, 1.0, 4.0].map(|steps| steps * f64::from(f32::EPSILON)) {
                let later = self.draw(|scene| {
                    scene.time *= 1.0 + steps * cells;
                    let all = scene.materials.iter_mut().flat_map(|(_, material)| &mut material.waves);
                    all.for_each(|wave| wave.phase.speed *= 1.0 + steps * (waves - cells));
                })?;
                moves.iter_mut().zip(later.iter().zip(&now)).for_each(|(moves, (a, b))| *moves |= a != b);
                (least, most) = (least.min(distance(&later, &now)), most.max(distance(&later, &now)));
            }
            let moving = self.area.pixels().zip(moves).filter(|(_, moves)| *moves);
            let excess: f64 = moving.map(|(at, _)| f64::from(self.bench.excess.as_raw()[at])).sum();
            let explains = excess / self.area.total(self.bench.excess) as f64;
            if explains > CONFINED && (0.5 * least..1.2 * most).contains(&seen) {
                return Ok(cause(&[IMPRECISE_TIME], explains));
            }
        }
        Ok(None)
    }

    /// Whether the capture is as far from the reference as another seed is, and has the same colours overall.
    fn is_another_pattern(&mut self, scene: &Scene, voronoi: bool, bombing: bool) -> Result<bool> {
        let with_cells = (0..scene.materials.len()).filter(|&index| has_cells(&scene.materials[index].1));
        // The whole scene may have the other hash, or just one material.
        for scope in std::iter::once(None).chain(with_cells.take(4).map(Some)) {
            let other = self.draw(|scene| {
                let materials = scene.materials.iter_mut().enumerate();
                let in_scope = materials.filter(|(index, _)| scope.is_none_or(|scope| scope == *index));
                in_scope.for_each(|(_, (_, material))| reseed(material, voronoi, bombing));
            })?;
            let Self { reference, capture, .. } = &*self;
            let typical = distance(reference, &other);
            if [reference, &other].iter().all(|image| (distance(image, capture) / typical - 1.0).abs() < 0.25)
                && histogram_distance(reference, capture)
                    < 2.0 * histogram_distance(reference, &other) + 0.1 * typical
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn reseed(material: &mut Material, voronoi: bool, bombing: bool) {
    each_leaf(material, &mut |field| match &mut field.source {
        Source::Voronoi(source) => source.cells.seed ^= u32::from(voronoi),
        Source::Noise(noise) => noise.seed ^= u32::from(voronoi),
        _ => {}
    });
    for layout in layouts(material).filter(|_| bombing) {
        if let Layout::BombedFromAbove(bombing) | Layout::BombedInUv(bombing) = layout {
            (bombing.rotation, bombing.offset) = (-bombing.rotation, -bombing.offset);
        }
    }
}

fn distance(a: &Patch, b: &Patch) -> f64 {
    a.iter().zip(b).map(|(a, b)| f64::from(difference(a, b))).sum()
}

/// How many codes green must move in all to turn one image's histogram into the other's.
fn histogram_distance(a: &Patch, b: &Patch) -> f64 {
    let mut surplus = [0i64; 256];
    for (a, b) in a.iter().zip(b) {
        surplus[usize::from(a[1])] += 1;
        surplus[usize::from(b[1])] -= 1;
    }
    let carried = surplus.iter().scan(0, |carried, surplus| {
        *carried += surplus;
        Some(carried.abs() as f64)
    });
    carried.sum()
}
