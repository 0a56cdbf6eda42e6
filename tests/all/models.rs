//! Model files, on their own and in scenes.

mod gltf;
mod obj;
mod samples;
mod scenes;

use crate::command::Desk;
use crate::support::*;
use goldrast::prelude::*;
use goldrast::{Image, Model};
use proptest::prelude::*;

/// A square from −1 to 1 that faces +Z.
const SQUARE: &str = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";
const FACE: &str = "f 1/1 2/2 3/3 4/4\n";

/// An 8x8 picture of x and y from −1 to 1, in which a matt surface shows its albedo.
const FRONT: &str = "image = { width = 8, height = 8 }\nambient = [1, 1, 1]\n\
                     camera = { projection = 'orthographic', size = 1 }\n";

/// Red and green above blue and white.
const QUARTERS: [Vec3; 4] = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::ONE];

fn write_quarters(desk: &Desk, name: &str) {
    let color = |x: u32, y: u32| QUARTERS[(y / 4 * 2 + x / 4) as usize].extend(1.0) * 255.0;
    let image = Image::from_fn(8, 8, |x, y| color(x, y).to_array().map(|code| code as u8).into());
    goldrast::save(image, desk.path(name)).unwrap();
}

/// The middle of each quarter of an 8x8 picture, to two decimals.
fn quarters(scene: &Scene) -> [Vec3; 4] {
    let image = linear(&scene.frame());
    [(1, 1), (6, 1), (1, 6), (6, 6)].map(|(x, y)| (rgb(&image, x, y) * 100.0).round() / 100.0)
}

fn front(desk: &Desk, name: &str) -> Scene {
    Scene::parse(&format!("{FRONT}object = [{{ mesh.file = '{name}' }}]"), desk.path("")).unwrap()
}

#[track_caller]
fn assert_refused(desk: &Desk, name: &str, expected: &str) {
    let error = Model::open(desk.path(name)).err().unwrap_or_else(|| panic!("no {expected}")).to_string();
    assert!(error.contains(name) && error.contains(expected), "{error}\nlacks {expected}");
}

/// Twice the area of each triangle, along its normal.
fn areas(geometry: &Geometry) -> impl Iterator<Item = Vec3> {
    let corners = geometry.triangles.iter().map(|triangle| triangle.map(|i| geometry.positions[i as usize]));
    corners.map(|[a, b, c]| (b - a).cross(c - a))
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn a_damaged_file_is_drawn_or_named_in_an_error(
        damaged in prop::sample::select(&["arch.obj", "arch.mtl", "bricks.jpg", "lantern.gltf", "square.glb"][..]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 0..4),
        end in prop::option::weighted(0.3, any::<prop::sample::Index>()),
    ) {
        let desk = Desk::new();
        for name in ["arch.obj", "arch.mtl", "bricks.jpg", "lantern.gltf"] {
            std::fs::copy(root().join("scenes/models").join(name), desk.path(name)).unwrap();
        }
        std::fs::write(desk.path("square.glb"), gltf::square_glb()).unwrap();
        let mut bytes = std::fs::read(desk.path(damaged)).unwrap();
        for (place, byte) in edits {
            // A digit for a digit keeps the syntax, and so reaches the checks behind it.
            let own = place.get_mut(&mut bytes);
            *own = if own.is_ascii_digit() { b'0' + byte % 10 } else { byte };
        }
        bytes.truncate(end.map_or(bytes.len(), |end| end.index(bytes.len())));
        std::fs::write(desk.path(damaged), bytes).unwrap();
        let name = if damaged.contains(".gl") { damaged } else { "arch.obj" };
        let small = ["image.width=8", "image.height=8"].map(|set| set.parse().unwrap());
        match Scene::open_with(desk.path(name), &small) {
            Ok(scene) => prop_assert_eq!(scene.render().unwrap().dimensions(), (8, 8)),
            Err(error) => prop_assert!(error.to_string().contains(name), "{}", error),
        }
    }
}
