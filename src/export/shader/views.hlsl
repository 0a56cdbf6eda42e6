// A view shows the first value that is noted under its name. With VIEW_NONE, the compiler removes all this.
static float3 view_color = float3(0.0, 0.0, 0.0);
static bool view_is_noted = false;
// The largest bits, without the sign, of any noted value. Those of NaN lie above those of infinity.
static uint view_worst = 0u;
static int2 view_heaviest_cell = int2(0, 0);
static float view_heaviest_weight = 0.0;
static float3 view_tap_weights = float3(0.0, 0.0, 0.0);

void note_as(int view, float3 value, float3 color) {
    if (view == VIEW && !view_is_noted) {
        view_color = color;
        view_is_noted = true;
    }
    uint3 bits = asuint(value) & uint3(0x7fffffffu, 0x7fffffffu, 0x7fffffffu);
    view_worst = max(max(view_worst, bits.x), max(bits.y, bits.z));
}

void note(int view, float3 value) {
    note_as(view, value, value);
}

void note_grey(int view, float value) {
    note(view, float3(value, value, value));
}

void note_signed(int view, float3 value) {
    note_as(view, value, value * 0.5 + 0.5);
}

void note_wrapped(int view, float3 value) {
    note_as(view, value, frac(value));
}

void note_id(int view, int2 id) {
    // The reference notes every value as a float, which rounds ids beyond 2^24.
    note(view, hash_pcg(int2(float2(id)), ~0u));
}

// The coarse ddx of p in xy, and its coarse ddy in zw: those of the quad's top row and left column.
// They are made from fine ones, because a driver may give those where it is asked for coarse ones.
float4 coarse_derivatives(Place place, float2 p) {
    float2 odd = floor(frac(place.clip.xy * 0.5) * 2.0);
    float2 across = ddx_fine(p);
    float2 twist = ddy_fine(across);
    return float4(across - twist * odd.y, ddy_fine(p) - twist * odd.x);
}

// The mip level for these gradients of a texture's coordinate, which is also noted.
float mip_level(float2 size, float4 gradients) {
    float4 texels = gradients * size.xyxy;
    float longest = max(dot(texels.xy, texels.xy), dot(texels.zw, texels.zw));
    float level = min(0.5 * log2(max(longest, 1.0)), floor(log2(max(size.x, size.y) + 0.5)));
    float3 hues = frac((level + float3(0.0, 4.0, 2.0)) / 6.0) * 6.0;
    note(VIEW_MIP_LEVEL, saturate(abs(hues - 3.0) - 1.0));
    return level;
}

// A bombing tap's weight shows in the channel that number gives, modulo 3.
void note_tap(int2 cell, float weight, int number) {
    if (weight > view_heaviest_weight) {
        view_heaviest_cell = cell;
        view_heaviest_weight = weight;
    }
    int channel = int(frac((float(number) + 0.5) / 3.0) * 3.0);
    view_tap_weights += float3(float(channel == 0), float(channel == 1), float(channel == 2)) * weight;
}

void note_taps(float total) {
    note_id(VIEW_BOMBING_CELL, view_heaviest_cell);
    note(VIEW_BOMBING_WEIGHTS, view_tap_weights / total);
}

// The colour to show in place of color.
float3 viewed(Place place, float3 color) {
    if (VIEW == VIEW_NONE) {
        return color;
    }
    note_wrapped(VIEW_POSITION, place.position);
    note_signed(VIEW_WAVE_OFFSET, place.position - place.rest);
    note_wrapped(VIEW_UV, float3(place.uv, 0.0));
    note_signed(VIEW_MESH_NORMAL, normalize(place.normal));
    note_signed(VIEW_TANGENT, normalize(place.tangent.xyz));
    note_grey(VIEW_DEPTH, 1.0 - place.clip.z);
    note(VIEW_TRIANGLE, place.corner);
    note(VIEW_NONE, color);
    if (VIEW == VIEW_WIREFRAME) {
        float3 weights = place.corner / (place.corner.x + place.corner.y + place.corner.z);
        float3 across = ddx_fine(weights);
        float3 down = ddy_fine(weights);
        float3 pixels = weights / sqrt(across * across + down * down);
        float inside = saturate(min(min(pixels.x, pixels.y), pixels.z));
        return lerp(float3(1.0, 1.0, 1.0), saturate(color) * 0.25, inside);
    }
    if (VIEW != VIEW_NAN) {
        return view_color;
    }
    if (view_worst > 0x7f800000u) {
        return float3(1.0, 0.0, 1.0);
    }
    if (view_worst == 0x7f800000u) {
        return float3(0.0, 1.0, 1.0);
    }
    return float3(1.0, 1.0, 1.0) * dot(saturate(color), float3(1.0, 1.0, 1.0) * (0.25 / 3.0));
}
