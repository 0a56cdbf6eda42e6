//! Materials.

use super::fields::{self, Fields};
use super::format::material as table;
use super::format::values::Pair;
use super::textures::{self, Textures};
use super::{Key, each, format, unknown};
use crate::effects::bombing::{Bombing, Method};
use crate::effects::time::Phase;
use crate::effects::waves::Wave;
use crate::material::*;
use crate::{Blend, ColorSpace, Cull, DepthTest, Result, State};

/// The default material, and then every `[material.NAME]` in the order of their names.
pub fn all(
    file: &format::Scene,
    key: &Key,
    fields: &Fields,
    textures: &Textures,
) -> Result<Vec<(String, Material)>> {
    let builder = Builder { fields, textures };
    let named =
        file.material.iter().map(|(name, table)| Ok((name.clone(), builder.material(table, &key.at(name))?)));
    std::iter::once(Ok(Default::default())).chain(named).collect()
}

struct Builder<'a> {
    fields: &'a Fields,
    textures: &'a Textures,
}

impl Builder<'_> {
    fn material(&self, table: &table::Material, key: &Key) -> Result<Material> {
        let unlit = table.shading == table::Shading::Unlit;
        let lighting = ["normal_map", "normal_strength", "normals", "smoothness", "specular", "rim"];
        key.warn_if(unlit, &lighting, "on an unlit material");
        key.warn_if(table.wave.is_empty(), &["wave_space", "wave_strength"], "without `wave`");
        key.warn_if(
            !unlit && table.normal_map.is_none() && table.cover.is_none(),
            &["normal_strength"],
            "without `normal_map`",
        );
        let surface = Surface {
            color: table.color.linear(),
            maps: self.maps(
                [&table.texture, &table.normal_map],
                [table.tiling, table.offset],
                &table.bombing,
                &table.sampler,
                key,
            )?,
            normal_strength: table.normal_strength.f32(),
            smoothness: table.smoothness.f32(),
            specular: table.specular.linear(),
        };
        let mut paint = Vec::from_iter(
            table.voronoi.as_ref().map(|table| cell_lines(table, &key.at("voronoi"))).transpose()?,
        );
        paint.extend(each(&table.paint, &key.at("paint"), |table, key| self.paint(table, key))?);
        let relief = table
            .voronoi_displacement
            .as_ref()
            .map(|table| cell_relief(table, &key.at("voronoi_displacement")));
        let mut displace = Vec::from_iter(relief.transpose()?);
        displace.extend(each(&table.displace, &key.at("displace"), |table, key| self.displace(table, key))?);
        let wave_strength = |name: &String| {
            for_vertices(self.field(name, &key.at("wave_strength"))?, &key.at("wave_strength"))
        };
        Ok(Material {
            cover: table
                .cover
                .as_ref()
                .map(|cover| self.cover(cover, &surface, &key.at("cover")))
                .transpose()?,
            surface,
            paint,
            glow: each(&table.glow, &key.at("glow"), |table, key| self.paint(table, key))?,
            rim: table.rim.as_ref().map(|rim| Rim { color: rim.color.linear(), power: rim.power.f32() }),
            unlit,
            normals: match table.normals {
                table::Normals::Analytic => Normals::Analytic,
                table::Normals::Mesh => Normals::Mesh,
                table::Normals::Derivative => Normals::Derivative,
            },
            waves: each(&table.wave, &key.at("wave"), wave)?,
            waves_in_object_space: table.wave_space == table::WaveSpace::Object,
            wave_strength: table.wave_strength.as_ref().map(wave_strength).transpose()?,
            displace,
            vertex_colors: table.vertex_colors,
            alpha: self.alpha(table, key)?,
            state: state(table, key),
        })
    }

    fn alpha(&self, table: &table::Material, key: &Key) -> Result<Alpha> {
        let field = table.opacity_field.as_ref().map(|name| self.field(name, &key.at("opacity_field")));
        let cutoff = table.alpha_cutoff.map(|cutoff| cutoff.f32());
        Ok(Alpha { opacity: table.opacity.f32(), field: field.transpose()?, cutoff })
    }

    fn field(&self, name: &str, key: &Key) -> Result<Field> {
        self.fields.get(name).cloned().ok_or_else(|| unknown(key, "field", name, self.fields.keys()))
    }

    fn maps(
        &self,
        [texture, normal_map]: [&Option<String>; 2],
        [tiling, offset]: [Pair; 2],
        bombing: &Option<table::Bombing>,
        sampler: &format::sampler::Sampler,
        key: &Key,
    ) -> Result<Option<Maps>> {
        let layout = match bombing {
            Some(bombing) => bombed(bombing, &key.at("bombing"))?,
            None => Layout::Tiled { tiling: tiling.vector().as_vec2(), offset: offset.vector().as_vec2() },
        };
        if texture.is_none() && normal_map.is_none() {
            key.warn_if(
                true,
                &["tiling", "offset", "bombing", "sampler"],
                "without `texture` or `normal_map`",
            );
            return Ok(None);
        }
        key.warn_if(bombing.is_some(), &["tiling", "offset"], "with `bombing`, which has its own");
        let sampler = textures::sampler(sampler, &key.at("sampler"))?;
        let get = |path: &Option<String>, space, name| {
            path.as_ref().map(|path| self.textures.get(path, space, sampler, &key.at(name))).transpose()
        };
        let (texture, normal_map) = (
            get(texture, ColorSpace::Srgb, "texture")?,
            get(normal_map, ColorSpace::RedGreen, "normal_map")?,
        );
        Ok(Some(Maps { texture, normal_map, layout }))
    }

    fn cover(&self, table: &table::Cover, below: &Surface, key: &Key) -> Result<Cover> {
        let surface = Surface {
            color: table.color.map_or(below.color, |color| color.linear()),
            maps: self.maps(
                [&table.texture, &table.normal_map],
                [table.tiling, table.offset],
                &table.bombing,
                &table.sampler,
                key,
            )?,
            normal_strength: table.normal_strength.map_or(below.normal_strength, |strength| strength.f32()),
            smoothness: table.smoothness.map_or(below.smoothness, |smoothness| smoothness.f32()),
            specular: table.specular.map_or(below.specular, |color| color.linear()),
        };
        Ok(Cover { mask: self.field(key.required("mask", &table.mask)?, &key.at("mask"))?, surface })
    }

    fn paint(&self, table: &table::Paint, key: &Key) -> Result<Paint> {
        let count = table.colors.len();
        if count < 2 {
            return Err(key.at("colors").error("needs at least two colours"));
        }
        let values: Vec<_> = match &table.stops {
            Some(stops) => stops.iter().map(|stop| stop.f32()).collect(),
            None => (0..count).map(|index| index as f32 / (count - 1) as f32).collect(),
        };
        if values.len() != count || !values.is_sorted_by(|a, b| a < b) {
            return Err(key
                .at("stops")
                .error(format!("must be {count} rising numbers, one for each colour")));
        }
        let stops = values.into_iter().zip(table.colors.iter().map(|color| color.linear())).collect();
        Ok(Paint { field: self.field(key.required("field", &table.field)?, &key.at("field"))?, stops })
    }

    fn displace(&self, table: &table::Displace, key: &Key) -> Result<Displace> {
        let field = for_vertices(
            self.field(key.required("field", &table.field)?, &key.at("field"))?,
            &key.at("field"),
        )?;
        Ok(Displace {
            field,
            strength: table.strength.f32(),
            along_normal: table.along == table::Along::Normal,
        })
    }
}

