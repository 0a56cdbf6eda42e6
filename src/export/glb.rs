//! A port's meshes as binary glTF, with a node for each instance.

use super::Port;
use crate::Geometry;
use glam::Vec3;
use gltf::binary::{Glb, Header};
use serde_json::{Value, json};
use std::error::Error;

// glTF's names for these are OpenGL's numbers.
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    /// Appends a list, and returns the number of its accessor.
    fn add<T: bytemuck::Pod>(&mut self, values: &[T], kind: &str) -> usize {
        let (index, bytes) = (self.views.len(), bytemuck::cast_slice(values));
        let (component, target) =
            if kind == "SCALAR" { (UNSIGNED_INT, ELEMENT_ARRAY_BUFFER) } else { (FLOAT, ARRAY_BUFFER) };
        self.views.push(json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len(), "target": target }));
        self.accessors.push(
            json!({ "bufferView": index, "componentType": component, "count": values.len(), "type": kind }),
        );
        self.bytes.extend_from_slice(bytes);
        index
    }

    fn vectors<const N: usize>(&mut self, values: &[impl Copy + Into<[f32; N]>]) -> usize {
        self.add(&values.iter().map(|&value| value.into()).collect::<Vec<_>>(), &format!("VEC{N}"))
    }

    fn mesh(&mut self, mesh: &Geometry) -> Value {
        let position = self.vectors(&mesh.positions);
        for (key, pick) in [("min", Vec3::min as fn(_, _) -> _), ("max", Vec3::max)] {
            self.accessors[position][key] =
                json!(mesh.positions.iter().copied().reduce(pick).map(|v| v.to_array()));
        }
        let mut attributes = json!({
            "POSITION": position, "NORMAL": self.vectors(&mesh.normals),
            "TANGENT": self.vectors(&mesh.tangents), "TEXCOORD_0": self.vectors(&mesh.uvs),
        });
        if !mesh.colors.is_empty() {
            attributes["COLOR_0"] = self.vectors(&mesh.colors).into();
        }
        json!({ "primitives": [{ "attributes": attributes, "indices": self.add(mesh.triangles.as_flattened(), "SCALAR") }] })
    }
}

pub fn encode(port: &Port) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut buffer = Buffer::default();
    let meshes: Vec<_> = port.meshes.iter().map(|mesh| buffer.mesh(mesh)).collect();
    let nodes = port.draws.iter().flat_map(|draw| {
        let name = &port.materials[draw.material].name;
        draw.instances.iter().map(move |it| json!({ "name": name, "mesh": draw.mesh, "matrix": it.world_from_object.as_flattened() }))
    });
    let nodes: Vec<_> = nodes.collect();
    let asset = json!({ "version": "2.0", "generator": "goldrast" });
    // glTF allows no empty lists.
    let document = if nodes.is_empty() {
        json!({ "asset": asset })
    } else {
        json!({
            "asset": asset, "scene": 0, "scenes": [{ "nodes": Vec::from_iter(0..nodes.len()) }], "nodes": nodes,
            "meshes": meshes, "accessors": buffer.accessors, "bufferViews": buffer.views,
            "buffers": [{ "byteLength": buffer.bytes.len() }],
        })
    };
    let json = serde_json::to_vec(&document)?;
    if json.len() + buffer.bytes.len() > u32::MAX as usize - 64 {
        return Err("the geometry is over 4 GiB, which is too large for binary glTF".into());
    }
    // The writer works the length out itself.
    let header = Header { magic: *b"glTF", version: 2, length: 0 };
    Ok(Glb { header, json: json.into(), bin: (!buffer.bytes.is_empty()).then(|| buffer.bytes.into()) }
        .to_vec()?)
}

pub fn decode(bytes: &[u8]) -> Result<Vec<Geometry>, Box<dyn Error>> {
    let file = gltf::Gltf::from_slice(bytes)?;
    let read = |mesh: gltf::Mesh| {
        let primitive = mesh.primitives().next()?;
        let reader = primitive.reader(|_| file.blob.as_deref());
        let indices: Vec<_> = reader.read_indices()?.into_u32().collect();
        Some(Geometry {
            positions: reader.read_positions()?.map(Into::into).collect(),
            normals: reader.read_normals()?.map(Into::into).collect(),
            tangents: reader.read_tangents()?.map(Into::into).collect(),
            uvs: reader.read_tex_coords(0)?.into_f32().map(Into::into).collect(),
            colors: reader
                .read_colors(0)
                .map_or(Vec::new(), |it| it.into_rgba_f32().map(Into::into).collect()),
            triangles: indices.as_chunks().0.to_vec(),
            ..Geometry::default()
        })
    };
    let meshes: Option<_> = file.meshes().map(read).collect();
    Ok(meshes.ok_or("each mesh needs indices, positions, normals, tangents and texture coordinates")?)
}
