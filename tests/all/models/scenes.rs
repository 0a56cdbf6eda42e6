//! Models as the meshes of scenes, and as whole scenes.

use super::*;
use goldrast::glam::DVec3;

/// `a.obj` is a textured square, and `two.obj` is that square as a red and a green triangle.
fn desk() -> Desk {
    let desk = Desk::new();
    write_quarters(&desk, "q.png");
    desk.write("a.mtl", "newmtl q\nmap_Kd q.png\nnewmtl red\nKd 1 0 0\nnewmtl green\nKd 0 1 0\n");
    desk.write("a.obj", &format!("mtllib a.mtl\nusemtl q\n{SQUARE}{FACE}"));
    desk.write("two.obj", &format!("mtllib a.mtl\n{SQUARE}usemtl red\nf 1 2 4\nusemtl green\nf 2 3 4\n"));
    desk
}

fn parse(desk: &Desk, text: &str) -> Scene {
    Scene::parse(&format!("{FRONT}{text}"), desk.path("")).unwrap()
}

#[test]
fn a_scenes_material_replaces_the_files_and_gets_tangents() {
    let desk = desk();
    // u runs up the square, and its library is missing.
    desk.write("b.obj", &format!("mtllib absent.mtl\n{SQUARE}f 1/4 2/1 3/2 4/3\n"));
    goldrast::save(Image::from_pixel(1, 1, [255u8, 128, 0, 255].into()), desk.path("right.png")).unwrap();
    let text = "object = [{ mesh.file = 'b.obj', material = 'm' }]\n\
                material.m = { color = [0, 0, 1], normal_map = 'right.png' }";
    let scene = parse(&desk, text);
    assert_eq!(quarters(&scene), [Vec3::Z; 4]);
    assert!(rgb(&view(&scene, "normal"), 4, 4).abs_diff_eq(Vec3::Y, 0.01));
}

#[test]
fn a_models_materials_get_names_of_their_own() {
    let text = "object = [{ mesh.file = 'two.obj' }, { mesh.shape = 'box', material = 'two/red' }]\n\
                material = { 'two/red'.color = [0, 0, 1], a = {}, z = {} }";
    let scene = parse(&desk(), text);
    let drawn: Vec<_> =
        scene.draws().map(|draw| (draw.material, draw.shader.material().surface.color)).collect();
    assert_eq!(drawn, [("two/red#0", Vec3::X), ("two/green", Vec3::Y), ("two/red", Vec3::Z)]);
}

#[test]
fn copies_and_levels_of_detail_take_whole_models() {
    let desk = desk();
    let grid = parse(&desk, "object = [{ mesh = { file = 'two.obj', size = 1 }, grid.count = [2, 2, 1] }]");
    assert_eq!(rgb(&linear(&grid.frame()), 4, 3), Vec3::X);
    assert_eq!(rgb(&linear(&grid.frame()), 3, 4), Vec3::Y);
    let mut scene =
        parse(&desk, "object = [{ mesh.file = 'two.obj', lod = [{ distance = 9, mesh.file = 'a.obj' }] }]");
    assert_eq!(quarters(&scene)[1..3], [Vec3::Y, Vec3::X]);
    scene.camera.position.z = 10.0;
    assert_eq!(quarters(&scene), QUARTERS);
    let text = "object = [{ mesh.file = 'two.obj', grid.count = [3000, 1000, 1] }]";
    let error = Scene::parse(text, desk.path("")).err().unwrap().to_string();
    assert!(error.contains("object.0.grid: takes the scene past its limit of 4000000 instances"), "{error}");
}

#[test]
fn nodes_look_the_same_in_a_level_of_detail_and_in_unity() {
    let picture = |top: &str, x: f32, more: &str| {
        linear(
            &scene(&format!(
                "{top}\nimage = {{ width = 64, height = 64 }}\nlight = [{{ to_light = [{x}, 1, 1] }}]\n\
             camera = {{ position = [{x}, 0.5, 2], target = [0, 1.5, 0] }}\n\
             object = [{{ mesh.file = 'models/lantern.gltf'{more} }}]"
            ))
            .frame(),
        )
    };
    let (plain, unity, lod) = (picture("", 0.7, ""), "conventions = 'unity'", ", lod = [{ distance = 99 }]");
    for other in [picture("", 0.7, lod), picture(unity, -0.7, ""), picture(unity, -0.7, lod)] {
        assert!(largest_difference(&plain, &other) < 1e-3);
    }
}

#[test]
fn a_model_alone_is_framed_whatever_its_scale_and_place() {
    let desk = Desk::new();
    let picture = |scale: f64, offset: f64, size: &str| {
        let corners = [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z].map(|corner| corner * scale + offset);
        let lines = corners.map(|p| format!("v {} {} {}\n", p.x, p.y, p.z)).concat();
        desk.write("it's.obj", &(lines + "f 2 3 4\nf 1 2 4\n"));
        desk.run(
            &format!("render it's.obj --size {size} --set image.background=#000000"),
            0,
            "wrote it's.png",
        );
        desk.image("it's.png")
    };
    for size in ["64x32", "24x64"] {
        let plain = picture(1.0, 0.0, size);
        let lit: Vec<_> = plain.enumerate_pixels().filter(|(.., pixel)| pixel[0] > 0).collect();
        let inside = |at: u32, side: u32| (1..side - 1).contains(&at);
        assert!(
            lit.len() > 60
                && lit.iter().all(|&(x, y, _)| inside(x, plain.width()) && inside(y, plain.height()))
        );
        for (scale, offset) in [(1e-15, 0.0), (1e15, -3e15), (0.25, 1e9)] {
            assert!(picture(scale, offset, size).iter().zip(plain.iter()).all(|(a, b)| a.abs_diff(*b) <= 1));
        }
    }
}

#[test]
fn a_models_files_are_listed_and_never_overwritten() {
    let desk = desk();
    let scene = Scene::open(desk.path("a.obj")).unwrap();
    assert_eq!(scene.files(), ["a.mtl", "a.obj", "q.png"].map(|name| desk.path(name)));
    desk.run("render a.obj -o q.png", 2, "one of the scene's own files");
}

#[test]
fn new_copies_the_built_in_models() {
    let desk = Desk::new();
    desk.run("new model", 0, "bricks.jpg");
    let copy = Scene::open(desk.path("model.toml")).unwrap();
    assert!(copy.render().unwrap() == Scene::open("model").unwrap().render().unwrap());
}
