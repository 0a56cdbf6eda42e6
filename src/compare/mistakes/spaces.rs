//! Mistakes in the camera, the transforms and the state of draws.

use super::Trials;
use crate::effects::lighting::Light;
use crate::material::{Material, Transform};
use crate::scene::Projection;
use crate::{Blend, Cull, Samples, Scene, State, Winding};
use glam::{DMat4, DQuat, DVec3, EulerRot, Mat3, Mat4, Vec3};

pub fn try_all(trials: &mut Trials) {
    let mut state = |name, fix, change: fn(&mut State)| {
        trials.theory(name, fix, trials.base.with(|theory| theory.state = Some(change)))
    };
    state(
        "the winding is reversed: front faces are culled",
        "Swap the front face or the cull mode. Flipping y, or mirroring an object, also flips the winding.",
        |state| state.cull = Cull::Front,
    );
    for front in [
        |state: &mut State| state.front = Winding::CounterClockwise,
        |state: &mut State| state.front = Winding::Clockwise,
    ] {
        state(
            "the winding is not reversed for mirrored objects",
            "Swap the front face for each object whose model matrix has a negative determinant.",
            front,
        );
    }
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

fn blending(trials: &mut Trials) {
    let mixes = trials
        .base
        .scene
        .as_ref()
        .is_some_and(|scene| scene.samples != Samples::One || scene.supersample > 1);
    let blends = trials.any(Material::blends);
    if blends {
        let fix = "Draw them after all else, from far to near, in the order of the export's draws.";
        trials.scene("surfaces that blend are in another order", fix, |scene| scene.sort ^= true);
    }
    if blends || mixes {
        trials.theory(
            "colours are blended or resolved in gamma space",
            "Render to an sRGB target and return linear colour, in place of encoding in the shader.",
            trials.base.with(|theory| theory.in_gamma = true),
        );
    }
    if mixes {
        trials.scene("antialiasing is off", "Use the scene's `samples` and `supersample`.", |scene| {
            (scene.samples, scene.supersample) = (Samples::One, 1)
        });
    } else {
        trials.scene(
            "4x MSAA is left on",
            "Turn antialiasing off for the capture, or set image.samples = 4.",
            |scene| scene.samples = Samples::Four,
        );
    }
}

fn camera(trials: &mut Trials) {
    for power in [-1.0, 1.0] {
        trials.scene(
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
    trials.scene(
        "the projection has the depth range −1..1, so near things are clipped",
        "Use a projection with depth from 0 to 1. Only OpenGL's default is −1..1.",
        |scene| {
            let (near, far) = (scene.camera.near, scene.camera.far);
            let perspective = matches!(scene.camera.projection, Projection::Perspective { .. });
            scene.camera.near =
                if perspective { 2.0 * near * far / (near + far) } else { near.midpoint(far) };
        },
    );
    trials.theory(
        "the view matrix has the other handedness, so the picture is mirrored and front faces are culled",
        "Build the view and the projection for the scene's handedness.",
        (trials.base.with_scene(|scene| scene.camera.left_handed ^= true))
            .with(|theory| theory.state = Some(|state| state.cull = Cull::Front)),
    );
    let fix = "Keep the scene's own world coordinates, and negate nothing. For Unity, set conventions = \"unity\" in the scene.";
    for (axis, flip) in [("Z", DVec3::new(1.0, 1.0, -1.0)), ("X", DVec3::new(-1.0, 1.0, 1.0))] {
        let mirror = DMat4::from_scale(flip);
        let mirror_objects = |scene: &mut Scene| each_model(scene, |model| mirror * model);
        for (what, before, after) in [
            ("objects", mirror, DMat4::IDENTITY),
            ("meshes", DMat4::IDENTITY, mirror),
            ("objects' places and turns", mirror, mirror),
        ] {
            let name = format!("the {what} have the other handedness: {axis} is negated");
            trials.scene(&name, fix, |scene| each_model(scene, |model| before * model * after));
        }
        trials.scene(
            &format!("the camera and the lights have the other handedness: {axis} is negated"),
            fix,
            |scene| mirror_view(scene, flip),
        );
        trials.scene(&format!("the whole world has the other handedness: {axis} is negated"), fix, |scene| {
            mirror_view(scene, flip);
            scene.camera.left_handed ^= true;
            mirror_objects(scene);
        });
    }
}

fn mirror_view(Scene { camera, lights, .. }: &mut Scene, flip: DVec3) {
    (camera.position, camera.target, camera.up) =
        (camera.position * flip, camera.target * flip, camera.up * flip);
    for Light::Directional { to_light: vector, .. } | Light::Point { position: vector, .. } in lights {
        *vector *= flip.as_vec3();
    }
}

fn each_model(scene: &mut Scene, change: impl Fn(DMat4) -> DMat4) {
    scene.transforms =
        scene.transforms.iter().map(|own| Transform::new(change(own.world_from_object.as_dmat4()))).collect();
}

/// The model matrix with its Euler angles negated, if the axis that `mirror` names is the one that may be mirrored.
fn turned_back(model: DMat4, mirror: DVec3) -> DMat4 {
    let signs = if model.determinant() < 0.0 { mirror } else { DVec3::ONE };
    let (scale, rotation, position) = (model * DMat4::from_scale(signs)).to_scale_rotation_translation();
    let (y, x, z) = rotation.to_euler(EulerRot::YXZ);
    DMat4::from_scale_rotation_translation(
        scale * signs,
        DQuat::from_euler(EulerRot::YXZ, -y, -x, -z),
        position,
    )
}

fn transforms(trials: &mut Trials) {
    for axis in DVec3::AXES {
        trials.scene(
            "rotations have the other handedness: they turn clockwise",
            "A positive angle turns counter-clockwise, seen from the positive end of its axis.",
            |scene| each_model(scene, |model| turned_back(model, 1.0 - 2.0 * axis)),
        );
    }
    let mut each = |name, fix, change: fn(&mut Transform)| {
        trials.scene(name, fix, |scene| {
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
    // The translation of a whole matrix lands in w, which most shaders drop.
    for (moves, with_normals) in [(true, false), (true, true), (false, false), (false, true)] {
        let name = if with_normals { "the model and normal matrices are" } else { "the model matrix is" };
        trials.scene(&format!("{name} transposed: built from rows in place of columns"), fix, |scene| {
            for transform in std::sync::Arc::make_mut(&mut scene.transforms) {
                let own = transform.world_from_object;
                let position = if moves { own.w_axis.truncate() } else { Vec3::ZERO };
                transform.world_from_object =
                    Mat4::from_mat3_translation(Mat3::from_mat4(own).transpose(), position);
                if with_normals {
                    transform.normal_matrix = transform.normal_matrix.transpose();
                }
            }
        });
    }
}
