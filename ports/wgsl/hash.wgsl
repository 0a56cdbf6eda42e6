// Random numbers for the cells of a grid.

// The cell that holds p. Truncation would fold the negative cells onto their neighbours.
fn cell_holding(p: vec2f) -> vec2i {
    return vec2i(floor(p));
}

// The same cell in the first tile of a grid that repeats after period cells. A period of 0 is none.
fn cell_wrapped(cell: vec2i, period: i32) -> vec2i {
    if (period == 0) {
        return cell;
    }
    return cell - cell_holding((vec2f(cell) + 0.5) / f32(period)) * period;
}

fn pcg3d_stir(v: vec3u) -> vec3u {
    let x = v.x + v.y * v.z;
    let y = v.y + v.z * x;
    return vec3u(x, y, v.z + x * y);
}

// Jarzynski and Olano's pcg3d ("Hash Functions for GPU Rendering", 2020), as three numbers in 0..1.
fn pcg3d(key: vec3u) -> vec3f {
    var v = pcg3d_stir(key * 1664525u + 1013904223u);
    v = pcg3d_stir(v ^ (v >> vec3u(16u, 16u, 16u)));
    return vec3f(vec3i(v >> vec3u(8u, 8u, 8u))) * (1.0 / 16777216.0);
}

// Three numbers in 0..1. Every GPU gets the same ones.
fn hash_pcg(cell: vec2i, index: u32) -> vec3f {
    return pcg3d(vec3u(vec2u(cell), index));
}

const HASH_K1: vec2f = vec2f(127.1, 311.7);
const HASH_K2: vec2f = vec2f(269.5, 183.3);

// The commonly published hash. It magnifies the sine's last bits, so no two GPUs agree on it.
fn hash_sine(p: vec2f, key: vec2f) -> f32 {
    return fract(sin(dot(p, key)) * 43758.5453);
}

// The deterministic hash of Unity Shader Graph's Voronoi node: two numbers from 0 to 1.
fn hash_unity(cell: vec2i) -> vec2f {
    var y = u32(cell.y) ^ 1103515245u;
    var x = (u32(cell.x) + y) * y;
    x = (x ^ (x >> 5u)) * 0x27d4eb2du;
    y = y ^ (x << 3u);
    return vec2f(f32(x >> 8u), f32(y >> 8u)) / 16777215.0;
}