fn state(table: &table::Material, key: &Key) -> State {
    let (fades, cuts) =
        (table.opacity.0 < 1.0 || table.opacity_field.is_some(), table.alpha_cutoff.is_some());
    let blend = match table.blend {
        Some(table::Blend::Add) => Blend::Add,
        Some(table::Blend::Alpha) => Blend::Alpha,
        None if fades && !cuts => Blend::Alpha,
        Some(table::Blend::Replace) | None => Blend::Replace,
    };
    let why = "with blend = \"replace\" and no `alpha_cutoff`";
    key.warn_if(fades && blend == Blend::Replace && !cuts, &["opacity", "opacity_field"], why);
    State {
        cull: match table.cull {
            table::Cull::Back => Cull::Back,
            table::Cull::Front => Cull::Front,
            table::Cull::None => Cull::None,
        },
        depth_test: match table.depth_test {
            table::DepthTest::Less => DepthTest::Less,
            table::DepthTest::LessEqual => DepthTest::LessEqual,
            table::DepthTest::Always => DepthTest::Always,
        },
        depth_write: table.depth_write.unwrap_or(blend == Blend::Replace),
        blend,
        ..State::default()
    }
}

fn for_vertices(field: Field, key: &Key) -> Result<Field> {
    let on_screen = field.leaves().iter().any(|leaf| leaf.space == Space::Screen);
    if on_screen { Err(key.error("a field that lies on the screen cannot move vertices")) } else { Ok(field) }
}

fn cell_lines(table: &format::field::CellLines, key: &Key) -> Result<Paint> {
    let field = fields::placed(fields::voronoi(&table.cells(), table.speed, key)?, table.space, table.scale);
    Ok(Paint { field, stops: vec![(0.0, table.line_color.linear()), (1.0, table.cell_color.linear())] })
}

fn cell_relief(table: &format::field::CellRelief, key: &Key) -> Result<Displace> {
    key.warn_if(table.line_width.is_some(), &["filter"], "on displacement");
    let field = fields::placed(fields::voronoi(&table.cells(), table.speed, key)?, table.space, table.scale);
    let along_normal = table.along == table::Along::Normal;
    Ok(Displace {
        field: for_vertices(field, &key.at("space"))?,
        strength: table.strength.f32(),
        along_normal,
    })
}

fn wave(table: &table::Wave, key: &Key) -> Result<Wave> {
    if table.steepness.0 != 0.0 && table.frequency.0.abs() < 1e-12 {
        return Err(key.at("frequency").error("cannot be 0 on a wave with `steepness`"));
    }
    Ok(Wave {
        amplitude: table.amplitude.f32(),
        frequency: table.frequency.f32(),
        direction: table.direction.unit().as_vec2(),
        phase: Phase { angle: table.phase.0, speed: table.speed.0 },
        steepness: table.steepness.f32(),
    })
}

fn bombed(table: &table::Bombing, key: &Key) -> Result<Layout> {
    let (hex, sine_hash) = (table.method == table::Method::Hex, table.hash == table::BombingHash::Sine);
    if hex && sine_hash {
        return Err(key.at("hash").error("\"sine\" needs method = \"cell\""));
    }
    key.warn_if(hex, &["samples", "average"], "with method = \"hex\"");
    key.warn_if(!hex, &["sharpness"], "with method = \"cell\"");
    let bombing = Bombing {
        method: match hex {
            true => Method::Hex { sharpness: table.sharpness.0 },
            false => Method::Cell { samples: table.samples.0, sine_hash, average: table.average },
        },
        cell_size: table.cell_size.f32(),
        tiling: table.tiling.f32(),
        rotation: table.rotation.f32(),
        offset: table.offset.f32(),
        preserve_variance: table.preserve_variance,
    };
    Ok(if table.space == table::BombingSpace::Uv {
        Layout::BombedInUv(bombing)
    } else {
        Layout::BombedFromAbove(bombing)
    })
}
