//! glTF and GLB files.

use super::*;
use goldrast::{Filter, Sampler, Wrap};
use serde_json::{Value, json};

/// A square from −1 to 1 as a strip: position and UV interleaved, then six indices, then one more position.
fn buffer() -> Vec<u8> {
    let corners =
        [[-1f32, -1., 0., 0., 1.], [1., -1., 0., 1., 1.], [-1., 1., 0., 0., 0.], [1., 1., 0., 1., 0.]];
    let floats = |values: &[f32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>();
    [floats(corners.as_flattened()), vec![0, 1, 3, 0, 3, 2, 255, 0], floats(&[7.0, 8.0, 9.0, f32::NAN])]
        .concat()
}

/// The square with a texture, and then each value put at its JSON pointer.
fn square(changes: &[(&str, Value)]) -> Value {
    let mut file = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "indices": 2, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 }, "metallicFactor": 0 } }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": "four%20quarters.png" }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 4, "type": "VEC2" },
            { "bufferView": 1, "componentType": 5121, "count": 6, "type": "SCALAR" },
        ],
        "bufferViews": [
            { "buffer": 0, "byteLength": 80, "byteStride": 20 },
            { "buffer": 0, "byteOffset": 80, "byteLength": 24 },
        ],
        "buffers": [{ "uri": "a.bin", "byteLength": 104 }],
    });
    for (pointer, value) in changes {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        file.pointer_mut(parent).unwrap()[key] = value.clone();
    }
    file
}

pub fn square_glb() -> Vec<u8> {
    let mut text = square(&[("/buffers/0/uri", Value::Null), ("/materials", json!([{}]))]).to_string();
    text += &" ".repeat(text.len().wrapping_neg() % 4);
    let chunk = |kind: &[u8], bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), kind, bytes].concat();
    let chunks = [chunk(b"JSON", text.as_bytes()), chunk(b"BIN\0", &buffer())].concat();
    [&b"glTF\x02\0\0\0"[..], &(12 + chunks.len() as u32).to_le_bytes(), &chunks].concat()
}

fn desk(changes: &[(&str, Value)]) -> Desk {
    let desk = Desk::new();
    write_quarters(&desk, "four quarters.png");
    std::fs::write(desk.path("a.bin"), buffer()).unwrap();
    desk.write("a.gltf", &square(changes).to_string());
    desk
}

fn seen(changes: &[(&str, Value)]) -> [Vec3; 4] {
    quarters(&front(&desk(changes), "a.gltf"))
}

fn open(changes: &[(&str, Value)]) -> Model {
    Model::open(desk(changes).path("a.gltf")).unwrap()
}

fn sparse(offset: u32) -> (&'static str, Value) {
    let indices = json!({ "bufferView": 1, "byteOffset": 1, "componentType": 5121 });
    (
        "/accessors/0/sparse",
        json!({ "count": 1, "indices": indices, "values": { "bufferView": 1, "byteOffset": offset } }),
    )
}

#[test]
fn a_texture_is_upright_on_the_uvs_that_it_names() {
    assert_eq!(seen(&[]), QUARTERS);
    let map = "/materials/0/pbrMetallicRoughness/baseColorTexture";
    let second_set = ("/meshes/0/primitives/0/attributes", json!({ "POSITION": 0, "TEXCOORD_1": 1 }));
    assert_eq!(seen(&[second_set, (map, json!({ "index": 0, "texCoord": 1 }))]), QUARTERS);
    // The extension turns (u, v) into (v, −u), with v down the image.
    let turn =
        json!({ "KHR_texture_transform": { "rotation": std::f32::consts::FRAC_PI_2, "offset": [0, 1] } });
    assert_eq!(seen(&[(map, json!({ "index": 0, "extensions": turn }))]), [2, 0, 3, 1].map(|i| QUARTERS[i]));
}

#[test]
fn nodes_compose_and_a_mirrored_one_keeps_its_front() {
    let half = 0.5f32.sqrt();
    let nodes =
        json!([{ "rotation": [0, 0, half, half], "children": [1] }, { "scale": [-1, 1, 1], "mesh": 0 }]);
    assert_eq!(seen(&[("/nodes", nodes)]), [0, 2, 1, 3].map(|i| QUARTERS[i]));
    let away = ("/nodes/0/rotation", json!([0, 1, 0, 0]));
    assert_eq!(seen(std::slice::from_ref(&away)), [Vec3::ZERO; 4]);
    assert_eq!(seen(&[away, ("/materials/0/doubleSided", json!(true))]), [1, 0, 3, 2].map(|i| QUARTERS[i]));
}

#[test]
fn strips_and_fans_face_the_same_way_as_lists() {
    let mode = "/meshes/0/primitives/0/mode";
    assert_eq!(seen(&[(mode, json!(5)), ("/meshes/0/primitives/0/indices", Value::Null)]), QUARTERS);
    let fan = open(&[(mode, json!(6))]);
    assert_eq!(areas(&fan.parts[0].geometry).map(|area| area.z).collect::<Vec<_>>(), [4.0, 0.0, 0.0, 4.0]);
}

#[test]
fn a_sparse_accessor_replaces_its_elements() {
    assert_eq!(
        open(&[sparse(8)]).parts[0].geometry.positions[..2],
        [vec3(-1.0, -1.0, 0.0), vec3(7.0, 8.0, 9.0)]
    );
}

