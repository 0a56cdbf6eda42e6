//! MTL libraries, and the materials that they describe.

use super::text::{each_statement, first_word, numbers};
use crate::material::{Layout, Maps, Material};
use crate::model::surface::{self, SPACES};
use crate::model::{Files, Model, Parsed};
use crate::{ColorSpace, Cull, Sampler, Texture, Wrap};
use glam::{DVec3, Vec2, Vec3};
use image::{DynamicImage, GenericImageView};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A `newmtl`, and the statements below it.
#[derive(Default)]
struct Entry {
    diffuse: Option<Vec3>,
    specular: Vec3,
    is_matt: bool,
    exponent: Option<f32>,
    opacity: Option<f32>,
    /// The albedo map and the normal map.
    maps: [Option<Map>; 2],
    alpha_map: Option<Map>,
    ignored: BTreeSet<&'static str>,
}

struct Map {
    path: PathBuf,
    /// The library and the line that name it.
    origin: String,
    tiling: Vec2,
    offset: Vec2,
    strength: f32,
    wrap: Wrap,
}

/// A height map that was given as a normal map is `None`.
type Textures<'a> = BTreeMap<(&'a Path, ColorSpace), Option<Texture>>;

/// Gives the model a material for each name.
pub fn add_materials(
    model: &mut Model,
    names: &[Option<&str>],
    libraries: &[(usize, String)],
    folder: &Path,
    files: &Files,
) -> Parsed<()> {
    let (mut entries, mut seen) = (BTreeMap::new(), BTreeSet::new());
    for (line, name) in libraries.iter().filter(|(_, name)| seen.insert(name)) {
        let library = files.find(folder, name).and_then(|path| read_library(&path, files));
        entries.extend(library.map_err(|cause| format!("line {line}: {cause}"))?);
    }
    let used = names.iter().filter_map(|&name| entries.get(name?));
    let maps = used.flat_map(|entry| entry.maps.iter().zip(SPACES));
    let origins: BTreeMap<_, _> =
        maps.filter_map(|(map, space)| map.as_ref().map(|map| ((&*map.path, space), &map.origin))).collect();
    let textures = surface::load_textures(origins.keys().copied(), |key @ &(path, space)| {
        let image = files.image(path).map_err(|cause| format!("{}: {cause}", origins[key]))?;
        let is_height = space == ColorSpace::RedGreen && is_grey(&image);
        (!is_height).then(|| surface::texture(image, space)).transpose()
    })?;
    model.ignore([(textures.values().any(Option::is_none), "height maps")]);
    for &name in names {
        let (entry, name) = (name.and_then(|name| entries.get(name)), name.unwrap_or_default());
        let material = entry.unwrap_or(&Entry::default()).material(&textures, model);
        let is_missing = entry.is_none() && !name.is_empty();
        model.ignore([(is_missing, format!("material `{name:.40}` (no MTL file has it)").as_str())]);
        model.materials.push((name.to_owned(), material));
    }
    Ok(())
}

fn is_grey(image: &DynamicImage) -> bool {
    image.pixels().all(|(.., image::Rgba([r, g, b, _]))| r.abs_diff(g).max(g.abs_diff(b)) <= 8)
}

fn read_library(path: &Path, files: &Files) -> crate::Result<Vec<(String, Entry)>> {
    let mut entries = Vec::<(String, Entry)>::new();
    let read = each_statement(&files.read(path)?, |line, keyword, rest| {
        let map = || {
            let origin = format!("{}: line {line}", path.display());
            Map::parse(rest, origin, |name| files.find(path.parent().unwrap_or(path), name))
        };
        match (keyword.to_lowercase().as_str(), entries.last_mut()) {
            ("newmtl", _) => entries.push((rest.to_owned(), Entry::default())),
            (keyword, Some((_, entry))) => entry.set(keyword, rest, map)?,
            (_, None) => {}
        }
        Ok(())
    });
    read.map(|()| entries).map_err(|cause| crate::Error::file(path, cause))
}

