// Sine and Gerstner waves. p is a position in their plane, usually world XZ. Add the layers up.

struct Wave {
    float amplitude;
    // Radians for each unit of distance.
    float frequency;
    // A unit vector across the crests.
    float2 direction;
    // time * speed + phase. Reduce it to one turn in double precision, or old waves will stutter.
    float phase;
    // Gerstner's pull towards the crests. 0 is a plain sine.
    float steepness;
};

float wave_angle(Wave wave, float2 p) {
    return dot(p, wave.direction) * wave.frequency + wave.phase;
}

// The sideways offset where the angle's cosine is 1.
float3 wave_pull(Wave wave) {
    if (wave.steepness == 0.0) {
        return float3(0.0, 0.0, 0.0);
    }
    float3 pull = float3(wave.direction.x, 0.0, wave.direction.y) * (wave.steepness / wave.frequency);
    if (wave.amplitude < 0.0) {
        return -pull;
    }
    return pull;
}

// How far the wave moves the point that rests at p, as (x, height, z).
float3 wave_offset(Wave wave, float2 p) {
    float angle = wave_angle(wave, p);
    return float3(0.0, wave.amplitude * sin(angle), 0.0) + wave_pull(wave) * cos(angle);
}

// The partial derivative of wave_offset along axis, which is (1, 0) or (0, 1).
float3 wave_partial(Wave wave, float2 p, float2 axis) {
    float angle = wave_angle(wave, p);
    float3 change = float3(0.0, wave.amplitude * cos(angle), 0.0) - wave_pull(wave) * sin(angle);
    return change * (dot(wave.direction, axis) * wave.frequency);
}
