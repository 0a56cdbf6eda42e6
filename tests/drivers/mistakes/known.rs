//! The mistakes that people report, which `compare` should name.

use super::Make::{Capture, Constant, Data, Delay, Text};
use super::{Mistake, edits, textures};
use goldrast::export::MipFormat::{Linear8, Srgb8};
use goldrast::image::imageops;
use goldrast::{Blend, Cull, Wrap};

const MAPPED: &[&str] = &["yard", "shapes"];
const BOMBED: &[&str] = &["yard", "bombing"];
const CELLS: &[&str] = &["cells", "pond"];
const MIXED: &[&str] = &["pond", "unity"];
const NEGATIVE: &str = "negative coordinates";

#[rustfmt::skip]
pub const MISTAKES: &[Mistake] = &[
    // The capture.
    Mistake("upside down", "capture is upside down", MIXED, Capture(imageops::flip_vertical_in_place)),
    Mistake("mirrored", "mirrored left to right", MAPPED, Capture(imageops::flip_horizontal_in_place)),
    Mistake("BGRA", "red and blue", MIXED, Capture(|it| it.pixels_mut().for_each(|pixel| pixel.0.swap(0, 2)))),
    Mistake("no sRGB encoding", "encoding is missing", MAPPED, Capture(|it| edits::recode(it, edits::decode))),
    Mistake("sRGB encoded again", "done twice", MIXED, Capture(|it| edits::recode(it, edits::encode))),
    Mistake("sRGB encoded in the shader too", "done twice", &["yard"], Text(&[(
        "viewed(place, color), 1.0",
        "select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, color * 12.92, color < vec3f(0.0031308)), 1.0",
    )])),
    Mistake("half a pixel", "picture is shifted", &["yard", "voronoi"], Data(edits::shift_half_a_pixel)),
    Mistake("blank", "blank", MIXED, Capture(|it| it.fill(0))),
    Mistake("one frame late", "at time", &["pond", "voronoi"], Delay(1.0 / 60.0)),
    Mistake("much later", "at time", &["waves"], Delay(0.83)),

    // Spaces.
    Mistake("view of the other handedness", "handedness", &["yard"], Data(edits::other_handed_view)),
    Mistake("objects of the other handedness", "handedness", &["yard", "unity"], Data(edits::negate_z)),
    Mistake("winding", "winding", &["yard", "waves"], Data(edits::reverse_winding)),
    Mistake("view of the other handedness, culling left alone", "handedness", &["yard"], Data(edits::mirror)),
    Mistake("horizontal field of view", "field of view", MIXED, Data(edits::horizontal_field_of_view)),
    Mistake("depth from -1", "depth range", MAPPED, Data(edits::opengl_depth)),
    Mistake("V flipped in the shader", "V is flipped", MAPPED, Text(&[
        ("place.uv = vertex.uv;", "place.uv = vec2f(vertex.uv.x, 1.0 - vertex.uv.y);"),
    ])),
    Mistake("V flipped on upload", "V is flipped", &["yard", "unity"], Data(textures::flip_rows)),
    Mistake("model matrix from rows", "rows in place of columns", &["yard", "unity"], Text(&[(
        "vertex.object_x * v.x + vertex.object_y * v.y + vertex.object_z * v.z",
        "v * mat3x3f(vertex.object_x, vertex.object_y, vertex.object_z)",
    )])),
    Mistake("camera matrix from rows", "rows in place of columns", &["pond", "shapes"], Text(&[(
        "frame.clip_from_world * vec4f(place.position, 1.0)",
        "vec4f(place.position, 1.0) * frame.clip_from_world",
    )])),

    // Normals.
    Mistake("sign of ddy", "ddy", &["pond", "normals-derivative"], Text(&[
        ("dot(normal, to_viewer) < 0.0", "false"),
    ])),
    Mistake("green flipped", "green channel", BOMBED, Text(&[
        ("texel.xy * 2.0 - 1.0", "vec2f(texel.x, 1.0 - texel.y) * 2.0 - 1.0"),
    ])),
    // Without bombing, the picture is the same as with green flipped.
    Mistake("tangent w flipped", "tangent's w|green channel", MAPPED, Text(&[
        ("vertex.tangent.w * vertex.handedness", "-vertex.tangent.w * vertex.handedness"),
    ])),
    Mistake("TBN transposed", "TBN", MAPPED, Text(&[(
        "basis.tangent * bump.x + basis.bitangent * bump.y + basis.normal * outward",
        "vec3f(bump, outward) * mat3x3f(basis.tangent, basis.bitangent, basis.normal)",
    )])),
    Mistake("no inverse transpose", "inverse transpose", &["yard"], Data(edits::normals_by_model_matrix)),
    Mistake("old normals", "old normals", &["waves", "voronoi-displacement"], Text(&[
        ("= surface_normal(place);", "= normalize(place.normal);"),
    ])),
    Mistake("sRGB normal map", "read as sRGB", MAPPED, Data(|it| textures::reinterpret(it, Linear8, Srgb8))),
    Mistake("bump not turned back", "turned back", BOMBED, Text(&[
        ("rotate(bump, vec2f(tap.turn.x, -tap.turn.y))", "bump"),
    ])),

    // Textures.
    Mistake("albedo not decoded", "not decoded", MAPPED, Data(|it| textures::reinterpret(it, Srgb8, Linear8))),
    Mistake("no mipmaps", "no mipmaps", MAPPED, Data(textures::drop_mips)),
    Mistake("mips in gamma", "in gamma", &["yard", "shapes", "bombing"], Data(textures::average_codes)),
    Mistake("implicit gradients", "implicit gradients", BOMBED, Text(&[
        ("textureSampleGrad", "textureSample"),
        ("tap.uv, across, down)", "tap.uv)"),
    ])),
    Mistake("block compression", "block compression", MAPPED, Data(textures::compress)),
    Mistake("anisotropy", "anisotropic", MAPPED, Text(&[
        ("textureSample", "anisotropic"),
        ("// ---- Inputs ----\n", include_str!("anisotropic.wgsl")),
    ])),

    Mistake("albedo not decoded, with anisotropy", "not decoded", &["anisotropy"], Data(|it| textures::reinterpret(it, Srgb8, Linear8))),
    Mistake("no perspective", "without perspective", &["yard"], Text(&[(") uv: vec2f,", ") @interpolate(linear) uv: vec2f,")])),
    Mistake("no anisotropy", "anisotropic filtering is off", &["anisotropy"], Data(|it| it.samplers.iter_mut().for_each(|it| it.anisotropy = 1))),
    Mistake("every sampler repeats", "textures repeat", &["samplers"], Data(|it| it.samplers.iter_mut().for_each(|it| it.wrap = [Wrap::Repeat; 2]))),

    // Alpha and state.
    Mistake("no blending", "blending is off", &["blending", "model"], Data(|it| it.materials.iter_mut().for_each(|it| it.state.blend = Blend::Replace))),
    Mistake("no discard", "not discarded", &["cutout"], Text(&[("alpha < alpha_cutoff", "false")])),
    Mistake("one-sided", "two-sided", &["cutout"], Data(|it| it.materials.iter_mut().for_each(|it| it.state.cull = Cull::Back))),
    Mistake("no MSAA", "antialiasing is off", &["cutout", "shapes"], Data(|it| it.samples = 1)),

    // Cells.
    Mistake("fmod in Voronoi", NEGATIVE, CELLS, Text(&[("= scrolled - corner;", "= scrolled % 1.0;")])),
    Mistake("fmod in bombing", NEGATIVE, &["bombing"], Text(&[("skewed - floor(skewed)", "skewed % 1.0")])),
    Mistake("% for the period", NEGATIVE, &["cells"], Text(&[
        ("cell - cell_holding((vec2f(cell) + 0.5) / f32(period)) * period", "cell % period"),
    ])),
    Mistake("truncation in Voronoi", NEGATIVE, &["cells"], Text(&[("vec2i(corner) + cells", "vec2i(scrolled) + cells")])),
    Mistake("truncation in bombing", NEGATIVE, &["yard"], Text(&[("vec2i(floor(p))", "vec2i(p)")])),
    Mistake("float cast to unsigned", NEGATIVE, &["pond", "bombing"], Text(&[("vec2u(cell)", "vec2u(vec2f(cell))")])),
    Mistake("sine hash", "sine hash", &["pond", "voronoi", "bombing"], Text(&[(
        "pcg3d(vec3u(vec2u(cell), index))",
        "fract(sin(vec2f(cell) * mat3x2f(127.1, 311.7, 269.5, 183.3, 419.2, 371.9)) * 43758.5453)",
    )])),
    Mistake("squared distances", "squared", CELLS, Text(&[("min(sqrt(key), ", "min(key, ")])),
    Mistake("distance cap", "distance cap", &["cells", "voronoi-displacement"], Constant("max_distance", |it| it[0] = 1.0)),

    // Parameters. The directions are those in the scenes' files.
    Mistake("long light direction", "not normalised", &["yard"], Constant("to_light", |it| it.copy_from_slice(&[0.6, 1.1, 0.7]))),
    Mistake("short light direction", "not normalised", &["bombing"], Constant("to_light", |it| it.copy_from_slice(&[0.6, 0.6, -0.3]))),
    Mistake("long wave direction", "not normalised", &["pond"], Constant("wave0_direction", |it| it.copy_from_slice(&[1.0, 0.6]))),
    Mistake("sRGB material colour", "not linearised", &["yard", "pond"], Constant("surface_color", edits::as_picked)),
    Mistake("sRGB light colour", "not linearised", MIXED, Constant("light0_color", edits::as_picked)),
    Mistake("exponent halved", "exponent", &["yard", "waves"], Text(&[("10.0 * smoothness + 1.0", "10.0 * smoothness")])),
    Mistake("exponent as shininess", "exponent", &["pond"], Text(&[("exp2(10.0 * smoothness + 1.0)", "32.0")])),
    // A vector that follows an unpadded one is read one float late, and ends with whatever comes next.
    Mistake("padding before the light's colour", "padding", MIXED, Constant("light0_color", |it| {
        it.copy_from_slice(&[it[1], it[2], 0.0]);
    })),
    Mistake("padding before the material's colour", "padding", &["normals-derivative"], Constant("surface_color", |it| {
        it.copy_from_slice(&[it[1], it[2], 0.5]);
    })),
    Mistake("large time in waves", "large time", &["late"], Constant("wave0_phase", |it| it[0] = 1_000_000.3 * 1.3)),
    Mistake("large time in scrolling", "large time", &["late"], Text(&[
        ("p + cells.scroll_fraction", "p + (vec2f(cells.scroll_whole) + cells.scroll_fraction)"),
        ("vec2i(corner) + cells.scroll_whole", "vec2i(corner)"),
    ])),
];
