//! Explains one pixel, by drawing its triangles one at a time through the ordinary stages and watching.

mod report;

use super::clip::Polygon;
use super::raster::Raster;
use super::resolve::{Channel, average};
use super::shade::Order;
use super::tile::{BLOCKS, BLOCKS_ACROSS, Hit, Pass, TILE_SIDE, Tile};
use super::{Blend, Draw, Fragment, Frame, Renderer, Samples};
use crate::math::block::{self, Floats, PIXELS, SIDE};
use crate::math::*;
use crate::{Error, Result};
use glam::{DVec3, UVec2, Vec4};
pub use report::{Covering, Fate, Probe, Sample, Value, Varying};
use std::sync::Mutex;

impl Frame<'_> {
    /// Explains the pixel in column `x` and row `y` of the 8-bit picture, counted from the top left.
    ///
    /// In a supersampled frame the colour is the whole pixel's, and the triangles are those of the part just
    /// right of and below its centre.
    pub fn probe(&self, x: u32, y: u32) -> Result<Probe> {
        self.check()?;
        if x >= self.width || y >= self.height {
            let (width, height) = (self.width, self.height);
            return Err(Error::Invalid(format!(
                "pixel ({x}, {y}) is outside the picture, which is {width}x{height}"
            )));
        }
        let corner = UVec2::new(x, if self.rules.y_up { self.height - 1 - y } else { y }) * self.supersample;
        let pixel = corner + UVec2::new(self.supersample, self.supersample - u32::from(self.rules.y_up)) / 2;
        let (mut renderer, shaded) = (Renderer::new(), Mutex::new(Vec::new()));
        let observer = |pass: &Pass, fragment: &Fragment, varyings: &[Float], color: &Float4| {
            // The batch has one quad.
            let lane = (pixel.y % 2 * 2 + pixel.x % 2) as usize;
            let seen =
                (describe(pass, fragment, varyings, color, lane), fragment.discarded() >> lane & 1 == 1);
            shaded.lock().into_iter().for_each(|mut shaded| shaded.push(seen.clone()));
        };
        let mut pass = renderer.run_geometry(self, true);
        let color = mean(&pass, corner, self.supersample);
        pass.observer = Some(&observer);
        let samples = draw(&pass, pixel).0;
        let triangles = settle(self, shaded.lock().map(|shaded| shaded.clone()).unwrap_or_default(), samples);
        Ok(Probe { x, y, triangles, linear: color.into(), encoded: u8::encode(color.into())[0] })
    }
}

/// The colour of a square of pixels, summed in the order in which a tile is halved.
fn mean(pass: &Pass, corner: UVec2, side: u32) -> Vec4 {
    if side == 1 {
        return draw(pass, corner).1;
    }
    let quarters = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE];
    let [a, b, c, d] = quarters.map(|quarter| mean(pass, corner + quarter * side / 2, side / 2));
    ((a + b) + (c + d)) * 0.25
}

/// Draws one pixel. Returns the samples of each triangle that covers it, and its clamped colour.
fn draw(pass: &Pass, pixel: UVec2) -> (Vec<Vec<Sample>>, Vec4) {
    match pass.viewport.samples {
        Samples::One => draw_samples::<1>(pass, pixel),
        Samples::Four => draw_samples::<4>(pass, pixel),
    }
}

fn draw_samples<const SAMPLES: usize>(pass: &Pass, pixel: UVec2) -> (Vec<Vec<Sample>>, Vec4) {
    let (x, y) = (pixel.x as usize % TILE_SIDE, pixel.y as usize % TILE_SIDE);
    let (own_block, own_lane) = (y / SIDE * BLOCKS_ACROSS + x / SIDE, block::lane_at(x % SIDE, y % SIDE));
    let mut tile = Tile { origin: pixel / TILE_SIDE as u32 * TILE_SIDE as u32, ..Tile::default() };
    let (mut triangles, mut raster) = (Vec::new(), Raster::default());
    tile.clear::<SAMPLES>();
    tile.buffers.lay_background::<SAMPLES>(pass.frame.background, &[0; BLOCKS]);
    tile.for_each_group::<SAMPLES>(pass, |tile, setup, group, first| {
        let mut visit = |lane: usize, block: usize, covered: [Floats; SAMPLES], depths: [Floats; SAMPLES]| {
            let (primitive, draw) = (first + lane as u32, group[lane].draw);
            let is_covered =
                |&index: &usize| block == own_block && covered[index].to_bitmask() >> own_lane & 1 == 1;
            let sample = |index: usize| {
                let stored = tile.buffers.depth[block * SAMPLES + index];
                let passed = pass.frame.draws[draw as usize].state.depth_test.passes(depths[index], stored);
                let fate = if passed.to_bitmask() >> own_lane & 1 == 1 { Fate::Won } else { Fate::Hidden };
                Sample { index, depth: depths[index].to_array()[own_lane], fate }
            };
            let samples: Vec<_> = (0..SAMPLES).filter(is_covered).map(sample).collect();
            if !samples.is_empty() {
                let bits = samples.iter().map(|sample| 1 << (PIXELS * sample.index + own_lane)).sum();
                tile.hits.push(Hit { samples: bits, primitive, block: block as u32 });
                tile.hit_depths.extend(depths);
                tile.shade::<SAMPLES>(pass, true, Order::AsSubmitted);
                triangles.push(samples);
            }
        };
        let mut lanes = 0..group.len();
        while !lanes.is_empty() {
            raster.take(setup, &mut lanes);
            raster.for_each_block(setup, &mut visit);
        }
    });
    let stored = tile.buffers.color.as_chunks::<SAMPLES>().0[own_block];
    (triangles, saturate(average(&[stored; PARTS], true)).lane(own_lane))
}

