// Sine and Gerstner waves. p is a position in their plane, usually world XZ. Add the layers up.

struct Wave {
    amplitude: f32,
    // Radians for each unit of distance.
    frequency: f32,
    // A unit vector across the crests.
    direction: vec2f,
    // time * speed + phase. Reduce it to one turn in double precision, or old waves will stutter.
    phase: f32,
    // Gerstner's pull towards the crests. 0 is a plain sine.
    steepness: f32,
}

fn wave_angle(wave: Wave, p: vec2f) -> f32 {
    return dot(p, wave.direction) * wave.frequency + wave.phase;
}

// The sideways offset where the angle's cosine is 1.
fn wave_pull(wave: Wave) -> vec3f {
    if (wave.steepness == 0.0) {
        return vec3f(0.0, 0.0, 0.0);
    }
    let pull = vec3f(wave.direction.x, 0.0, wave.direction.y) * (wave.steepness / wave.frequency);
    if (wave.amplitude < 0.0) {
        return -pull;
    }
    return pull;
}

// How far the wave moves the point that rests at p, as (x, height, z).
fn wave_offset(wave: Wave, p: vec2f) -> vec3f {
    let angle = wave_angle(wave, p);
    return vec3f(0.0, wave.amplitude * sin(angle), 0.0) + wave_pull(wave) * cos(angle);
}

// The partial derivative of wave_offset along axis, which is (1, 0) or (0, 1).
fn wave_partial(wave: Wave, p: vec2f, axis: vec2f) -> vec3f {
    let angle = wave_angle(wave, p);
    let change = vec3f(0.0, wave.amplitude * cos(angle), 0.0) - wave_pull(wave) * sin(angle);
    return change * (dot(wave.direction, axis) * wave.frequency);
}
