//! Displacement, and the normal that its derivatives give.

use super::code::{Code, Stage};
use super::field::{Reading, coordinates};
use crate::material::{Displace, Material, Normals, Space};

const UP: &str = "float3(0.0, 1.0, 0.0)";

impl Code {
    /// Defines `displace`: how far a vertex moves.
    pub fn displace(&mut self, material: &Material) {
        let mut body = vec!["float3 offset = float3(0.0, 0.0, 0.0);".to_owned()];
        if !material.waves.is_empty() {
            self.waves(material);
            body.push("offset += waves_offset(place);".into());
        }
        if let Some(strength) = &material.wave_strength {
            body.push(format!("offset *= {};", self.field("wave_strength", strength, Reading::AtVertex)));
        }
        for (index, displace) in material.displace.iter().enumerate() {
            let direction = if displace.along_normal { "place.normal" } else { UP };
            body.push(format!(
                "offset += {direction} * ({});",
                self.height(index, displace, Reading::AtVertex)
            ));
        }
        body.push("return offset;".into());
        self.function(Stage::Vertex, "float3 displace(Place place)", &body);
    }

    /// Defines `surface_normal`: the unit normal before any normal map.
    pub fn surface_normal(&mut self, material: &Material) {
        let sideways =
            material.waves.iter().any(|wave| material.waves_in_object_space || wave.steepness != 0.0)
                || material.displace.iter().any(|displace| displace.along_normal);
        let displaced = !material.waves.is_empty() || !material.displace.is_empty();
        let body = match material.normals {
            Normals::Derivative => {
                vec![
                    "return normals_faceted(ddx(place.position), ddy(place.position), to_viewer(place));"
                        .into(),
                ]
            }
            Normals::Analytic if displaced => self.analytic_normal(material, sideways),
            Normals::Analytic | Normals::Mesh => vec!["return normalize(place.normal);".into()],
        };
        self.function(Stage::Fragment, "float3 surface_normal(Place place)", &body);
    }

    /// Statements that let debug views see the fields that only vertices read.
    pub fn note_shaping_fields(&mut self, material: &Material) -> Vec<String> {
        let displacing =
            material.displace.iter().enumerate().map(|(index, it)| (format!("displace{index}"), &it.field));
        let fields =
            displacing.chain(material.wave_strength.iter().map(|field| ("wave_strength".into(), field)));
        fields
            .map(|(name, field)| {
                format!("note_grey(VIEW_NONE, {}.x);", self.field(&name, field, Reading::Gradient))
            })
            .collect()
    }

    fn analytic_normal(&mut self, material: &Material, sideways: bool) -> Vec<String> {
        // Each move is a direction, and the gradient of the amount.
        let (mut body, mut moves) = (vec!["float3 normal = normalize(place.normal);".to_owned()], Vec::new());
        if !material.waves.is_empty() {
            let mut scale = "";
            if let Some(strength) = &material.wave_strength {
                body.push(format!(
                    "float4 strength = {};",
                    self.field("wave_strength", strength, Reading::Gradient)
                ));
                moves.push(("waves_offset(place)".to_owned(), "strength.yzw".to_owned()));
                scale = " * strength.x";
            }
            for (axis, gradient) in
                ["1.0, 0.0", "0.0, 1.0"].iter().zip(self.coordinate_gradients(wave_space(material)))
            {
                moves.push((format!("waves_partial(place, float2({axis}))"), gradient + scale));
            }
        }
        for (index, displace) in material.displace.iter().enumerate() {
            body.push(format!("float4 height{index} = {};", self.height(index, displace, Reading::Gradient)));
            moves.push((
                if displace.along_normal { "normal" } else { UP }.into(),
                format!("height{index}.yzw"),
            ));
            if displace.along_normal {
                // A curved surface also stretches as it moves out.
                for (name, axis) in [("x", "1.0, 0.0, 0.0"), ("y", "0.0, 1.0, 0.0"), ("z", "0.0, 0.0, 1.0")] {
                    let bend = self.surface_gradient(&format!("normal.{name}"));
                    moves.push((format!("float3({axis}) * height{index}.x"), bend));
                }
            }
        }
        for (index, (direction, gradient)) in moves.iter().enumerate() {
            body.push(format!(
                "float3 direction{index} = {direction};\nfloat3 gradient{index} = {gradient};"
            ));
        }
        let sum = |direction: &str, gradient: &str| {
            let terms = (0..moves.len())
                .map(|index| format!("direction{index}{direction} * gradient{index}{gradient}"));
            terms.collect::<Vec<_>>().join(" + ")
        };
        if sideways {
            body.extend(
                ["x", "y", "z"]
                    .map(|axis| format!("float3 along_{axis} = {};", sum("", &format!(".{axis}")))),
            );
            body.push("return normals_displaced(normal, along_x, along_y, along_z);".into());
        } else {
            body.push(format!("return normals_raised(normal, {});", sum(".y", "")));
        }
        body
    }

    fn height(&mut self, index: usize, displace: &Displace, reading: Reading) -> String {
        let name = format!("displace{index}");
        format!(
            "{} * {}",
            self.field(&name, &displace.field, reading),
            self.constant(&name, "strength", displace.strength)
        )
    }

    /// Defines each layer, then `waves_offset` and `waves_partial`: their sums, in the world.
    fn waves(&mut self, material: &Material) {
        self.effects.push("waves");
        for (index, wave) in material.waves.iter().enumerate() {
            let name = format!("wave{index}");
            let body = [
                "Wave wave;".into(),
                self.member(&name, "wave", "amplitude", wave.amplitude),
                self.member(&name, "wave", "frequency", wave.frequency),
                self.member(&name, "wave", "direction", wave.direction),
                self.member(&name, "wave", "phase", wave.phase.radians()),
                self.member(&name, "wave", "steepness", wave.steepness),
                "return wave;".into(),
            ];
            self.function(Stage::Vertex, &format!("Wave {name}()"), &body);
        }
        for (sum, parameter, argument) in [("offset", "", ""), ("partial", ", float2 axis", ", axis")] {
            let mut body = vec![
                format!("float2 p = {};", coordinates(wave_space(material), Reading::Value)),
                "float3 sum = float3(0.0, 0.0, 0.0);".into(),
            ];
            body.extend(
                (0..material.waves.len())
                    .map(|index| format!("sum += wave_{sum}(wave{index}(), p{argument});")),
            );
            body.push(match material.waves_in_object_space {
                true => {
                    "return place.object_x * sum.x + place.object_y * sum.y + place.object_z * sum.z;".into()
                }
                false => "return sum;".into(),
            });
            self.function(Stage::Vertex, &format!("float3 waves_{sum}(Place place{parameter})"), &body);
        }
    }
}

fn wave_space(material: &Material) -> Space {
    if material.waves_in_object_space { Space::Object } else { Space::World }
}
