//! Fields, and the Voronoi cells in them.

use super::format::field as table;
use super::format::values::{Pair, Scale2};
use super::textures::{self, Textures};
use super::{Key, each, format, unknown};
use crate::effects::noise::Noise;
use crate::effects::time::{Phase, Scroll};
use crate::effects::voronoi::{Hash, Lines, Metric, Output, Search, Voronoi};
use crate::material::{Field, Source, Space, VoronoiSource};
use crate::{ColorSpace, Result, Wrap};
use std::collections::BTreeMap;

pub type Fields = BTreeMap<String, Field>;

/// The most fields that a sum or product may stand for, and the deepest that they may be nested.
const MOST_PARTS: usize = 64;
const SOURCES: [&str; 7] = ["voronoi", "noise", "texture", "linear", "height", "sum", "product"];

/// Builds every `[field.NAME]`.
pub fn named(file: &format::Scene, key: &Key, textures: &Textures) -> Result<Fields> {
    let mut builder = Builder { tables: &file.field, key, textures, built: Fields::new(), open: Vec::new() };
    file.field.keys().try_for_each(|name| builder.field(name, key).map(drop))?;
    Ok(builder.built)
}

struct Builder<'a, 'k> {
    tables: &'a BTreeMap<String, table::Field>,
    key: &'a Key<'k>,
    textures: &'a Textures,
    built: Fields,
    /// The sums and products that are being built, outermost first.
    open: Vec<String>,
}

impl Builder<'_, '_> {
    fn field(&mut self, name: &str, used_at: &Key) -> Result<Field> {
        if let Some(field) = self.built.get(name) {
            return Ok(field.clone());
        }
        let table =
            self.tables.get(name).ok_or_else(|| unknown(used_at, "field", name, self.tables.keys()))?;
        if self.open.iter().any(|open| open == name) {
            return Err(used_at.error(format!("`{name}` would be a part of itself")));
        }
        let key = self.key.at(name);
        self.open.push(name.to_owned());
        let source = self.source(table, &key)?;
        self.open.pop();
        let field = Field {
            gain: table.gain.f32(),
            bias: table.bias.f32(),
            ..placed(source, table.space, table.scale)
        };
        self.built.insert(name.to_owned(), field.clone());
        Ok(field)
    }

    fn source(&mut self, table: &table::Field, key: &Key) -> Result<Source> {
        if SOURCES.iter().filter(|source| key.has(source)).count() != 1 {
            return Err(key.error(format!("needs exactly one of {}", SOURCES.join(", "))));
        }
        let scroll = Scroll::new(table.speed.vector());
        key.warn_if(table.texture.is_none(), &["sampler"], "without `texture`");
        if let Some(cells) = &table.voronoi {
            return voronoi(&cells.cells(), table.speed, &key.at("voronoi"));
        } else if let Some(table::Noise { octaves, roughness, seed, period }) = table.noise {
            let (octaves, roughness, seed, period) =
                (octaves.0, roughness.f32(), seed.0, period.map(|period| period.0));
            return Ok(Source::Noise(Noise { octaves, roughness, seed, period, scroll }));
        } else if let Some(path) = &table.texture {
            let sampler = textures::sampler(&table.sampler, &key.at("sampler"))?;
            key.at("sampler").forbid(&["anisotropy"], "is not for fields")?;
            if sampler
                .wrap
                .iter()
                .zip(table.speed.0)
                .any(|(&wrap, speed)| wrap != Wrap::Repeat && speed != 0.0)
            {
                return Err(key.at("speed").error("can scroll only a texture that repeats"));
            }
            return Ok(Source::Texture(
                self.textures.get(path, ColorSpace::RedGreen, sampler, &key.at("texture"))?,
                scroll,
            ));
        }
        key.warn_if(true, &["speed"], "on this kind of field");
        if let Some(direction) = table.linear {
            return Ok(Source::Linear(direction.vector().as_vec2()));
        }
        key.warn_if(true, &["space", "scale"], "on this kind of field");
        match (&table.height, &table.sum) {
            (Some(height), _) => {
                Ok(Source::Height { level: height.level.f32(), gradient: height.gradient.f32() })
            }
            (_, Some(names)) => self.parts(names, &key.at("sum")).map(Source::Sum),
            _ => {
                self.parts(key.required("product", &table.product)?, &key.at("product")).map(Source::Product)
            }
        }
    }

