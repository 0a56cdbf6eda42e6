//! The ports draw what the reference draws.

use super::{DRIVERS, LIMIT, far_pixels, lavapipe, open, open_large, scene};
use goldrast::compare::{self, Verdict};
use goldrast::export::{self, Language, Port};
use goldrast::glam::vec4;
use goldrast::gpu::Gpu;
use goldrast::image::{ImageBuffer, Luma};
use goldrast::scene::BuiltIn;
use goldrast::{Image, Scene};

/// The sine hash magnifies the last bits of `sin`, which differ from driver to driver. These must still draw.
const SINE_HASH_SCENES: [&str; 2] = ["published-bombing", "published-voronoi"];

/// Draws each scene with all three ports, prints the figures, and fails if any is over the limit.
fn check(scenes: impl IntoIterator<Item = (String, Scene)>) {
    let (gpu, mut failures) = (lavapipe(), Vec::new());
    println!("{}: percent of pixels more than 8 codes off, in {:?}", gpu.name(), Language::ALL);
    for (name, scene) in scenes {
        let reference = scene.render().unwrap();
        let far = Language::ALL.map(|language| far_pixels(&draw(&gpu, &scene, language), &reference));
        println!("{far:.3?} {name}");
        if far.iter().any(|&far| far > LIMIT) && !SINE_HASH_SCENES.contains(&name.as_str()) {
            failures.push(name);
        }
    }
    assert!(failures.is_empty(), "over {LIMIT}%: {failures:#?}");
}

fn draw(gpu: &Gpu, scene: &Scene, language: Language) -> Image {
    gpu.render(&Port::new(scene, language).unwrap()).unwrap()
}

/// Each vendor filters in its own way then.
fn is_anisotropic(scene: &Scene) -> bool {
    Port::new(scene, Language::Wgsl).unwrap().samplers.iter().any(|sampler| sampler.anisotropy > 1)
}

fn built_in() -> impl Iterator<Item = (String, Scene)> {
    BuiltIn::all().into_iter().map(|scene| (scene.name.to_owned(), Scene::open(scene.name).unwrap()))
}

#[test]
#[ignore = "needs lavapipe and glslang"]
fn every_built_in_scene_matches() {
    for (name, scene) in built_in() {
        let uses_sine_hash =
            Port::new(&scene, Language::Wgsl).unwrap().materials.iter().any(|it| it.uses_sine_hash);
        assert_eq!(uses_sine_hash, SINE_HASH_SCENES.contains(&name.as_str()), "{name}");
    }
    check(built_in().filter(|(_, scene)| !is_anisotropic(scene)));
}

#[test]
#[ignore = "needs lavapipe and glslang"]
fn samplers_alpha_and_state_match_with_every_effect() {
    check([None, Some("mip-level"), Some("normal"), Some("depth"), Some("triangle")].map(|view| {
        let mut scene = scene(include_str!("state.toml"));
        scene.view = view.map(Into::into);
        (format!("state, with the view {view:?}"), scene)
    }));
}

/// Vendors differ, so a port need only be nearer to the reference than it is without anisotropy.
#[test]
#[ignore = "needs lavapipe and glslang"]
fn anisotropy_reaches_the_driver_and_the_view_of_levels() {
    let (gpu, mut scene) = (lavapipe(), Scene::open("anisotropy").unwrap());
    let reference = scene.render().unwrap();
    for language in Language::ALL {
        let mut port = Port::new(&scene, language).unwrap();
        let with = far_pixels(&gpu.render(&port).unwrap(), &reference);
        port.samplers[0].anisotropy = 1;
        let without = far_pixels(&gpu.render(&port).unwrap(), &reference);
        println!("{with:.3} with anisotropy and {without:.3} without, in {language:?}");
        assert!(with < without);
    }
    scene.view = Some("mip-level".into());
    check([("anisotropic levels".into(), scene)]);
}

