//! The error bounds and edge cases that `math` states.

use crate::support::*;
use goldrast::math::srgb;
use goldrast::prelude::*;
use proptest::prelude::*;

fn floats(range: std::ops::Range<f32>) -> impl Strategy<Value = Float> {
    prop::collection::vec(range, LANES).prop_map(|values| Float::from_fn(|lane| values[lane]))
}

#[track_caller]
fn within(actual: Float, input: Float, exact: impl Fn(f64) -> f64, bound: impl Fn(f64) -> f64) {
    for (&actual, &input) in actual.lanes().iter().zip(input.lanes()) {
        let expected = exact(input.into());
        assert!(
            (f64::from(actual) - expected).abs() <= bound(expected),
            "{actual} for {input}, not {expected}"
        );
    }
}

const TWO_TO_MINUS_21: f64 = 1.0 / (1 << 21) as f64;

proptest! {
    #![proptest_config(cases(1500))]

    #[test]
    fn sine_and_cosine(angle in prop_oneof![floats(-7.0..7.0), floats(-1e4..1e4)]) {
        within(sin(angle), angle, f64::sin, |_| 3e-7);
        within(cos(angle), angle, f64::cos, |_| 3e-7);
    }

    #[test]
    fn the_precise_sine_is_within_one_ulp(angle in prop_oneof![floats(-4.0..4.0), floats(-1e6..1e6)]) {
        let ulp = |value: f64| f64::from((value as f32).abs().next_up() - (value as f32).abs());
        within(sin_precise(angle), angle, f64::sin, ulp);
        let near_roots = round(angle / std::f32::consts::PI) * std::f32::consts::PI;
        within(sin_precise(near_roots), near_roots, f64::sin, ulp);
    }

    #[test]
    fn powers_and_logarithms(x in prop_oneof![floats(-1.0..1.0), floats(-125.0..127.0)]) {
        within(exp2(x), x, f64::exp2, |power| power * TWO_TO_MINUS_21);
        within(exp2(floor(x)), floor(x), f64::exp2, |_| 0.0);
        within(log2(exp2(x)), exp2(x), f64::log2, |log| log.abs().max(1.0) * TWO_TO_MINUS_21);
        within(log2(exp2(floor(x))), floor(x), |exponent| exponent, |_| 0.0);
    }

    #[test]
    fn inverse_trigonometry(y in floats(-1.0..1.0), x in -3.0..3.0f32) {
        within(atan2(y, x), y, |y| y.atan2(x.into()), |_| 1e-6);
        within(asin(y), y, f64::asin, |_| 1e-6);
        within(acos(y), y, f64::acos, |_| 1e-6);
        within(atan(y * 50.0), y * 50.0, f64::atan, |_| 1e-6);
    }

    #[test]
    fn srgb_encoding(value in prop_oneof![floats(0.0..1.0), floats(0.0..0.01)]) {
        let exact = |linear: f64| if linear <= 0.0031308 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
        within(srgb::encode_8(value).to_int().to_float(), value, |linear| 255.0 * exact(linear), |_| 0.52);
        within(srgb::encode_16(value).to_int().to_float(), value, |linear| 65_535.0 * exact(linear), |_| 0.6);
    }

    #[test]
    fn rounding_is_exact(x in prop_oneof![floats(-9.0..9.0).prop_map(|x| floor(x * 2.0) / 2.0), floats(-3e7..3e7)]) {
        within(floor(x), x, f64::floor, |_| 0.0);
        within(ceil(x), x, f64::ceil, |_| 0.0);
        within(trunc(x), x, f64::trunc, |_| 0.0);
        within(round(x), x, f64::round_ties_even, |_| 0.0);
        within(fract(x), x, |x| x - x.floor(), |_| 0.0);
    }

    #[test]
    fn lanes_leave_loops_and_take_branches_by_themselves(x in floats(1.0..1000.0)) {
        let (_, halvings) = repeat_while(7, (x, Float::ZERO), |(x, _)| x.ge(2.0), |(x, count)| (x * 0.5, count + 1.0));
        within(halvings, x, |x| x.log2().floor().min(7.0), |_| 0.0);
        within(branch(x.lt(500.0), || -x, || x + x), x, |x| if x < 500.0 { -x } else { x + x }, |_| 0.0);
    }
}

#[test]
fn special_values_follow_direct3d() {
    let (nan, infinity) = (Float::splat(f32::NAN), Float::splat(f32::INFINITY));
    for (actual, expected) in [
        (min(nan, 1.0), 1.0),
        (min(Float::ONE, nan), 1.0),
        (max(nan, 1.0), 1.0),
        (max(Float::ONE, nan), 1.0),
        (saturate(nan), 0.0),
        (exp2(-infinity), 0.0),
        (exp2(Float::splat(128.0)), f32::INFINITY),
        (log2(Float::ZERO), f32::NEG_INFINITY),
        (log2(infinity), f32::INFINITY),
        (pow(Float::ZERO, 2.0), 0.0),
        (atan2(Float::ZERO, 0.0), 0.0),
        (modulo(Float::splat(-1.0), 3.0), 2.0),
        (fmod(Float::splat(-1.0), 3.0), -1.0),
    ] {
        assert_eq!(actual.lane(0), expected);
    }
    for value in [log2(-Float::ONE), log2(nan), exp2(nan), sin(nan), pow(-Float::ONE, 2.0)] {
        assert!(value.is_nan().all());
    }
    assert!(abs(sin(Float::splat(1e30))).le(1.0001).all());
    assert_eq!([nan, infinity, -infinity].map(|value| value.to_int().lane(0)), [0, i32::MAX, i32::MIN]);
    assert_eq!([nan, infinity, -infinity].map(|value| srgb::encode_8(value).lane(0)), [0, 255, 0]);
}

#[test]
fn reflection_and_refraction_obey_their_laws() {
    let (incident, normal) = (Float3::from(vec3(0.6, -0.8, 0.0)), Float3::from(Vec3::Y));
    assert!(reflect(incident, normal).lane(0).abs_diff_eq(vec3(0.6, 0.8, 0.0), 1e-6));
    assert!(refract(incident, normal, 4.0 / 3.0).lane(0).abs_diff_eq(vec3(0.8, -0.6, 0.0), 1e-6));
    assert_eq!(refract(incident, normal, 2.0).lane(0), Vec3::ZERO);
}
