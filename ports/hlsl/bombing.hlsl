// Texture bombing: blends copies of a texture that are shifted and turned at random. Needs math and hash.
// Get each tap, sample the maps at its uv, pass them to bombing_add, and end with bombing_texels.

static const float SQRT_3 = 1.7320508;

struct Bombing {
    // The width of a cell, in the units of p.
    float cell_size;
    // Repeats of the texture across a cell.
    float tiling;
    // The largest random turn, in whole turns.
    float rotation;
    // The width of the range of random shifts, in repeats of the texture.
    float offset;
};

// One copy of the texture.
struct Tap {
    int2 cell;
    float2 uv;
    // The cosine and sine of the angle by which it is turned.
    float2 turn;
    // Not yet divided by the sum of all.
    float weight;
};

// A tap's shift in x and y, and the cosine and sine of its angle in z and w.
float4 bombing_placement(Bombing bombing, float3 random) {
    float angle = random.z * (TAU * bombing.rotation);
    return float4((random.xy - 0.5) * bombing.offset, cos(angle), sin(angle));
}

// The seamless form: the tap of corner 0, 1 or 2 of the grid triangle that holds p.
Tap bombing_hex_tap(Bombing bombing, float2 p, int corner, float sharpness) {
    float2 q = p / bombing.cell_size;
    float2 skewed = float2(q.x - q.y * (1.0 / SQRT_3), q.y * (2.0 / SQRT_3));
    float2 f = skewed - floor(skewed);
    int up = int(f.x + f.y >= 1.0);
    float3 nearness = abs(float3(1.0 - f.x - f.y, float(up) - f));
    Tap tap;
    tap.cell = cell_holding(skewed) + int2(up ^ int(corner == 1), up ^ int(corner == 2));
    float4 placement = bombing_placement(bombing, hash_pcg(tap.cell, 0u));
    float2 centre = float2(float(tap.cell.x) + 0.5 * float(tap.cell.y), float(tap.cell.y) * (SQRT_3 / 2.0));
    tap.turn = placement.zw;
    tap.uv = (rotate(q - centre, tap.turn) + centre) * bombing.tiling + placement.xy;
    // Relative to the largest, so that a high power cannot underflow all three.
    tap.weight = pow(nearness[corner] / max(max(nearness.x, nearness.y), nearness.z), sharpness);
    return tap;
}

// The gradient with which to sample a hex tap, from a screen derivative of p.
// Those of the tap's own uv jump at every border.
float2 bombing_gradient(Bombing bombing, Tap tap, float2 derivative) {
    return rotate(derivative * (bombing.tiling / bombing.cell_size), tap.turn);
}

// The commonly published form, whose cell borders are seams. Sample it at the top mip level.
Tap bombing_cell_tap(Bombing bombing, float2 p, int index, bool sine_hash, bool average) {
    float2 q = p / bombing.cell_size;
    Tap tap;
    tap.cell = cell_holding(q);
    float3 random = hash_pcg(tap.cell, uint(index));
    if (sine_hash) {
        float first = hash_sine(floor(q) + float2(17.3, 23.7) * float(index), HASH_K1);
        random = float3(first, hash_sine(floor(q) + 1.0, HASH_K1), first);
    }
    float4 placement = bombing_placement(bombing, random);
    tap.turn = placement.zw;
    float2 from_centre = rotate((q - floor(q)) * bombing.tiling - 0.5 + placement.xy, tap.turn);
    tap.uv = from_centre + 0.5;
    tap.weight = max(1.0 - 0.5 * length(from_centre), 0.1);
    if (average) {
        tap.weight = 1.0;
    }
    return tap;
}

// Weighted sums of the taps so far.
struct Taps {
    float3 color;
    float2 bump;
    float total;
    float squares;
};

Taps bombing_start() {
    Taps taps;
    taps.color = float3(0.0, 0.0, 0.0);
    taps.bump = float2(0.0, 0.0);
    taps.total = 0.0;
    taps.squares = 0.0;
    return taps;
}

// Adds what the maps give at a tap. Its bump is turned back, so that all are lit from the same side.
Taps bombing_add(Taps before, Tap tap, float3 color, float2 bump) {
    Taps taps = before;
    taps.color += color * tap.weight;
    taps.bump += rotate(bump, float2(tap.turn.x, -tap.turn.y)) * tap.weight;
    taps.total += tap.weight;
    taps.squares += tap.weight * tap.weight;
    return taps;
}

// What an albedo map and a normal map give at a point.
struct Texels {
    float3 color;
    float2 bump;
};

Texels bombing_texels(Taps taps) {
    Texels texels;
    texels.color = taps.color / taps.total;
    texels.bump = taps.bump / taps.total;
    return texels;
}

// bombing_texels, with the contrast that blending takes away. mean is the albedo map's last mip level.
Texels bombing_texels_preserving_variance(Taps taps, float3 mean) {
    float gain = taps.total * rsqrt(taps.squares);
    Texels texels = bombing_texels(taps);
    texels.color = max(mean + (texels.color - mean) * gain, float3(0.0, 0.0, 0.0));
    texels.bump *= gain;
    return texels;
}
