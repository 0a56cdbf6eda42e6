//! An OBJ file as it is written, with every index checked.

use super::text::{each_statement, numbers, words};
use crate::MAX_TRIANGLES;
use crate::math::srgb;
use crate::model::Parsed;
use glam::{DVec2, DVec3, Vec2, Vec3, Vec4};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// The index of a UV or a normal that is not given.
pub const ABSENT: u32 = u32::MAX;

#[derive(Default)]
pub struct Obj {
    pub positions: Vec<DVec3>,
    /// For the positions up to the last that has one.
    pub colors: Vec<Vec4>,
    pub uvs: Vec<Vec2>,
    /// Unit vectors, or zero where the file's is of no use.
    pub normals: Vec<Vec3>,
    /// The position, UV and normal of each.
    pub corners: Vec<[u32; 3]>,
    pub faces: Vec<Face>,
    /// The number of each name. 0 is for faces that have no material.
    pub materials: BTreeMap<String, usize>,
    /// Each with its line.
    pub libraries: Vec<(usize, String)>,
    pub ignored: BTreeSet<&'static str>,
}

pub struct Face {
    pub corners: Range<usize>,
    pub material: usize,
    /// 0 is none.
    pub smoothing_group: u32,
    line: usize,
}

impl Obj {
    pub fn parse(bytes: &[u8]) -> Parsed<Self> {
        let (mut obj, mut material, mut smoothing_group) = (Self::default(), 0, 0);
        each_statement(bytes, |line, keyword, rest| {
            match keyword {
                "v" => obj.add_position(rest)?,
                "vt" => obj.uvs.push(DVec2::from(numbers(rest, 1)?.0).as_vec2()),
                "vn" => obj.normals.push(normal(rest)?),
                "f" => {
                    let corners = obj.add_corners(rest)?;
                    obj.faces.push(Face { corners, material, smoothing_group, line });
                }
                "s" => {
                    let group = words(rest).next().unwrap_or_default();
                    smoothing_group = group.parse().unwrap_or((group == "on").into());
                }
                "usemtl" => {
                    let next = obj.materials.len() + 1;
                    material = *obj.materials.entry(rest.to_owned()).or_insert(next);
                }
                "mtllib" => obj.libraries.extend(libraries(rest).map(|name| (line, name))),
                "p" => obj.ignored.extend(["points"]),
                "l" => obj.ignored.extend(["lines"]),
                "curv" | "curv2" | "surf" => obj.ignored.extend(["free-form curves and surfaces"]),
                _ => {}
            }
            Ok(())
        })?;
        obj.faces.iter().try_for_each(|face| obj.check(face))?;
        obj.decode_colors();
        Ok(obj)
    }

    /// Scanners write sRGB, some of them as bytes. Only the whole file tells which. Infinity stands for white.
    fn decode_colors(&mut self) {
        let is_bytes = self.colors.iter().any(|color| color.is_finite() && color.max_element() > 1.5);
        let linear = |code: f32| {
            srgb::decode(f64::from(code / if is_bytes { 255.0 } else { 1.0 }).clamp(0.0, 1.0)) as f32
        };
        self.colors.iter_mut().for_each(|color| *color = color.truncate().map(linear).extend(1.0));
    }

    fn add_position(&mut self, text: &str) -> Parsed<()> {
        let ([x, y, z, color @ ..], count) = numbers::<6>(text, 3)?;
        if count == 6 {
            self.colors.resize(self.positions.len(), Vec4::INFINITY);
            self.colors.push(DVec3::from(color).as_vec3().min(Vec3::splat(255.0)).extend(1.0));
        }
        self.positions.push(DVec3::new(x, y, z));
        Ok(())
    }

    fn add_corners(&mut self, text: &str) -> Parsed<Range<usize>> {
        let (start, counts) = (self.corners.len(), self.counts());
        for word in words(text) {
            let mut corner = [ABSENT; 3];
            for (kind, number) in word.splitn(3, '/').enumerate() {
                if kind == 0 || !number.is_empty() {
                    corner[kind] = index(number, counts[kind])?;
                }
            }
            self.corners.push(corner);
            if self.corners.len() > MAX_TRIANGLES + 2 * (self.faces.len() + 1) {
                return Err(format!("takes the model past its limit of {MAX_TRIANGLES} triangles"));
            }
        }
        match self.corners.len() - start {
            count @ 0..3 => Err(format!("a face needs 3 corners, but this has {count}")),
            _ => Ok(start..self.corners.len()),
        }
    }

    fn counts(&self) -> [usize; 3] {
        [self.positions.len(), self.uvs.len(), self.normals.len()]
    }

    /// A face may come before its vertices, so this waits for the end of the file.
    fn check(&self, face: &Face) -> Parsed<()> {
        for corner in &self.corners[face.corners.clone()] {
            for ((&index, count), kind) in corner.iter().zip(self.counts()).zip(["position", "UV", "normal"])
            {
                if index != ABSENT && index as usize >= count {
                    let (line, number) = (face.line, index + 1);
                    return Err(format!(
                        "line {line}: {kind} {number} is out of range; the file has {count}"
                    ));
                }
            }
        }
        Ok(())
    }
}

/// The file counts from 1, or back from the latest of `count`.
fn index(word: &str, count: usize) -> Parsed<u32> {
    let number: i64 = word.parse().map_err(|_| format!("`{word:.40}` is not an index"))?;
    let index = u32::try_from(if number < 0 { count as i64 + number } else { number - 1 });
    index.ok().filter(|&index| index != ABSENT).ok_or_else(|| format!("index {number} is out of range"))
}

fn normal(text: &str) -> Parsed<Vec3> {
    // Exporters write NaN at degenerate faces, and a generated normal does as well there.
    if words(text).any(|word| word.contains(['n', 'N'])) || text.contains(".#") {
        return Ok(Vec3::ZERO);
    }
    Ok(DVec3::from(numbers(text, 3)?.0).normalize_or_zero().as_vec3())
}

/// Spaces both separate names and stand in them, so a name runs to its `.mtl`.
fn libraries(text: &str) -> impl Iterator<Item = String> {
    let (mut names, mut name) = (Vec::new(), String::new());
    for word in text.split_inclusive([' ', '\t']) {
        if name.is_empty() && !names.is_empty() && word.starts_with('#') {
            break;
        }
        name += word;
        if word.trim_end().trim_end_matches('"').to_lowercase().ends_with(".mtl") {
            names.push(std::mem::take(&mut name));
        }
    }
    let names = names.into_iter().chain([name]).map(|name| name.trim().trim_matches('"').to_owned());
    names.filter(|name| !name.is_empty())
}
