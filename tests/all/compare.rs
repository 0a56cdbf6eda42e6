//! Verdicts and causes, with the reference itself standing in for a GPU. `tests/drivers` uses real drivers.

use crate::command::Desk;
use crate::support::*;
use goldrast::compare::{self, Comparison, Limits, Verdict};
use goldrast::image::{Rgba, imageops};
use goldrast::prelude::*;
use goldrast::{Derivatives, Image, Rules};

const SEA: &str = "image = { width = 200, height = 150, background = [0.3, 0.5, 0.8] }
time = 1.0
camera = { position = [1, 3, 6] }
light = [{ to_light = [-0.3, 0.7, -0.6] }]
object = [{ mesh = { shape = 'plane', cells = 24 }, material = 'water' }, { mesh = { shape = 'sphere' }, material = 'ball', position = [2, 1, 1] }]
[material.water]
color = [0.1, 0.3, 0.6]
normal_map = 'textures/water-normal.png'
specular = [0.5, 0.5, 0.5]
smoothness = 0.5
wave = [{ amplitude = 0.3 }]
[material.ball]
voronoi = { scale = 8, hash = 'pcg' }";

fn picture(text: &str) -> Image {
    scene(text).render().unwrap()
}

#[track_caller]
fn mismatch(capture: &Image) -> Comparison {
    let comparison = compare::scene(&scene(SEA), capture).unwrap();
    assert_eq!(comparison.verdict, Verdict::Mismatch);
    assert!(comparison.ensure_match().is_err());
    comparison
}

#[test]
fn any_consistent_set_of_legal_choices_matches() {
    let sea = scene(SEA);
    for rules in [
        Rules::default(),
        Rules { y_up: true, derivatives: Derivatives::Coarse, mip_bias: -0.4, ..Rules::default() },
        Rules { subpixel_bits: 4, snap_before_clipping: true, mip_bias: 0.9, ..Rules::default() },
    ] {
        let capture = Frame { rules, ..sea.frame() }.render().unwrap();
        compare::scene(&sea, &capture).unwrap().ensure_match().unwrap();
    }
}

#[test]
fn a_faint_error_everywhere_and_a_strong_one_in_a_thousandth_both_fail() {
    let (mut faint, mut strong) = (picture(SEA), picture(SEA));
    faint.pixels_mut().for_each(|pixel| pixel[1] = pixel[1].saturating_sub(2));
    (0..30).for_each(|i| strong[(20 + 5 * i, 100 + i % 7)][0] ^= 0x40);
    let _ = mismatch(&faint);
    assert!(mismatch(&strong).causes.is_empty() && mismatch(&strong).to_string().contains("cause: unknown"));
}

#[test]
fn parameters_are_fitted() {
    for (from, to, expected) in [
        ("time = 1.0", "time = 1.267", "matches at time 1.267"),
        ("smoothness = 0.5", "smoothness = 0.4", "matches with smoothness 0.4 in material `water`"),
        ("amplitude = 0.3", "amplitude = 0.37", "matches with wave.0.amplitude 0.37 in"),
    ] {
        let causes = mismatch(&picture(&SEA.replace(from, to))).causes;
        assert!(causes[0].name.starts_with(expected) && causes[0].explains > 0.95, "{causes:?}");
    }
}

#[test]
fn a_materials_name_does_not_change_how_its_parameters_are_fitted() {
    // A colour cannot be negative, but a strength can.
    let text = SEA.replace("'water'", "'background'").replace("material.water", "material.background");
    let capture = picture(&text.replace("smoothness", "normal_strength = -1\nsmoothness"));
    let causes = compare::scene(&scene(&text), &capture).unwrap().causes;
    assert_eq!(causes[0].name, "matches with normal_strength -1 in material `background`");
}

#[test]
fn two_mistakes_at_once_are_both_named() {
    let mut capture = imageops::flip_vertical(&picture(SEA));
    capture.pixels_mut().for_each(|pixel| pixel.0.swap(0, 2));
    assert_eq!(mismatch(&capture).causes[0].name, "the capture is upside down, and red and blue are swapped");
    let flat = picture(&SEA.replace("smoothness", "normals = 'mesh'\nsmoothness"));
    let names: Vec<_> =
        mismatch(&imageops::flip_vertical(&flat)).causes.into_iter().map(|cause| cause.name).collect();
    assert_eq!(names, ["the capture is upside down", "displaced vertices keep their old normals"]);
}

#[test]
fn another_hash_is_recognised_without_being_reproduced() {
    let causes = mismatch(&picture(&SEA.replace("hash = 'pcg'", "seed = 77"))).causes;
    assert!(causes[0].name.contains("sine hash"), "{causes:?}");
}