    fn parts(&mut self, names: &[String], key: &Key) -> Result<Vec<Field>> {
        let too_many = || key.error(format!("must stand for 1 to {MOST_PARTS} fields in all"));
        if !(1..=MOST_PARTS).contains(&names.len()) || self.open.len() > MOST_PARTS {
            return Err(too_many());
        }
        let parts = each(names, key, |name, key| self.field(name, key))?;
        if count(&parts) > MOST_PARTS { Err(too_many()) } else { Ok(parts) }
    }
}

fn count(fields: &[Field]) -> usize {
    let within = |field: &Field| match &field.source {
        Source::Sum(parts) | Source::Product(parts) => count(parts),
        _ => 0,
    };
    fields.len() + fields.iter().map(within).sum::<usize>()
}

pub fn placed(source: Source, space: table::Space, scale: Scale2) -> Field {
    let space = match space {
        table::Space::Uv => Space::Uv,
        table::Space::World => Space::World,
        table::Space::Object => Space::Object,
        table::Space::Screen => Space::Screen,
    };
    Field::new(source, space, scale.vector().as_vec2())
}

pub fn voronoi(table: &table::Cells, speed: Pair, key: &Key) -> Result<Source> {
    key.warn_if(table.hash != table::Hash::Unity, &["angle_offset"], "without hash = \"unity\"");
    key.warn_if(table.hash != table::Hash::Pcg, &["seed"], "without hash = \"pcg\"");
    key.warn_if(table.motion.0 == 0.0, &["motion_speed"], "without `motion`");
    let cells = Voronoi {
        hash: match table.hash {
            table::Hash::Pcg => Hash::Pcg,
            table::Hash::Sine => Hash::Sine,
            table::Hash::Unity => Hash::Unity { angle_offset: table.angle_offset.f32() },
        },
        metric: match table.metric {
            table::Metric::Euclidean => Metric::Euclidean,
            table::Metric::Manhattan => Metric::Manhattan,
            table::Metric::Chebyshev => Metric::Chebyshev,
        },
        search: match table.search {
            table::Search::Exact => Search::Exact,
            table::Search::ThreeByThree => Search::ThreeByThree,
            table::Search::TwoByTwo => Search::TwoByTwo,
        },
        max_distance: table.max_distance.map_or(f32::INFINITY, |distance| distance.f32()),
        jitter: table.jitter.f32(),
        weight: table.weight.f32(),
        seed: table.seed.0,
        period: table.period.map(|period| period.0),
        motion: table.motion.f32(),
        motion_phase: Phase { angle: 0.0, speed: table.motion_speed.0 },
        scroll: Scroll::new(speed.vector()),
    };
    let (output, lines, squared) = (output(table, key)?, lines(table, key)?, table.squared);
    let filter = lines.filter(|_| table.filter).map(|lines| lines.mean(&cells, output, squared));
    Ok(Source::Voronoi(VoronoiSource { cells, output, squared, lines, filter }))
}

fn output(table: &table::Cells, key: &Key) -> Result<Output> {
    use table::Output::*;
    key.warn_if(table.output != F1, &["smooth"], "without output = \"f1\"");
    key.warn_if(
        !matches!(table.output, F1 | F2 | F3 | F2MinusF1 | Border),
        &["squared", "max_distance"],
        "on this output",
    );
    Ok(match table.output {
        F1 => table.smooth.map_or(Output::F1, |width| Output::SmoothF1(width.f32())),
        F2 => Output::F2,
        F3 => Output::F3,
        F2MinusF1 => Output::F2MinusF1,
        Border if table.metric == table::Metric::Euclidean && table.weight.0 == 0.0 => Output::Border,
        Border => {
            return Err(key
                .at("output")
                .error("\"border\" needs the Euclidean metric and no `weight`; use \"f2-f1\""));
        }
        Random => Output::Random,
        CellX => Output::CellX,
        CellY => Output::CellY,
        PointX => Output::PointX,
        PointY => Output::PointY,
    })
}

fn lines(table: &table::Cells, key: &Key) -> Result<Option<Lines>> {
    key.warn_if(table.line_width.is_none(), &["pulse", "filter"], "without `line_width`");
    key.warn_if(table.pulse.0 == 0.0, &["pulse_speed"], "without `pulse`");
    let Some(width) = table.line_width else { return Ok(None) };
    if table.pulse.f32().abs() >= width.f32() {
        return Err(key.at("pulse").error(format!("must be less than `line_width`, which is {}", width.0)));
    }
    let pulse_phase = Phase { angle: 0.0, speed: table.pulse_speed.0 };
    Ok(Some(Lines { width: width.f32(), pulse: table.pulse.f32(), pulse_phase }))
}
