//! Each kind of normal, against the surface that is really drawn.

use crate::support::*;
use goldrast::image::{ImageBuffer, Luma};
use goldrast::prelude::*;
use proptest::prelude::*;

const FIELDS: &str = "
[field]
noise = { noise = { octaves = 2 }, space = 'world', scale = 0.9 }
in_uv = { noise = { octaves = 1, period = 4 }, scale = [4, 2] }
in_object = { noise = { octaves = 1 }, space = 'object', scale = 1.3 }
cells = { voronoi = { output = 'f1', smooth = 0.4, squared = true }, space = 'world' }
lines = { voronoi = { output = 'border', line_width = 0.4 }, space = 'object' }
hills = { texture = 'hills.png', space = 'world', scale = 0.2 }
ramp = { linear = [1, 0.5] }
altitude = { height = { level = -2, gradient = 0.2 } }
both = { product = ['noise', 'cells'] }
either = { sum = ['in_uv', 'both'], gain = 0.5 }
";

const DISPLACEMENTS: [&str; 14] = [
    "wave = [{ amplitude = 0.2, frequency = 2, direction = [1, 0.4] }, { amplitude = 0.05, frequency = 4, direction = [0, 1] }]",
    "wave = [{ amplitude = 0.15, frequency = 2, direction = [1, 0.4], steepness = 0.5 }, { amplitude = -0.1, direction = [0, 1], steepness = 0.2 }]",
    "wave = [{ amplitude = 0.15, frequency = 3, direction = [1, 1], steepness = 0.3 }]\nwave_space = 'object'",
    "wave = [{ amplitude = 0.2, frequency = 2 }]\nwave_strength = 'noise'",
    "wave = [{ amplitude = 0.1, frequency = 3, steepness = 0.2 }]\nwave_space = 'object'\nwave_strength = 'ramp'",
    "voronoi_displacement = { strength = 0.3 }",
    "voronoi_displacement = { output = 'f1', metric = 'manhattan', strength = 0.25, along = 'normal' }",
    "displace = [{ field = 'noise', strength = 0.6 }]",
    "displace = [{ field = 'in_uv', strength = 0.5 }]",
    "displace = [{ field = 'in_object', strength = 0.5, along = 'normal' }]",
    "displace = [{ field = 'lines', strength = 0.1 }]",
    "displace = [{ field = 'hills', strength = 0.8 }]",
    "displace = [{ field = 'altitude', strength = 2 }]",
    "displace = [{ field = 'either', strength = 0.7, along = 'normal' }]\nwave = [{ amplitude = 0.1, steepness = 0.2 }]",
];

/// The normal views of a finely cut surface. Its triangles' own normals are finite differences of it.
fn normals(folder: &std::path::Path, object: &str, displacement: &str, kind: &str) -> goldrast::Image<f32> {
    let text = format!(
        "image = {{ width = 48, height = 48 }}
         camera = {{ position = [0.3, 5, 1.5], fov_y = 16 }}
         object = [{{ {object}, material = 'm' }}]
         [material.m]\nnormals = '{kind}'\n{displacement}\n{FIELDS}"
    );
    view(&Scene::parse(&text, folder).unwrap(), "normal")
}

#[test]
fn analytic_normals_match_finite_differences_for_every_displacement() {
    // Smooth, because the normals of a height texture pass over the steps between its texels.
    let wave = |texel: u32| (texel as f32 / 256.0 * 2.0 * std::f32::consts::TAU).sin();
    let hills =
        ImageBuffer::from_fn(256, 256, |x, y| Luma([(32_768.0 + 12_000.0 * (wave(x) + wave(y))) as u16]));
    let folder = tempfile::tempdir().unwrap();
    goldrast::save(hills, folder.path().join("hills.png")).unwrap();
    let plane =
        "mesh = { shape = 'plane', size = 3, cells = 200 }, rotation = [10, 30, -15], scale = [-1.2, 0.8, 1]";
    let sphere = "mesh = { shape = 'sphere', segments = 400 }, rotation = [70, 180, 0], scale = [1.5, 1.2, 1], position = [0, -1, 0]";
    for (object, displacement) in
        [plane, sphere].into_iter().flat_map(|object| DISPLACEMENTS.map(|keys| (object, keys)))
    {
        let [analytic, faceted, flat] =
            ["analytic", "derivative", "mesh"].map(|kind| normals(folder.path(), object, displacement, kind));
        // Most pixels: a triangle across a crease has neither side's normal.
        let usual_error = |image: &goldrast::Image<f32>| {
            let mut errors: Vec<_> = image
                .enumerate_pixels()
                .map(|(x, y, _)| rgb(image, x, y).distance(rgb(&faceted, x, y)))
                .collect();
            errors.sort_by(f32::total_cmp);
            errors[errors.len() * 4 / 5]
        };
        let (error, effect) = (usual_error(&analytic), usual_error(&flat));
        assert!(error < 0.025 && effect > 3.0 * error, "{error} of {effect} for {displacement} on {object}");
    }
}

proptest! {
    #![proptest_config(cases(32))]

    #[test]
    fn mesh_normals_are_those_of_the_scaled_shape(scale in prop::array::uniform3(prop_oneof![0.6..2.0f32, -2.0..-0.6f32])) {
        let ellipsoid = scene(&format!(
            "image = {{ width = 16, height = 16 }}\ncamera.fov_y = 9
             object = [{{ mesh = {{ shape = 'sphere', segments = 96 }}, scale = {scale:?} }}]"
        ));
        let (positions, normals) = (view(&ellipsoid, "position"), view(&ellipsoid, "normal"));
        for (x, y, _) in positions.enumerate_pixels() {
            let expected = (rgb(&positions, x, y) / Vec3::from(scale).powf(2.0)).normalize();
            prop_assert!(expected.z > 0.0 && rgb(&normals, x, y).abs_diff_eq(expected, 0.02));
        }
    }
}

/// Red leans towards growing u and green towards growing v, however the object is mirrored.
#[test]
fn normal_maps_lean_along_u_and_v() {
    let folder = tempfile::tempdir().unwrap();
    let texel = goldrast::image::Rgb([204u8, 153, 0]);
    goldrast::save(goldrast::image::RgbImage::from_pixel(2, 2, texel), folder.path().join("lean.png"))
        .unwrap();
    for (conventions, u) in [("right-handed", Vec3::X), ("unity", Vec3::NEG_X)] {
        for (kind, mirror) in
            ["mesh", "analytic", "derivative"].into_iter().flat_map(|kind| [(kind, 1.0), (kind, -1.0)])
        {
            let text = format!(
                "conventions = '{conventions}'\n{}object = [{{ mesh = {{ shape = 'plane' }}, material = 'm', scale = [{mirror}, 1, 1] }}]
                 material.m = {{ normal_map = 'lean.png', normal_strength = 0.5, normals = '{kind}' }}",
                from_above(4, 1.0)
            );
            let expected = u * 0.3 * mirror + Vec3::NEG_Z * 0.1 + Vec3::Y * 0.9f32.sqrt();
            let actual = rgb(&view(&Scene::parse(&text, folder.path()).unwrap(), "normal"), 1, 1);
            assert!(actual.abs_diff_eq(expected, 1e-4), "{conventions} {kind} {mirror}: {actual}");
        }
    }
}
