// Fractal Perlin noise. Needs hash.

struct Noise {
    int octaves;
    // Each octave's amplitude over that of the last.
    float roughness;
    uint seed;
    // After how many cells of the first octave the pattern repeats. 0 is never.
    int period;
    // Time times speed, split in double precision into whole cells and the rest.
    int2 scroll_whole;
    float2 scroll_fraction;
};

// A corner is a plane through zero: its height at f in x, and its slope in y and z.
float3 noise_plane(int2 cell, int2 corner, float2 f, int period, uint index) {
    float2 slope = hash_pcg(cell_wrapped(cell + corner, period), index).xy * 2.0 - 1.0;
    return float3(dot(slope, f - float2(corner)), slope);
}

float3 noise_octave(float2 p, int2 scroll, int period, uint index) {
    int2 cell = cell_holding(p) + scroll;
    float2 f = p - floor(p);
    float3 a = noise_plane(cell, int2(0, 0), f, period, index);
    float3 b = noise_plane(cell, int2(1, 0), f, period, index);
    float3 c = noise_plane(cell, int2(0, 1), f, period, index);
    float3 d = noise_plane(cell, int2(1, 1), f, period, index);
    float2 fade = f * f * f * (f * (f * 6.0 - 15.0) + 10.0);
    float2 fade_rate = f * f * (f * (f - 2.0) + 1.0) * 30.0;
    float3 low = lerp(a, b, fade.x);
    float3 high = lerp(c, d, fade.x);
    float2 rise = float2(lerp(b.x - a.x, d.x - c.x, fade.y), high.x - low.x);
    return lerp(low, high, fade.y) + float3(0.0, fade_rate * rise);
}

// The value, which is 0.5 on average, in x, and its gradient in y and z.
float3 noise_value_and_gradient(Noise fractal, float2 p) {
    float3 sum = float3(0.0, 0.0, 0.0);
    float total = 0.0;
    float amplitude = 1.0;
    int frequency = 1;
    for (int octave = 0; octave < fractal.octaves; octave++) {
        float2 q = (p + fractal.scroll_fraction) * float(frequency);
        uint index = fractal.seed * 16u + uint(octave);
        float3 layer = noise_octave(q, fractal.scroll_whole * frequency, fractal.period * frequency, index);
        sum += float3(layer.x, layer.yz * float(frequency)) * amplitude;
        total += amplitude;
        amplitude *= fractal.roughness;
        frequency *= 2;
    }
    return sum / total + float3(0.5, 0.0, 0.0);
}
