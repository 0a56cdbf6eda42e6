//! Turns a scene into the draws of one frame.

use super::{Camera, Level, Object, Projection, Scene, document};
use crate::material::{Stage, Standard, World};
use crate::{Error, Frame, Mesh, Result, Shader, State, Winding};
use glam::DVec3;
use std::ops::Range;
use std::sync::Arc;

/// The numbers of a mesh and a material, and whether the transform mirrors.
pub(super) type Kind = (usize, usize, bool);

/// Consecutive instances of a scene that share a mesh, a material and a winding.
pub struct SceneDraw<'a> {
    /// The material's name, which is empty for the default one.
    pub material: &'a str,
    /// The mesh.
    pub mesh: &'a Mesh,
    /// The state, with the right winding for these instances.
    pub state: State,
    /// The shader for the material. Its stage has the camera, the lights and the instances.
    pub shader: Standard<'a>,
}

impl<'a> SceneDraw<'a> {
    /// Adds the draw to a frame, with the shader that `shader` makes from the standard one.
    pub fn record<S: Shader + Send + 'a>(
        self,
        frame: &mut Frame<'a>,
        shader: impl FnOnce(Standard<'a>) -> S,
    ) {
        let instances = self.shader.stage.instances.len();
        let draw = frame.draw(self.mesh, shader(self.shader));
        (draw.state, draw.instances, draw.label) = (self.state, instances, self.material);
    }
}

impl Scene {
    /// The frame at the scene's time, which can be changed or added to before it is rendered.
    pub fn frame(&self) -> Frame<'_> {
        let mut frame = self.empty_frame();
        self.draws().for_each(|draw| draw.record(&mut frame, |standard| standard));
        frame
    }

    /// [`Scene::frame`], with your own shader in place of one material.
    ///
    /// `shader` is given the standard one, to take its [`Stage`], to wrap it, or to replace some of its steps.
    pub fn frame_replacing<'a, S: Shader + Send + 'a>(
        &'a self,
        material: &str,
        mut shader: impl FnMut(Standard<'a>) -> S,
    ) -> Result<Frame<'a>> {
        if !self.materials.iter().any(|(name, _)| name == material) {
            let suggestion =
                document::suggest(material, self.materials[1..].iter().map(|(name, _)| name.as_str()));
            return Err(Error::Invalid(format!(
                "the scene has no material called `{material}`; {suggestion}"
            )));
        }
        let mut frame = self.empty_frame();
        for draw in self.draws() {
            if draw.material == material {
                draw.record(&mut frame, &mut shader);
            } else {
                draw.record(&mut frame, |standard| standard);
            }
        }
        Ok(frame)
    }

    /// The scene's picture with no draws in it.
    pub fn empty_frame<'a>(&self) -> Frame<'a> {
        let (samples, background, view) = (self.samples, self.background.extend(1.0), self.view.clone());
        Frame {
            samples,
            supersample: self.supersample,
            background,
            view,
            ..Frame::new(self.width, self.height)
        }
    }

    /// The draws at the scene's time, in order.
    pub fn draws(&self) -> impl Iterator<Item = SceneDraw<'_>> {
        let world = Arc::new(World {
            clip_from_world: self
                .camera
                .clip_from_world(f64::from(self.width) / f64::from(self.height))
                .as_mat4(),
            eye: self.camera.eye(),
            ambient: self.ambient,
            lights: self.lights.clone(),
            time: self.time,
        });
        let mut shaders: Vec<Option<Standard>> = self.materials.iter().map(|_| None).collect();
        self.runs().into_iter().map(move |((mesh, index, mirrored), instances)| {
            let (name, material) = &self.materials[index];
            let new = || {
                Standard::new(
                    Arc::new(material.at(self.time)),
                    Stage { world: world.clone(), instances: &[] },
                )
            };
            let mut shader = shaders[index].get_or_insert_with(new).clone();
            shader.stage.instances = &self.transforms[instances];
            let front = if mirrored != self.camera.left_handed {
                Winding::Clockwise
            } else {
                Winding::CounterClockwise
            };
            SceneDraw {
                material: name,
                mesh: &self.meshes[mesh],
                state: State { front, ..material.state },
                shader,
            }
        })
    }

    /// The runs of transforms that have the same mesh, material and mirroring, in the order of drawing.
    pub(super) fn runs(&self) -> Vec<(Kind, Range<usize>)> {
        let (mut runs, mut blending): (Vec<(_, Range<usize>)>, _) = Default::default();
        let mut append = |(kind, index): (Kind, usize)| match runs.last_mut() {
            Some((last, range)) if *last == kind && range.end == index => range.end += 1,
            _ => runs.push((kind, index..index + 1)),
        };
        for object in self.objects.iter() {
            for index in object.instances.clone() {
                let level = self.level(object, index);
                let kind = (level.mesh, level.material, self.transforms[index].mirrored);
                if self.materials[level.material].1.blends() {
                    Vec::push(&mut blending, (kind, index));
                } else {
                    append((kind, index));
                }
            }
        }
        if self.sort {
            blending.sort_by(|a, b| self.depth(b.1).total_cmp(&self.depth(a.1)));
        }
        blending.into_iter().for_each(append);
        runs
    }

    fn origin(&self, instance: usize) -> DVec3 {
        self.transforms[instance].world_from_object.w_axis.truncate().as_dvec3()
    }

    /// Grows with how far an instance is from the viewer.
    fn depth(&self, instance: usize) -> f64 {
        let Camera { position, target, projection, .. } = self.camera;
        match projection {
            Projection::Perspective { .. } => position.distance(self.origin(instance)),
            Projection::Orthographic { .. } => (target - position).dot(self.origin(instance)),
        }
    }

    fn level(&self, object: &Object, instance: usize) -> Level {
        let distance = || self.camera.position.distance(self.origin(instance));
        object.levels[object.levels[1..].partition_point(|level| level.distance <= distance())]
    }
}
