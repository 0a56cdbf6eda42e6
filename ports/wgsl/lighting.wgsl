// Blinn-Phong, as Unity URP's SimpleLit has it. Colours are linear.

// A light as a point sees it.
struct Arriving {
    // A unit vector.
    to_light: vec3f,
    color: vec3f,
}

fn light_directional(to_light: vec3f, color: vec3f) -> Arriving {
    var light: Arriving;
    light.to_light = to_light;
    light.color = color;
    return light;
}

// color is the light's at a distance of 1. It has faded to nothing at range.
fn light_point(source: vec3f, color: vec3f, range: f32, position: vec3f) -> Arriving {
    let to_light = source - position;
    let squared = max(dot(to_light, to_light), 1.0 / 16384.0);
    let share = squared / (range * range);
    let window = saturate(1.0 - share * share);
    return light_directional(to_light * inverseSqrt(squared), color * (window * window / squared));
}

// The specular exponent for a smoothness in 0..1.
fn lighting_exponent(smoothness: f32) -> f32 {
    return exp2(10.0 * smoothness + 1.0);
}

// The light that a surface sends to the viewer, to be multiplied by its albedo and its specular colour.
struct Reflected {
    diffuse: vec3f,
    specular: vec3f,
}

// The light before any has been added by blinn_phong.
fn lighting_ambient(ambient: vec3f) -> Reflected {
    var sum: Reflected;
    sum.diffuse = ambient;
    sum.specular = vec3f(0.0, 0.0, 0.0);
    return sum;
}

// Adds one light. normal and to_viewer are unit vectors. The highlight is not masked by N.L.
fn blinn_phong(before: Reflected, light: Arriving, normal: vec3f, to_viewer: vec3f, exponent: f32) -> Reflected {
    let halfway = normalize(light.to_light + to_viewer);
    var sum = before;
    sum.diffuse += light.color * max(dot(normal, light.to_light), 0.0);
    sum.specular += light.color * pow(saturate(dot(normal, halfway)), exponent);
    return sum;
}
