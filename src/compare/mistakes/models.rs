//! Mistakes in the model and normal matrices.

use super::Trials;
use crate::material::Transform;
use glam::{DMat4, DQuat, DVec3, EulerRot, Mat3, Mat4, Vec3};

pub const ROWS: &str =
    "Matrices here are lists of columns. HLSL's constructors take rows, and GLSL's and WGSL's take columns.";

impl Trials<'_> {
    /// Changes each instance's transform, if that makes a difference to any.
    pub(super) fn models(&mut self, name: &str, fix: &str, change: impl Fn(Transform) -> Transform) {
        let Some(scene) = &self.base.scene else { return };
        let changed: std::sync::Arc<[_]> = scene.transforms.iter().copied().map(change).collect();
        let is_same = |(a, b): (&Transform, &Transform)| {
            a.world_from_object.abs_diff_eq(b.world_from_object, 1e-6)
                && a.normal_matrix.abs_diff_eq(b.normal_matrix, 1e-6)
        };
        if !changed.iter().zip(scene.transforms.iter()).all(is_same) {
            self.scene(name, fix, |scene| scene.transforms = changed);
        }
    }
}

pub fn try_all(trials: &mut Trials) {
    normals(trials);
    // The translation of a whole matrix lands in w, which most shaders drop.
    for (moves, with_normals) in [(true, false), (true, true), (false, false), (false, true)] {
        let name = if with_normals { "the model and normal matrices are" } else { "the model matrix is" };
        trials.models(&format!("{name} transposed: built from rows in place of columns"), ROWS, |own| {
            let position = if moves { own.world_from_object.w_axis.truncate() } else { Vec3::ZERO };
            Transform {
                world_from_object: Mat4::from_mat3_translation(linear(&own).transpose(), position),
                normal_matrix: if with_normals { own.normal_matrix.transpose() } else { own.normal_matrix },
                ..own
            }
        });
    }
    // A matrix does not say which of its axes was mirrored.
    for mirror in DVec3::AXES.map(|axis| 1.0 - 2.0 * axis) {
        trials.models(
            "the rotation matrix is transposed: built from rows in place of columns",
            ROWS,
            |own| turned(&own, mirror, DQuat::inverse),
        );
        trials.models(
            "rotations have the other handedness: they turn clockwise",
            "A positive angle turns counter-clockwise, seen from the positive end of its axis.",
            |own| {
                turned(&own, mirror, |rotation| {
                    let (y, x, z) = rotation.to_euler(EulerRot::YXZ);
                    DQuat::from_euler(EulerRot::YXZ, -y, -x, -z)
                })
            },
        );
        if !trials.base.scene.iter().flat_map(|scene| scene.transforms.iter()).any(|own| own.mirrored) {
            break;
        }
    }
}

fn normals(trials: &mut Trials) {
    let mut normals = |name, fix, matrix: fn(&Transform) -> Mat3| {
        trials.models(name, fix, |own| Transform { normal_matrix: matrix(&own), ..own });
    };
    let name = "normals are transformed without the inverse transpose";
    let fix = "Transform normals by the inverse transpose of the model matrix, which differs from it under uneven scale.";
    normals(name, fix, linear);
    normals(name, fix, |own| {
        let Mat3 { x_axis, y_axis, z_axis } = linear(own);
        Mat3::from_cols(x_axis.normalize(), y_axis.normalize(), z_axis.normalize())
    });
    normals("uniform padding shifts the columns of the 3x3 normal matrix", super::material::PADDING, |own| {
        let packed = own.normal_matrix.to_cols_array();
        Mat3::from_cols(own.normal_matrix.x_axis, Vec3::from_slice(&packed[4..]), Vec3::X * packed[8])
    });
    normals("normals are left in object space, with no inverse transpose", fix, |_| Mat3::IDENTITY);
    normals(
        "the normal matrix is the inverse, not the inverse transpose: built from rows in place of columns",
        ROWS,
        |own| own.normal_matrix.transpose(),
    );
}

fn linear(transform: &Transform) -> Mat3 {
    Mat3::from_mat4(transform.world_from_object)
}

/// The transform with another rotation. If it mirrors, `mirror` has the signs of its scale.
fn turned(transform: &Transform, mirror: DVec3, change: fn(DQuat) -> DQuat) -> Transform {
    let signs = if transform.mirrored { mirror } else { DVec3::ONE };
    let unmirrored = transform.world_from_object.as_dmat4() * DMat4::from_scale(signs);
    let (scale, rotation, position) = unmirrored.to_scale_rotation_translation();
    Transform::new(DMat4::from_scale_rotation_translation(scale * signs, change(rotation), position))
}
