//! Finds the nearest points.

use super::{Metric, Search, Site, Voronoi};
use crate::effects::hash::Cell;
use crate::effects::last::Last;
use crate::effects::shared::Shared;
use crate::math::*;
use glam::{IVec2, UVec3};

/// No point further than this many squares is among the nearest three, or borders on the nearest.
const FURTHEST_RING: i32 = 5;

thread_local! {
    static LAST: Last = const { Last::new() };
}

/// A position, as the square where a search starts and the offset from that square's corner.
#[derive(Clone, Copy)]
struct Start {
    cell: Cell,
    local: Float2,
}

impl Start {
    /// See [`apart`].
    #[inline(always)]
    fn apart(self) -> Self {
        Self { cell: Cell { x: self.cell.x | 0, y: self.cell.y | 0 }, local: apart(self.local) }
    }
}

/// What a search collects.
trait Collector: Copy {
    /// See [`apart`].
    #[inline(always)]
    fn apart(self) -> Self {
        self
    }

    /// Takes the point of the square `step` away from the start. `key` orders points as distance does.
    fn visit(&mut self, step: IVec2, offset: Float2, key: Float);

    /// The key from which a point can no longer change the result.
    fn reach(&self) -> Float;
}

/// The smallest keys, in order.
#[derive(Clone, Copy)]
struct Keys<const N: usize>([Float; N]);

impl<const N: usize> Collector for Keys<N> {
    #[inline(always)]
    fn apart(self) -> Self {
        let mut copy = [Float::ZERO; N];
        (0..N).for_each(
            #[inline(always)]
            |index| copy[index] = apart(self.0[index]),
        );
        Self(copy)
    }

    #[inline(always)]
    fn visit(&mut self, _: IVec2, _: Float2, mut key: Float) {
        for kept in &mut self.0 {
            (*kept, key) = (key.lesser(*kept), kept.greater(key));
        }
    }

    #[inline(always)]
    fn reach(&self) -> Float {
        self.0[N - 1]
    }
}

/// The smallest keys, each with its square's step packed into 16 bits each way.
#[derive(Clone, Copy)]
struct Steps<const N: usize>([(Float, Int); N]);

impl<const N: usize> Collector for Steps<N> {
    #[inline(always)]
    fn visit(&mut self, step: IVec2, _: Float2, key: Float) {
        let mut carried = (key, Int::splat(step.y << 16 | step.x & 0xffff));
        for kept in &mut self.0 {
            let nearer = key.lt(kept.0);
            (*kept, carried) = (select(nearer, carried, *kept), select(nearer, *kept, carried));
        }
    }

    #[inline(always)]
    fn reach(&self) -> Float {
        self.0[N - 1].0
    }
}

/// The nearest bisector between the nearest point and any other.
#[derive(Clone, Copy)]
struct Border {
    nearest: Site,
    distance: Float,
    outward: Float2,
}

impl Collector for Border {
    #[inline(always)]
    fn visit(&mut self, _: IVec2, offset: Float2, _: Float) {
        // The nearest point itself gives NaN, which is never less.
        let outward = normalize(offset - self.nearest.offset);
        let distance = 0.5 * dot(offset + self.nearest.offset, outward);
        (self.distance, self.outward) =
            select(distance.lt(self.distance), (distance, outward), (self.distance, self.outward));
    }

    #[inline(always)]
    fn reach(&self) -> Float {
        let reach = self.nearest.distance + 2.001 * self.distance;
        reach * reach
    }
}

impl Voronoi {
    /// The `N` smallest distances from `p` to points: F1, F2 and F3, for `N` from 1 to 3.
    #[inline(always)]
    pub fn distances<const N: usize>(&self, p: Float2) -> [Float; N] {
        const { assert!(N >= 1 && N <= 3) };
        let Keys(mut distances) = self.collect(self.start(p), Keys([Float::splat(f32::INFINITY); N]));
        for distance in &mut distances {
            *distance = self.distance(*distance);
        }
        distances
    }

