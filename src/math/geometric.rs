//! Lengths, angles and directions.

use super::{Float, Float2, Float3, Vector, float2, float3, rsqrt, select, sqrt};

/// The dot product, summed from the first component to the last.
#[cfg_attr(optimized, inline(always))]
pub fn dot<T: Vector>(a: T, b: impl Into<T>) -> Float {
    (a * b.into()).sum()
}

/// The cross product.
#[cfg_attr(optimized, inline(always))]
pub fn cross(a: Float3, b: impl Into<Float3>) -> Float3 {
    let b = b.into();
    float3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)
}

/// The Euclidean length.
#[cfg_attr(optimized, inline(always))]
pub fn length<T: Vector>(v: T) -> Float {
    sqrt(dot(v, v))
}

/// The Euclidean distance.
#[cfg_attr(optimized, inline(always))]
pub fn distance<T: Vector>(a: T, b: impl Into<T>) -> Float {
    length(a - b.into())
}

/// The unit vector. Zero gives NaN, as on a GPU.
#[cfg_attr(optimized, inline(always))]
pub fn normalize<T: Vector>(v: T) -> T {
    v * rsqrt(dot(v, v)).into()
}

/// The unit vector, or zero where `v` is shorter than 10⁻⁶.
#[cfg_attr(optimized, inline(always))]
pub fn normalize_or_zero<T: Vector>(v: T) -> T {
    let squared = dot(v, v);
    v * select(squared.gt(1e-12), rsqrt(squared), 0.0).into()
}

/// Mirrors `incident` in the surface that has this unit `normal`.
#[cfg_attr(optimized, inline(always))]
pub fn reflect<T: Vector>(incident: T, normal: impl Into<T>) -> T {
    let normal = normal.into();
    incident - normal * (2.0 * dot(incident, normal)).into()
}

/// Bends the unit vector `incident` by the ratio of refractive indices `eta`. Zero where it is reflected.
#[cfg_attr(optimized, inline(always))]
pub fn refract(incident: Float3, normal: Float3, eta: impl Into<Float>) -> Float3 {
    let (eta, cosine) = (eta.into(), dot(incident, normal));
    let k = 1.0 - eta * eta * (1.0 - cosine * cosine);
    select(k.lt(0.0), Float3::ZERO, incident * eta - normal * (eta * cosine + sqrt(k)))
}

/// Turns `v` counter-clockwise by the angle whose cosine and sine are `turn`.
#[cfg_attr(optimized, inline(always))]
pub fn rotate(v: Float2, turn: Float2) -> Float2 {
    float2(v.x * turn.x - v.y * turn.y, v.x * turn.y + v.y * turn.x)
}
