// Texture bombing: blends copies of a texture that are shifted and turned at random. Needs math and hash.
// Get each tap, sample the maps at its uv, pass them to bombing_add, and end with bombing_texels.

const SQRT_3: f32 = 1.7320508;

struct Bombing {
    // The width of a cell, in the units of p.
    cell_size: f32,
    // Repeats of the texture across a cell.
    tiling: f32,
    // The largest random turn, in whole turns.
    rotation: f32,
    // The width of the range of random shifts, in repeats of the texture.
    offset: f32,
}

// One copy of the texture.
struct Tap {
    cell: vec2i,
    uv: vec2f,
    // The cosine and sine of the angle by which it is turned.
    turn: vec2f,
    // Not yet divided by the sum of all.
    weight: f32,
}

// A tap's shift in x and y, and the cosine and sine of its angle in z and w.
fn bombing_placement(bombing: Bombing, random: vec3f) -> vec4f {
    let angle = random.z * (TAU * bombing.rotation);
    return vec4f((random.xy - 0.5) * bombing.offset, cos(angle), sin(angle));
}

// The seamless form: the tap of corner 0, 1 or 2 of the grid triangle that holds p.
fn bombing_hex_tap(bombing: Bombing, p: vec2f, corner: i32, sharpness: f32) -> Tap {
    let q = p / bombing.cell_size;
    let skewed = vec2f(q.x - q.y * (1.0 / SQRT_3), q.y * (2.0 / SQRT_3));
    let f = skewed - floor(skewed);
    let up = i32(f.x + f.y >= 1.0);
    let nearness = abs(vec3f(1.0 - f.x - f.y, f32(up) - f));
    var tap: Tap;
    tap.cell = cell_holding(skewed) + vec2i(up ^ i32(corner == 1), up ^ i32(corner == 2));
    let placement = bombing_placement(bombing, hash_pcg(tap.cell, 0u));
    let centre = vec2f(f32(tap.cell.x) + 0.5 * f32(tap.cell.y), f32(tap.cell.y) * (SQRT_3 / 2.0));
    tap.turn = placement.zw;
    tap.uv = (rotate(q - centre, tap.turn) + centre) * bombing.tiling + placement.xy;
    // Relative to the largest, so that a high power cannot underflow all three.
    tap.weight = pow(nearness[corner] / max(max(nearness.x, nearness.y), nearness.z), sharpness);
    return tap;
}

// The gradient with which to sample a hex tap, from a screen derivative of p.
// Those of the tap's own uv jump at every border.
fn bombing_gradient(bombing: Bombing, tap: Tap, derivative: vec2f) -> vec2f {
    return rotate(derivative * (bombing.tiling / bombing.cell_size), tap.turn);
}

// The commonly published form, whose cell borders are seams. Sample it at the top mip level.
fn bombing_cell_tap(bombing: Bombing, p: vec2f, index: i32, sine_hash: bool, average: bool) -> Tap {
    let q = p / bombing.cell_size;
    var tap: Tap;
    tap.cell = cell_holding(q);
    var random = hash_pcg(tap.cell, u32(index));
    if (sine_hash) {
        let first = hash_sine(floor(q) + vec2f(17.3, 23.7) * f32(index), HASH_K1);
        random = vec3f(first, hash_sine(floor(q) + 1.0, HASH_K1), first);
    }
    let placement = bombing_placement(bombing, random);
    tap.turn = placement.zw;
    let from_centre = rotate((q - floor(q)) * bombing.tiling - 0.5 + placement.xy, tap.turn);
    tap.uv = from_centre + 0.5;
    tap.weight = max(1.0 - 0.5 * length(from_centre), 0.1);
    if (average) {
        tap.weight = 1.0;
    }
    return tap;
}

// Weighted sums of the taps so far.
struct Taps {
    color: vec3f,
    bump: vec2f,
    total: f32,
    squares: f32,
}

fn bombing_start() -> Taps {
    var taps: Taps;
    taps.color = vec3f(0.0, 0.0, 0.0);
    taps.bump = vec2f(0.0, 0.0);
    taps.total = 0.0;
    taps.squares = 0.0;
    return taps;
}

// Adds what the maps give at a tap. Its bump is turned back, so that all are lit from the same side.
fn bombing_add(before: Taps, tap: Tap, color: vec3f, bump: vec2f) -> Taps {
    var taps = before;
    taps.color += color * tap.weight;
    taps.bump += rotate(bump, vec2f(tap.turn.x, -tap.turn.y)) * tap.weight;
    taps.total += tap.weight;
    taps.squares += tap.weight * tap.weight;
    return taps;
}

// What an albedo map and a normal map give at a point.
struct Texels {
    color: vec3f,
    bump: vec2f,
}

fn bombing_texels(taps: Taps) -> Texels {
    var texels: Texels;
    texels.color = taps.color / taps.total;
    texels.bump = taps.bump / taps.total;
    return texels;
}

// bombing_texels, with the contrast that blending takes away. mean is the albedo map's last mip level.
fn bombing_texels_preserving_variance(taps: Taps, mean: vec3f) -> Texels {
    let gain = taps.total * inverseSqrt(taps.squares);
    var texels = bombing_texels(taps);
    texels.color = max(mean + (texels.color - mean) * gain, vec3f(0.0, 0.0, 0.0));
    texels.bump *= gain;
    return texels;
}
