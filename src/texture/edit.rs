//! Copies of a texture whose mip levels have been changed, to draw what a wrong upload would show.

use super::{FIXED_ONE, Level, Texels, Texture};
use glam::{Vec4, vec4};

impl Texture {
    /// Hands `edit` each level's width and linear texels, from the largest level and the row at v = 0.
    pub(crate) fn edited(&self, mut edit: impl FnMut(usize, &mut [Vec4])) -> Self {
        let mut texels = Texels::clone(&self.texels);
        for &Level { start, stride, width, height } in &self.levels {
            let (start, stride, width, height) =
                (start as usize, stride as usize, width as usize, height as usize);
            let rows = (0..height).flat_map(|y| (0..width).map(move |x| start + (y + 1) * stride + x + 1));
            let mut level: Vec<_> = rows.map(|index| texels.get(index)).collect();
            edit(width, &mut level);
            for y in 0..height + 2 {
                let [row, above] = [y + height - 1, y].map(|y| &level[y % height * width..][..width]);
                for (x, column) in (0..stride).zip((0..width).cycle().skip(width - 1)) {
                    texels.set(start + y * stride + x, row[column], above[column]);
                }
            }
        }
        Self { texels: texels.into(), ..self.clone() }
    }
}

impl Texels {
    fn get(&self, index: usize) -> Vec4 {
        match self {
            Self::Fixed(texels) => Vec4::from(texels[index].map(f32::from)) / FIXED_ONE,
            Self::Pairs(texels) => {
                vec4(texels[index][0][0].into(), texels[index][0][1].into(), 0.0, FIXED_ONE) / FIXED_ONE
            }
            Self::Float(texels) => texels[index].to_array().into(),
        }
    }

    fn set(&mut self, index: usize, texel: Vec4, above: Vec4) {
        let fixed = |texel: Vec4| (texel.saturate() * FIXED_ONE + 0.5).to_array().map(|value| value as u16);
        match self {
            Self::Fixed(texels) => texels[index] = fixed(texel),
            Self::Pairs(texels) => texels[index] = [fixed(texel), fixed(above)].map(|[r, g, ..]| [r, g]),
            Self::Float(texels) => texels[index] = texel.to_array().into(),
        }
    }
}
