//! OBJ and MTL files.

use super::*;
use goldrast::Blend;
use goldrast::material::Layout;
use std::f32::consts::TAU;

fn open(desk: &Desk, text: &str) -> Model {
    desk.write("a.obj", text);
    Model::open(desk.path("a.obj")).unwrap()
}

fn geometry(text: &str) -> Geometry {
    open(&Desk::new(), text).parts.remove(0).geometry
}

/// The `v` lines of points around the origin.
fn ring(radii: &[f32]) -> String {
    let point = |(i, radius): (usize, &f32)| Vec2::from_angle(TAU * i as f32 / radii.len() as f32) * radius;
    radii.iter().enumerate().map(point).map(|p| format!("v {} {} 0\nvt {0} {1}\n", p.x, p.y)).collect()
}

fn face(corners: impl Iterator<Item = usize>) -> String {
    format!("f {}\n", corners.map(|index| format!("{index}/{index} ")).collect::<String>())
}

proptest! {
    #![proptest_config(cases(64))]

    #[test]
    fn a_concave_face_is_covered_once_and_keeps_its_side(
        radii in prop::collection::vec(0.1f32..1.0, 4..40),
        reversed: bool,
    ) {
        let count = radii.len();
        let text = ring(&radii) + &face((1..=count).map(|i| if reversed { count + 1 - i } else { i }));
        let expected: f32 = (0..count).map(|i| radii[i] * radii[(i + 1) % count] * (TAU / count as f32).sin()).sum();
        let areas: Vec<_> = areas(&geometry(&text)).map(|area| if reversed { -area.z } else { area.z }).collect();
        prop_assert!(areas.iter().all(|&area| area > -1e-6));
        prop_assert!((areas.iter().sum::<f32>() - expected).abs() < 1e-4);
    }
}

#[test]
fn a_face_of_100_000_corners_and_a_vertex_of_100_000_faces_load() {
    const COUNT: usize = 100_000;
    let gear: Vec<_> = (0..COUNT).map(|i| 1.0 + (i % 2) as f32).collect();
    assert_eq!(geometry(&(ring(&gear) + &face(1..=COUNT))).triangles.len(), COUNT - 2);
    let fan: String = (1..=COUNT).map(|i| face([i, i % COUNT + 1, COUNT + 1].into_iter())).collect();
    let fan = geometry(&format!("{}v 0 0 0\nvt 0 0\n{fan}", ring(&gear))).with_tangents().unwrap();
    assert!(fan.normals.iter().all(|normal| normal.abs_diff_eq(Vec3::Z, 1e-6)));
    assert!(fan.tangents.iter().all(|tangent| tangent.abs_diff_eq(vec4(1.0, 0.0, 0.0, 1.0), 0.01)));
}

#[test]
fn missing_normals_follow_smoothing_groups_or_else_the_angle() {
    // Two slopes that meet along z, at twice the arctangent of `drop`.
    let ridge = |drop: f32, [left, right]: [&str; 2]| {
        let roof = geometry(&format!(
            "v 0 0 0\nv 0 0 1\nv -1 -{drop} 0\nv 1 -{drop} 0\n{left}\nf 1 3 2\n{right}\nf -4 -3 -1\n"
        ));
        roof.normals[0].abs_diff_eq(Vec3::Y, 1e-6)
    };
    assert!(ridge(0.4, ["", ""]) && ridge(0.4, ["s off", ""]) && !ridge(0.6, ["", ""]));
    assert!(ridge(3.0, ["s 1", ""]) && !ridge(0.1, ["s 1", "s 2"]) && !ridge(0.1, ["s 1", "s off"]));
    assert_eq!(
        geometry(&format!("{SQUARE}vn 2 0 0\nvn nan 0 0\nf 1//1 2//2 3")).normals,
        [Vec3::X, Vec3::Z, Vec3::Z]
    );
}

#[test]
fn files_as_people_save_them_give_the_same_picture() {
    let desk = Desk::new();
    write_quarters(&desk, "Mes images/Carré bleu.PNG");
    let library =
        "newmtl é #1\r\nKd 1 1 1\r\nmap_Kd -clamp on -s 1 1 1 -mm 0 1 .\\mes images\\CARRÉ bleu.png\r\n";
    std::fs::write(desk.path("my lib.MTL"), [b"\xef\xbb\xbf# caf\xe9\r\n", library.as_bytes()].concat())
        .unwrap();
    let text = format!("\u{feff}mtllib My Lib.mtl\n{SQUARE}usemtl é #1\nf\t1/1 2/2 \\\n 3/3 4/4 # all\n");
    desk.write("A b.OBJ", &text.replace('\n', "\r\n"));
    let scene = front(&desk, "A b.OBJ");
    assert_eq!((quarters(&scene), scene.warnings().len(), scene.files().len()), (QUARTERS, 0, 3));
}

