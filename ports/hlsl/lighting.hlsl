// Blinn-Phong, as Unity URP's SimpleLit has it. Colours are linear.

// A light as a point sees it.
struct Arriving {
    // A unit vector.
    float3 to_light;
    float3 color;
};

Arriving light_directional(float3 to_light, float3 color) {
    Arriving light;
    light.to_light = to_light;
    light.color = color;
    return light;
}

// color is the light's at a distance of 1. It has faded to nothing at range.
Arriving light_point(float3 source, float3 color, float range, float3 position) {
    float3 to_light = source - position;
    float squared = max(dot(to_light, to_light), 1.0 / 16384.0);
    float share = squared / (range * range);
    float window = saturate(1.0 - share * share);
    return light_directional(to_light * rsqrt(squared), color * (window * window / squared));
}

// The specular exponent for a smoothness in 0..1.
float lighting_exponent(float smoothness) {
    return exp2(10.0 * smoothness + 1.0);
}

// The light that a surface sends to the viewer, to be multiplied by its albedo and its specular colour.
struct Reflected {
    float3 diffuse;
    float3 specular;
};

// The light before any has been added by blinn_phong.
Reflected lighting_ambient(float3 ambient) {
    Reflected sum;
    sum.diffuse = ambient;
    sum.specular = float3(0.0, 0.0, 0.0);
    return sum;
}

// Adds one light. normal and to_viewer are unit vectors. The highlight is not masked by N.L.
Reflected blinn_phong(Reflected before, Arriving light, float3 normal, float3 to_viewer, float exponent) {
    float3 halfway = normalize(light.to_light + to_viewer);
    Reflected sum = before;
    sum.diffuse += light.color * max(dot(normal, light.to_light), 0.0);
    sum.specular += light.color * pow(saturate(dot(normal, halfway)), exponent);
    return sum;
}
