//! Mistakes in the camera, the handedness and the state of draws.

use super::Trials;
use crate::effects::lighting::Light;
use crate::material::{Material, Transform};
use crate::scene::Projection;
use crate::{Blend, Cull, Samples, Scene, State, Winding};
use glam::{DMat4, DVec3};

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
    trials.theory(
        "the capture is upside down, and so front faces are culled",
        "Negate the projection's y only once. Each negation also flips the winding.",
        trials.base.with(|theory| {
            image::imageops::flip_vertical_in_place(std::sync::Arc::make_mut(&mut theory.capture));
            theory.state = Some(|state| state.cull = Cull::Front);
        }),
    );
    if trials.base.scene.is_some() {
        blending(trials);
        camera(trials);
        super::models::try_all(trials);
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
    trials.scene(
        "the view matrix is transposed: built from rows in place of columns",
        super::models::ROWS,
        |scene| {
            let camera = &mut scene.camera;
            let view = camera.view_from_world();
            (camera.target, camera.up) = (camera.position - view.z_axis.truncate(), view.y_axis.truncate());
        },
    );
}

pub fn handedness(trials: &mut Trials) {
    if trials.base.scene.is_none() {
        return;
    }
    trials.theory(
        "the view matrix has the other handedness, so the picture is mirrored and front faces are culled",
        "Build the view and the projection for the scene's handedness.",
        (trials.base.with_scene(|scene| scene.camera.left_handed ^= true))
            .with(|theory| theory.state = Some(|state| state.cull = Cull::Front)),
    );
    let fix = "Keep the scene's own world coordinates, and negate nothing. For Unity, set conventions = \"unity\" in the scene.";
    for (axis, flip) in [("Z", DVec3::new(1.0, 1.0, -1.0)), ("X", DVec3::new(-1.0, 1.0, 1.0))] {
        let mirror = DMat4::from_scale(flip);
        let between = |before: DMat4, after: DMat4| {
            move |own: Transform| Transform::new(before * own.world_from_object.as_dmat4() * after)
        };
        let name = |what| format!("the other handedness is used for {what}: {axis} is negated");
        trials.models(&name("the objects"), fix, between(mirror, DMat4::IDENTITY));
        trials.models(&name("the meshes"), fix, between(DMat4::IDENTITY, mirror));
        trials.models(&name("the objects' places and turns"), fix, between(mirror, mirror));
        let mirror_camera = |Scene { camera, .. }: &mut Scene| {
            (camera.position, camera.target) = (camera.position * flip, camera.target * flip);
        };
        let mirror_lights = |scene: &mut Scene| {
            for Light::Directional { to_light: vector, .. } | Light::Point { position: vector, .. } in
                &mut scene.lights
            {
                *vector *= flip.as_vec3();
            }
        };
        let mirror_view = |scene: &mut Scene| {
            mirror_camera(scene);
            mirror_lights(scene);
            scene.camera.up *= flip;
        };
        trials.scene(&name("the camera"), fix, mirror_camera);
        trials.scene(&name("the lights"), fix, mirror_lights);
        trials.scene(&name("the camera and the lights"), fix, mirror_view);
        trials.scene(&name("the whole world"), fix, |scene| {
            mirror_view(scene);
            scene.camera.left_handed ^= true;
            scene.transforms =
                scene.transforms.iter().copied().map(between(mirror, DMat4::IDENTITY)).collect();
        });
    }
}
