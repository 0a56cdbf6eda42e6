//! The values of a scene file. Each checks itself as it is read, so an error can name its key.

use crate::math::srgb;
use glam::{DVec2, DVec3, Vec3};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{Deserializer, Error};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use toml::Value;

/// The largest magnitude of any number, and the reciprocal of the smallest that must not be zero.
const HUGE: f64 = 1e12;

/// Implements reading and the schema for a type, from a function that parses a TOML value.
macro_rules! value {
    (impl$(<$(const $parameter:ident: u32),+>)? for $type:ty, $expected:expr, $schema:tt, $parse:expr) => {
        impl<'de $($(, const $parameter: u32)+)?> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let (value, parse): (_, fn(&Value) -> Option<Self>) = (Value::deserialize(deserializer)?, $parse);
                parse(&value).ok_or_else(|| D::Error::custom(format!("must be {}, not {:.60}", $expected, shown(&value))))
            }
        }

        impl$(<$(const $parameter: u32),+>)? JsonSchema for $type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                let mut schema = json_schema!($schema);
                schema.insert("x-expected".into(), $expected.into());
                schema
            }
        }
    };
}

/// TOML would write 1e300 with all its zeros.
fn shown(value: &Value) -> String {
    value
        .as_float()
        .filter(|number| number.is_finite())
        .map_or_else(|| value.to_string(), |number| format!("{number:?}"))
}

fn number(value: &Value) -> Option<f64> {
    let number = value.as_float().or(value.as_integer().map(|integer| integer as f64))?;
    (number.abs() <= HUGE).then_some(number)
}

fn numbers<const N: usize>(value: &Value) -> Option<[f64; N]> {
    value.as_array()?.iter().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn is_nonzero(number: f64) -> bool {
    number.abs() >= 1.0 / HUGE
}

macro_rules! wrappers {
    ($($name:ident($inner:ty), $expected:literal, $schema:tt, $parse:expr;)+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Serialize)]
        pub struct $name(pub $inner);

        impl From<$inner> for $name {
            fn from(inner: $inner) -> Self {
                Self(inner)
            }
        }

        value!(impl for $name, $expected, $schema, |value| {
            let parse: fn(&Value) -> Option<$inner> = $parse;
            parse(value).map(Self)
        });
    )+};
}

wrappers! {
    Real(f64), "a number within ±1e12", { "type": "number" }, number;
    Positive(f64), "a number from 1e-12 to 1e12", { "type": "number", "exclusiveMinimum": 0 },
        |value| number(value).filter(|&n| n > 0.0 && is_nonzero(n));
    Share(f64), "a number from 0 to 1", { "type": "number", "minimum": 0, "maximum": 1 },
        |value| number(value).filter(|n| (0.0..=1.0).contains(n));
    Pair([f64; 2]), "two numbers",
        { "type": "array", "items": { "type": "number" }, "minItems": 2, "maxItems": 2 }, numbers;
    Triple([f64; 3]), "three numbers",
        { "type": "array", "items": { "type": "number" }, "minItems": 3, "maxItems": 3 }, numbers;
    Heading([f64; 2]), "two numbers that are not both zero",
        { "type": "array", "items": { "type": "number" }, "minItems": 2, "maxItems": 2 },
        |value| numbers(value).filter(|pair| pair.iter().any(|&n| is_nonzero(n)));
    Direction([f64; 3]), "three numbers that are not all zero",
        { "type": "array", "items": { "type": "number" }, "minItems": 3, "maxItems": 3 },
        |value| numbers(value).filter(|triple| triple.iter().any(|&n| is_nonzero(n)));
    Scale2([f64; 2]), "one or two numbers, none of them zero",
        { "type": ["number", "array"], "items": { "type": "number" }, "minItems": 2, "maxItems": 2 }, scale;
    Scale3([f64; 3]), "one or three numbers, none of them zero",
        { "type": ["number", "array"], "items": { "type": "number" }, "minItems": 3, "maxItems": 3 }, scale;
    Color([f64; 3]), "a colour: linear [r, g, b], none negative, or sRGB \"#rrggbb\"",
        { "type": ["array", "string"], "pattern": "^#[0-9a-fA-F]{6}$",
          "items": { "type": "number", "minimum": 0 }, "minItems": 3, "maxItems": 3 },
        |value| value.as_str().map_or_else(|| numbers(value).filter(|rgb| rgb.iter().all(|&n| n >= 0.0)), hex_color);
    SampleCount(u32), "1 or 4", { "enum": [1, 4] },
        |value| value.as_integer().filter(|count| matches!(count, 1 | 4)).map(|count| count as u32);
    Supersample(u32), "1, 2, 4 or 8", { "enum": [1, 2, 4, 8] },
        |value| value.as_integer().filter(|count| matches!(count, 1 | 2 | 4 | 8)).map(|count| count as u32);
}

fn scale<const N: usize>(value: &Value) -> Option<[f64; N]> {
    numbers(value).or(number(value).map(|n| [n; N])).filter(|scale| scale.iter().all(|&n| is_nonzero(n)))
}

fn hex_color(text: &str) -> Option<[f64; 3]> {
    let digits = text
        .strip_prefix('#')
        .filter(|digits| digits.len() == 6 && digits.bytes().all(|b| b.is_ascii_hexdigit()))?;
    let [_, codes @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some(codes.map(|code| srgb::decode(f64::from(code) / 255.0)))
}

/// A whole number within limits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Count<const LEAST: u32, const MOST: u32>(pub u32);

impl<const LEAST: u32, const MOST: u32> From<u32> for Count<LEAST, MOST> {
    fn from(count: u32) -> Self {
        Self(count)
    }
}

value!(
    impl<const LEAST: u32, const MOST: u32> for Count<LEAST, MOST>,
    format!("a whole number from {LEAST} to {MOST}"),
    { "type": "integer", "minimum": LEAST, "maximum": MOST },
    |value| u32::try_from(value.as_integer()?).ok().filter(|count| (LEAST..=MOST).contains(count)).map(Self)
);

macro_rules! conversions {
    ($($($type:ident)|+ => $method:ident -> $result:ty, $convert:expr;)+) => {$($(
        impl $type {
            pub fn $method(self) -> $result {
                $convert(self.0)
            }
        }
    )+)+};
}

conversions! {
    Real | Positive | Share => f32 -> f32, |n| n as f32;
    Pair | Scale2 => vector -> DVec2, DVec2::from;
    Triple | Scale3 => vector -> DVec3, DVec3::from;
    Heading => unit -> DVec2, |pair| DVec2::from(pair).normalize();
    Direction => unit -> DVec3, |triple| DVec3::from(triple).normalize();
    Color => linear -> Vec3, |rgb| DVec3::from(rgb).as_vec3();
}