#[test]
#[ignore = "needs lavapipe and glslang"]
fn vertex_colours_multiply_the_albedo_and_the_alpha() {
    let quad = |keys: &str| {
        scene(&format!(
            "image = {{ width = 99, height = 99, background = [0, 0.5, 0] }}
            light = [{{ to_light = [0, 1, 2] }}]
            object = [{{ mesh = {{ shape = 'quad', size = 5 }}, material = 'it' }}]
            field = {{ u = {{ linear = [1, 0] }}, v = {{ linear = [0, 1] }} }}
            material.it = {{ blend = 'alpha', {keys} }}"
        ))
    };
    let painted = quad("paint = [{ field = 'u', colors = [[0, 0.5, 1], [1, 0.5, 1]] }], opacity_field = 'v'");
    for language in Language::ALL {
        let mut port = Port::new(&quad("vertex_colors = true"), language).unwrap();
        port.meshes[0].colors = port.meshes[0].uvs.iter().map(|uv| vec4(uv.x, 0.5, 1.0, uv.y)).collect();
        assert!(far_pixels(&lavapipe().render(&port).unwrap(), &painted.render().unwrap()) <= LIMIT);
    }
}

#[test]
#[ignore = "needs lavapipe and glslang"]
fn every_debug_view_matches() {
    check(Scene::views().map(|(view, _)| {
        let mut scene = scene(include_str!("views.toml"));
        scene.view = Some(view.to_owned());
        (view.to_owned(), scene)
    }));
}

#[test]
#[ignore = "needs lavapipe and glslang"]
fn every_kind_of_field_matches_in_every_use() {
    let folder = tempfile::tempdir().unwrap();
    let deep = folder.path().join("deep.png");
    let texel = |x: u32, y: u32| Luma([(x.abs_diff(15) * y.abs_diff(10) * 400) as u16]);
    ImageBuffer::from_fn(30, 20, texel).save(&deep).unwrap();
    let deep = format!("texture = '{}', speed = [0.1, 0.2]", deep.display());
    let fields = [
        "voronoi = { output = 'f1', smooth = 0.3, squared = true }, space = 'object'",
        "voronoi = { output = 'f2', metric = 'manhattan', weight = 0.5, seed = 4000000000 }",
        "voronoi = { output = 'f3', metric = 'chebyshev', max_distance = 0.9 }, space = 'world'",
        "voronoi = { search = '2x2', hash = 'unity', jitter = 0.7, period = 3 }, speed = [-1, 2]",
        "voronoi = { output = 'border', motion = 0.6, max_distance = 0.3, squared = true }, gain = 8",
        "voronoi = { line_width = 0.5, pulse = 0.1, filter = true }, space = 'world', speed = [9000, 0]",
        "sum = ['cell-x', 'cell-y', 'point-x', 'point-y', 'random'], gain = 0.1",
        "product = ['slope', 'high', 'hills'], gain = 2",
        "noise = { octaves = 3, seed = 4000000000, period = 2 }, space = 'object', speed = [-3, 1]",
        &deep,
    ];
    let uses = include_str!("uses.toml");
    check(fields.map(|field| {
        let scale = if field.starts_with(['s', 'p']) { "" } else { ", scale = [2, 3]" };
        (field.to_owned(), scene(&format!("{uses}tested = {{ {field}{scale} }}")))
    }));
}

/// A 3x3 search is wrong at too few pixels for the limit to notice, so this draws only where it is wrong.
#[test]
#[ignore = "needs lavapipe and glslang"]
fn the_exact_search_finds_what_the_nine_squares_miss() {
    let gpu = lavapipe();
    for cells in ["output = 'f2'", "output = 'f3', metric = 'manhattan', weight = 0.5", "output = 'border'"] {
        let scene = scene(&format!(
            "image = {{ width = 1000, height = 1000 }}
            object = [{{ mesh = {{ shape = 'quad' }}, scale = 9, material = 'missed' }}]
            material.missed = {{ shading = 'unlit', paint = [{{ field = 'missed' }}] }}
            field.missed = {{ sum = ['nine', 'exact'], gain = 100 }}
            field.nine = {{ voronoi = {{ {cells}, search = '3x3' }}, space = 'screen', scale = 200 }}
            field.exact = {{ voronoi = {{ {cells} }}, space = 'screen', scale = 200, gain = -1 }}"
        ));
        let reference = scene.render().unwrap();
        let missed = far_pixels(&reference, &scene.empty_frame().render().unwrap());
        let far = Language::ALL.map(|language| far_pixels(&draw(&gpu, &scene, language), &reference));
        println!("{far:.4?} where 3x3 misses {missed:.4}: {cells}");
        assert!(far.iter().all(|&far| far < missed / 10.0));
    }
}

