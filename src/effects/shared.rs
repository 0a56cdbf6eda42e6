//! Work that depends on a lane's cell alone, done once for a batch that spans few cells.
//!
//! The lanes are turned round: each works out one of a cell's several values, and the results are then
//! broadcast. The function is the one that the general path calls, so the bits are the same.

use super::hash::Cell;
use crate::math::*;

/// The most values that a cell can have.
pub const SLOTS: usize = 10;
const MOST_CELLS: usize = LANES / SLOTS;

/// The cells of a batch. A table has [`SLOTS`] lanes for each.
#[derive(Clone, Copy)]
pub struct Shared {
    /// The cell that each lane of a table is for.
    pub cell: Cell,
    /// The lanes of the batch that are in each cell but the first.
    members: [Bool; MOST_CELLS - 1],
}

impl Shared {
    /// The slot that each lane of a table is for.
    #[inline(always)]
    pub fn slots() -> Int {
        Int::from_fn(|lane| (lane % SLOTS) as i32)
    }

    /// The first lane's cell in every lane, and whether all lanes are in it.
    #[inline(always)]
    pub fn first(cell: Cell) -> (Cell, bool) {
        let first = Cell { x: cell.x.first().into(), y: cell.y.first().into() };
        (first, ((cell.x ^ first.x) | (cell.y ^ first.y)).eq(0).all())
    }

    /// `None` if the batch spans too many cells.
    #[inline(always)]
    pub fn new(cell: Cell) -> Option<Self> {
        let (first, is_uniform) = Self::first(cell);
        let mut shared = Self { cell: first, members: [Bool::FALSE; MOST_CELLS - 1] };
        if is_uniform {
            return Some(shared);
        }
        // Cells that are not neighbours nearly always have others between them.
        if MOST_CELLS == 1
            || (cell.x - first.x + 1).to_uint().max((cell.y - first.y + 1).to_uint()).gt(2).any()
        {
            return None;
        }
        let mut left = !(cell.x.eq(shared.cell.x) & cell.y.eq(shared.cell.y));
        for (index, members) in shared.members.iter_mut().enumerate() {
            // From a copy, so that `cell` itself can stay in registers.
            let next = Cell::from({ cell }.lane(left.to_bits().trailing_zeros() as usize % LANES));
            *members = cell.x.eq(next.x) & cell.y.eq(next.y);
            left &= !*members;
            let own = Int::lane_numbers().ge((SLOTS * (index + 1)) as i32);
            shared.cell =
                Cell { x: select(own, next.x, shared.cell.x), y: select(own, next.y, shared.cell.y) };
        }
        if left.any() { None } else { Some(shared) }
    }

    /// Each lane's own value from a table.
    #[inline(always)]
    pub fn get(self, table: &Float, slot: usize) -> Float {
        let mut value = table.lane(slot).into();
        for (index, &members) in self.members.iter().enumerate() {
            value = select(members, table.lane(slot + SLOTS * (index + 1)), value);
        }
        value
    }
}
