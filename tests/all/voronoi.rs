//! Voronoi fields against brute force.

use crate::support::*;
use goldrast::effects::hash::{self, Cell};
use goldrast::effects::time::{Phase, Scroll};
use goldrast::effects::voronoi::*;
use goldrast::glam::{DVec2, IVec2, dvec2, ivec2};
use goldrast::prelude::*;
use proptest::prelude::*;
use proptest::sample::select as one_of;

fn fields() -> impl Strategy<Value = Voronoi> {
    let metric = one_of(&[Metric::Euclidean, Metric::Euclidean, Metric::Manhattan, Metric::Chebyshev][..]);
    let sometimes = |usual: f32| prop_oneof![2 => Just(usual), 1 => 0.05..1.0f32];
    (metric, sometimes(1.0), sometimes(0.0), 0u32..9, prop::option::weighted(0.3, 3u32..12)).prop_map(
        |(metric, jitter, weight, seed, period)| Voronoi {
            metric,
            jitter,
            weight,
            seed,
            period,
            ..Voronoi::default()
        },
    )
}

/// The distance, id and offset of each point from `first` to `last`, nearest first.
fn brute_force(field: &Voronoi, p: Vec2, first: IVec2, last: IVec2) -> Vec<(f64, IVec2, DVec2)> {
    let squares = (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| ivec2(x, y)));
    let site = |square: IVec2| {
        let id = field.period.map_or(square, |period| square.rem_euclid(IVec2::splat(period as i32)));
        let random = pcg3d_reference(id.x, id.y, field.seed);
        let offset =
            square.as_dvec2() + 0.5 + (random.truncate() - 0.5) * f64::from(field.jitter) - p.as_dvec2();
        let distance = match field.metric {
            Metric::Euclidean => offset.length(),
            Metric::Manhattan => offset.abs().element_sum(),
            Metric::Chebyshev => offset.abs().max_element(),
        };
        (distance + random.z * f64::from(field.weight), id, offset)
    };
    let mut sites: Vec<_> = squares.map(site).collect();
    sites.sort_by(|a, b| a.0.total_cmp(&b.0));
    sites
}

