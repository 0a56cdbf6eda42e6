// Random numbers for the cells of a grid.

// The cell that holds p. Truncation would fold the negative cells onto their neighbours.
int2 cell_holding(float2 p) {
    return int2(floor(p));
}

// The same cell in the first tile of a grid that repeats after period cells. A period of 0 is none.
int2 cell_wrapped(int2 cell, int period) {
    if (period == 0) {
        return cell;
    }
    return cell - cell_holding((float2(cell) + 0.5) / float(period)) * period;
}

uint3 pcg3d_stir(uint3 v) {
    uint x = v.x + v.y * v.z;
    uint y = v.y + v.z * x;
    return uint3(x, y, v.z + x * y);
}

// Jarzynski and Olano's pcg3d ("Hash Functions for GPU Rendering", 2020), as three numbers in 0..1.
float3 pcg3d(uint3 key) {
    uint3 v = pcg3d_stir(key * 1664525u + 1013904223u);
    v = pcg3d_stir(v ^ (v >> uint3(16u, 16u, 16u)));
    return float3(int3(v >> uint3(8u, 8u, 8u))) * (1.0 / 16777216.0);
}

// Three numbers in 0..1. Every GPU gets the same ones.
float3 hash_pcg(int2 cell, uint index) {
    return pcg3d(uint3(uint2(cell), index));
}

static const float2 HASH_K1 = float2(127.1, 311.7);
static const float2 HASH_K2 = float2(269.5, 183.3);

// The commonly published hash. It magnifies the sine's last bits, so no two GPUs agree on it.
float hash_sine(float2 p, float2 key) {
    return frac(sin(dot(p, key)) * 43758.5453);
}

// The deterministic hash of Unity Shader Graph's Voronoi node: two numbers from 0 to 1.
float2 hash_unity(int2 cell) {
    uint y = uint(cell.y) ^ 1103515245u;
    uint x = (uint(cell.x) + y) * y;
    x = (x ^ (x >> 5u)) * 0x27d4eb2du;
    y = y ^ (x << 3u);
    return float2(float(x >> 8u), float(y >> 8u)) / 16777215.0;
}