#[test]
fn mipmaps_that_one_material_lacks_are_named() {
    let ground = |sampler: &str| {
        format!(
            "image = {{ width = 200, height = 150 }}
            camera = {{ position = [0, 2, 6] }}
            object = [{{ mesh = {{ shape = 'plane' }}, material = 'near' }}, {{ mesh = {{ shape = 'sphere' }}, material = 'ball', position = [0, 1, 1] }}]
            material.near = {{ shading = 'unlit', texture = 'textures/pebbles.png', tiling = [9, 9] }}
            material.ball = {{ shading = 'unlit', texture = 'textures/pebbles.png', tiling = [9, 9], sampler = {{ {sampler} }} }}"
        )
    };
    let causes = compare::scene(&scene(&ground("")), &picture(&ground("level = 0"))).unwrap().causes;
    assert_eq!(causes[0].name, "textures have no mipmaps, in material `ball`");
}

#[test]
fn missing_mipmaps_fail_even_where_the_sharpest_legal_bias_draws_the_same() {
    let label = |sampler: &str| {
        format!(
            "image = {{ width = 128, height = 128 }}
            camera = {{ position = [0, 5, 0], up = [0, 0, -1], fov_y = 90 }}
            object = [{{ mesh = {{ shape = 'plane' }}, material = 'label' }}]
            material.label = {{ shading = 'unlit', texture = 'textures/pebbles.png', tiling = [TILING, TILING], sampler = {{ {sampler} }} }}"
        )
    };
    // A pixel covers 1.4 texels, which is just under half a mip level.
    let side = goldrast::image::image_dimensions(root().join("scenes/textures/pebbles.png")).unwrap().0;
    let label = |sampler| label(sampler).replace("TILING", &(1.4 * 128.0 / f64::from(side)).to_string());
    let comparison = compare::scene(&scene(&label("")), &picture(&label("level = 0"))).unwrap();
    assert_eq!(comparison.verdict, Verdict::Mismatch);
    assert_eq!(comparison.causes[0].name, "textures have no mipmaps");
}

/// The first trials draw only the triangles near a few squares. Those that a mistake moves there must be among them.
#[test]
fn mistakes_that_move_vertices_are_found_in_a_part_of_a_picture() {
    let land = "image = { width = 448, height = 256 }
        camera = { position = [0, 2, 7] }
        light = [{ to_light = [-0.3, 0.7, -0.6] }]
        object = [{ mesh = { shape = 'plane', size = 6, cells = 30 }, material = 'land', grid = { count = [2, 1, 1], spacing = [6, 0, 0] } }]
        material.land = { normals = 'derivative', SHAPE }";
    for (shape, from, to, expected) in [
        ("wave = [{ amplitude = 0.3, frequency = 2 }]", "0.3, f", "1.2, f", "wave.0.amplitude 1.2 "),
        ("voronoi_displacement = { strength = 0.8 }", "0.8", "1.6", "strength 1.6 "),
    ] {
        let text = land.replace("SHAPE", shape);
        let causes = compare::scene(&scene(&text), &picture(&text.replace(from, to))).unwrap().causes;
        assert!(causes[0].name.starts_with("matches") && causes[0].name.contains(expected), "{causes:?}");
    }
}

#[test]
fn a_uniform_block_that_is_read_with_padding_is_named() {
    // Packed, these are 0.1 0.3 0.6 0.5 0.5 0.5 0.5 1. The second vector is read from the fifth, and then comes the last.
    let misread = SEA.replace(
        "specular = [0.5, 0.5, 0.5]\nsmoothness = 0.5",
        "specular = [0.5, 0.5, 0.5]\nsmoothness = 1\nnormal_strength = 0",
    );
    let right = |text: &str| {
        text.replace(", { mesh = { shape = 'sphere' }, material = 'ball', position = [2, 1, 1] }", "")
    };
    let causes = compare::scene(&scene(&right(SEA)), &picture(&right(&misread))).unwrap().causes;
    assert!(causes[0].name.starts_with("uniform padding shifts later values"), "{causes:?}");
}

#[test]
fn a_blank_capture_never_passes() {
    let black = Image::from_pixel(200, 150, Rgba([0, 0, 0, 255]));
    assert_eq!(mismatch(&black).causes[0].name, "the capture is blank");
    let empty = scene("image = { width = 200, height = 150 }");
    assert_eq!(compare::scene(&empty, &black).unwrap().verdict, Verdict::Unverifiable);
    assert_ne!(compare::images(&black, &black, Limits::default()).unwrap().verdict, Verdict::Match);
}

#[test]
fn around_a_sine_hash_the_rest_is_still_judged() {
    let mut sine = scene(&SEA.replace("'pcg'", "'sine'"));
    let comparison = compare::scene(&sine, &picture(SEA)).unwrap();
    assert_eq!(comparison.verdict, Verdict::Unverifiable);
    assert!(comparison.to_string().contains("integer hash in ports/"));
    let duller =
        compare::scene(&sine, &picture(&SEA.replace("smoothness = 0.5", "smoothness = 0.3"))).unwrap();
    assert!(
        duller.verdict == Verdict::Mismatch && duller.causes[0].name.contains("smoothness 0.3"),
        "{duller}"
    );
    sine.view = Some("normal".to_owned());
    compare::scene(&sine, &sine.render().unwrap()).unwrap().ensure_match().unwrap();
}

