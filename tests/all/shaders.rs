//! What a user's own code can plug in.

use crate::support::*;
use goldrast::effects::lighting::Reflected;
use goldrast::material::{Finish, Stage, Steps};
use goldrast::prelude::*;

const TWO_QUADS: &str = "image = { width = 8, height = 4 }
camera = { projection = 'orthographic', size = 0.5 }
object = [{ mesh = { shape = 'quad' }, material = 'a', position = [-0.5, 0, 0] }, { mesh = { shape = 'quad' }, material = 'b', position = [0.5, 0, 0] }]
material = { a = { color = [1, 0, 0] }, b = { color = [0, 1, 0] } }";

struct Blue<'a>(Stage<'a>);

impl Shader for Blue<'_> {
    type Varyings = ();

    fn vertex(&self, vertex: &Vertex) -> (Float4, ()) {
        (self.0.clip(self.0.transform(vertex).position(vertex.position())), ())
    }

    fn fragment(&self, _: &(), _: &Fragment) -> Float4 {
        vec4(0.0, 0.0, 1.0, 1.0).into()
    }
}

#[test]
fn a_shader_can_replace_one_material() {
    let scene = scene(TWO_QUADS);
    let image = linear(&scene.frame_replacing("b", |standard| Blue(standard.stage)).unwrap());
    assert_eq!([rgb(&image, 1, 1), rgb(&image, 6, 1)], [Vec3::X * 0.1, Vec3::Z]);
    let error = scene.frame_replacing("c", |standard| standard).err().unwrap();
    assert_eq!(error.to_string(), "the scene has no material called `c`; the choices are a, b");
}

#[test]
fn one_step_of_the_standard_shader_can_be_replaced() {
    struct Flat;
    impl Steps for Flat {
        fn light(&self, _: &Stage, _: Float3, _: Float3, finish: &Finish) -> Reflected {
            Reflected { diffuse: finish.albedo, specular: Float3::ZERO }
        }
    }
    let image = linear(&scene(TWO_QUADS).frame_replacing("a", |standard| standard.with_steps(Flat)).unwrap());
    assert_eq!([rgb(&image, 1, 1), rgb(&image, 6, 1)], [Vec3::X, Vec3::Y * 0.1]);
}

#[test]
fn bad_geometry_and_frames_are_errors() {
    let error = |geometry: Geometry| Mesh::new(&geometry).err().unwrap().to_string();
    let quad = Geometry::quad(1.0, 1);
    assert_eq!(
        error(Geometry { triangles: vec![[0, 1, 4]], ..quad.clone() }),
        "triangle 0 is [0, 1, 4], but the mesh has 4 vertices"
    );
    assert_eq!(error(Geometry { uvs: vec![Vec2::ZERO], ..quad }), "the mesh has 4 positions but 1 uvs");
    assert_eq!(
        Frame::new(0, 9).render().unwrap_err().to_string(),
        "a frame's sides must be 1 to 16384, not 0x9"
    );
    let empty = Mesh::new(&Geometry::default()).unwrap();
    let mut frame = Frame::new(1, 1);
    frame.draw(&empty, Direct(vertex_color));
    assert_eq!(frame.render().unwrap()[(0, 0)].0, [0, 0, 0, 255]);
}

#[test]
fn the_first_triangle_is_at_most_35_lines() {
    assert!(include_str!("../../examples/triangle.rs").lines().count() <= 35);
}
