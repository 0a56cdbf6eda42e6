// What the other files share.

const TAU: f32 = 6.2831855;
// Stands for infinity, which a shader cannot portably write. Its square is still finite.
const UNLIMITED: f32 = 1e18;

// Turns v counter-clockwise by the angle whose cosine and sine are turn.
fn rotate(v: vec2f, turn: vec2f) -> vec2f {
    return vec2f(v.x * turn.x - v.y * turn.y, v.x * turn.y + v.y * turn.x);
}

// The unit vector, or zero where v is shorter than 1e-6.
fn normalize_or_zero(v: vec3f) -> vec3f {
    let squared = dot(v, v);
    if (squared > 1e-12) {
        return v * inverseSqrt(squared);
    }
    return vec3f(0.0, 0.0, 0.0);
}

// What one stretch of a colour ramp, between two stops, adds to the colour of the ramp's first stop.
fn ramp(value: f32, low: f32, low_color: vec3f, high: f32, high_color: vec3f) -> vec3f {
    return (high_color - low_color) * saturate((value - low) / (high - low));
}
