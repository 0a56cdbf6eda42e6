//! The project's own goldens, and the library's check.

use crate::command::{Desk, TINY};
use crate::support::*;
use goldrast::golden::{self, Suite};
use goldrast::scene::BuiltIn;
use goldrast::{Error, Scene};

#[test]
fn every_scene_matches_its_golden_on_any_number_of_threads() {
    for threads in [1, 2, 7] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| golden::check(root().join("scenes"), root().join("golden"))).unwrap();
    }
}

#[test]
fn built_in_scenes_are_the_same_as_their_files_and_have_no_warnings() {
    let files = std::fs::read_dir(root().join("scenes"))
        .unwrap()
        .filter(|entry| entry.as_ref().unwrap().path().is_file());
    assert_eq!(BuiltIn::all().len(), files.count());
    for BuiltIn { name, .. } in BuiltIn::all() {
        let verdict = &Suite::find(name, root().join("golden")).unwrap().check()[0];
        assert!(verdict.passed() && verdict.warnings.is_empty(), "{verdict} {:?}", verdict.warnings);
    }
}

#[test]
fn the_goldens_are_under_8_mb() {
    let sizes = std::fs::read_dir(root().join("golden"))
        .unwrap()
        .map(|entry| entry.unwrap().metadata().unwrap().len());
    assert!(sizes.sum::<u64>() < 8_000_000);
}

#[test]
fn one_code_in_one_pixel_fails_an_image() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut image) =
        (folder.path().join("own.png"), Scene::open("voronoi").unwrap().render().unwrap());
    assert!(matches!(golden::check_image(&image, &path), Err(Error::Mismatch(_))));
    goldrast::save(image.clone(), &path).unwrap();
    golden::check_image(&image, &path).unwrap();
    image[(7, 9)][3] -= 1;
    let message = golden::check_image(&image, &path).unwrap_err().to_string();
    assert!(message.contains("1 of 57600 pixels differ, by up to 1 codes, the first at (7, 9)"), "{message}");
    let diff = goldrast::image::open(folder.path().join("failures/own.diff.png")).unwrap().into_rgb8();
    assert!(diff.enumerate_pixels().all(|(x, y, pixel)| (pixel[0] == 255) == ((x, y) == (7, 9))));
}

const TEXTURED: &str = "image = { width = 8, height = 8 }\nambient = [1, 1, 1]\nmaterial.m.texture = 'skin.png'\n\
                        object = [{ mesh = { shape = 'box' }, material = 'm' }]\n";

fn paint(desk: &Desk, name: &str, grey: u8) {
    goldrast::save(goldrast::Image::from_pixel(8, 8, [grey, grey, grey, 255].into()), desk.path(name))
        .unwrap();
}

fn record(desk: &Desk, name: &str) -> Vec<(String, String)> {
    let png = png::Decoder::new(std::io::Cursor::new(desk.read(name))).read_info().unwrap();
    png.info()
        .uncompressed_latin1_text
        .iter()
        .map(|chunk| (chunk.keyword.clone(), chunk.text.clone()))
        .collect()
}

/// Makes a golden black, as if other rules had drawn its scene.
fn redraw(desk: &Desk, name: &str, rules: u32) {
    let mut record = record(desk, name);
    assert_eq!(record[0], ("goldrast rules".to_owned(), golden::RULES_VERSION.to_string()));
    record[0].1 = rules.to_string();
    let mut encoder = png::Encoder::new(std::fs::File::create(desk.path(name)).unwrap(), 8, 8);
    record.into_iter().for_each(|(keyword, text)| encoder.add_text_chunk(keyword, text).unwrap());
    encoder.write_header().unwrap().write_image_data(&[0; 64]).unwrap();
}

