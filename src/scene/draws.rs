//! Turns a scene into the draws of one frame.

use super::{Level, Object, Scene, document};
use crate::material::{Stage, Standard, Transform, World};
use crate::{Error, Frame, Mesh, Result, Shader, State, Winding};
use std::ops::Range;
use std::sync::Arc;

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
        Frame { samples, background, view, ..Frame::new(self.width, self.height) }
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
                state: State { front, ..State::default() },
                shader,
            }
        })
    }

    /// The runs of transforms that have the same mesh, material and mirroring.
    fn runs(&self) -> Vec<((usize, usize, bool), Range<usize>)> {
        let mut runs: Vec<(_, Range<usize>)> = Vec::new();
        for object in self.objects.iter() {
            for (index, transform) in object.instances.clone().zip(&self.transforms[object.instances.clone()])
            {
                let level = self.level(object, transform);
                let kind = (level.mesh, level.material, transform.mirrored);
                match runs.last_mut() {
                    Some((last, range)) if *last == kind => range.end += 1,
                    _ => runs.push((kind, index..index + 1)),
                }
            }
        }
        runs
    }

    fn level(&self, object: &Object, transform: &Transform) -> Level {
        let distance =
            || self.camera.position.distance(transform.world_from_object.w_axis.truncate().as_dvec3());
        object.levels[object.levels[1..].partition_point(|level| level.distance <= distance())]
    }
}
