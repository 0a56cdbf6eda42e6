//! What an export holds, and what it leaves alone. Drawing it needs a driver: see `tests/drivers`.

use crate::support::{root, scene};
use goldrast::export::{self, Language, MipFormat, Port};
use goldrast::image::{self, ImageBuffer, Rgb, Rgba, RgbaImage};
use goldrast::prelude::*;
use goldrast::{Blend, Cull, Sampler, Wrap};
use std::fs;
use std::process::Command;

const WATER: &str = "
    image = { width = 32, height = 24 }
    object = [{ mesh = { shape = 'sphere', segments = 8 }, material = 'water', scale = [-1, 2, 1] }]
    material.water = { texture = 'textures/grid.png', wave = [{ amplitude = 0.25, speed = 2 }] }
";

#[test]
fn the_wgsl_in_ports_is_that_of_the_shared_source() {
    for (path, text) in Language::Wgsl.includes() {
        let is_current = fs::read_to_string(root().join(&path)).is_ok_and(|own| own == text);
        assert!(is_current, "{path} is out of date: run `goldrast export waves -o DIR`, and copy DIR/{path}");
    }
}

#[test]
fn a_mesh_reads_back_triangle_for_triangle() {
    // Enough for several clusters, with a last batch that is not full.
    let count = 20_001;
    let numbered = || (0..count + 2).map(|index| index as f32);
    let geometry = Geometry {
        positions: numbered().map(|x| vec3(x, 1.0, 2.0)).collect(),
        normals: numbered().map(|x| vec3(3.0, x, 4.0)).collect(),
        tangents: numbered().map(|x| vec4(5.0, 6.0, x, -1.0)).collect(),
        uvs: numbered().map(|x| vec2(7.0, x)).collect(),
        colors: numbered().map(|x| vec4(8.0, 9.0, 0.5, x)).collect(),
        triangles: (0..count).map(|index| [index + 2, index, index + 1]).collect(),
        ..Geometry::default()
    };
    let corners = |mesh: &Geometry| -> Vec<_> {
        let indices = mesh.triangles.as_flattened().iter().map(|&index| index as usize);
        indices
            .map(|i| (mesh.positions[i], mesh.normals[i], mesh.tangents[i], mesh.uvs[i], mesh.colors[i]))
            .collect()
    };
    assert!(corners(&Mesh::new(&geometry).unwrap().geometry()) == corners(&geometry));
}

#[test]
fn mips_have_the_codes_of_the_image_from_the_bottom_row() {
    let image = RgbaImage::from_fn(256, 3, |x, y| Rgba([x as u8, !x as u8, y as u8, x as u8]));
    let flipped = image::imageops::flip_vertical(&image);
    for (space, format) in [(ColorSpace::Srgb, MipFormat::Srgb8), (ColorSpace::Linear, MipFormat::Linear8)] {
        let mips = Texture::new(image.clone(), space).unwrap().mips();
        assert_eq!((mips.width, mips.height, mips.levels, mips.format), (256, 3, 9, format));
        assert_eq!(mips.bytes.len(), 4 * (256 * 3 + 255));
        assert!(mips.bytes.starts_with(&flipped));
    }
    let last = |space| {
        let stripes = RgbaImage::from_fn(2, 1, |x, _| Rgba([255 * x as u8, 10, 20, 255]));
        Texture::new(stripes, space).unwrap().mips().bytes[8..].to_vec()
    };
    assert_eq!(last(ColorSpace::Srgb), [188, 10, 20, 255]);
    assert_eq!(last(ColorSpace::RedGreen), [128, 10, 0, 255]);

    let deep = ImageBuffer::from_pixel(1, 1, Rgb([0u16, 13_107, 65_535]));
    let mips = Texture::new(deep, ColorSpace::Linear).unwrap().mips();
    assert_eq!(
        (mips.format, mips.bytes),
        (MipFormat::Float32, [0f32, 0.2, 1.0, 1.0].map(f32::to_le_bytes).concat())
    );
}

