//! The geometry pass: takes a chunk of the frame's triangles from the vertex stage to the bins.

use super::bin::{Bins, Triangle};
use super::setup::{Corners, Survivors, Viewport};
use super::shader::Packing;
use super::{Draw, Frame, State, clip};
use crate::math::block::Row;
use crate::math::{Float, Float4, LANES, Uint, rows, set_bits};
use crate::mesh::Cluster;
use std::ops::Range;

/// Fewer triangles than this are not worth handing to another thread.
const LEAST_TRIANGLES: usize = 2048;
/// More triangles than this could outgrow a chunk's 32-bit row numbers.
const MOST_TRIANGLES: usize = 1 << 20;
/// Enough chunks to even out the threads' work, and few enough that a tile can visit them all.
const CHUNKS_PER_THREAD: usize = 12;

/// Some consecutive clusters of one draw, counted through all its instances.
pub struct Run {
    draw: usize,
    clusters: Range<usize>,
}

/// Cuts the frame's draws into chunks of about equal size, each a list of runs.
pub fn plan(frame: &Frame) -> Vec<Vec<Run>> {
    let total: usize = frame.draws.iter().map(|draw| draw.instances * draw.mesh.triangle_count()).sum();
    let share =
        (total / (CHUNKS_PER_THREAD * rayon::current_num_threads())).clamp(LEAST_TRIANGLES, MOST_TRIANGLES);
    let (mut plans, mut runs, mut room) = (Vec::new(), Vec::new(), share);
    for (index, draw) in frame.draws.iter().enumerate() {
        let per_instance = draw.mesh.clusters().len();
        let (mut start, end) = (0, per_instance * draw.instances);
        while start < end {
            let cluster_size = draw.mesh.triangle_count() / per_instance;
            let count = room.div_ceil(cluster_size).min(end - start);
            runs.push(Run { draw: index, clusters: start..start + count });
            (start, room) = (start + count, room.saturating_sub(count * cluster_size));
            if room == 0 {
                plans.push(std::mem::take(&mut runs));
                room = share;
            }
        }
    }
    plans.extend((!runs.is_empty()).then_some(runs));
    plans
}

/// What the geometry pass leaves for the tiles.
#[derive(Default)]
pub struct Chunk {
    /// For each vertex, its projected position and then its varyings. Rows from `used` on are stale.
    pub rows: Vec<Row>,
    used: usize,
    pub bins: Bins,
    /// The current cluster's positions before projection, which the clipper needs.
    clip_positions: Vec<Float4>,
}

/// One cluster of one instance.
struct Piece<'a> {
    draw: &'a Draw<'a>,
    draw_index: u32,
    instance: usize,
    cluster: &'a Cluster,
    packing: &'a Packing,
    viewport: &'a Viewport,
}

impl Chunk {
    pub fn run(&mut self, frame: &Frame, plan: &[Run], viewport: &Viewport, watched: bool) {
        self.used = 0;
        self.bins.reset(viewport);
        for run in plan {
            let draw = &frame.draws[run.draw];
            let (clusters, packing) = (draw.mesh.clusters(), &draw.packing(watched));
            for index in run.clusters.clone() {
                let (instance, cluster) = (index / clusters.len(), &clusters[index % clusters.len()]);
                let piece = Piece { draw, draw_index: run.draw as u32, instance, cluster, packing, viewport };
                let first_row = self.used;
                self.shade_vertices(&piece, watched);
                if !self.assemble(&piece, first_row) {
                    self.used = first_row;
                }
            }
        }
    }

    fn allocate(&mut self, count: usize) -> &mut [Row] {
        self.used += count;
        if self.rows.len() < self.used {
            self.rows.resize(self.used, Row::ZERO);
        }
        &mut self.rows[self.used - count..self.used]
    }