fn all_around(field: &Voronoi, p: Vec2) -> Vec<(f64, IVec2, DVec2)> {
    brute_force(field, p, p.floor().as_ivec2() - 6, p.floor().as_ivec2() + 6)
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn each_search_equals_brute_force_over_its_squares(
        field in fields(), p in points(200.0), max_distance in prop_oneof![Just(f32::INFINITY), Just(0.7)],
        search in one_of(&[Search::Exact, Search::Exact, Search::ThreeByThree, Search::TwoByTwo][..]),
    ) {
        let field = Voronoi { search, max_distance, ..field };
        let (distances, sites, two) = (field.distances::<3>(p), field.nearest::<3>(p), field.distances::<2>(p));
        for lane in 0..LANES {
            let (at, own) = (p.lane(lane), p.lane(lane).floor().as_ivec2());
            let expected = match search {
                Search::Exact => all_around(&field, at),
                Search::ThreeByThree => brute_force(&field, at, own - 1, own + 1),
                Search::TwoByTwo => brute_force(&field, at, (at + 0.5).floor().as_ivec2() - 1, (at + 0.5).floor().as_ivec2()),
            };
            for (i, &(distance, id, offset)) in expected[..3].iter().enumerate() {
                prop_assert!((f64::from(distances[i].lane(lane)) - distance.min(max_distance.into())).abs() < 1e-5);
                prop_assert_eq!(sites[i].distance.lane(lane), distances[i].lane(lane));
                if expected.iter().filter(|other| (other.0 - distance).abs() < 1e-5).count() == 1 {
                    prop_assert_eq!(sites[i].cell.lane(lane), id);
                    prop_assert!(sites[i].offset.lane(lane).as_dvec2().abs_diff_eq(offset, 1e-5));
                }
            }
            prop_assert_eq!(two[1].lane(lane), distances[1].lane(lane));
        }
    }

    #[test]
    fn a_lane_does_not_depend_on_its_batch(field in fields(), p in points(50.0), lane in 0..LANES) {
        for output in [Output::F2MinusF1, Output::F3, Output::Border, Output::Random] {
            let alone = field.value(p.lane(lane).into(), output, false).lane(0);
            prop_assert_eq!(alone.to_bits(), field.value(p, output, false).lane(lane).to_bits());
        }
    }

    #[test]
    fn the_border_distance_is_that_of_the_nearest_bisector(field in fields(), p in points(50.0)) {
        let field = Voronoi { metric: Metric::Euclidean, weight: 0.0, ..field };
        for lane in 0..LANES {
            let sites = all_around(&field, p.lane(lane));
            let to_bisector = |other: &(f64, IVec2, DVec2)| (other.0.powi(2) - sites[0].0.powi(2)) / (2.0 * other.2.distance(sites[0].2));
            let expected = sites[1..].iter().map(to_bisector).fold(f64::MAX, f64::min);
            prop_assert!((f64::from(field.border(p).0.lane(lane)) - expected).abs() < 1e-4);
        }
    }

    #[test]
    fn gradients_match_finite_differences(field in fields(), p in points(3.0), squared: bool) {
        const STEP: f32 = 1.0 / 2048.0;
        for output in [Output::F1, Output::F2, Output::F3, Output::F2MinusF1, Output::SmoothF1(0.3), Output::Border] {
            let (value, gradient) = field.value_and_gradient(p, output, squared);
            prop_assert!(abs(value - field.value(p, output, squared)).lt(1e-6).all());
            for axis in Vec2::AXES {
                // At a crease, the gradient is that of one side.
                let side = |sign: f32| (field.value(p + axis * STEP * sign, output, squared) - value) / (STEP * sign);
                let (slope, error) = (dot(gradient, axis), |sign: f32| abs(side(sign) - dot(gradient, axis)));
                let wrong = (0..LANES).filter(|&lane| min(error(1.0), error(-1.0)).lane(lane) > 0.03).count();
                prop_assert!(wrong <= 1, "{output:?}: {slope:?}");
            }
        }
    }

    #[test]
    fn the_smooth_minimum_rounds_only_creases(field in fields(), p in points(9.0), width in 0.05..0.5f32) {
        let ([f1, f2, f3], smooth) = (field.distances(p), field.value(p, Output::SmoothF1(width), false));
        let closeness = max(width - (f2 - f1), 0.0) / width;
        let of_two = f1 - closeness * closeness * (width / 4.0);
        prop_assert!(select((f3 - f1).gt(width), abs(smooth - of_two).lt(1e-5), smooth.le(of_two + 1e-5)).all());
    }

    #[test]
    fn moving_points_never_jump(start in prop_oneof![-9.0..9.0f64, 1e6..1.1e6], cell in [-50..50, -50..50], speed in 0.5..3.0f64) {
        let field = Voronoi { motion: 1.0, motion_phase: Phase { angle: 0.0, speed }, ..Voronoi::default() };
        // More than a whole turn, so every place where time wraps is passed.
        let path: Vec<_> = (0..140).map(|step| field.at(start + f64::from(step) * 0.05 / speed).point(cell.into())).collect();
        prop_assert!(path.windows(2).all(|pair| pair[0].distance(pair[1]) < 0.036));
        prop_assert!(path.iter().any(|point| point.distance(path[0]) > 0.5));
        prop_assert!(path.iter().all(|point| (point - IVec2::from(cell).as_vec2() - 0.5).abs().max_element() <= 0.5001));
    }

    #[test]
    fn scrolling_is_exact_after_any_time(field in fields(), p in points(4.0), time in 0.0..1e7f64) {
        let speed = dvec2(0.37, -1.9);
        let actual = Voronoi { scroll: Scroll::new(speed), ..field }.at(time).distances::<1>(p)[0];
        let moved = p.lane(0).as_dvec2() + speed * time;
        let (square, local) = (moved.floor().as_ivec2(), (moved - moved.floor()).as_vec2());
        let shifted = Voronoi { scroll: Scroll { whole: field.period.map_or(square, |period| square % period as i32), ..Scroll::default() }, ..field };
        prop_assert!((actual.lane(0) - shifted.distances::<1>(local.into())[0].lane(0)).abs() < 1e-5);
    }
}

