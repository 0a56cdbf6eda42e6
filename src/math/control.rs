//! Branches and loops that differ between lanes.

use super::{Bool, Float, Float2, Float3, Float4, Int, Operand, Uint, Vector};
use bytemuck::cast;

/// A value that can be chosen lane by lane. Tuples of such values are too.
pub trait Select: Copy {
    /// `self` where `condition` holds, else `other`.
    fn or_where_false(self, condition: Bool, other: Self) -> Self;
}

impl Select for Float {
    #[cfg_attr(optimized, inline(always))]
    fn or_where_false(self, condition: Bool, other: Self) -> Self {
        Self(parts!(|i| condition.0[i].select(self.0[i], other.0[i])))
    }
}

impl Select for Bool {
    #[cfg_attr(optimized, inline(always))]
    fn or_where_false(self, condition: Bool, other: Self) -> Self {
        (condition & self) | (!condition & other)
    }
}

macro_rules! integers {
    ($($type:ty),+) => {$(
        impl Select for $type {
            #[cfg_attr(optimized, inline(always))]
            fn or_where_false(self, condition: Bool, other: Self) -> Self {
                cast(cast::<_, Float>(self).or_where_false(condition, cast(other)))
            }
        }
    )+};
}
integers!(Int, Uint);

macro_rules! vectors {
    ($($type:ty),+) => {$(
        impl Select for $type {
            #[cfg_attr(optimized, inline(always))]
            fn or_where_false(self, condition: Bool, other: Self) -> Self {
                self.zip(other, #[cfg_attr(optimized, inline(always))] |a, b| a.or_where_false(condition, b))
            }
        }
    )+};
}
vectors!(Float2, Float3, Float4);

macro_rules! tuples {
    ($(($($type:ident $index:tt),+))+) => {$(
        impl<$($type: Select),+> Select for ($($type,)+) {
            #[cfg_attr(optimized, inline(always))]
            fn or_where_false(self, condition: Bool, other: Self) -> Self {
                ($(self.$index.or_where_false(condition, other.$index),)+)
            }
        }

        impl<$($type: Select),+> Operand for ($($type,)+) {
            type Lanes = Self;
        }
    )+};
}
tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

/// `condition ? yes : no` in each lane.
#[cfg_attr(optimized, inline(always))]
pub fn select<A: Operand<Lanes = T>, T: Select>(condition: Bool, yes: A, no: impl Into<T>) -> T {
    yes.into().or_where_false(condition, no.into())
}

/// `if condition { yes() } else { no() }` in each lane. A side that no lane takes is not run.
#[cfg_attr(optimized, inline(always))]
pub fn branch<T: Select>(condition: Bool, yes: impl FnOnce() -> T, no: impl FnOnce() -> T) -> T {
    if !condition.any() {
        return no();
    }
    let taken = yes();
    if condition.all() { taken } else { taken.or_where_false(condition, no()) }
}

/// `while condition(state) { state = step(state) }` in each lane, at most `limit` times.
///
/// A lane that has stopped keeps its state while the others go on.
#[cfg_attr(optimized, inline(always))]
pub fn repeat_while<T: Select>(
    limit: u32,
    mut state: T,
    condition: impl Fn(T) -> Bool,
    mut step: impl FnMut(T) -> T,
) -> T {
    for _ in 0..limit {
        let running = condition(state);
        if !running.any() {
            break;
        }
        state = step(state).or_where_false(running, state);
    }
    state
}

/// The numbers of the set bits, lowest first.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
