//! Displacement, and the normal that its derivatives give. Every field and wave is read at the rest position.

use super::{Material, Place, Space};
use crate::effects::{normals, waves};
use crate::math::*;

impl Material {
    /// Whether anything moves the surface.
    pub(crate) fn is_displaced(&self) -> bool {
        !self.waves.is_empty() || !self.displace.is_empty()
    }

    /// Whether anything moves the surface other than along world Y.
    pub(super) fn moves_sideways(&self) -> bool {
        let waves = self.waves.iter().any(|wave| self.waves_in_object_space || wave.steepness != 0.0);
        waves || self.displace.iter().any(|displace| displace.along_normal)
    }

    /// How far a vertex moves.
    #[inline]
    pub(super) fn offset(&self, place: &Place) -> Float3 {
        let mut offset = self.wave_offset(place);
        if let Some(strength) = &self.wave_strength {
            offset *= strength.value(place);
        }
        for displace in &self.displace {
            let height = displace.field.value(place) * displace.strength;
            if displace.along_normal {
                offset += place.point.normal * height;
            } else {
                offset.y += height;
            }
        }
        offset
    }

    /// The unit normal of the surface that [`Material::offset`] makes, when all of it is along world Y.
    #[inline(always)]
    pub(super) fn raised_normal(&self, place: &Place) -> Float3 {
        let slope = waves::slope(&self.waves, place.rest.xz());
        let mut gradient = float3(slope.x, 0.0, slope.y);
        if self.shaping_fields().next().is_some() {
            gradient = apart(self.with_fields(apart(gradient), place));
        }
        normals::raised(place.point.normal, gradient)
    }

    /// The gradient of the height, from that of the waves alone.
    #[inline(never)]
    fn with_fields(&self, mut gradient: Float3, place: &Place) -> Float3 {
        if let Some(strength) = &self.wave_strength {
            let (strength, rate) = strength.value_and_gradient(place);
            gradient = gradient * strength + rate * self.wave_offset(place).y;
        }
        for displace in &self.displace {
            gradient += displace.field.value_and_gradient(place).1 * displace.strength;
        }
        gradient
    }

    /// The unit normal of the surface that [`Material::offset`] makes, in general.
    pub(super) fn displaced_normal(&self, place: &Place) -> Float3 {
        let mut derivatives = Derivatives([Float3::ZERO; 3]);
        if !self.waves.is_empty() {
            let partials = waves::partials(&self.waves, place.coordinates(self.wave_space()));
            let strength = self.wave_strength.as_ref().map(|field| field.value_and_gradient(place));
            for (partial, gradient) in partials.into_iter().zip(place.coordinate_gradients(self.wave_space()))
            {
                derivatives.add(
                    self.wave_to_world(partial, place),
                    strength.map_or(gradient, |(value, _)| gradient * value),
                );
            }
            if let Some((_, rate)) = strength {
                derivatives.add(self.wave_offset(place), rate);
            }
        }
        let normal = normalize(place.point.normal);
        for displace in &self.displace {
            let (height, gradient) = displace.field.value_and_gradient(place);
            derivatives.add(
                if displace.along_normal { normal } else { glam::Vec3::Y.into() },
                gradient * displace.strength,
            );
            if displace.along_normal {
                // A curved surface also stretches as it moves out.
                let bends = place.surface_gradients([normal.x, normal.y, normal.z]);
                for (axis, bend) in glam::Vec3::AXES.into_iter().zip(bends) {
                    derivatives.add(axis * (height * displace.strength), bend);
                }
            }
        }
        normals::displaced(normal, derivatives.0)
    }

    #[inline(always)]
    fn wave_space(&self) -> Space {
        if self.waves_in_object_space { Space::Object } else { Space::World }
    }

    #[inline(always)]
    fn wave_offset(&self, place: &Place) -> Float3 {
        self.wave_to_world(waves::offset(&self.waves, place.coordinates(self.wave_space())), place)
    }

    #[inline(always)]
    fn wave_to_world(&self, v: Float3, place: &Place) -> Float3 {
        let point = place.point;
        if self.waves_in_object_space {
            point.object_x * v.x + point.object_y * v.y + point.object_z * v.z
        } else {
            v
        }
    }
}

/// The derivatives of an offset along world x, y and z.
struct Derivatives([Float3; 3]);

impl Derivatives {
    /// Adds those of a move along `direction` by an amount that has this gradient.
    #[inline(always)]
    fn add(&mut self, direction: Float3, gradient: Float3) {
        self.0[0] += direction * gradient.x;
        self.0[1] += direction * gradient.y;
        self.0[2] += direction * gradient.z;
    }
}