proptest! {
    #![proptest_config(cases(24))]

    /// Two cells are neighbours if some point of their bisector has no nearer point.
    #[test]
    fn neighbours_are_those_that_share_a_border(seed in 0u32..99, cell in [-90..90, -90..90]) {
        let (field, cell) = (Voronoi { seed, ..Voronoi::default() }, IVec2::from(cell));
        let others = all_around(&field, field.point(cell)).split_off(1);
        let border_length = |to: DVec2| {
            let (mut from, mut until) = (-9.0f64, 9.0f64);
            for other in others.iter().map(|other| other.2).filter(|&other| other != to) {
                let (rate, room) = (to.normalize().perp().dot(other), 0.5 * (other.length_squared() - to.dot(other)));
                if rate > 0.0 { until = until.min(room / rate) } else { from = from.max(room / rate) }
            }
            until - from
        };
        let found = field.neighbours(cell);
        for &(_, id, to) in &others {
            let length = border_length(to);
            prop_assert!(length.abs() < 2e-3 || found.iter().filter(|&&other| other == id).count() == usize::from(length > 0.0), "{id} {found:?}");
        }
    }
}

#[test]
fn the_sine_hash_rounds_each_step_to_f32() {
    let cells = Float2::from_fn(|lane| vec2(lane as f32 * 37.0 - 600.0, 500.0 - lane as f32 * 29.0));
    for key in [hash::K1, hash::K2] {
        for (lane, &actual) in hash::sine(cells, key).lanes().iter().enumerate() {
            let p = cells.lane(lane);
            let product = f64::from(p.x * key.x + p.y * key.y).sin() as f32 * 43_758.545_3_f64 as f32;
            assert_eq!(actual, product - product.floor());
        }
    }
    let field = Voronoi { hash: Hash::Sine, ..Voronoi::default() };
    let corner = Float2::from(vec2(-3.0, 8.0));
    let expected = corner + float2(hash::sine(corner, hash::K1), hash::sine(corner, hash::K2));
    assert_eq!(field.point(ivec2(-3, 8)), expected.lane(0));
}

#[test]
fn the_unity_hash_gives_shader_graphs_points() {
    let field = Voronoi { hash: Hash::Unity { angle_offset: 2.0 }, ..Voronoi::default() };
    for cell in [ivec2(0, 0), ivec2(3, -7), ivec2(-12, 40)] {
        let y = cell.y as u32 ^ 1_103_515_245;
        let mut x = (cell.x as u32).wrapping_add(y).wrapping_mul(y);
        x = (x ^ (x >> 5)).wrapping_mul(0x27d4_eb2d);
        let [first, second] = [x, y ^ (x << 3)].map(|bits| (bits >> 8) as f32 / 16_777_215.0);
        assert_eq!(hash::unity(Cell::from(cell)).lane(0), vec2(first, second));
        let point = 0.5 + 0.5 * vec2((2.0 * second).sin(), (2.0 * first).cos());
        assert!(field.point(cell).abs_diff_eq(cell.as_vec2() + point, 1e-5));
        assert!((field.random_value(cell) - point.x).abs() < 1e-6);
    }
}

#[test]
fn queries_agree_with_the_rendered_cell_ids() {
    let picture = scene(&format!(
        "time = 7.5\n{}object = [{{ mesh = {{ shape = 'plane' }}, material = 'm' }}]
         material.m.voronoi = {{ space = 'world', scale = 1, speed = [0.3, -0.8], motion = 0.5, seed = 4, metric = 'manhattan' }}",
        from_above(32, 4.0)
    ));
    let field = Voronoi {
        scroll: Scroll::new(dvec2(0.3, -0.8)),
        motion: 0.5,
        seed: 4,
        metric: Metric::Manhattan,
        ..Voronoi::default()
    };
    for (x, y, pixel) in view(&picture, "voronoi-cell").enumerate_pixels() {
        let p = (vec2(x as f32, y as f32) + 0.5) / 4.0 - 4.0;
        assert_eq!(field.at(7.5).cell_at(p).as_vec2(), vec2(pixel[0], pixel[1]));
    }
}

#[test]
fn lines_pulse_as_published() {
    let lines = Lines { width: 0.02, pulse: 0.01, pulse_phase: Phase { angle: 0.0, speed: 3.0 } };
    for time in [0.0, 0.4, 1.5, 1e6 + 0.25f64] {
        assert!((f64::from(lines.at(time).width) - (0.02 + 0.01 * (3.0 * time).sin())).abs() < 1e-8);
    }
}
