// Normals of displaced, faceted and normal-mapped surfaces. Needs math.

// The unit normal once a surface has risen along +Y by a height with this gradient.
fn normals_raised(normal: vec3f, gradient: vec3f) -> vec3f {
    let lean = normal.xz * (1.0 + gradient.y) - normal.y * gradient.xz;
    return normalize(vec3f(lean.x, normal.y, lean.y));
}

// The unit normal once a surface has moved by an offset with these derivatives along x, y and z.
fn normals_displaced(normal: vec3f, along_x: vec3f, along_y: vec3f, along_z: vec3f) -> vec3f {
    let x = along_x + vec3f(1.0, 0.0, 0.0);
    let y = along_y + vec3f(0.0, 1.0, 0.0);
    let z = along_z + vec3f(0.0, 0.0, 1.0);
    return normalize(cross(y, z) * normal.x + cross(z, x) * normal.y + cross(x, y) * normal.z);
}

// The triangle's own unit normal, from the position's screen derivatives.
// The sign of their cross product depends on the API and the render target, so it is turned to the viewer.
fn normals_faceted(across: vec3f, down: vec3f, to_viewer: vec3f) -> vec3f {
    // Scaled up, so that a small triangle's square does not underflow.
    var normal = cross(across, down) * 1048576.0;
    if (dot(normal, to_viewer) < 0.0) {
        normal = -normal;
    }
    return normalize(normal);
}

// The lean that a +Y normal map's texel encodes in red and green. The map must not be read as sRGB.
fn normals_bump(texel: vec4f) -> vec2f {
    return texel.xy * 2.0 - 1.0;
}

// The directions in which a normal map's red, green and blue lean.
struct Basis {
    tangent: vec3f,
    bitangent: vec3f,
    normal: vec3f,
}

fn basis_new(tangent: vec3f, bitangent: vec3f, normal: vec3f) -> Basis {
    var basis: Basis;
    basis.tangent = tangent;
    basis.bitangent = bitangent;
    basis.normal = normal;
    return basis;
}

fn perpendicular(v: vec3f, unit: vec3f) -> vec3f {
    return normalize_or_zero(v - unit * dot(unit, v));
}

// A basis around a unit normal, as near as can be to tangent.xyz.
fn basis_around(normal: vec3f, tangent: vec4f) -> Basis {
    let along = perpendicular(tangent.xyz, normal);
    return basis_new(along, cross(normal, along) * tangent.w, normal);
}

// The basis of a map that is laid on the surface from above, with red along +X and green along +Z.
fn basis_from_above(normal: vec3f) -> Basis {
    let x = perpendicular(vec3f(1.0, 0.0, 0.0), normal);
    return basis_new(x, perpendicular(vec3f(0.0, 0.0, 1.0), normal), normal);
}

// The unit normal that leans by bump, which has been scaled already. Its third component is rebuilt.
fn basis_lean(basis: Basis, bump: vec2f) -> vec3f {
    let outward = sqrt(1.0 - min(dot(bump, bump), 1.0));
    return normalize(basis.tangent * bump.x + basis.bitangent * bump.y + basis.normal * outward);
}
