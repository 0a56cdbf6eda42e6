//! Lane-wide vectors, and their arithmetic with `glam`'s uniform ones.

use super::Float;
use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use std::ops::*;

/// [`Float`], [`Float2`], [`Float3`] or [`Float4`]: what component-wise functions take.
pub trait Vector:
    Pod
    + From<f32>
    + From<Float>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// How many components it has.
    const COMPONENTS: usize = size_of::<Self>() / size_of::<Float>();

    /// Applies `f` to each pair of components.
    fn zip(self, other: Self, f: impl Fn(Float, Float) -> Float) -> Self;

    /// The sum of the components, from the first to the last.
    fn sum(self) -> Float;

    /// Applies `f` to each component.
    #[cfg_attr(optimized, inline(always))]
    fn map(self, f: impl Fn(Float) -> Float) -> Self {
        self.zip(
            self,
            #[cfg_attr(optimized, inline(always))]
            |x, _| f(x),
        )
    }
}

/// A copy, for a value that goes to or comes from a function that is not inlined. Such a value needs a place in
/// memory, and without the copy every branch that has the same variable would go through that place.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn apart<T: Vector>(value: T) -> T {
    value.map(
        #[cfg_attr(optimized, inline(always))]
        |component| Float(parts!(|i| component.0[i])),
    )
}

/// A lane-wide value, or a uniform one (`f32`, `Vec2`, `Vec3`, `Vec4`) that stands for it.
pub trait Operand: Into<Self::Lanes> {
    /// The lane-wide type.
    type Lanes;
}

macro_rules! operands {
    ($($type:ty => $lanes:ty),+) => {$(
        impl Operand for $type {
            type Lanes = $lanes;
        }
    )+};
}
operands!(f32 => Float, Float => Float, super::Int => super::Int, super::Uint => super::Uint);
operands!(super::Bool => super::Bool);

impl Vector for Float {
    #[cfg_attr(optimized, inline(always))]
    fn zip(self, other: Self, f: impl Fn(Float, Float) -> Float) -> Self {
        f(self, other)
    }

    #[cfg_attr(optimized, inline(always))]
    fn sum(self) -> Float {
        self
    }
}

macro_rules! operator {
    ($vector:ident, $uniform:ident, $($c:ident)+; $trait:ident $method:ident $assign_trait:ident $assign:ident) => {
        impl<T: Into<$vector>> $trait<T> for $vector {
            type Output = Self;
            #[cfg_attr(optimized, inline(always))]
            fn $method(self, other: T) -> Self {
                let other = other.into();
                Self { $($c: $trait::$method(self.$c, other.$c)),+ }
            }
        }
        impl<T: Into<$vector>> $assign_trait<T> for $vector {
            #[cfg_attr(optimized, inline(always))]
            fn $assign(&mut self, other: T) {
                *self = $trait::$method(*self, other);
            }
        }
        widening!($vector, $trait $method: f32, $vector; Float, $vector; $uniform, $vector);
        widening!($vector, $trait $method: $uniform, Float; Float, $uniform);
    };
}

macro_rules! widening {
    ($vector:ident, $trait:ident $method:ident: $($left:ty, $right:ty);+) => {$(
        impl $trait<$right> for $left {
            type Output = $vector;
            #[cfg_attr(optimized, inline(always))]
            fn $method(self, other: $right) -> $vector {
                $trait::$method($vector::from(self), other)
            }
        }
    )+};
}