#[test]
fn a_mismatch_says_whether_the_scene_or_the_renderer_changed() {
    let desk = Desk::new();
    desk.write("scenes/a.toml", TEXTURED);
    paint(&desk, "scenes/skin.png", 100);
    desk.run("bless", 0, "a: blessed");
    desk.run("check --size 9x8", 1, "the scene changed (its options), and the rendering rules did not");
    paint(&desk, "scenes/skin.png", 200);
    desk.run("check", 1, "the scene changed (its textures or models),");
    desk.run("bless", 0, "");
    desk.write("scenes/a.toml", &TEXTURED.replace("[1, 1, 1]", "[1, 0, 1]"));
    desk.run("check", 1, "the scene changed (its file),");

    redraw(&desk, "golden/a.png", 0);
    let renderer = format!(
        "the renderer changed (rules version 0 made the golden, and this is {})",
        golden::RULES_VERSION
    );
    desk.run("check", 1, &format!("{renderer}, and so did the scene (its file)"));
    desk.write("scenes/a.toml", &format!("\u{feff}{}", TEXTURED.replace('\n', "\r\n")));
    desk.run("check", 1, &format!("{renderer}, and the scene did not"));
    desk.run("bless", 0, "");
    redraw(&desk, "golden/a.png", golden::RULES_VERSION);
    desk.run("check", 1, "the scene and the rendering rules are the same");
}

#[test]
fn a_golden_without_a_record_still_checks_and_bless_adds_one() {
    let desk = Desk::new();
    desk.write("scenes/a.toml", TINY);
    desk.run("render scenes/a.toml -o golden/a.png", 0, "");
    let pixels = desk.image("golden/a.png");
    assert_eq!(record(&desk, "golden/a.png"), []);
    desk.run("check", 0, "");
    desk.run(
        "check --set ambient=[1,0,0]",
        1,
        "the rendering rules are the same, so look for a change in the scene",
    );
    desk.run("bless", 0, "a: blessed");
    assert_eq!((desk.image("golden/a.png"), record(&desk, "golden/a.png").len()), (pixels, 4));
    let again = &Suite::find(desk.path("scenes"), desk.path("golden")).unwrap().bless()[0];
    assert!(matches!(again.outcome, golden::Outcome::Same), "{again}");
}

/// Users commit these, so they must stay the same from one release to the next.
#[test]
fn fingerprints_are_fixed_however_an_option_is_spelled() {
    let desk = Desk::new();
    desk.write("scenes/a.toml", TINY);
    desk.run("bless --golden short --set ambient=[1,0,0.5] --time 2 --view normal", 0, "");
    desk.run("bless --golden long --set ambient=[1,0,0.50] --set time=2.0 --set image.view=normal", 0, "");
    assert_eq!(desk.read("short/a.png"), desk.read("long/a.png"));
    let texts: Vec<_> = record(&desk, "short/a.png").into_iter().map(|(_, text)| text).collect();
    assert_eq!(texts[1..], ["ab5835b4320bb3e9", "3aa0285ec6603db6", "cbf29ce484222325"]);
}

#[test]
fn what_a_killed_command_leaves_among_the_goldens_confuses_nothing() {
    let desk = Desk::new();
    desk.write("scenes/a.toml", TINY);
    desk.run("bless", 0, "");
    desk.write("golden/a.gif", "precious");
    let mut endless = desk.command("render scenes/a.toml --frames 1000000 -o golden/a.gif").spawn().unwrap();
    let is_begun = |name: &String| desk.path("golden").join(name).metadata().is_ok_and(|file| file.len() > 0);
    while !desk.list("golden").iter().any(|name| name.starts_with('.') && is_begun(name)) {
        assert_eq!(endless.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    endless.kill().and_then(|()| endless.wait()).unwrap();
    assert_eq!((desk.list("golden").len(), desk.read("golden/a.gif")), (3, b"precious".to_vec()));
    desk.run("check", 0, "1 of 1 match");
}

#[test]
fn bless_never_replaces_a_texture() {
    let folder = tempfile::tempdir().unwrap();
    let texture = std::fs::read(root().join("scenes/textures/grid.png")).unwrap();
    std::fs::write(folder.path().join("a.png"), &texture).unwrap();
    std::fs::write(folder.path().join("a.toml"), TINY).unwrap();
    std::fs::write(
        folder.path().join("b.toml"),
        "image = { width = 4, height = 4 }\nmaterial.m.texture = 'a.png'",
    )
    .unwrap();
    let verdicts = Suite::find(folder.path(), folder.path()).unwrap().bless();
    assert!(verdicts[0].to_string().contains("is a texture of a scene") && verdicts[1].passed());
    assert_eq!(std::fs::read(folder.path().join("a.png")).unwrap(), texture);
}
