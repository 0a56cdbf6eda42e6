//! glTF 2.0 files, as text or as GLB.
//!
//! The `gltf` crate gives the JSON its types. Its readers panic on bad accessors, so the bytes are read here.

mod accessor;
mod container;
mod material;
mod nodes;
mod primitive;

use super::{Files, MAX_INSTANCES, Model, Parsed, Part, Reading};
use crate::MAX_TRIANGLES;
use accessor::Accessor;
use container::{Container, EXTENSIONS};
use glam::DMat4;
use gltf::json::mesh::Mode;
use gltf::json::validation::Checked;
use material::Plan;
use primitive::Primitive;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::Path;

/// A primitive that is drawn: its name in messages, and its places.
type Placed<'a> = (String, Primitive<'a>, &'a [DMat4]);

pub fn import(bytes: &[u8], folder: &Path, files: &Files, reading: Reading) -> Parsed<Model> {
    let (container, mut model) = (Container::open(bytes, folder, files)?, Model::default());
    let root = &container.root;
    model.ignore([(!root.skins.is_empty(), "skins"), (!root.animations.is_empty(), "animations")]);
    model.ignore([(root.scenes.len() > 1, "other scenes")]);
    model.ignore(
        root.extensions_used.iter().map(|name| (!EXTENSIONS.contains(&name.as_str()), name.as_str())),
    );
    // Each gets its own list of sparse indices, however many share one in the file.
    let replaced = root.accessors.iter().flat_map(|json| &json.sparse).map(|sparse| sparse.count.0);
    if replaced.fold(0, u64::saturating_add) > 3 * MAX_TRIANGLES as u64 {
        return Err(format!("its sparse accessors are past the limit of {MAX_TRIANGLES} triangles"));
    }
    let accessors: Vec<_> = root.accessors.iter().map(|json| Accessor::new(&container, json)).collect();
    let meshes = nodes::place_meshes(&container, &mut model)?;
    let primitives = primitives(&container, &accessors, &meshes, &mut model)?;
    // The terms of a material that is not used go unmentioned.
    let mut unused = Model::default();
    let (plans, numbers) = plan_materials(
        &container,
        &primitives,
        if reading == Reading::Whole { &mut model } else { &mut unused },
    )?;
    let parts = primitives.par_iter().zip(numbers).map(|((name, primitive, places), material)| {
        let geometry =
            primitive.geometry(plans[material].coordinates).map_err(|cause| format!("{name}: {cause}"))?;
        Parsed::Ok(Part { geometry, material, transforms: places.to_vec() })
    });
    let materials = || match reading {
        Reading::Whole => Plan::finish(&container, &plans),
        Reading::Geometry => Ok(vec![Default::default(); plans.len()]),
    };
    let (parts, materials) = rayon::join(|| parts.collect::<Vec<_>>(), materials);
    Ok(Model { parts: parts.into_iter().collect::<Parsed<_>>()?, materials: materials?, ..model })
}

/// The primitives that have triangles, checked against the limits.
fn primitives<'a>(
    container: &'a Container,
    accessors: &'a [Parsed<Accessor>],
    meshes: &'a [(usize, Vec<DMat4>)],
    model: &mut Model,
) -> Parsed<Vec<Placed<'a>>> {
    let (mut primitives, mut triangles, mut instances) = (Vec::new(), 0usize, 0);
    for (mesh, places) in meshes {
        for (number, json) in container.root.meshes[*mesh].primitives.iter().enumerate() {
            let name = format!("mesh {mesh}, primitive {number}");
            model.ignore([
                (json.mode == Checked::Valid(Mode::Points), "points"),
                (
                    matches!(json.mode, Checked::Valid(Mode::Lines | Mode::LineLoop | Mode::LineStrip)),
                    "lines",
                ),
                (json.targets.is_some(), "morph targets"),
            ]);
            let primitive = Primitive::new(json, accessors).map_err(|cause| format!("{name}: {cause}"))?;
            let Some(primitive) = primitive else { continue };
            triangles = triangles.saturating_add(primitive.triangle_count.saturating_mul(places.len()));
            instances += places.len();
            let limits =
                [(triangles, MAX_TRIANGLES, "triangles"), (instances, MAX_INSTANCES as usize, "instances")];
            if let Some((_, limit, what)) = limits.into_iter().find(|(count, limit, _)| count > limit) {
                return Err(format!("{name}: takes the model past its limit of {limit} {what}"));
            }
            primitives.push((name, primitive, &places[..]));
        }
    }
    Ok(primitives)
}

/// The materials that are used, and which of them each primitive has.
fn plan_materials(
    container: &Container,
    primitives: &[Placed],
    model: &mut Model,
) -> Parsed<(Vec<Plan>, Vec<usize>)> {
    let (mut plans, mut known, mut numbers) = (Vec::new(), BTreeMap::new(), Vec::new());
    for (name, primitive, _) in primitives {
        let index = primitive.json.material;
        let number = *known.entry(index.map(|index| index.value())).or_insert(plans.len());
        if number == plans.len() {
            let plan = index.map_or(Ok(Plan::default()), |index| {
                let json = container.get("material", index).map_err(|cause| format!("{name}: {cause}"))?;
                Plan::new(container, json, model).map_err(|cause| format!("material {index}: {cause}"))
            });
            plans.push(plan?);
        }
        numbers.push(number);
    }
    Ok((plans, numbers))
}

fn valid<'a, T>(value: &'a Checked<T>, key: &str) -> Parsed<&'a T> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(format!("its {key} is not one that glTF has")),
    }
}