    /// The `N` nearest points, nearest first, for `N` from 1 to 3. Slower than [`Voronoi::distances`].
    #[inline]
    pub fn nearest<const N: usize>(&self, p: Float2) -> [Site; N] {
        const { assert!(N >= 1 && N <= 3) };
        let start = self.start(p);
        let Steps(steps) = self.collect(start, Steps([(Float::splat(f32::INFINITY), Int::ZERO); N]));
        let mut sites = [Site::default(); N];
        for (site, (key, packed)) in sites.iter_mut().zip(steps) {
            let step = Cell { x: packed << 16 >> 16, y: packed >> 16 };
            let (cell, feature) = ((start.cell + step).wrapped(self.period), self.feature(start.cell + step));
            let offset = feature.xy() + (step.corner() - start.local);
            *site =
                Site { cell, point: feature.xy(), random: feature.z, offset, distance: self.distance(key) };
        }
        sites
    }

    /// The distance from `p` to its cell's border, and that distance's gradient.
    ///
    /// Borders are those of the Euclidean metric without weights, whatever the field's own are.
    pub fn border(&self, p: Float2) -> (Float, Float2) {
        let plain = Self { metric: Metric::Euclidean, weight: 0.0, max_distance: f32::INFINITY, ..*self };
        let [nearest] = plain.nearest(p);
        let border = Border { nearest, distance: f32::INFINITY.into(), outward: Float2::ZERO };
        let Border { distance, outward, .. } = plain.collect(plain.start(p), border);
        select(distance.lt(self.max_distance), (distance, -outward), (self.max_distance.into(), Float2::ZERO))
    }

    /// The gradient of a site's distance.
    #[inline(always)]
    pub fn gradient(&self, site: &Site) -> Float2 {
        let away = -site.offset;
        let gradient = match self.metric {
            Metric::Euclidean => normalize_or_zero(away),
            Metric::Manhattan => sign(away),
            Metric::Chebyshev => {
                select(abs(away.x).gt(abs(away.y)), float2(sign(away.x), 0.0), float2(0.0, sign(away.y)))
            }
        };
        select(site.distance.lt(self.max_distance), gradient, 0.0)
    }

    #[inline(always)]
    fn start(&self, p: Float2) -> Start {
        let (mut cell, mut local) = Cell::holding(p + self.scroll.fraction);
        if self.search == Search::TwoByTwo {
            let (back, _) = Cell::holding(local - 0.5);
            (cell, local) = (cell + back, local - back.corner());
        }
        Start { cell: cell + self.scroll.whole, local }
    }

    /// Euclidean distances are compared as squares, unless a weight must be added.
    #[inline(always)]
    fn keys_are_squares(&self) -> bool {
        self.metric == Metric::Euclidean && self.weight == 0.0
    }

    #[inline(always)]
    fn distance(&self, key: Float) -> Float {
        (if self.keys_are_squares() { sqrt(key) } else { key }).lesser(self.max_distance)
    }

    #[inline(always)]
    fn key(&self, offset: Float2, random: Float) -> Float {
        let distance = match self.metric {
            _ if self.keys_are_squares() => return dot(offset, offset),
            Metric::Euclidean => length(offset),
            Metric::Manhattan => abs(offset).sum(),
            Metric::Chebyshev => abs(offset.x).greater(abs(offset.y)),
        };
        distance + random * self.weight.clamp(0.0, 1.0)
    }

    #[inline(always)]
    fn visit(&self, collector: &mut impl Collector, start: &Start, step: IVec2, feature: Float3) {
        let offset = feature.xy() + (step.as_vec2() - start.local);
        collector.visit(step, offset, self.key(offset, feature.z));
    }

    #[inline(always)]
    fn collect<C: Collector>(&self, start: Start, collector: C) -> C {
        let (first, is_uniform) = Shared::first(start.cell);
        let collector = if is_uniform && self.is_plain() && self.is_usual() {
            let table = Last::table(&LAST, first, UVec3::new(self.seed, 0, 0), |cell| {
                self.plain_feature(cell + neighbours()).extend(0.0)
            });
            collect_nine(
                start,
                collector,
                #[inline(always)]
                |slot, _| table.get(slot).truncate().into(),
            )
        } else {
            self.collect_mixed(start.apart(), collector.apart()).apart()
        };
        if self.search == Search::Exact && self.ring_matters(&start, 2, &collector) {
            return self.collect_rings(start.apart(), collector.apart()).apart();
        }
        collector
    }