/// Joins what the shader did with what the depth test did, and marks the samples that were replaced later.
fn settle(frame: &Frame, shaded: Vec<(Covering, bool)>, samples: Vec<Vec<Sample>>) -> Vec<Covering> {
    let mut replaced = [false; 4];
    let backwards = shaded.into_iter().zip(samples).rev().map(|((covering, discarded), mut samples)| {
        for sample in samples.iter_mut().filter(|sample| sample.fate == Fate::Won) {
            if discarded {
                sample.fate = Fate::Discarded;
            } else if replaced[sample.index] {
                sample.fate = Fate::Overdrawn;
            } else {
                replaced[sample.index] = frame.blend(&frame.draws[covering.draw]) == Blend::Replace;
            }
        }
        Covering {
            fate: samples.iter().map(|sample| sample.fate).fold(Fate::Hidden, Fate::min),
            samples,
            ..covering
        }
    });
    let mut triangles: Vec<_> = backwards.collect();
    triangles.reverse();
    triangles
}

fn describe(
    pass: &Pass,
    fragment: &Fragment,
    mut varyings: &[Float],
    color: &Float4,
    lane: usize,
) -> Covering {
    let index = fragment.batch.triangle(0).draw as usize;
    let (draw, instance, triangle) =
        (&pass.frame.draws[index], fragment.instance().lane(0), fragment.triangle().lane(0));
    let read = |values: &[Float], f: &dyn Fn(Float) -> Float| {
        values.iter().map(|&value| f(value).lane(lane)).collect()
    };
    let varying = |&(name, count): &(&'static str, usize)| {
        let values = varyings.split_off(..count).unwrap_or_default();
        let (ddx, ddy) =
            (read(values, &|value| fragment.ddx(value)), read(values, &|value| fragment.ddy(value)));
        Varying { name, value: read(values, &|value| value), ddx, ddy }
    };
    let notes = fragment.notes();
    let vertices = clip_positions(draw, instance as usize, triangle as usize);
    Covering {
        draw: index,
        label: draw.label.to_owned(),
        instance,
        triangle,
        front_facing: fragment.is_front_facing().lane(0),
        fate: Fate::Hidden,
        samples: Vec::new(),
        vertices: vertices.map(Vec4::into),
        barycentrics: barycentrics(pass, fragment, vertices, lane).as_vec3().into(),
        varyings: draw
            .shader
            .fields()
            .iter()
            .map(varying)
            .filter(|varying| draw.shader.reads(varying.name))
            .collect(),
        values: notes
            .iter()
            .map(|note| Value {
                name: note.name,
                value: read(&note.value[..note.components], &|value| value),
            })
            .collect(),
        color: color.lane(lane).into(),
    }
}

/// Runs the vertex stage again for one triangle, because the pipeline keeps only projected positions.
fn clip_positions(draw: &Draw, instance: usize, triangle: usize) -> [Vec4; 3] {
    let clusters = draw.mesh.clusters();
    let cluster = &clusters[clusters.partition_point(|cluster| cluster.first_triangle <= triangle) - 1];
    let within = triangle - cluster.first_triangle;
    cluster.corners[within / LANES].map(|corner| {
        let (vertex, mut position) = (usize::from(corner[within % LANES]), Vec4::NAN);
        if let Some(batch) = draw.mesh.vertices(cluster, instance, true).nth(vertex / LANES) {
            draw.shader.vertex(&batch, &mut |clip, _| position = clip.lane(vertex % LANES));
        }
        position
    })
}

/// The weights of the mesh's own vertices, from those of the piece that was drawn after clipping and swapping.
fn barycentrics(pass: &Pass, fragment: &Fragment, vertices: [Vec4; 3], lane: usize) -> DVec3 {
    let Some(polygon) = Polygon::new(vertices, &pass.viewport) else { return DVec3::NAN };
    let projected: Float4 = bytemuck::cast(pass.viewport.project(polygon.positions()));
    let weights_of = |rows: &[block::Row]| {
        let corner =
            (0..polygon.len()).find(|&corner| projected.lane(corner).to_array() == rows[0].to_array());
        corner.map_or(DVec3::NAN, |corner| polygon.weights(corner))
    };
    let [first, second, third] = fragment.batch.vertices(0, 1).map(weights_of);
    let weights = fragment.batch.weights::<false>().lane(lane).as_dvec2();
    first + (second - first) * weights.x + (third - first) * weights.y
}