#[test]
fn alpha_counts_as_the_mode_says() {
    let with = |mode: &str, cutoff: f32| {
        let factor = ("/materials/0/pbrMetallicRoughness/baseColorFactor", json!([1, 0.5, 1, 0.4]));
        seen(&[factor, ("/materials/0/alphaMode", json!(mode)), ("/materials/0/alphaCutoff", json!(cutoff))])
            [3]
        .y
    };
    assert_eq!(
        [with("OPAQUE", 0.5), with("MASK", 0.5), with("MASK", 0.3), with("BLEND", 0.5)],
        [0.5, 0.0, 0.5, 0.2]
    );
}

#[test]
fn a_normal_map_has_its_sampler_its_scale_and_green_up() {
    let model = open(&[
        ("/materials/0/normalTexture", json!({ "index": 0, "scale": 0.5 })),
        ("/textures/0/sampler", json!(0)),
        ("/samplers", json!([{ "magFilter": 9728, "minFilter": 9729, "wrapS": 33071, "wrapT": 33648 }])),
    ]);
    let surface = &model.materials[0].1.surface;
    let sampler =
        Sampler { magnify: Filter::Nearest, wrap: [Wrap::Clamp, Wrap::Mirror], ..Sampler::BILINEAR };
    assert_eq!(
        *surface.maps.as_ref().unwrap().normal_map.as_ref().unwrap().sampler(),
        sampler.without_mips()
    );
    assert_eq!(surface.normal_strength, 0.5);
    assert_eq!(model.parts[0].geometry.tangents, [vec4(1.0, 0.0, 0.0, 1.0); 4]);
}

#[test]
fn one_warning_names_all_that_is_not_drawn() {
    let primitive =
        |mode| json!({ "attributes": { "POSITION": 0 }, "mode": mode, "targets": [{ "POSITION": 0 }] });
    let desk = desk(&[
        ("/meshes/0/primitives", json!([primitive(0), primitive(1), primitive(5)])),
        ("/skins", json!([{ "joints": [0] }])),
        ("/extensionsUsed", json!(["KHR_materials_unlit", "KHR_materials_sheen"])),
    ]);
    let expected = "not drawn: KHR_materials_sheen, lines, morph targets, points, skins";
    assert_eq!(front(&desk, "a.gltf").warnings(), [format!("{}: {expected}", desk.path("a.gltf").display())]);
}

#[test]
fn a_glb_is_read_whole_and_refused_at_every_shorter_length() {
    let (desk, bytes) = (Desk::new(), square_glb());
    std::fs::write(desk.path("a.glb"), &bytes).unwrap();
    assert_eq!(quarters(&front(&desk, "a.glb")), [Vec3::ONE; 4]);
    for length in 4..bytes.len() {
        std::fs::write(desk.path("a.glb"), &bytes[..length]).unwrap();
        assert_refused(&desk, "a.glb", "truncated");
    }
}

#[test]
fn each_mistake_names_its_file_and_its_place() {
    let zeros = |count: u64| json!([{ "componentType": 5126, "count": count, "type": "VEC3" }]);
    for (change, expected) in [
        (("/extensionsRequired", json!(["KHR_draco_mesh_compression"])), "requires the extension KHR_draco"),
        (("/asset/version", json!("1.0")), "is glTF 1.0"),
        (("/nodes/0/children", json!([0])), "node 0 is in a cycle"),
        (("/nodes/0/mesh", json!(3)), "node 0: mesh 3 is out of range"),
        (("/nodes/0/scale", json!("big")), "nodes[0].scale: invalid type"),
        (("/accessors/0/count", json!(3)), "mesh 0, primitive 0: index 3 is out of range"),
        (("/accessors/0/count", json!(5)), "accessor 0: 5 elements run past the end of buffer view 0"),
        (("/accessors/0/type", json!("VEC2")), "POSITION cannot have 2 components"),
        (("/accessors/1/count", json!(2)), "TEXCOORD_0 has 2 of 4 values"),
        (("/accessors/2/componentType", json!(5126)), "its indices are not unsigned integers"),
        (("/accessors", zeros(u64::MAX)), "past the limit"),
        (sparse(12), "position 1 is [8, 9, NaN]"),
        (("/bufferViews/0/byteStride", json!(4)), "has a stride of 4"),
        (("/bufferViews/0/byteOffset", json!(u64::MAX)), "runs past the end of its buffer"),
        (("/buffers/0/byteLength", json!(105)), "a.bin is truncated: it has 104 of 105 bytes"),
        (("/buffers/0/uri", json!("absent.bin")), "absent.bin: "),
        (("/buffers/0/uri", json!("http://example.invalid/a.bin")), "is a URL"),
        (("/buffers/0/uri", json!("data:;base64,@@")), "is not base64"),
        (("/images/0/uri", json!("absent.png")), "absent.png: "),
        (("/textures/0/source", json!(1)), "material 0: image 1 is out of range"),
    ] {
        assert_refused(&desk(&[change]), "a.gltf", expected);
    }
    let placed = |count, places: usize| {
        let mut nodes = vec![json!({ "mesh": 0 }); places];
        nodes[0]["children"] = (1..places).collect();
        desk(&[
            ("/accessors", zeros(count)),
            ("/meshes/0/primitives", json!([{ "attributes": { "POSITION": 0 } }])),
            ("/nodes", nodes.into()),
        ])
    };
    assert_refused(&placed(3_000_000, 101), "a.gltf", "past its limit of 100000000 triangles");
    assert_refused(&placed(180_000_000, 2), "a.gltf", "has 180000000 elements and no buffer view");
}

#[cfg(unix)]
#[test]
fn a_pipe_is_refused_without_waiting() {
    let desk = desk(&[("/buffers/0/uri", json!("pipe"))]);
    assert!(std::process::Command::new("mkfifo").arg(desk.path("pipe")).status().unwrap().success());
    assert_refused(&desk, "a.gltf", "pipe: is not a regular file");
}
