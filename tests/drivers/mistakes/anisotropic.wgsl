// Up to 16 probes along the footprint's longer axis, as in Vulkan's example.
fn anisotropicGrad(map: texture_2d<f32>, how: sampler, uv: vec2f, across: vec2f, down: vec2f) -> vec4f {
    let size = vec2f(textureDimensions(map));
    let lengths = vec2f(length(across * size), length(down * size));
    let longer = max(lengths.x, lengths.y);
    let count = clamp(ceil(longer / max(min(lengths.x, lengths.y), 1e-6)), 1.0, 16.0);
    let axis = select(down, across, lengths.x > lengths.y);
    var sum = vec4f(0.0);
    for (var probe = 1.0; probe <= count; probe += 1.0) {
        sum += textureSampleLevel(map, how, uv + axis * (probe / (count + 1.0) - 0.5), log2(longer / count));
    }
    return sum / count;
}

fn anisotropic(map: texture_2d<f32>, how: sampler, uv: vec2f) -> vec4f {
    return anisotropicGrad(map, how, uv, dpdx(uv), dpdy(uv));
}

// ---- Inputs ----