    fn shade_vertices(&mut self, piece: &Piece, watched: bool) {
        let stride = piece.packing.stride();
        self.clip_positions.clear();
        for vertex in piece.draw.mesh.vertices(piece.cluster, piece.instance, watched) {
            piece.draw.shader.vertex(&vertex, &mut |position, varyings| {
                self.clip_positions.push(*position);
                let batch = self.allocate(LANES * stride);
                let projected = clip::marked(piece.viewport.project(*position), position, piece.viewport);
                rows::store(projected, |lane, row| batch[lane * stride] = row);
                for (index, components) in piece.packing.rows().enumerate() {
                    let value =
                        |i: usize| components.get(i).map_or(Float::ZERO, |&c| varyings[usize::from(c)]);
                    let values = [value(0), value(1), value(2), value(3)];
                    rows::store(values, |lane, row| batch[lane * stride + 1 + index] = row);
                }
            });
        }
    }

    /// Culls, clips and bins a piece's triangles. Returns whether any is left.
    fn assemble(&mut self, piece: &Piece, first_row: usize) -> bool {
        let stride = piece.packing.stride();
        let first_id = piece.instance * piece.draw.mesh.triangle_count() + piece.cluster.first_triangle;
        let mut any_left = false;
        for (batch, vertices) in piece.cluster.corners.iter().enumerate() {
            let rows_of = |corner: usize| {
                Uint::from_fn(|lane| vertices[corner][lane].into()) * stride as u32 + first_row as u32
            };
            let at = [rows_of(0), rows_of(1), rows_of(2)];
            let corners = Corners::load(&self.rows, at);
            let present = u64::MAX >> (64 - LANES.min(piece.cluster.triangle_count - batch * LANES));
            let (inside, crossing) = clip::classify(&corners);
            if (inside | crossing) & present == 0 {
                continue;
            }
            let survivors = Survivors::new(&corners, &piece.draw.state, piece.viewport);
            for lane in set_bits((inside & survivors.lanes | crossing) & present) {
                let (lane, id) = (lane % LANES, (first_id + batch * LANES + lane) as u32);
                let triangle = || {
                    Triangle::new(
                        [at[0].lane(lane), at[1].lane(lane), at[2].lane(lane)],
                        piece.draw_index,
                        id,
                    )
                };
                if crossing >> lane & 1 == 0 {
                    self.bins.insert(triangle(), &survivors, lane, &self.rows);
                } else {
                    let vertices = vertices.each_ref().map(|corner| corner[lane]);
                    self.clip(triangle(), vertices, stride, &piece.draw.state, piece.viewport);
                }
                any_left = true;
            }
        }
        any_left
    }

    /// Bins the part of a triangle that lies within the clip planes, as a fan of new vertices.
    #[cold]
    fn clip(
        &mut self,
        triangle: Triangle,
        vertices: [u16; 3],
        stride: usize,
        state: &State,
        viewport: &Viewport,
    ) {
        let positions =
            vertices.map(|v| self.clip_positions[usize::from(v) / LANES].lane(usize::from(v) % LANES));
        let Some(polygon) = clip::Polygon::new(positions, viewport) else { return };
        let projected = viewport.project(polygon.positions());
        let first_row = self.used;
        self.allocate(polygon.len() * stride);
        for vertex in 0..polygon.len() {
            let at = first_row + vertex * stride;
            self.rows[at] = Row::from(projected.each_ref().map(|value| value.lane(vertex)));
            for row in 1..stride {
                self.rows[at + row] =
                    polygon.blend(vertex, triangle.corners.map(|corner| self.rows[corner as usize + row]));
            }
        }
        let fan: Vec<_> =
            (2..polygon.len()).map(|i| [0, i - 1, i].map(|v| (first_row + v * stride) as u32)).collect();
        let corners = Corners::load(
            &self.rows,
            [0, 1, 2].map(|corner| Uint::from_fn(|lane| fan[lane % fan.len()][corner])),
        );
        let survivors = Survivors::new(&corners, state, viewport);
        for lane in set_bits(survivors.lanes).take_while(|&lane| lane < fan.len()) {
            self.bins.insert(triangle.with_corners(fan[lane]), &survivors, lane, &self.rows);
        }
    }
}
