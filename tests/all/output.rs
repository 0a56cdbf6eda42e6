//! Stills in each format, and several scenes in one call.

use crate::command::{Desk, TINY};
use crate::support::*;
use goldrast::image::{self, DynamicImage};
use goldrast::{Image, Renderer, Scene};

const GLARE: &str = "ambient = [3, 0.3, 0.01]\nimage = { width = 33, height = 21 }\nobject = [{ mesh = { shape = 'sphere' } }]";

#[test]
fn each_format_holds_exactly_what_the_renderer_made() {
    let (desk, glare) = (Desk::new(), scene(GLARE));
    desk.write("glare.toml", GLARE);
    let written = |options: &str, name: &str| {
        desk.run(&format!("render glare.toml {options}"), 0, name);
        image::open(desk.path(name)).unwrap()
    };
    assert_eq!(
        written("--bits 8", "glare.png"),
        DynamicImage::from(glare.render().unwrap()).into_rgb8().into()
    );
    let deep: Image<u16> = Renderer::new().render(&glare.frame()).unwrap();
    assert!(deep.iter().any(|code| code % 257 != 0));
    assert_eq!(written("--bits 16", "glare.png"), deep.into());
    let light = written("--format exr", "glare.exr").into_rgba32f();
    assert_eq!((light[(16, 10)][0], &light), (3.0, &linear(&glare.frame())));
    let normals = written("--view normal -o n.EXR", "n.EXR").into_rgba32f();
    assert!(normals.iter().any(|&value| value < -0.5) && normals == view(&glare, "normal"));
}

#[test]
fn save_keeps_every_kind_of_image() {
    let desk = Desk::new();
    // The larger has one filter for all rows, and fills several chunks.
    for (width, height) in [(1, 1), (700, 601)] {
        let noise = Image::<u16>::from_fn(width, height, |x, y| {
            [7919, 104_729, 1_299_709, 31].map(|prime: u32| prime.wrapping_mul(x * x + 977 * y) as u16).into()
        });
        let all = DynamicImage::from(noise);
        let kinds: [DynamicImage; 8] = [
            all.to_luma8().into(),
            all.to_luma_alpha8().into(),
            all.to_rgb8().into(),
            all.to_rgba8().into(),
            all.to_luma16().into(),
            all.to_luma_alpha16().into(),
            all.to_rgb16().into(),
            all,
        ];
        for kind in kinds {
            goldrast::save(kind.clone(), desk.path("a.png")).unwrap();
            assert!(image::open(desk.path("a.png")).unwrap() == kind, "{:?}", kind.color());
        }
    }
    assert!(goldrast::save(Image::<u8>::new(0, 0), desk.path("empty.png")).is_err());
    assert_eq!(desk.list(""), ["a.png"]);
}

#[test]
fn supersample_is_the_scenes_key() {
    let (desk, mut smooth) = (Desk::new(), scene(GLARE));
    desk.write("glare.toml", GLARE);
    desk.run("render glare.toml --supersample 4", 0, "(33x21)");
    assert_ne!(desk.image("glare.png"), smooth.render().unwrap());
    smooth.supersample = 4;
    assert_eq!(desk.image("glare.png"), smooth.render().unwrap());
    desk.run("render glare.toml --supersample 3", 2, "--supersample: image.supersample: ");
}

#[test]
fn a_bad_output_is_refused_and_nothing_is_written() {
    let desk = Desk::new();
    desk.write("file", "precious");
    desk.write("folder.png/inside", "");
    for (options, message) in [
        ("-o a.jpg", "a.jpg: the name must end in .png, .exr or .gif"),
        ("-o a", "a: the name must end in"),
        ("-o a.exr --bits 16", "a.exr: --bits is only for .png"),
        ("-o a.png --format exr", "a.png: the name must end in .exr"),
        ("-o folder.png", "folder.png: cannot be written"),
        ("-o file/a.png", "file/a.png: cannot be written"),
        ("-o file/a.png --frames 1000", "file/a-000000.png: cannot be written"),
        ("-o file/a.gif --frames 1000", "file/a.gif: cannot be written"),
        ("waves -o a.png", "a.png: is the name of one file, but several scenes need a folder"),
        ("other/Voronoi.toml -o out", "would be written for both voronoi and other/Voronoi.toml"),
    ] {
        desk.run(&format!("render voronoi {options}"), 2, message);
    }
    assert_eq!(desk.list(""), ["file", "folder.png"]);
}

#[test]
fn an_unwritable_output_is_found_before_the_frame_is_drawn() {
    use goldrast::animation::{Format, Output};
    let (desk, mut undrawable) = (Desk::new(), scene(TINY));
    undrawable.width = 0;
    desk.write("file", "");
    let error = |name| {
        let output = Output::new(desk.path(name), Format::Png, None).unwrap();
        output.render(&undrawable, || ()).unwrap_err().to_string()
    };
    assert!(error("file/a.png").contains("cannot be written") && error("a.png").contains("sides must be"));
}

#[test]
fn several_scenes_go_into_a_folder_and_a_bad_one_stops_no_other() {
    let desk = Desk::new();
    desk.write("bad.toml", "nonsense");
    desk.write("in/a.v2.toml", TINY);
    desk.run("render bad.toml in/a.v2.toml waves -o out", 2, "bad.toml:1:");
    assert_eq!(desk.list("out"), ["a.v2.png", "waves.png"]);
    assert_eq!(desk.image("out/waves.png"), Scene::open("waves").unwrap().render().unwrap());
    // A wildcard may match only one.
    desk.run("render in/a.v2.toml -o out --format exr", 0, "out/a.v2.exr");
    desk.run("render in/a.v2.toml -o new/", 0, "new/a.v2.png");
    desk.run("render in/a.v2.toml waves --frames 2", 0, "wrote waves-000000.png to waves-000001.png");
}

#[test]
fn no_output_replaces_a_file_of_any_scene() {
    let desk = Desk::new();
    desk.write("rock.toml", TINY);
    desk.run("render voronoi -o rock.png", 0, "");
    desk.run("render voronoi --frames 2..3 -o rock.png", 0, "");
    desk.write("wall.toml", "material.m = { texture = 'rock.png', normal_map = 'rock-000002.png' }");
    let before = desk.list("");
    desk.run("render waves rock.toml wall.toml", 2, "rock.png: is one of the scene's own files");
    desk.run(
        "render wall.toml --frames 3 -o rock.png",
        2,
        "rock-000002.png: is one of the scene's own files",
    );
    assert_eq!((desk.list(""), desk.image("rock.png").width()), (before, 320));
}
