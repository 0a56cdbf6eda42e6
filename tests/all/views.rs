//! Debug views.

use crate::support::*;
use goldrast::prelude::*;

fn everything() -> Scene {
    scene(
        "image = { width = 48, height = 32 }
         camera = { position = [0, 3, 2] }
         light = [{ to_light = [0, 1, -0.6] }]
         object = [{ mesh = { shape = 'plane', size = 30, cells = 24 }, material = 'm', rotation = [0, 20, 0] }]
         [material.m]
         texture = 'textures/pebbles.png'\nnormal_map = 'textures/pebbles-normal.png'\nbombing = {}
         voronoi = { space = 'world', scale = 1 }\nwave = [{ amplitude = 0.2 }]",
    )
}

#[test]
fn every_view_shows_something_of_its_own() {
    let mut scene = everything();
    let mut pictures = vec![scene.render().unwrap()];
    for (name, _) in Scene::views() {
        scene.view = Some(name.to_owned());
        let picture = scene.render().unwrap();
        assert!(
            picture.pixels().all(|pixel| pixel[3] == 255) && picture.pixels().any(|pixel| pixel[0] > 0),
            "{name} is black"
        );
        assert!(!pictures.contains(&picture), "{name} is the same as another");
        pictures.push(picture);
    }
}

#[test]
fn views_agree_with_one_another() {
    let scene = everything();
    let names = [
        "diffuse",
        "specular",
        "position",
        "wave-offset",
        "f1",
        "f2",
        "voronoi-cell",
        "voronoi-hash",
        "bombing-weights",
    ];
    let (views, picture) = (names.map(|name| view(&scene, name)), linear(&scene.frame()));
    for (x, y, _) in picture.enumerate_pixels() {
        let [diffuse, specular, position, offset, f1, f2, cell, hash, weights] =
            views.each_ref().map(|view| rgb(view, x, y));
        assert_eq!(diffuse + specular, rgb(&picture, x, y));
        assert!(offset.abs_diff_eq(position * Vec3::Y, 1e-5));
        assert_eq!(hash, pcg3d_reference(cell.x as i32, cell.y as i32, 0).as_vec3());
        assert!(
            ((cell + hash).truncate().distance(vec2(position.x, position.z)) - f1.x).abs() < 1e-5
                && f1.x <= f2.x
        );
        assert!((weights.element_sum() - 1.0).abs() < 1e-5);
    }
}

#[test]
fn an_unlit_material_has_every_geometric_view() {
    let text = |shading| {
        format!(
            "{}object = [{{ mesh = {{ shape = 'sphere' }}, material = 'm' }}]\nmaterial.m = {{ shading = '{shading}', voronoi_displacement = {{ along = 'normal' }} }}",
            from_above(16, 1.0)
        )
    };
    for name in ["position", "normal", "mesh-normal", "tangent", "uv", "wave-offset", "f1"] {
        assert_eq!(view(&scene(&text("unlit")), name), view(&scene(&text("blinn-phong")), name), "{name}");
    }
}

#[test]
fn a_users_shader_has_views_of_its_notes_its_edges_and_its_faults() {
    let mesh = separate_triangles(
        &[vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0)]
            .map(|p| (vec4(p.x, p.y, 0.5, 1.0), Vec4::splat(0.5))),
    );
    let mut frame = Frame::new(32, 32);
    frame.draw(
        &mesh,
        Direct(|color: Float4, fragment: &Fragment| {
            fragment.note_as("root", log2(floor(fragment.position().x) - 3.0), Look::Signed);
            color
        }),
    );
    let mut shown = |name: &str, x, y| {
        frame.view = Some(name.to_owned());
        frame.render().unwrap()[(x, y)].0
    };
    assert_eq!(shown("root", 4, 20), [188, 188, 188, 255]);
    assert_eq!([shown("nan", 2, 20), shown("nan", 3, 20)], [[255, 0, 255, 255], [0, 255, 255, 255]]);
    assert_eq!(shown("nan", 4, 20), [99, 99, 99, 255]);
    assert!(shown("wireframe", 0, 20)[0] > 180 && shown("wireframe", 5, 20)[0] == 99);
    assert_eq!(shown("absent", 4, 20), [0, 0, 0, 255]);
}