    #[inline(never)]
    fn collect_mixed<C: Collector>(&self, start: Start, collector: C) -> C {
        if let Some(shared) = Shared::new(start.cell) {
            let table = self.feature(shared.cell + neighbours());
            self.collect_near(
                start,
                collector,
                #[inline(always)]
                |slot, _| {
                    float3(shared.get(&table.x, slot), shared.get(&table.y, slot), shared.get(&table.z, slot))
                },
            )
        } else if self.is_plain() && self.is_usual() {
            self.collect_hashing(&start, collector)
        } else {
            self.collect_near(
                start,
                collector,
                #[inline(always)]
                |_, step| self.feature(start.cell + step),
            )
        }
    }

    /// The usual search where few lanes share a cell. It hashes a row of three squares at once.
    #[inline(always)]
    fn collect_hashing<C: Collector>(&self, start: &Start, mut collector: C) -> C {
        for y in -1..2 {
            let key = |x: i32| [(start.cell.x + x).to_uint(), (start.cell.y + y).to_uint(), self.seed.into()];
            let [left, middle, right] = pcg3d_each([key(-1), key(0), key(1)]);
            visit_squared(&mut collector, start, IVec2::new(-1, y), left);
            visit_squared(&mut collector, start, IVec2::new(0, y), middle);
            visit_squared(&mut collector, start, IVec2::new(1, y), right);
        }
        collector
    }

    /// Visits the four or nine nearest squares, given the feature in each by its slot and its step.
    #[inline(always)]
    fn collect_near<C: Collector>(
        &self,
        start: Start,
        mut collector: C,
        feature: impl Fn(usize, IVec2) -> Float3,
    ) -> C {
        if self.is_usual() {
            return collect_nine(start, collector, feature);
        }
        let first = if self.search == Search::TwoByTwo { 0 } else { -1 };
        for y in first..2 {
            for x in first..2 {
                let step = IVec2::new(x, y);
                self.visit(&mut collector, &start, step, feature((3 * y + x + 4) as usize, step));
            }
        }
        collector
    }

    #[inline(always)]
    fn is_usual(&self) -> bool {
        self.keys_are_squares() && self.search != Search::TwoByTwo
    }

    #[inline(always)]
    fn ring_matters(&self, start: &Start, ring: i32, collector: &impl Collector) -> bool {
        let gap = (ring as f32 - start.local).zip(start.local + (ring - 1) as f32, Float::lesser);
        self.key(float2(gap.x.lesser(gap.y), 0.0), Float::ZERO).lt(collector.reach()).any()
    }

    /// Visits the squares beyond the nine that may still matter to some lane. They cannot change the others.
    #[inline(never)]
    fn collect_rings<C: Collector>(&self, start: Start, mut collector: C) -> C {
        for ring in 2..=FURTHEST_RING {
            if !self.ring_matters(&start, ring, &collector) {
                break;
            }
            let square = (-ring..=ring).flat_map(|y| (-ring..=ring).map(move |x| IVec2::new(x, y)));
            for step in square.filter(|step| step.abs().max_element() == ring) {
                let corner = step.as_vec2() - start.local;
                let gap = corner.zip(-(corner + 1.0), |low, high| low.greater(high).greater(0.0));
                if self.key(gap, Float::ZERO).lt(collector.reach()).any() {
                    self.visit(&mut collector, &start, step, self.feature(start.cell + step));
                }
            }
        }
        collector
    }
}

/// The usual search, which has no choice of metric in it and so can be unrolled.
#[inline(always)]
fn collect_nine<C: Collector>(start: Start, mut collector: C, feature: impl Fn(usize, IVec2) -> Float3) -> C {
    // Written out, since an SSE2 build would not unroll a loop.
    macro_rules! visit {
        ($($slot:literal)+) => {$(
            let step = IVec2::new($slot % 3 - 1, $slot / 3 - 1);
            visit_squared(&mut collector, &start, step, feature($slot, step));
        )+};
    }
    visit!(0 1 2 3 4 5 6 7 8);
    collector
}

#[inline(always)]
fn visit_squared(collector: &mut impl Collector, start: &Start, step: IVec2, feature: Float3) {
    let offset = feature.xy() + (step.as_vec2() - start.local);
    collector.visit(step, offset, dot(offset, offset));
}

/// The step to the square that each lane of a [`Shared`] table is for.
#[inline(always)]
fn neighbours() -> Cell {
    let row = (Shared::slots() * 11) >> 5; // A third, for numbers this small.
    Cell { x: Shared::slots() - row * 3 - 1, y: row - 1 }
}
