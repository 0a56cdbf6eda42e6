//! The scene file, key by key. The JSON Schema and the reference page are generated from these types.

/// Declares a TOML table: each key, its type, and its default.
macro_rules! table {
    ($(#[$doc:meta])* $name:ident {
        $($(#[$key_doc:meta])* $key:ident: $type:ty = $default:expr,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
        #[serde(default, deny_unknown_fields, expecting = "a table")]
        pub struct $name {
            $($(#[$key_doc])* pub $key: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $default.into(),)* }
            }
        }
    };
}

/// Declares a choice of words.
macro_rules! choice {
    ($name:ident: $($variant:ident = $word:literal),+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
        #[schemars(inline)]
        pub enum $name {
            $(#[serde(rename = $word)] $variant),+
        }
    };
}

pub mod field;
pub mod material;
pub mod sampler;
pub mod values;

use crate::MAX_IMAGE_SIDE;
use crate::model::MAX_INSTANCES;
use std::collections::BTreeMap;
use values::*;

/// The newest version of the format.
pub const VERSION: u32 = 1;

table! {
    /// The top level of a scene file.
    Scene {
        /// The version of the format.
        version: Count<1, VERSION> = VERSION,
        /// The moment that is drawn, in seconds.
        time: Real = 0.0,
        /// `"unity"` makes the world left-handed with clockwise front faces, and gives Unity's shapes.
        conventions: Conventions = Conventions::RightHanded,
        /// The light that comes from everywhere.
        ambient: Color = [0.1; 3],
        /// The picture.
        image: Image = Image::default(),
        /// The camera.
        camera: Camera = Camera::default(),
        /// The lights.
        light: Vec<Light> = [],
        /// The objects, drawn in this order. Those that blend come last, from far to near.
        object: Vec<Object> = [],
        /// Materials, by name.
        material: BTreeMap<String, material::Material> = [],
        /// Fields, by name.
        field: BTreeMap<String, field::Field> = [],
    }
}

choice!(Conventions: RightHanded = "right-handed", Unity = "unity");

table! {
    /// The picture: `[image]`.
    Image {
        /// The width in pixels.
        width: Count<1, MAX_IMAGE_SIDE> = 1280u32,
        /// The height in pixels.
        height: Count<1, MAX_IMAGE_SIDE> = 720u32,
        /// Samples for each pixel: 4 is MSAA.
        samples: SampleCount = 1u32,
        /// Shades this many pixels each way for every one, and averages them in linear light.
        supersample: Supersample = 1u32,
        /// The colour where nothing is drawn.
        background: Color = [0.0; 3],
        /// A debug view to show in place of colour.
        view: Option<String> = None,
    }
}

table! {
    /// The camera: `[camera]`.
    Camera {
        /// Where it is.
        position: Triple = [0.0, 0.0, 5.0],
        /// What it looks at.
        target: Triple = [0.0; 3],
        /// Which way is up in the picture.
        up: Direction = [0.0, 1.0, 0.0],
        /// Euler angles in place of `target` and `up`. With none it looks along −Z, or +Z in Unity's conventions.
        rotation: Option<Triple> = None,
        /// How it projects.
        projection: Projection = Projection::Perspective,
        /// Perspective only: the full vertical angle, below 180.
        fov_y: Positive = 60.0,
        /// Orthographic only: half the height of what it sees, like Unity's Size.
        size: Positive = 5.0,
        /// The distance at which depth is 0. Above 0 for a perspective camera.
        near: Real = 0.3,
        /// The distance at which depth is 1.
        far: Real = 1000.0,
        /// Draws what blends from far to near, by each copy's origin. Otherwise it keeps the order of the file.
        sort: bool = true,
    }
}

choice!(Projection: Perspective = "perspective", Orthographic = "orthographic");

table! {
    /// A light: `[[light]]`.
    Light {
        /// By default `"point"` if it has a `position` and no direction, else `"directional"`.
        r#type: Option<LightType> = None,
        /// Directional only: the direction towards it.
        to_light: Direction = [0.0, 1.0, 0.0],
        /// Directional only: Euler angles in place of `to_light`. It shines the way that a camera would look.
        rotation: Option<Triple> = None,
        /// Point only: where it is.
        position: Triple = [0.0; 3],
        /// Point only: the distance at which it has faded to nothing.
        range: Option<Positive> = None,
        /// Its colour; for a point light, at a distance of 1.
        color: Color = [1.0; 3],
        /// Multiplies the linear colour.
        intensity: Real = 1.0,
    }
}

choice!(LightType: Directional = "directional", Point = "point");

table! {
    /// An object: `[[object]]`.
    Object {
        /// Its shape or model. Required.
        mesh: Option<Mesh> = None,
        /// The name of its material. Without one, a model has its own, and a shape has the default of every key.
        material: Option<String> = None,
        /// Where it is.
        position: Triple = [0.0; 3],
        /// Euler angles `[x, y, z]`, applied about Z, then X, then Y.
        rotation: Triple = [0.0; 3],
        /// Its scale. A negative one mirrors it.
        scale: Scale3 = [1.0; 3],
        /// Copies to draw in its place, all sharing one mesh.
        instances: Option<Vec<Instance>> = None,
        /// Repeats it, or its `instances`, on a grid.
        grid: Option<Grid> = None,
        /// What to draw further from the camera, nearest first. Each copy chooses by its own origin.
        lod: Vec<Lod> = [],
    }
}

table! {
    /// A shape or a model file: an object's `mesh`.
    Mesh {
        /// Which shape. Required without `file`.
        shape: Option<Shape> = None,
        /// The path of an OBJ, glTF or GLB model.
        file: Option<String> = None,
        /// Plane, quad and box: the side, by default 10 for a plane, else 1. A model is centred, and this is its longest side.
        size: Option<Positive> = None,
        /// Plane, quad and box: cells along a side. By default 1, but 10 for Unity's plane.
        cells: Option<Count<1, 7000>> = None,
        /// Sphere: the radius. By default 1, but 0.5 for Unity's.
        radius: Option<Positive> = None,
        /// Sphere: cells around the equator. There are half as many from pole to pole.
        segments: Count<3, 10_000> = 32u32,
    }
}

choice!(Shape: Plane = "plane", Sphere = "sphere", Box = "box", Quad = "quad");

table! {
    /// One copy: an item of an object's `instances`. It is applied after the object's own scale and rotation.
    Instance {
        /// Its offset from the object's position.
        position: Triple = [0.0; 3],
        /// Its Euler angles.
        rotation: Triple = [0.0; 3],
        /// Its scale.
        scale: Scale3 = [1.0; 3],
    }
}

table! {
    /// Copies along the world's axes, centred on the object's position: an object's `grid`.
    Grid {
        /// How many along X, Y and Z.
        count: [Count<1, MAX_INSTANCES>; 3] = [Count(1); 3],
        /// The step along X, Y and Z.
        spacing: Triple = [1.0; 3],
    }
}

table! {
    /// A level of detail: an item of an object's `lod`.
    Lod {
        /// The distance from the camera from which it applies. Required.
        distance: Option<Positive> = None,
        /// The mesh from here on. By default, that of the level before.
        mesh: Option<Mesh> = None,
        /// The material from here on. By default, that of the level before.
        material: Option<String> = None,
    }
}

/// TOML has no null, so a key that may be absent has just its own type in the schema.
pub fn drop_nulls(schema: &mut schemars::Schema) {
    use serde_json::Value;
    let Some(schema) = schema.as_object_mut() else { return };
    if schema.get("default").is_some_and(|default| default.is_null() || default.is_object()) {
        schema.shift_remove("default");
    }
    for list in ["type", "enum", "anyOf"] {
        if let Some(Value::Array(items)) = schema.get_mut(list) {
            items.retain(|item| !item.is_null() && item != "null" && item["type"] != "null");
        }
    }
}