#[test]
fn a_library_gives_colour_gloss_opacity_and_maps() {
    let desk = Desk::new();
    write_quarters(&desk, "q.png");
    goldrast::save(Image::from_pixel(1, 1, [9u8, 9, 9, 255].into()), desk.path("height.png")).unwrap();
    desk.write(
        "a.mtl",
        "newmtl glass\nKd 0.1 0.2 0.3\nKs 0.5\nNs 64\nd 0.25\nbump height.png\nKe 1 1 1\n\
         newmtl leaf\nmap_Kd -o 0.5 0.25 -s 2 3 C:\\art\\q.png\nmap_d q.png\nmap_Bump -bm 0.5 q.png\n\
         newmtl unused\nmap_Kd absent.png\n",
    );
    let model = open(&desk, &format!("mtllib a.mtl\n{SQUARE}usemtl glass\n{FACE}usemtl leaf\n{FACE}l 1 2\n"));
    let [glass, leaf] = [0, 1].map(|part| &model.materials[model.parts[part].material].1);
    let surface = &glass.surface;
    assert_eq!(
        (surface.color, surface.specular, surface.smoothness),
        (vec3(0.1, 0.2, 0.3), Vec3::splat(0.5), 0.5)
    );
    assert_eq!(
        (glass.alpha.opacity, glass.state.blend, glass.state.depth_write),
        (0.25, Blend::Alpha, false)
    );
    let layout = Layout::Tiled { tiling: vec2(2.0, 3.0), offset: vec2(0.5, 0.25) };
    assert_eq!(leaf.surface.maps.as_ref().unwrap().layout, layout);
    assert_eq!((leaf.alpha.cutoff, leaf.surface.normal_strength), (Some(0.5), 0.5));
    assert_eq!([0, 1].map(|part| model.parts[part].geometry.tangents.len()), [0, 4]);
    assert_eq!(Vec::from_iter(model.ignored), ["emission", "height maps", "lines"]);
}

#[test]
fn vertex_colours_are_srgb() {
    let desk = Desk::new();
    desk.write("a.obj", &(SQUARE.replacen(" 0\n", " 0 1 0.5 0\n", 4) + FACE));
    assert_eq!(quarters(&front(&desk, "a.obj")), [vec3(0.8, 0.17, 0.0); 4]);
}

#[test]
fn dark_colours_among_bytes_stay_dark() {
    let desk = Desk::new();
    desk.write(
        "a.obj",
        &(SQUARE.replacen(" 0\n", " 0 1 1 1\n", 4) + "v 0 0 0 255 0 0\nvn 1.#QNAN0 -1.#IND00 0\n" + FACE),
    );
    assert_eq!(quarters(&front(&desk, "a.obj")), [Vec3::ZERO; 4]);
}

#[test]
fn each_mistake_names_its_file_and_its_line() {
    let desk = Desk::new();
    desk.write("missing.mtl", "newmtl m\nmap_Kd absent.png");
    desk.write("bad.mtl", "\nnewmtl m\nKd red");
    desk.write("url.mtl", "newmtl m\nmap_Kd https://example.invalid/a.png");
    desk.write("folder.mtl/inside", "");
    for (text, expected) in [
        ("f 1 2 5", "line 9: position 5 is out of range; the file has 4"),
        ("f 1/9 2 3", "line 9: UV 9 is out of range"),
        ("f 1 2 -5", "line 9: index -5 is out of range"),
        ("f 0 1 2", "line 9: index 0 is out of range"),
        ("f 1 2", "line 9: a face needs 3 corners"),
        ("v 0 nan 0", "line 9: `nan` is not a finite number"),
        ("v 0 1e39 0", "line 9: `1e39` is not a finite number"),
        ("v 0 1", "line 9: has 2 of the 3 numbers"),
        ("p 1", "has no triangles; not drawn: points"),
        ("mtllib absent.mtl", "absent.mtl: "),
        ("mtllib folder.mtl", "folder.mtl: is not a regular file"),
        ("mtllib missing.mtl\nusemtl m\nf 1 2 3", "missing.mtl: line 2: "),
        ("mtllib bad.mtl", "bad.mtl: line 3: `red` is not a finite number"),
        ("mtllib url.mtl", "is a URL"),
    ] {
        desk.write("a.obj", &format!("{SQUARE}{text}"));
        assert_refused(&desk, "a.obj", expected);
    }
}