#[test]
#[ignore = "needs lavapipe and glslang"]
fn the_exported_files_alone_draw_the_frame() {
    let names = ["showcase", "unity", "view-wireframe", "blending", "cutout", "samplers", "supersampled"];
    for (name, language) in names.into_iter().zip(Language::ALL.into_iter().cycle()) {
        let folder = tempfile::tempdir().unwrap();
        export::write(&Scene::open(name).unwrap(), language, &folder, false).unwrap();
        let picture = lavapipe().render(&Port::read(&folder).unwrap()).unwrap();
        let far = far_pixels(&picture, &open(folder.path().join("reference.png")));
        println!("{far:.3} {name}, from its export");
        assert!(far <= LIMIT);
    }
}

#[test]
#[ignore = "needs lavapipe and SwiftShader"]
fn compare_passes_every_built_in_scene_on_both_drivers() {
    let mut false_alarms = Vec::new();
    for driver in DRIVERS {
        let gpu = Gpu::new(Some(driver)).unwrap();
        for BuiltIn { name, .. } in BuiltIn::all() {
            let scene = open_large(name);
            let comparison = compare::scene(&scene, &draw(&gpu, &scene, Language::Wgsl)).unwrap();
            let line = format!("{}: {name} / {driver}: {}", comparison.verdict, comparison.summary);
            println!("{line}");
            let right = if SINE_HASH_SCENES.contains(&name) { Verdict::Unverifiable } else { Verdict::Match };
            if comparison.verdict != right {
                false_alarms.push(line);
            }
        }
    }
    assert!(false_alarms.is_empty(), "{false_alarms:#?}");
}

/// At odd sizes, a row and a column of pixel centres lie on cell borders, and the column also on a seam of two planes.
/// In a tall picture, more of the floor is far enough for the driver's anisotropic filter to blur it.
#[test]
#[ignore = "needs lavapipe and SwiftShader"]
fn compare_passes_awkward_sizes() {
    for (name, size) in [("bombing-cell", (411, 283)), ("anisotropy", (335, 641))] {
        let mut scene = Scene::open(name).unwrap();
        (scene.width, scene.height) = size;
        for driver in DRIVERS {
            let capture = draw(&Gpu::new(Some(driver)).unwrap(), &scene, Language::Wgsl);
            compare::scene(&scene, &capture).unwrap().ensure_match().unwrap();
        }
    }
}

/// The shaders snap the far corners of this ground, which moves the part that is near the camera.
#[test]
#[ignore = "needs lavapipe and SwiftShader"]
fn compare_passes_a_huge_clipped_ground_seen_from_close_by() {
    for turn in [20, 75, 130, 200] {
        let scene = scene(&format!(
            "image = {{ width = 320, height = 400 }}
            camera = {{ position = [0, 0.4, 5], near = 0.05, far = 1000 }}
            object = [{{ mesh = {{ shape = 'plane', size = 600 }}, rotation = [0, {turn}, 0], material = 'it' }}]
            material.it = {{ shading = 'unlit', texture = 'textures/pebbles.png', tiling = [600, 600] }}"
        ));
        for driver in DRIVERS {
            let capture = draw(&Gpu::new(Some(driver)).unwrap(), &scene, Language::Wgsl);
            compare::scene(&scene, &capture).unwrap().ensure_match().unwrap();
        }
    }
}
