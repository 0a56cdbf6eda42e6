// What is left of the gradients for each tap of the reference's anisotropic filter. Only views use it.
float4 gradients_per_tap(float2 size, float4 gradients, float most) {
    float across = length(gradients.xy * size);
    float down = length(gradients.zw * size);
    return gradients / clamp(max(across, down) / max(min(across, down), 1.0), 1.0, most);
}