#[test]
fn a_users_own_frame_has_the_same_tolerance() {
    let mesh = separate_triangles(
        &[(-0.9, -0.7), (0.8, -0.9), (0.1, 0.8)].map(|(x, y)| (vec4(x, y, 0.5, 1.0), vec4(x, y, 0.5, 1.0))),
    );
    let frame = |rules| {
        let mut frame = Frame { rules, ..Frame::new(128, 128) };
        frame.draw(&mesh, Direct(|color: Float4, _: &Fragment| fract(color * 4.0)));
        frame
    };
    let coarse = frame(Rules { subpixel_bits: 4, ..Rules::default() }).render().unwrap();
    assert_ne!(coarse, frame(Rules::default()).render().unwrap());
    compare::frame(frame(Rules::default()), &coarse).unwrap().ensure_match().unwrap();
    let comparison = compare::frame(frame(Rules::default()), &imageops::flip_vertical(&coarse)).unwrap();
    assert_eq!(comparison.causes[0].name, "the capture is upside down");
}

#[test]
fn plain_images_are_exact_unless_limits_are_given() {
    let desk = Desk::new();
    let mut image = picture(SEA);
    goldrast::save(image.clone(), desk.path("a.png")).unwrap();
    goldrast::save(imageops::flip_vertical(&image), desk.path("flipped.png")).unwrap();
    goldrast::save(imageops::resize(&image, 400, 300, imageops::Nearest), desk.path("large.png")).unwrap();
    image[(5, 5)][2] -= 3;
    goldrast::save(image, desk.path("b.png")).unwrap();
    desk.run("compare a.png a.png", 0, "");
    let json = desk.json("compare a.png b.png --json", 1);
    assert!(
        json["verdict"] == "mismatch"
            && json["differing_pixels"] == 1
            && json["max_error"] == 3
            && json["flip_mean"].is_f64()
    );
    for (limit, status) in [
        ("--max-error 3", 0),
        ("--max-error 2", 1),
        ("--max-pixels 1", 0),
        ("--max-flip 0.01", 0),
        ("--max-flip 0", 1),
    ] {
        desk.run(&format!("compare a.png b.png {limit}"), status, "");
    }
    assert_eq!(
        desk.json("compare a.png flipped.png --json", 1)["causes"][0]["name"],
        "the capture is upside down"
    );
    desk.run(
        "compare a.png large.png",
        2,
        "large.png: the capture's size is 400x300, but the reference's is 200x150. It has been scaled",
    );
    desk.run("compare waves a.png --max-error 3", 2, "a scene brings its own tolerance");
}

#[test]
fn a_folder_of_views_gives_the_first_stage_that_diverges() {
    let desk = Desk::new();
    for view in ["position", "uv", "displaced-normal", "normal"] {
        desk.run(
            &format!("render waves --set material.water.normals=mesh --view {view} -o views/{view}.png"),
            0,
            "",
        );
    }
    desk.run("render waves --set material.water.normals=mesh -o views/color.png", 0, "");
    let json = desk.json("compare waves views --json", 1);
    assert!(json["stage"] == "displaced-normal" && json["notes"][1] == "uv: match", "{json}");
    assert_eq!(json["causes"][0]["name"], "displaced vertices keep their old normals");
    desk.run("render waves -o views/normals.png", 0, "");
    desk.run("compare waves views", 2, "did you mean `normal`?");
}

#[test]
fn a_folder_of_scenes_gives_a_table_and_fails_on_a_missing_capture() {
    let desk = Desk::new();
    for name in ["voronoi", "noise"] {
        desk.run(&format!("new {name} -o scenes"), 0, "");
    }
    desk.run("render voronoi -o captures/voronoi.png", 0, "");
    let table = desk.run("compare scenes captures --junit out.xml --report out.html", 1, "1 of 2 match");
    assert!(
        table.starts_with("mismatch      noise")
            && table.contains("no capture")
            && table.contains("match         voronoi")
    );
    assert_eq!(std::fs::read_to_string(desk.path("out.xml")).unwrap().matches("<failure").count(), 1);
    assert!(desk.path("out.html").exists());
    desk.run("render noise -o captures/noise.png", 0, "");
    assert_eq!(desk.json("compare scenes captures --json", 0)["verdict"], "match");
    desk.run("render published-voronoi -o sine.png", 0, "");
    assert_eq!(desk.json("compare published-voronoi sine.png --json", 2)["verdict"], "unverifiable");
}

#[test]
fn a_flip_limit_that_means_nothing_is_an_error() {
    for most in [f64::NAN, -1.0, f64::INFINITY] {
        let limits = compare::Limits { max_flip: Some(most), ..Default::default() };
        assert!(compare::images(&picture(SEA), &picture(SEA), limits).is_err());
    }
}