#[test]
fn the_files_hold_the_frame() {
    let (temporary, scene) = (tempfile::tempdir().unwrap(), scene(&format!("time = 0.5\n{WATER}")));
    let folder = temporary.path();
    assert_eq!(export::write(&scene, Language::Hlsl, folder, false).unwrap(), [] as [&str; 0]);
    let (port, read) = (Port::new(&scene, Language::Hlsl).unwrap(), Port::read(folder).unwrap());
    assert_eq!(format!("{:?}", read.meshes), format!("{:?}", port.meshes));
    assert!(
        read.textures[0].mips == port.textures[0].mips
            && read.materials[0].shader == port.materials[0].shader
    );
    assert_eq!(read.clip_from_world, port.clip_from_world);
    assert_eq!(image::open(folder.join("reference.png")).unwrap().into_rgba8(), scene.render().unwrap());

    let frame: serde_json::Value = fs::read_to_string(folder.join("frame.json")).unwrap().parse().unwrap();
    let (draw, parameters) = (&frame["draws"][0], &frame["materials"][0]["parameters"]);
    assert!(frame["conventions"]["matrices"].is_string());
    assert!(parameters["wave0_amplitude"] == 0.25 && parameters["wave0_phase"] == 1.0);
    assert!(draw["clockwise"] == true && draw["instances"][0]["handedness"] == -1.0);

    // Where the Unity script looks for the height, width, level count, format and texels.
    let (dds, mips) = (fs::read(folder.join("texture0.dds")).unwrap(), &port.textures[0].mips);
    let fields = [12, 16, 28, 128].map(|at| u32::from_le_bytes(*dds[at..].first_chunk().unwrap()));
    assert_eq!(fields, [mips.height, mips.width, mips.levels, 29]);
    assert_eq!(dds[80..88], *b"\x04\0\0\0DX10");
    assert!(dds[148..] == mips.bytes && folder.join("ports/unity/GoldrastCapture.cs").is_file());

    fs::write(folder.join("geometry.glb"), "not glTF").unwrap();
    assert!(Port::read(folder).err().unwrap().to_string().contains("geometry.glb: "));
}

#[test]
fn samplers_state_and_colours_reach_the_files() {
    let mut scene = scene(
        "image = { width = 8, height = 8, supersample = 2 }
        object = [{ mesh.shape = 'quad', material = 'glass' }, { mesh.shape = 'box', material = 'wall' }]
        material.wall = { texture = 'textures/grid.png', sampler = { wrap = 'clamp', bias = 2 } }
        [material.glass]
        texture = 'textures/grid.png'
        sampler = { wrap = 'clamp' }
        cover = { mask = 'u', texture = 'textures/grid.png', sampler = { bias = 1 } }
        opacity = 0.5
        cull = 'none'
        vertex_colors = true
        [field]
        u = { linear = [1, 0] }",
    );
    let folder = tempfile::tempdir().unwrap();
    export::write(&scene, Language::Wgsl, &folder, false).unwrap();
    let port = Port::read(&folder).unwrap();
    assert_eq!((port.width, port.supersample, port.textures.len()), (8, 2, 1));
    assert_eq!(port.samplers, [Sampler { wrap: [Wrap::Clamp; 2], ..Sampler::TRILINEAR }]);
    assert!(port.materials.iter().all(|it| it.textures == [0] && it.samplers == [0]));
    let (glass, mesh) = (&port.materials[port.draws[1].material], &port.meshes[port.draws[1].mesh]);
    assert_eq!(
        (glass.state.blend, glass.state.cull, glass.state.depth_write),
        (Blend::Alpha, Cull::None, false)
    );
    assert!(glass.vertex_colors && mesh.colors == [Vec4::ONE; 4] && port.meshes[0].colors.is_empty());

    scene.view = Some("uv".into());
    assert_eq!(Port::new(&scene, Language::Wgsl).unwrap().materials[1].state.blend, Blend::Replace);
}

#[test]
fn a_frame_without_samplers_or_state_has_the_defaults() {
    let port = Port::new(&scene(WATER), Language::Wgsl).unwrap();
    let whole = serde_json::to_value(&port).unwrap();
    let mut frame = whole.clone();
    frame.as_object_mut().unwrap().retain(|key, _| !["supersample", "samplers"].contains(&key.as_str()));
    let material = frame["materials"][0].as_object_mut().unwrap();
    material.retain(|key, _| !["samplers", "vertex_colors", "state"].contains(&key.as_str()));
    assert_eq!(serde_json::to_value(serde_json::from_value::<Port>(frame).unwrap()).unwrap(), whole);
}

