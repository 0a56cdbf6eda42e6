//! Mistakes in the camera, the transforms, the lights and the state of draws.

use super::Trials;
use super::material::{SHIFTS, unlinearised};
use crate::effects::lighting::Light;
use crate::material::{Material, Transform};
use crate::scene::Projection;
use crate::{Blend, Cull, Samples, Scene, State};
use glam::{DMat4, DVec3, Mat3, Vec3};

pub fn try_all(trials: &mut Trials) {
    let mut state = |name, fix, change: fn(&mut State)| {
        trials.theory(name, fix, trials.base.with(|theory| theory.state = Some(change)))
    };
    state(
        "the winding is reversed: front faces are culled",
        "Swap the front face or the cull mode. Flipping y, or mirroring an object, also flips the winding.",
        |state| state.cull = Cull::Front,
    );
    state("back faces are not culled", "Turn on back-face culling.", |state| state.cull = Cull::None);
    state("the depth test is off", "Attach a depth buffer, and test with less-than.", |state| {
        state.depth_test = crate::DepthTest::Always
    });
    state(
        "back faces are culled on two-sided surfaces",
        "Turn culling off where the scene has cull = \"none\".",
        |state| state.cull = Cull::Back,
    );
    state(
        "blending is off",
        "Blend with the source's alpha and one minus it, or one for blend = \"add\".",
        |state| state.blend = Blend::Replace,
    );
    state("surfaces that blend write depth", "Turn depth writes off for them.", |state| {
        state.depth_write = true
    });
    if trials.base.scene.is_some() {
        blending(trials);
        camera(trials);
        transforms(trials);
    }
}

fn scene(trials: &mut Trials, name: &str, fix: &str, change: impl FnOnce(&mut Scene)) {
    trials.theory(name, fix, trials.base.with_scene(change));
}

fn blending(trials: &mut Trials) {
    let mixes = trials
        .base
        .scene
        .as_ref()
        .is_some_and(|scene| scene.samples != Samples::One || scene.supersample > 1);
    let blends = trials.any(Material::blends);
    if blends {
        let fix = "Draw them after all else, from far to near, in the order of the export's draws.";
        scene(trials, "surfaces that blend are in another order", fix, |scene| scene.sort ^= true);
    }
    if blends || mixes {
        trials.theory(
            "colours are blended or resolved in gamma space",
            "Render to an sRGB target and return linear colour, in place of encoding in the shader.",
            trials.base.with(|theory| theory.in_gamma = true),
        );
    }
    if mixes {
        scene(trials, "antialiasing is off", "Use the scene's `samples` and `supersample`.", |scene| {
            (scene.samples, scene.supersample) = (Samples::One, 1)
        });
    } else {
        scene(
            trials,
            "4x MSAA is left on",
            "Turn antialiasing off for the capture, or set image.samples = 4.",
            |scene| scene.samples = Samples::Four,
        );
    }
}

fn camera(trials: &mut Trials) {
    for power in [-1.0, 1.0] {
        scene(
            trials,
            "the field of view is on the wrong axis",
            "fov_y is the full vertical angle; the aspect ratio scales x.",
            |scene| {
                let zoom = libm::pow(f64::from(scene.width) / f64::from(scene.height), power);
                match &mut scene.camera.projection {
                    Projection::Perspective { fov_y } => {
                        *fov_y = 2.0 * libm::atan(libm::tan(fov_y.to_radians() / 2.0) * zoom).to_degrees()
                    }
                    Projection::Orthographic { size } => *size *= zoom,
                }
            },
        );
    }
    scene(
        trials,
        "the projection has the depth range −1..1, so near things are clipped",
        "Use a projection with depth from 0 to 1. Only OpenGL's default is −1..1.",
        |scene| {
            let (near, far) = (scene.camera.near, scene.camera.far);
            let perspective = matches!(scene.camera.projection, Projection::Perspective { .. });
            scene.camera.near =
                if perspective { 2.0 * near * far / (near + far) } else { near.midpoint(far) };
        },
    );
    let fix = "Keep the scene's own world coordinates, and negate nothing. For Unity, set conventions = \"unity\" in the scene.";
    for (axis, flip) in [("Z", DVec3::new(1.0, 1.0, -1.0)), ("X", DVec3::new(-1.0, 1.0, 1.0))] {
        let mirror_objects = |scene: &mut Scene| {
            let mirrored = |transform: &Transform| {
                Transform::new(DMat4::from_scale(flip) * transform.world_from_object.as_dmat4())
            };
            scene.transforms = scene.transforms.iter().map(mirrored).collect();
        };
        scene(
            trials,
            &format!("the objects have the other handedness: {axis} is negated"),
            fix,
            mirror_objects,
        );
        scene(
            trials,
            &format!("the whole world has the other handedness: {axis} is negated"),
            fix,
            |scene| {
                let camera = &mut scene.camera;
                (camera.position, camera.target, camera.up) =
                    (camera.position * flip, camera.target * flip, camera.up * flip);
                camera.left_handed ^= true;
                for Light::Directional { to_light: vector, .. } | Light::Point { position: vector, .. } in
                    &mut scene.lights
                {
                    *vector *= flip.as_vec3();
                }
                mirror_objects(scene);
            },
        );
    }
}

