//! The project's own goldens, and the library's check.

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