#[test]
fn clashing_and_reserved_names_get_numbers() {
    let tables = ["a.", "a_-2", "a?", "A!", "a_-3", "Nul", "com1"]
        .map(|name| format!("[[object]]\nmesh.shape = 'quad'\nmaterial = '{name}'\n[material.'{name}']\n"));
    let port = Port::new(&scene(&tables.concat()), Language::Wgsl).unwrap();
    let stems: Vec<_> = port.materials.iter().map(|material| material.file.file_stem().unwrap()).collect();
    assert_eq!(stems, ["a_", "a_-2", "a_-3", "A_-4", "a_-3-2", "Nul-2", "com1-2"]);
}

#[test]
fn an_empty_scene_exports() {
    let folder = tempfile::tempdir().unwrap();
    export::write(&scene("image = { width = 2, height = 2 }"), Language::Glsl, &folder, false).unwrap();
    assert!(Port::read(&folder).unwrap().meshes.is_empty());
}

#[test]
fn exporting_again_loses_no_edit() {
    let (folder, mut scene) = (tempfile::tempdir().unwrap(), scene(WATER));
    let shader = folder.path().join("water.wgsl");
    let mut export = |time, force| {
        scene.time = time;
        export::write(&scene, Language::Wgsl, &folder, force)
    };
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    export(0.0, false).unwrap();
    export(1.0, false).unwrap();
    assert!(read("water.wgsl").contains("at 1.0 seconds"));

    fs::write(&shader, "mine").unwrap();
    assert!(export(1.0, false).unwrap()[0].contains("kept your changes"));
    let frame = read("frame.json");
    assert!(export(2.0, false).unwrap_err().to_string().contains("water.wgsl: has your own changes"));
    assert_eq!((read("water.wgsl"), read("frame.json")), ("mine".to_owned(), frame));
    export(2.0, true).unwrap();
    assert!(read("water.wgsl").contains("at 2.0 seconds"));
}

#[test]
fn the_command_leaves_a_file_that_it_never_wrote() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("reference.png"), "mine").unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_goldrast"));
    command.args(["export", "published-voronoi", "--size", "8x8", "-o"]).arg(folder.path());
    assert_eq!(command.output().unwrap().status.code(), Some(2));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    let forced = command.arg("--force").output().unwrap();
    assert!(forced.status.success() && String::from_utf8_lossy(&forced.stderr).contains("sine hash"));
}

#[test]
fn names_stay_text() {
    let names = ["../up", "/root", "a\nb\u{2028}\\", "A_b__", "const VIEW: i32 = ;"].map(toml::Value::from);
    let tables = names.map(|name| {
        format!(
            "[[object]]\nmesh.shape = 'plane'\nmaterial = {name}\n[material.{}]\n",
            serde_json::json!(name)
        )
    });
    let port = Port::new(&scene(&tables.concat()), Language::Wgsl).unwrap();
    let files: Vec<_> = port.materials.iter().map(|material| material.file.to_str().unwrap()).collect();
    assert_eq!(files, ["___up.wgsl", "_root.wgsl", "a_b__.wgsl", "A_b__-2.wgsl", "const_VIEW__i32____.wgsl"]);
    let parts: Vec<_> =
        port.materials.iter().map(|material| material.shader.split_once('\n').unwrap()).collect();
    for (comment, rest) in &parts {
        assert!(
            comment.starts_with("// ")
                && comment.is_ascii()
                && !comment.contains("VIEW_")
                && *rest == parts[0].1
        );
    }
}

#[test]
fn a_shader_file_replaces_the_material_of_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let mut scene = Scene::open("unity").unwrap();
    let mut port = Port::new(&scene, Language::Wgsl).unwrap();
    let replace = |port: &mut Port, name: &str| {
        fs::write(folder.path().join(name), "mine").unwrap();
        port.replace_shader(folder.path().join(name)).map_err(|error| error.to_string())
    };
    assert_eq!(replace(&mut port, "grid.wgsl"), Ok(None));
    assert!(port.materials.iter().all(|material| (material.shader == "mine") == (material.name == "grid")));
    assert!(replace(&mut port, "other.wgsl").unwrap_err().contains("stone.wgsl"));
    assert!(replace(&mut port, "grid.hlsl").unwrap_err().contains("must end in .wgsl"));
    scene.view = Some("uv".into());
    assert!(
        replace(&mut Port::new(&scene, Language::Wgsl).unwrap(), "grid.wgsl").unwrap_err().contains("VIEW")
    );
}
