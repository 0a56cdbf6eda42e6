//! Blinn-Phong against the formula.

use crate::support::*;
use goldrast::prelude::*;
use proptest::prelude::*;

proptest! {
    #![proptest_config(cases(48))]

    #[test]
    fn a_lit_sphere_follows_the_formula(
        to_light in prop::array::uniform3(0.1..1.0f32), lamp in prop::array::uniform3(1.0..3.0f32),
        smoothness in 0.0..0.8f32, orthographic: bool, behind: bool,
    ) {
        let to_light = Vec3::from(to_light) * if behind { -1.0 } else { 1.0 };
        let ball = scene(&format!(
            "image = {{ width = 12, height = 12 }}
             camera = {{ {} }}
             light = [{{ to_light = {to_light}, color = [1, 0.5, 0.2] }}, {{ position = {lamp:?}, range = 5, intensity = 3 }}]
             object = [{{ mesh = {{ shape = 'sphere' }}, material = 'm' }}]
             field.one = {{ linear = [0, 0], bias = 1 }}
             [material.m]
             color = [0.2, 0.4, 0.6]
             specular = [0.5, 0.3, 0.1]
             smoothness = {smoothness}
             rim = {{ color = [0, 2, 0], power = 2 }}
             glow = [{{ field = 'one', colors = [[0, 0, 0], [0, 0, 3]] }}]",
            if orthographic { "projection = 'orthographic', size = 0.7" } else { "fov_y = 15" }
        ));
        let (image, positions, normals) = (linear(&ball.frame()), view(&ball, "position"), view(&ball, "normal"));
        for (x, y, _) in image.enumerate_pixels() {
            let (p, n, albedo) = (rgb(&positions, x, y), rgb(&normals, x, y), vec3(0.2, 0.4, 0.6));
            let v = if orthographic { Vec3::Z } else { (vec3(0.0, 0.0, 5.0) - p).normalize() };
            let (to_lamp, distance) = (Vec3::from(lamp) - p).normalize_and_length();
            let arriving = 3.0 * (1.0 - (distance / 5.0).powi(4)).max(0.0).powi(2) / distance.powi(2);
            let (mut diffuse, mut specular) = (0.1 * albedo, Vec3::ZERO);
            for (l, color) in [(to_light.normalize(), vec3(1.0, 0.5, 0.2)), (to_lamp, Vec3::splat(arriving))] {
                diffuse += color * n.dot(l).max(0.0) * albedo;
                specular += color * vec3(0.5, 0.3, 0.1) * n.dot((l + v).normalize()).max(0.0).powf(2f32.powf(10.0 * smoothness + 1.0));
            }
            let expected = diffuse.lerp(vec3(0.0, 2.0, 0.0), (1.0 - n.dot(v)).powi(2)) + specular + vec3(0.0, 0.0, 3.0);
            prop_assert!(rgb(&image, x, y).abs_diff_eq(expected, 5e-4), "{} is not {expected}", rgb(&image, x, y));
        }
    }
}

#[test]
fn a_hex_colour_is_srgb() {
    let image = scene("image = { width = 1, height = 1, background = '#33A0cc' }").render().unwrap();
    assert_eq!(image[(0, 0)].0, [0x33, 0xa0, 0xcc, 255]);
}
