//! Walks the node hierarchy.

use super::container::Container;
use crate::model::{Model, Parsed};
use glam::{DMat4, DQuat, Mat4, Vec3, Vec4};
use gltf::json::{Index, Node, Root};

/// The number of each mesh that the default scene shows, with its places, in order of first use.
pub fn place_meshes(container: &Container, model: &mut Model) -> Parsed<Vec<(usize, Vec<DMat4>)>> {
    let root = &container.root;
    if root.nodes.is_empty() && root.scenes.is_empty() {
        return Ok((0..root.meshes.len()).map(|mesh| (mesh, vec![DMat4::IDENTITY])).collect());
    }
    let scene = root.scene.map(|index| container.get("scene", index)).transpose()?.or(root.scenes.first());
    let tops = scene.map_or_else(|| without_parents(root), |scene| scene.nodes.clone());
    let mut pending: Vec<_> = tops.into_iter().rev().map(|index| (index, DMat4::IDENTITY)).collect();
    let (mut placed, mut slots) = (Vec::new(), vec![None; root.meshes.len()]);
    let mut visited = vec![false; root.nodes.len()];
    while let Some((index, parent)) = pending.pop() {
        let node = container.get("node", index)?;
        if std::mem::replace(&mut visited[index.value()], true) {
            return Err(format!("node {index} is in a cycle, or has two parents"));
        }
        let matrix = parent * local_matrix(node);
        if !matrix.as_mat4().is_finite() {
            return Err(format!("node {index}: its transform is not finite"));
        }
        pending.extend(node.children.iter().flatten().rev().map(|&child| (child, matrix)));
        let Some(mesh) = node.mesh else { continue };
        container.get("mesh", mesh).map_err(|cause| format!("node {index}: {cause}"))?;
        // A skinned mesh is placed by its joints alone, and so is shown as it was bound.
        let matrix = if node.skin.is_some() { DMat4::IDENTITY } else { matrix };
        if !matrix.determinant().is_normal() {
            model.ignore([(true, "nodes of zero scale")]);
            continue;
        }
        let slot = *slots[mesh.value()].get_or_insert_with(|| {
            placed.push((mesh.value(), Vec::new()));
            placed.len() - 1
        });
        placed[slot].1.push(matrix);
    }
    Ok(placed)
}

fn without_parents(root: &Root) -> Vec<Index<Node>> {
    let children: std::collections::BTreeSet<_> =
        root.nodes.iter().flat_map(|node| node.children.iter().flatten()).map(Index::value).collect();
    (0..root.nodes.len())
        .filter(|node| !children.contains(node))
        .map(|node| Index::new(node as u32))
        .collect()
}

fn local_matrix(node: &Node) -> DMat4 {
    if let Some(columns) = &node.matrix {
        return Mat4::from_cols_array(columns).as_dmat4();
    }
    let rotation = node.rotation.map_or(Vec4::W, |rotation| rotation.0.into()).as_dvec4();
    DMat4::from_scale_rotation_translation(
        node.scale.map_or(Vec3::ONE, Vec3::from).as_dvec3(),
        rotation.try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4),
        node.translation.map_or(Vec3::ZERO, Vec3::from).as_dvec3(),
    )
}
