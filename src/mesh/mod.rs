//! Indexed triangle meshes.

mod cluster;
mod shapes;
mod tangents;
mod transform;
mod vertex;
mod weld;

use crate::math::LANES;
use crate::{Error, Result};
pub(crate) use cluster::Cluster;
use glam::{Vec2, Vec3, Vec4};
pub(crate) use transform::Bounds;
pub use vertex::Vertex;
pub(crate) use weld::weld;

/// The most triangles that one mesh, or all the instances of one draw, may have.
pub const MAX_TRIANGLES: usize = 100_000_000;

/// Vertex data as plain lists. Any list but `positions` may be empty; see [`Vertex`] for what is read then.
#[derive(Clone, Debug, Default)]
pub struct Geometry {
    /// Positions in object space.
    pub positions: Vec<Vec3>,
    /// Unit normals.
    pub normals: Vec<Vec3>,
    /// Unit tangents, with the bitangent's sign in w.
    pub tangents: Vec<Vec4>,
    /// Texture coordinates.
    pub uvs: Vec<Vec2>,
    /// Linear RGBA colours.
    pub colors: Vec<Vec4>,
    /// Attributes of your own, each with one value for each vertex.
    pub custom: Vec<Vec<Vec4>>,
    /// The three vertices of each triangle, in the order in which they are drawn.
    pub triangles: Vec<[u32; 3]>,
}

/// [`Geometry`] that has been checked and laid out for drawing.
pub struct Mesh {
    layout: vertex::Layout,
    clusters: Vec<Cluster>,
    triangle_count: usize,
    pub(crate) bounds: Bounds,
}

impl Mesh {
    /// Fails if an index is out of range, or a list has the wrong length.
    pub fn new(geometry: &Geometry) -> Result<Self> {
        geometry.check().map_err(Error::Invalid)?;
        let layout = vertex::Layout::of(geometry);
        Ok(Self {
            clusters: cluster::split(geometry, &layout),
            layout,
            triangle_count: geometry.triangles.len(),
            bounds: geometry.bounds(),
        })
    }

    /// How many triangles it has.
    pub fn triangle_count(&self) -> usize {
        self.triangle_count
    }

    /// Reads the triangles back in order, with positions, normals, tangents and UVs as [`Vertex`] gives them.
    ///
    /// Vertices are renumbered, and a few are repeated. Colours are left out if all are white.
    pub fn geometry(&self) -> Geometry {
        let mut geometry = Geometry::default();
        let mut first = 0;
        for cluster in &self.clusters {
            geometry.triangles.extend((0..cluster.triangle_count).map(|triangle| {
                cluster.corners[triangle / LANES]
                    .each_ref()
                    .map(|lanes| first + u32::from(lanes[triangle % LANES]))
            }));
            first += cluster.vertex_count as u32;
        }
        for (vertex, lanes) in self.batches(0) {
            for lane in 0..lanes {
                geometry.positions.push(vertex.position().lane(lane));
                geometry.normals.push(vertex.normal().lane(lane));
                geometry.tangents.push(vertex.tangent().lane(lane));
                geometry.uvs.push(vertex.uv().lane(lane));
                geometry.colors.push(vertex.color().lane(lane));
            }
        }
        if geometry.colors.iter().all(|&color| color == Vec4::ONE) {
            geometry.colors = Vec::new();
        }
        geometry
    }

    /// All vertices in the order of [`Mesh::geometry`], each batch with the number of its lanes that are in use.
    pub(crate) fn batches(&self, instance: usize) -> impl Iterator<Item = (Vertex<'_>, usize)> {
        self.clusters.iter().flat_map(move |cluster| {
            let lanes =
                (0..cluster.vertex_count).step_by(LANES).map(|first| LANES.min(cluster.vertex_count - first));
            self.vertices(cluster, instance, false).zip(lanes)
        })
    }

    pub(crate) fn clusters(&self) -> &[Cluster] {
        &self.clusters
    }

    /// A cluster's vertices, one batch of lanes at a time.
    pub(crate) fn vertices<'a>(
        &'a self,
        cluster: &'a Cluster,
        instance: usize,
        watched: bool,
    ) -> impl Iterator<Item = Vertex<'a>> {
        let (layout, planes, batches) =
            (&self.layout, &cluster.planes[..], cluster.planes.len() / self.layout.planes);
        (0..batches).map(move |batch| Vertex { layout, planes, batch, batches, instance, watched })
    }
}

impl Geometry {
    pub(crate) fn check(&self) -> std::result::Result<(), String> {
        let vertices = self.positions.len();
        let standard = [
            ("normals", self.normals.len()),
            ("tangents", self.tangents.len()),
            ("uvs", self.uvs.len()),
            ("colors", self.colors.len()),
        ];
        let custom = self.custom.iter().map(|values| ("custom values", values.len()));
        let mut lists = standard.into_iter().filter(|&(_, count)| count != 0).chain(custom);
        if let Some((name, count)) = lists.find(|&(_, count)| count != vertices) {
            return Err(format!("the mesh has {vertices} positions but {count} {name}"));
        }
        if self.triangles.len() > MAX_TRIANGLES {
            return Err(format!(
                "the mesh has {} triangles; the limit is {MAX_TRIANGLES}",
                self.triangles.len()
            ));
        }
        match self
            .triangles
            .iter()
            .position(|triangle| triangle.iter().any(|&index| index as usize >= vertices))
        {
            Some(at) => Err(format!(
                "triangle {at} is {:?}, but the mesh has {vertices} vertices",
                self.triangles[at]
            )),
            None => Ok(()),
        }
    }
}
