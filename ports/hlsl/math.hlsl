// What the other files share.

static const float TAU = 6.2831855;
// Stands for infinity, which a shader cannot portably write. Its square is still finite.
static const float UNLIMITED = 1e18;

// Turns v counter-clockwise by the angle whose cosine and sine are turn.
float2 rotate(float2 v, float2 turn) {
    return float2(v.x * turn.x - v.y * turn.y, v.x * turn.y + v.y * turn.x);
}

// The unit vector, or zero where v is shorter than 1e-6.
float3 normalize_or_zero(float3 v) {
    float squared = dot(v, v);
    if (squared > 1e-12) {
        return v * rsqrt(squared);
    }
    return float3(0.0, 0.0, 0.0);
}

// What one stretch of a colour ramp, between two stops, adds to the colour of the ramp's first stop.
float3 ramp(float value, float low, float3 low_color, float high, float3 high_color) {
    return (high_color - low_color) * saturate((value - low) / (high - low));
}
