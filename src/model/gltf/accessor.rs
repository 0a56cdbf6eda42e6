//! Typed arrays in buffers. They are checked once, and then read in place.

use super::container::{Container, slice};
use super::valid;
use crate::MAX_TRIANGLES;
use crate::model::Parsed;
use gltf::json::accessor::ComponentType;
use gltf::json::{self, Index, buffer::View};

pub struct Accessor<'a> {
    pub count: usize,
    pub width: usize,
    kind: ComponentType,
    normalized: bool,
    /// Without them, every element is zero.
    elements: Option<Elements<'a>>,
    /// Which elements are replaced, in rising order, and by what.
    sparse: Option<(Vec<u32>, Elements<'a>)>,
}

struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
}

/// The most elements of an accessor that has no bytes, since a tiny file could otherwise ask for any memory.
const MOST_ZEROS: u64 = 1 << 22;

impl<'a> Accessor<'a> {
    pub fn new(container: &'a Container, json: &json::Accessor) -> Parsed<Self> {
        let (kind, count) = (valid(&json.component_type, "componentType")?.0, json.count.0);
        if count > 3 * MAX_TRIANGLES as u64 {
            return Err(format!(
                "has {count} elements, which is past the limit of {MAX_TRIANGLES} triangles"
            ));
        }
        if json.buffer_view.is_none() && count > MOST_ZEROS {
            return Err(format!("has {count} elements and no buffer view; the limit is then {MOST_ZEROS}"));
        }
        let width = valid(&json.type_, "type")?.multiplicity();
        let (size, start) = (kind.size() * width, json.byte_offset.map_or(0, |offset| offset.0));
        let elements = json.buffer_view.map(|view| Elements::new(container, view, start, count, size));
        let sparse = json.sparse.as_ref().map(
            |json::accessor::sparse::Sparse { indices, values, count: replaced, .. }| {
                let kind = valid(&indices.component_type, "sparse componentType")?.0;
                let list = Elements::new(
                    container,
                    indices.buffer_view,
                    indices.byte_offset.0,
                    replaced.0,
                    kind.size(),
                )?;
                let list: Vec<_> =
                    (0..replaced.0 as usize).map(|index| list.get(index, 0, kind) as u32).collect();
                if !list.is_sorted_by(|a, b| a < b)
                    || list.last().is_some_and(|&last| u64::from(last) >= count)
                {
                    return Err(format!("its sparse indices must rise, and stay below {count}"));
                }
                Ok((
                    list,
                    Elements::new(container, values.buffer_view, values.byte_offset.0, replaced.0, size)?,
                ))
            },
        );
        let (elements, sparse) = (elements.transpose()?, sparse.transpose()?);
        Ok(Self { count: count as usize, width, kind, normalized: json.normalized, elements, sparse })
    }

    pub fn holds_indices(&self) -> bool {
        self.width == 1 && matches!(self.kind, ComponentType::U8 | ComponentType::U16 | ComponentType::U32)
    }

    pub fn index(&self, index: usize) -> u32 {
        self.place(index).map_or(0, |(elements, index)| elements.get(index, 0, self.kind) as u32)
    }

    /// An element below `count`. Components that it lacks are 1.
    pub fn vector<const N: usize>(&self, index: usize) -> [f32; N] {
        let (one, least) = match self.kind {
            ComponentType::I8 if self.normalized => (127.0, -1.0),
            ComponentType::U8 if self.normalized => (255.0, 0.0),
            ComponentType::I16 if self.normalized => (32_767.0, -1.0),
            ComponentType::U16 if self.normalized => (65_535.0, 0.0),
            _ => (1.0, f64::NEG_INFINITY),
        };
        let place = self.place(index);
        std::array::from_fn(|component| match place {
            _ if component >= self.width => 1.0,
            Some((elements, index)) => {
                (elements.get(index, component, self.kind) / one).clamp(least, f64::INFINITY) as f32
            }
            None => 0.0,
        })
    }

    fn place(&self, index: usize) -> Option<(&Elements<'a>, usize)> {
        let replaced = self
            .sparse
            .as_ref()
            .and_then(|(list, values)| Some((values, list.binary_search(&(index as u32)).ok()?)));
        replaced.or(self.elements.as_ref().map(|elements| (elements, index)))
    }
}

impl<'a> Elements<'a> {
    fn new(container: &'a Container, view: Index<View>, start: u64, count: u64, size: usize) -> Parsed<Self> {
        let stride = container.get("buffer view", view)?.byte_stride.map_or(size, |stride| stride.0);
        if stride < size {
            return Err(format!("buffer view {view} has a stride of {stride}, for elements of {size} bytes"));
        }
        let length = count
            .checked_sub(1)
            .map_or(0, |last| last.saturating_mul(stride as u64).saturating_add(size as u64));
        let bytes = slice(container.view(view)?, start, length);
        Ok(Self {
            bytes: bytes.ok_or_else(|| format!("{count} elements run past the end of buffer view {view}"))?,
            stride,
        })
    }

    fn get(&self, index: usize, component: usize, kind: ComponentType) -> f64 {
        let bytes = &self.bytes[index * self.stride + component * kind.size()..];
        match kind {
            ComponentType::I8 => bytes[0].cast_signed().into(),
            ComponentType::U8 => bytes[0].into(),
            ComponentType::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            ComponentType::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            ComponentType::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            ComponentType::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }
}
