//! The trait that every shader implements, built-in or not.

use super::Fragment;
use crate::math::{Float, Float4};
use crate::mesh::Vertex;

/// A vertex stage and a fragment stage. The implementing type's fields are the uniforms.
///
/// Both stages handle [`LANES`](crate::math::LANES) items in a call, and may be called for items that never
/// show. A lane's result must depend on that lane's input alone, or on its quad through derivatives.
pub trait Shader: Sync {
    /// What the vertex stage hands to the fragment stage: a struct from [`varyings!`](crate::varyings), or `()`.
    type Varyings: Varyings;

    /// Returns the clip-space position, where depth runs from 0 to w and y is up, and the varyings.
    fn vertex(&self, vertex: &Vertex) -> (Float4, Self::Varyings);

    /// Returns linear RGBA.
    fn fragment(&self, varyings: &Self::Varyings, fragment: &Fragment) -> Float4;

    /// Whether the fragment stage, with these uniforms, reads the varying of this name.
    ///
    /// One that it does not read costs nothing, and arrives with no particular value.
    fn reads(&self, _varying: &str) -> bool {
        true
    }
}

/// A struct of lane-wide floats that are interpolated across a triangle. See [`varyings!`](crate::varyings).
pub trait Varyings: bytemuck::Pod {
    /// Each field's name and number of components.
    const FIELDS: &[(&str, usize)];
}

impl Varyings for () {
    const FIELDS: &[(&str, usize)] = &[];
}

/// Declares a shader's [`Varyings`]: a struct of `Float`, `Float2`, `Float3` and `Float4` fields.
///
/// ```
/// use goldrast::prelude::*;
///
/// varyings! {
///     struct Lit {
///         normal: Float3,
///         uv: Float2,
///     }
/// }
/// ```
#[macro_export]
macro_rules! varyings {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $type:ty),+ $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Default, $crate::bytemuck::Pod, $crate::bytemuck::Zeroable)]
        #[bytemuck(crate = "::goldrast::bytemuck")]
        #[repr(C)]
        $vis struct $name {
            $($(#[$field_meta])* $field_vis $field: $type),+
        }

        impl $crate::Varyings for $name {
            const FIELDS: &[(&str, usize)] = &[$((stringify!($field), <$type as $crate::math::Vector>::COMPONENTS)),+];
        }
    };
}

/// The most components that varyings may have in all, as in Direct3D 11.
const MAX_COMPONENTS: usize = 128;

/// A shader whose varyings are a list of floats, so that the pipeline is compiled once for all shaders.
pub(super) trait Stages: Sync {
    fn vertex(&self, vertex: &Vertex, output: &mut dyn FnMut(&Float4, &[Float]));
    fn fragment(&self, varyings: &[Float], fragment: &Fragment) -> Float4;
    fn fields(&self) -> &'static [(&'static str, usize)];
    fn reads(&self, varying: &str) -> bool;
    /// One bit for each component that the fragment stage reads, or for all that there are.
    fn components(&self, all: bool) -> u128;
}

impl<S: Shader> Stages for S {
    fn vertex(&self, vertex: &Vertex, output: &mut dyn FnMut(&Float4, &[Float])) {
        const { assert!(size_of::<S::Varyings>() <= MAX_COMPONENTS * size_of::<Float>(), "too many varyings") };
        let result = Shader::vertex(self, vertex);
        let none = size_of::<S::Varyings>() == 0;
        output(&result.0, if none { &[] } else { bytemuck::cast_slice(std::slice::from_ref(&result.1)) });
    }

    fn fragment(&self, varyings: &[Float], fragment: &Fragment) -> Float4 {
        let bytes: &[u8] = bytemuck::cast_slice(varyings);
        Shader::fragment(self, bytemuck::from_bytes(&bytes[..size_of::<S::Varyings>()]), fragment)
    }

    fn fields(&self) -> &'static [(&'static str, usize)] {
        S::Varyings::FIELDS
    }

    fn reads(&self, varying: &str) -> bool {
        Shader::reads(self, varying)
    }

    fn components(&self, all: bool) -> u128 {
        let fields = S::Varyings::FIELDS.iter().rev();
        fields.fold(0, |bits, &(name, count)| {
            (bits << count) | (u128::from(all || Shader::reads(self, name)) * ((1 << count) - 1))
        })
    }
}

/// The components that are stored with each vertex, four to a row, after the row of its position.
pub(super) struct Packing {
    components: [u8; MAX_COMPONENTS],
    count: u8,
}

impl Packing {
    /// Room for the varyings of any shader.
    pub const CAPACITY: usize = MAX_COMPONENTS;

    pub fn new(mut bits: u128) -> Self {
        let mut packing = Self { components: [0; MAX_COMPONENTS], count: bits.count_ones() as u8 };
        for component in &mut packing.components[..packing.count.into()] {
            *component = bits.trailing_zeros() as u8;
            bits &= bits - 1;
        }
        packing
    }

    /// The components in each row. The last may have fewer than four.
    #[inline(always)]
    pub fn rows(&self) -> std::slice::Chunks<'_, u8> {
        self.components[..self.count.into()].chunks(4)
    }

    /// The rows of one vertex, its position included.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        1 + usize::from(self.count).div_ceil(4)
    }
}