macro_rules! vector {
    ($vector:ident, $constructor:ident, $uniform:ident: $first:ident $($rest:ident)+) => {
        vector!($vector, $constructor, $uniform, $first $($rest)+; $first $($rest)+);
    };
    ($vector:ident, $constructor:ident, $uniform:ident, $($c:ident)+; $first:ident $($rest:ident)+) => {
        #[doc = concat!("One [`", stringify!($uniform), "`] for each lane.")]
        #[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
        #[repr(C)]
        pub struct $vector {
            $(#[doc = concat!("The ", stringify!($c), " component.")] pub $c: Float),+
        }

        #[doc = concat!("Makes a [`", stringify!($vector), "`] from lane-wide or uniform components.")]
        #[cfg_attr(optimized, inline(always))]
        pub fn $constructor($($c: impl Into<Float>),+) -> $vector {
            $vector { $($c: $c.into()),+ }
        }

        impl $vector {
            /// Zero in every component.
            pub const ZERO: Self = Self { $($c: Float::ZERO),+ };
            /// One in every component.
            pub const ONE: Self = Self { $($c: Float::ONE),+ };

            /// The vector that `lane` gives for each lane's number.
            pub fn from_fn(lane: impl FnMut(usize) -> $uniform) -> Self {
                let lanes: [$uniform; super::LANES] = std::array::from_fn(lane);
                Self { $($c: Float::from_fn(|lane| lanes[lane].$c)),+ }
            }

            /// One lane's vector.
            #[inline]
            pub fn lane(&self, lane: usize) -> $uniform {
                $uniform::new($(self.$c.lane(lane)),+)
            }
        }

        impl Vector for $vector {
            #[cfg_attr(optimized, inline(always))]
            fn zip(self, other: Self, f: impl Fn(Float, Float) -> Float) -> Self {
                Self { $($c: f(self.$c, other.$c)),+ }
            }

            #[cfg_attr(optimized, inline(always))]
            fn sum(self) -> Float {
                self.$first $(+ self.$rest)+
            }
        }

        impl From<Float> for $vector {
            #[cfg_attr(optimized, inline(always))]
            fn from(value: Float) -> Self {
                Self { $($c: value),+ }
            }
        }

        impl From<f32> for $vector {
            #[cfg_attr(optimized, inline(always))]
            fn from(value: f32) -> Self {
                Float::splat(value).into()
            }
        }

        impl From<$uniform> for $vector {
            #[cfg_attr(optimized, inline(always))]
            fn from(value: $uniform) -> Self {
                $constructor($(value.$c),+)
            }
        }

        impl Neg for $vector {
            type Output = Self;
            #[cfg_attr(optimized, inline(always))]
            fn neg(self) -> Self {
                Self { $($c: -self.$c),+ }
            }
        }

        operands!($vector => $vector, $uniform => $vector);
        operator!($vector, $uniform, $($c)+; Add add AddAssign add_assign);
        operator!($vector, $uniform, $($c)+; Sub sub SubAssign sub_assign);
        operator!($vector, $uniform, $($c)+; Mul mul MulAssign mul_assign);
        operator!($vector, $uniform, $($c)+; Div div DivAssign div_assign);
    };
}

vector!(Float2, float2, Vec2: x y);
vector!(Float3, float3, Vec3: x y z);
vector!(Float4, float4, Vec4: x y z w);

macro_rules! swizzles {
    ($vector:ident: $($name:ident = $constructor:ident -> $result:ident($($c:ident),+));+) => {
        impl $vector {$(
            #[doc = concat!("The components `", stringify!($name), "`.")]
            #[cfg_attr(optimized, inline(always))]
            pub fn $name(self) -> $result {
                $constructor($(self.$c),+)
            }
        )+}
    };
}
swizzles!(Float2: yx = float2 -> Float2(y, x));
swizzles!(Float3: xy = float2 -> Float2(x, y); xz = float2 -> Float2(x, z); yz = float2 -> Float2(y, z));
swizzles!(Float4: xy = float2 -> Float2(x, y); zw = float2 -> Float2(z, w); xyz = float3 -> Float3(x, y, z));

impl Float2 {
    /// Appends a third component.
    #[cfg_attr(optimized, inline(always))]
    pub fn extend(self, z: impl Into<Float>) -> Float3 {
        float3(self.x, self.y, z)
    }
}

impl Float3 {
    /// Appends a fourth component.
    #[cfg_attr(optimized, inline(always))]
    pub fn extend(self, w: impl Into<Float>) -> Float4 {
        float4(self.x, self.y, self.z, w)
    }
}

impl Mul<Float3> for Mat3 {
    type Output = Float3;
    #[cfg_attr(optimized, inline(always))]
    fn mul(self, v: Float3) -> Float3 {
        self.x_axis * v.x + self.y_axis * v.y + self.z_axis * v.z
    }
}

impl Mul<Float4> for Mat4 {
    type Output = Float4;
    #[cfg_attr(optimized, inline(always))]
    fn mul(self, v: Float4) -> Float4 {
        self.x_axis * v.x + self.y_axis * v.y + self.z_axis * v.z + self.w_axis * v.w
    }
}
