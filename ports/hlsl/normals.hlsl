// Normals of displaced, faceted and normal-mapped surfaces. Needs math.

// The unit normal once a surface has risen along +Y by a height with this gradient.
float3 normals_raised(float3 normal, float3 gradient) {
    float2 lean = normal.xz * (1.0 + gradient.y) - normal.y * gradient.xz;
    return normalize(float3(lean.x, normal.y, lean.y));
}

// The unit normal once a surface has moved by an offset with these derivatives along x, y and z.
float3 normals_displaced(float3 normal, float3 along_x, float3 along_y, float3 along_z) {
    float3 x = along_x + float3(1.0, 0.0, 0.0);
    float3 y = along_y + float3(0.0, 1.0, 0.0);
    float3 z = along_z + float3(0.0, 0.0, 1.0);
    return normalize(cross(y, z) * normal.x + cross(z, x) * normal.y + cross(x, y) * normal.z);
}

// The triangle's own unit normal, from the position's screen derivatives.
// The sign of their cross product depends on the API and the render target, so it is turned to the viewer.
float3 normals_faceted(float3 across, float3 down, float3 to_viewer) {
    // Scaled up, so that a small triangle's square does not underflow.
    float3 normal = cross(across, down) * 1048576.0;
    if (dot(normal, to_viewer) < 0.0) {
        normal = -normal;
    }
    return normalize(normal);
}

// The lean that a +Y normal map's texel encodes in red and green. The map must not be read as sRGB.
float2 normals_bump(float4 texel) {
    return texel.xy * 2.0 - 1.0;
}

// The directions in which a normal map's red, green and blue lean.
struct Basis {
    float3 tangent;
    float3 bitangent;
    float3 normal;
};

Basis basis_new(float3 tangent, float3 bitangent, float3 normal) {
    Basis basis;
    basis.tangent = tangent;
    basis.bitangent = bitangent;
    basis.normal = normal;
    return basis;
}

float3 perpendicular(float3 v, float3 unit) {
    return normalize_or_zero(v - unit * dot(unit, v));
}

// A basis around a unit normal, as near as can be to tangent.xyz.
Basis basis_around(float3 normal, float4 tangent) {
    float3 along = perpendicular(tangent.xyz, normal);
    return basis_new(along, cross(normal, along) * tangent.w, normal);
}

// The basis of a map that is laid on the surface from above, with red along +X and green along +Z.
Basis basis_from_above(float3 normal) {
    float3 x = perpendicular(float3(1.0, 0.0, 0.0), normal);
    return basis_new(x, perpendicular(float3(0.0, 0.0, 1.0), normal), normal);
}

// The unit normal that leans by bump, which has been scaled already. Its third component is rebuilt.
float3 basis_lean(Basis basis, float2 bump) {
    float outward = sqrt(1.0 - min(dot(bump, bump), 1.0));
    return normalize(basis.tangent * bump.x + basis.bitangent * bump.y + basis.normal * outward);
}