impl Entry {
    fn set(&mut self, keyword: &str, text: &str, map: impl Fn() -> Parsed<Option<Map>>) -> Parsed<()> {
        let number = || numbers(text.trim_start_matches("-halo"), 1).map(|([number], _)| number as f32);
        let color = || {
            let (rgb, count) = numbers(text, 1)?;
            Parsed::Ok(DVec3::from(if count < 3 { [rgb[0]; 3] } else { rgb }).as_vec3().max(Vec3::ZERO))
        };
        match keyword {
            "kd" | "ks" | "ke" if text.starts_with(['s', 'x']) => {
                self.ignored.extend(["spectral and XYZ colours"])
            }
            "kd" => self.diffuse = Some(color()?),
            "ks" => self.specular = color()?,
            "ns" => self.exponent = Some(number()?),
            "illum" => self.is_matt = number()? < 2.0,
            "d" => self.opacity = Some(number()?),
            // Some exporters write `Tr 1` for opaque, and nobody means a surface that cannot be seen.
            "tr" if number()? < 1.0 => self.opacity = self.opacity.or(Some(1.0 - number()?)),
            "map_kd" => self.maps[0] = map()?,
            "norm" => self.maps[1] = map()?,
            "map_bump" | "bump" if self.maps[1].is_none() => self.maps[1] = map()?,
            "map_d" => self.alpha_map = map()?,
            "ke" if color()? != Vec3::ZERO => self.ignored.extend(["emission"]),
            "map_ke" => self.ignored.extend(["emission"]),
            "map_ks" | "map_ns" => self.ignored.extend(["specular maps"]),
            "disp" => self.ignored.extend(["height maps"]),
            "refl" | "map_refl" => self.ignored.extend(["reflection maps"]),
            "pr" | "pm" | "ps" | "pc" | "map_pr" | "map_pm" | "map_ps" => self.ignored.extend(["PBR terms"]),
            _ => {}
        }
        Ok(())
    }

    fn material(&self, textures: &Textures, model: &mut Model) -> Material {
        let (mut material, [albedo_map, normal_map]) = (Material::default(), &self.maps);
        let surface = &mut material.surface;
        // Some exporters write black where the map alone is meant.
        let diffuse = self.diffuse.filter(|&color| color != Vec3::ZERO || albedo_map.is_none());
        surface.color = diffuse.unwrap_or(Vec3::splat(if albedo_map.is_some() { 1.0 } else { 0.8 }));
        surface.specular = if self.is_matt { Vec3::ZERO } else { self.specular };
        surface.smoothness = self.exponent.map_or(surface.smoothness, surface::smoothness);
        surface.normal_strength = normal_map.as_ref().map_or(1.0, |map| map.strength);
        surface.maps = self.maps.iter().flatten().next().map(|&Map { tiling, offset, .. }| {
            let [texture, normal_map] = [0, 1].map(|slot| {
                let map = self.maps[slot].as_ref()?;
                let sampler = Sampler { wrap: [map.wrap; 2], ..Sampler::TRILINEAR };
                Some(Arc::new(textures[&(&*map.path, SPACES[slot])].as_ref()?.with_sampler(sampler)))
            });
            Maps { texture, normal_map, layout: Layout::Tiled { tiling, offset } }
        });
        // The format does not say which side of a face is seen, and many files wind both ways.
        material.state.cull = Cull::None;
        material.alpha.opacity = self.opacity.unwrap_or(1.0).clamp(0.0, 1.0);
        let is_cut = self.alpha_map.as_ref().zip(albedo_map.as_ref()).is_some_and(|(a, b)| a.path == b.path);
        if material.alpha.opacity < 1.0 {
            surface::make_blend(&mut material);
        } else if is_cut {
            material.alpha.cutoff = Some(0.5);
        }
        model.ignore([(self.alpha_map.is_some() && !is_cut, "separate alpha maps")]);
        model.ignore(self.ignored.iter().map(|&thing| (true, thing)));
        material
    }
}

impl Map {
    /// Options, and then a path that may have spaces.
    fn parse(
        mut text: &str,
        origin: String,
        find: impl Fn(&str) -> crate::Result<PathBuf>,
    ) -> Parsed<Option<Self>> {
        let (mut tiling, mut offset, mut strength, mut wrap) = (Vec2::ONE, Vec2::ZERO, 1.0, Wrap::Repeat);
        loop {
            let (option, mut rest) = first_word(text);
            let most = match option {
                "-s" | "-o" | "-t" => 3,
                "-mm" => 2,
                "-bm" | "-clamp" | "-blendu" | "-blendv" | "-boost" | "-cc" | "-imfchan" | "-texres"
                | "-type" | "-colorspace" => 1,
                _ => break,
            };
            let mut values = Vec::new();
            while values.len() < most && (values.is_empty() || first_word(rest).0.parse::<f32>().is_ok()) {
                let value;
                (value, rest) = first_word(rest);
                values.push(value);
            }
            let number = |index: usize, default: f32| {
                values
                    .get(index)
                    .map_or(Ok(default), |word| numbers(word, 1).map(|([number], _)| number as f32))
            };
            match option {
                "-s" => tiling = Vec2::new(number(0, 1.0)?, number(1, 1.0)?),
                "-o" => offset = Vec2::new(number(0, 0.0)?, number(1, 0.0)?),
                "-bm" => strength = number(0, 1.0)?,
                "-clamp" if values == ["on"] => wrap = Wrap::Clamp,
                _ => {}
            }
            text = rest;
        }
        let path = (!text.is_empty()).then(|| find(text.trim_matches('"'))).transpose();
        Ok(path.map_err(|cause| cause.to_string())?.map(|path| Self {
            path,
            origin,
            tiling,
            offset,
            strength,
            wrap,
        }))
    }
}
