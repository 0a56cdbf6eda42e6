//! Checks that need a driver or a compiler. They are ignored, so that `cargo test` needs neither: `.ci/ports`
//! installs what they need and runs them.

mod agreement;
mod command;
mod compilers;
mod mistakes;

use goldrast::gpu::Gpu;
use goldrast::{Image, Scene};
use std::path::Path;

/// The most pixels of a right render that may be far from the reference, in percent.
const LIMIT: f64 = 0.2;

const DRIVERS: [&str; 2] = ["lavapipe", "swiftshader"];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn lavapipe() -> Gpu {
    Gpu::new(Some("lavapipe")).unwrap()
}

/// A scene whose texture paths start at the project's `scenes`.
fn scene(text: &str) -> Scene {
    Scene::parse(text, root().join("scenes")).unwrap()
}

/// A scene at its own size, but at least 256 pixels each way, from where `compare`'s rates hold.
fn open_large(path_or_name: impl AsRef<Path>) -> Scene {
    let mut scene = Scene::open(path_or_name).unwrap();
    (scene.width, scene.height) = (scene.width.max(256), scene.height.max(256));
    scene
}

fn open(path: impl AsRef<Path>) -> Image {
    goldrast::image::open(path).unwrap().into_rgba8()
}

/// The percentage of pixels that are more than 8 codes apart in some channel.
fn far_pixels(a: &Image, b: &Image) -> f64 {
    assert_eq!(a.dimensions(), b.dimensions());
    let far = a.pixels().zip(b.pixels()).filter(|(a, b)| (0..4).any(|i| a[i].abs_diff(b[i]) > 8));
    100.0 * far.count() as f64 / f64::from(a.width() * a.height())
}
