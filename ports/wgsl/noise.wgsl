// Fractal Perlin noise. Needs hash.

struct Noise {
    octaves: i32,
    // Each octave's amplitude over that of the last.
    roughness: f32,
    seed: u32,
    // After how many cells of the first octave the pattern repeats. 0 is never.
    period: i32,
    // Time times speed, split in double precision into whole cells and the rest.
    scroll_whole: vec2i,
    scroll_fraction: vec2f,
}

// A corner is a plane through zero: its height at f in x, and its slope in y and z.
fn noise_plane(cell: vec2i, corner: vec2i, f: vec2f, period: i32, index: u32) -> vec3f {
    let slope = hash_pcg(cell_wrapped(cell + corner, period), index).xy * 2.0 - 1.0;
    return vec3f(dot(slope, f - vec2f(corner)), slope);
}

fn noise_octave(p: vec2f, scroll: vec2i, period: i32, index: u32) -> vec3f {
    let cell = cell_holding(p) + scroll;
    let f = p - floor(p);
    let a = noise_plane(cell, vec2i(0, 0), f, period, index);
    let b = noise_plane(cell, vec2i(1, 0), f, period, index);
    let c = noise_plane(cell, vec2i(0, 1), f, period, index);
    let d = noise_plane(cell, vec2i(1, 1), f, period, index);
    let fade = f * f * f * (f * (f * 6.0 - 15.0) + 10.0);
    let fade_rate = f * f * (f * (f - 2.0) + 1.0) * 30.0;
    let low = mix(a, b, fade.x);
    let high = mix(c, d, fade.x);
    let rise = vec2f(mix(b.x - a.x, d.x - c.x, fade.y), high.x - low.x);
    return mix(low, high, fade.y) + vec3f(0.0, fade_rate * rise);
}

// The value, which is 0.5 on average, in x, and its gradient in y and z.
fn noise_value_and_gradient(fractal: Noise, p: vec2f) -> vec3f {
    var sum = vec3f(0.0, 0.0, 0.0);
    var total = 0.0;
    var amplitude = 1.0;
    var frequency = 1;
    for (var octave = 0; octave < fractal.octaves; octave++) {
        let q = (p + fractal.scroll_fraction) * f32(frequency);
        let index = fractal.seed * 16u + u32(octave);
        let layer = noise_octave(q, fractal.scroll_whole * frequency, fractal.period * frequency, index);
        sum += vec3f(layer.x, layer.yz * f32(frequency)) * amplitude;
        total += amplitude;
        amplitude *= fractal.roughness;
        frequency *= 2;
    }
    return sum / total + vec3f(0.5, 0.0, 0.0);
}
