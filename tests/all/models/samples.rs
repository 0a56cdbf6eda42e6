//! Other people's models and images, from the folder that `GOLDRAST_DATA` names. `.ci/data` runs these.

use super::*;
use goldrast::glam::{DVec3, IVec2};
use std::path::PathBuf;

fn data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("GOLDRAST_DATA").expect("GOLDRAST_DATA names the folder")).join(path)
}

/// A 500x500 picture that the model's longest side fills.
fn face_on(path: &str, position: &str) -> Scene {
    let camera = format!("camera={{ projection = 'orthographic', size = 1, position = {position} }}");
    let changes = [&camera, "image={ width = 500, height = 500 }"].map(|set| set.parse().unwrap());
    Scene::open_with(data(path), &changes).unwrap()
}

fn khronos(name: &str) -> Scene {
    face_on(&format!("meshes/gltf/{name}.glb"), "[0, 0, 5]")
}

/// At each of these columns and rows, the normals must lean outwards as on a ball.
#[track_caller]
fn assert_domes(scene: &Scene, columns: &[i32], rows: &[i32]) {
    let normals = view(scene, "normal");
    for centre in columns.iter().flat_map(|&x| rows.iter().map(move |&y| IVec2::new(x, y))) {
        for step in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
            let pixel = (centre + 11 * step * IVec2::new(1, -1)).as_uvec2();
            let normal = rgb(&normals, pixel.x, pixel.y);
            assert!(
                normal.z > 0.0 && normal.truncate().normalize().dot(step.as_vec2()) > 0.97,
                "{pixel}: {normal}"
            );
        }
    }
}

#[test]
#[ignore = "needs the sample files"]
fn every_model_renders() {
    let files = walkdir::WalkDir::new(data("meshes")).into_iter().map(|entry| entry.unwrap().into_path());
    let is_model =
        |path: &PathBuf| path.extension().is_some_and(|end| ["obj", "gltf", "glb"].iter().any(|e| end == *e));
    let models: Vec<_> = files.filter(is_model).collect();
    assert!(models.len() >= 18);
    for path in models {
        let image = Scene::open(&path).unwrap().render().unwrap();
        let covered = image.pixels().filter(|&&pixel| pixel != image[(0, 0)]).count();
        assert!(covered > 20_000, "{}: {covered}", path.display());
    }
}

#[test]
#[ignore = "needs the sample files"]
fn normal_maps_lean_as_the_geometry_beside_them_does() {
    assert_domes(&khronos("NormalTangentTest"), &[34, 106, 214, 286, 394, 466], &[41, 131, 221, 311, 401]);
    let columns = [26, 82, 140, 199, 304, 360, 416, 473];
    assert_domes(&khronos("NormalTangentMirrorTest"), &columns, &[96, 166, 237, 307, 377]);
}

#[test]
#[ignore = "needs the sample files"]
fn negative_scales_show_ticks_and_no_crosses() {
    let scene = khronos("NegativeScaleTest");
    assert_domes(&scene, &[298, 395], &[298, 359, 419]);
    let albedo = view(&scene, "albedo");
    let count = |own: usize| albedo.pixels().filter(|p| p[own] > 0.2 + 3.0 * p[1 - own].max(p[2])).count();
    assert!(count(0) == 0 && count(1) > 1000, "{} red, {} green", count(0), count(1));
}

#[test]
#[ignore = "needs the sample files"]
fn texture_coordinates_put_each_label_in_its_corner() {
    let scene = khronos("TextureCoordinateTest");
    let (uv, albedo) = (view(&scene, "uv"), view(&scene, "albedo"));
    // The labels are in the corners of the image, and the squares are yellow, orange, blue and green.
    for (x, y, strongest) in [(60, 110, 0), (440, 110, 0), (60, 390, 2), (440, 390, 1)] {
        let uv = rgb(&uv, x, y);
        assert_eq!((uv.x < 0.5, uv.y > 0.5), (x < 250, y < 250));
        let near = (0..40).map(|step| rgb(&albedo, x, y + step)).sum::<Vec3>();
        assert_eq!(near[strongest], near.max_element(), "{x} {y}");
    }
}

#[test]
#[ignore = "needs the sample files"]
fn each_arrow_points_at_its_target() {
    let model = Model::open(data("meshes/gltf/OrientationTest.glb")).unwrap();
    for name in ["MatX1", "MatX2", "MatY1", "MatY2", "MatZ1", "MatZ2"] {
        let across = DVec3::ONE - DVec3::AXES[usize::from(name.as_bytes()[3] - b'X')];
        let parts = model.parts.iter().filter(|part| model.materials[part.material].0 == name);
        let mut both: Vec<Vec<_>> = parts
            .map(|part| {
                let points = part.geometry.positions.iter();
                points.map(|point| part.transforms[0].transform_point3(point.as_dvec3()) * across).collect()
            })
            .collect();
        let mean = |points: &[DVec3]| points.iter().sum::<DVec3>() / points.len() as f64;
        both.sort_by(|a, b| mean(a).length().total_cmp(&mean(b).length()));
        let target = mean(&both[1]);
        let tip = both[0].iter().min_by(|a, b| a.distance(target).total_cmp(&b.distance(target))).unwrap();
        assert!(tip.angle_between(target).to_degrees() < 2.0, "{name}: {tip} and {target}");
    }
}

#[test]
#[ignore = "needs the sample files"]
fn the_concave_polygon_keeps_its_hole() {
    let albedo = view(&face_on("meshes/obj/concave_polygon.obj", "[5, 0, 0]"), "albedo");
    for (x, y, pixel) in albedo.enumerate_pixels() {
        let radius = vec2(x as f32, y as f32).distance(Vec2::splat(249.5));
        assert!(if pixel[2] > 0.0 { radius > 225.0 } else { !(240.0..245.0).contains(&radius) }, "{x} {y}");
    }
}

#[test]
#[ignore = "needs the sample files"]
fn the_spider_finds_its_textures() {
    let scene = Scene::open(data("meshes/obj/spider.obj")).unwrap();
    assert_eq!(scene.warnings(), [] as [&str; 0]);
    assert!(scene.files().iter().any(|file| file.ends_with("SpiderTex.jpg")));
    assert!(
        scene.draws().all(|draw| draw.shader.material().surface.maps.as_ref().unwrap().texture.is_some())
    );
}

#[test]
#[ignore = "needs the sample files and ImageMagick"]
fn every_png_has_the_values_that_imagemagick_reads() {
    let files: Vec<_> = data("png").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(files.len() >= 45);
    for path in files {
        let raw = ["-set", "colorspace", "sRGB", "-depth", "16", "-endian", "MSB", "rgba:-"];
        let output = std::process::Command::new("convert").arg(&path).args(raw).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let codes = output.stdout.as_chunks().0.iter();
        let expected = codes.map(|&code| f32::from(u16::from_be_bytes(code)) / 65_535.0);
        crate::images::assert_texels(&path, &expected.collect::<Vec<_>>(), 4e-6);
    }
}
