//! Work that depends on a lane's cell alone, kept from one batch to the next while the cell stays the same.

use super::hash::Cell;
use super::shared::SLOTS;
use crate::math::block::{Floats, PIXELS};
use crate::math::*;
use glam::{IVec2, UVec3, Vec4};
use std::thread::LocalKey;

/// The values of one cell, in the first lanes of a table.
#[derive(Clone, Copy)]
pub struct Table([Floats; 4]);
const _: () = assert!(SLOTS <= PIXELS);

/// The last table that a thread made. Most batches are in the same cell as the one before them.
///
/// The processor guesses that they are, and so goes on without waiting for the cell or its hash.
pub struct Last {
    key: std::cell::Cell<Option<(IVec2, UVec3)>>,
    table: std::cell::Cell<Table>,
}

impl Last {
    pub const fn new() -> Self {
        Self { key: std::cell::Cell::new(None), table: std::cell::Cell::new(Table([Floats::ZERO; 4])) }
    }

    /// What `compute` gives for a cell that is the same in every lane. `recipe` is all else that it depends on.
    #[inline(always)]
    pub fn table(
        last: &'static LocalKey<Self>,
        cell: Cell,
        recipe: UVec3,
        compute: impl FnOnce(Cell) -> Float4,
    ) -> Table {
        let key = Some((IVec2::new(cell.x.first(), cell.y.first()), recipe));
        if last.with(|last| last.key.get()) != key {
            let Float4 { x, y, z, w } = compute(cell);
            last.with(|last| {
                last.key.set(key);
                last.table.set(Table([x.0[0], y.0[0], z.0[0], w.0[0]]));
            });
        }
        last.with(|last| last.table.get())
    }
}

impl Table {
    #[inline(always)]
    pub fn get(&self, slot: usize) -> Vec4 {
        let [x, y, z, w] = &self.0;
        Vec4::new(x.as_array()[slot], y.as_array()[slot], z.as_array()[slot], w.as_array()[slot])
    }
}