fn transforms(trials: &mut Trials) {
    let mut each = |name, fix, change: fn(&mut Transform)| {
        scene(trials, name, fix, |scene| {
            std::sync::Arc::make_mut(&mut scene.transforms).iter_mut().for_each(change)
        });
    };
    each(
        "normals are transformed without the inverse transpose",
        "Transform normals by the inverse transpose of the model matrix, which differs from it under uneven scale.",
        |transform| transform.normal_matrix = Mat3::from_mat4(transform.world_from_object),
    );
    each(
        "normals are left in object space",
        "Transform normals to the world, by the inverse transpose of the model matrix.",
        |transform| {
            transform.normal_matrix = Mat3::IDENTITY;
        },
    );
    let fix = "Matrices here are lists of columns. HLSL's constructors take rows, and GLSL's and WGSL's take columns.";
    each("the normal matrix is transposed: built from rows in place of columns", fix, |transform| {
        transform.normal_matrix = transform.normal_matrix.transpose();
    });
    each("the model matrix is transposed: built from rows in place of columns", fix, |transform| {
        let turned = Mat3::from_mat4(transform.world_from_object).transpose();
        transform.world_from_object =
            glam::Mat4::from_mat3_translation(turned, transform.world_from_object.w_axis.truncate());
    });
    each(
        "the model and normal matrices are transposed: built from rows in place of columns",
        fix,
        |transform| {
            let turned = Mat3::from_mat4(transform.world_from_object).transpose();
            *transform = Transform::new(
                glam::Mat4::from_mat3_translation(turned, transform.world_from_object.w_axis.truncate())
                    .as_dmat4(),
            );
        },
    );
}

pub fn lights(trials: &mut Trials) {
    if trials.base.scene.is_none() {
        return;
    }
    let mut directions = |name, fix, change: &dyn Fn(Vec3, f32) -> Vec3| {
        scene(trials, name, fix, |scene| {
            for (light, &length) in scene.lights.iter_mut().zip(&scene.lengths.lights) {
                if let Light::Directional { to_light, .. } = light {
                    *to_light = change(*to_light, length);
                }
            }
        });
    };
    directions(
        "the light's direction is not normalised",
        "Normalise to_light before using it.",
        &|unit, length| unit * length,
    );
    directions(
        "the light's direction is reversed",
        "to_light points from the surface towards the light.",
        &|unit, _| -unit,
    );
    for shift in SHIFTS {
        directions(
            "the light's direction is shifted by one float, as by uniform padding",
            super::material::PADDING,
            &|unit, _| shift(unit),
        );
    }
    let mut colors = |name: &str, fix, change: fn(Vec3) -> Vec3| {
        scene(trials, &format!("the lights' colour {name}"), fix, |scene| {
            for Light::Directional { color, .. } | Light::Point { color, .. } in &mut scene.lights {
                *color = change(*color);
            }
        });
        scene(trials, &format!("the ambient colour {name}"), fix, |scene| {
            scene.ambient = change(scene.ambient)
        });
        scene(trials, &format!("the background colour {name}"), fix, |scene| {
            scene.background = change(scene.background)
        });
    };
    colors("is not linearised", super::material::LINEARISE, unlinearised);
    for shift in SHIFTS {
        colors("is shifted by one float, as by uniform padding", super::material::PADDING, shift);
    }
}
