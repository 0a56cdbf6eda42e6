//! The keys of a field, and of the two short forms that a material has for Voronoi fields.

use super::material::Along;
use super::sampler::Sampler;
use super::values::*;

pub type Seed = Count<0, { u32::MAX }>;
pub type Period = Count<1, 4096>;

table! {
    /// A value at each point of a surface: `[field.NAME]`. It has exactly one of the first seven keys.
    Field {
        /// An output of Voronoi cells.
        voronoi: Option<Voronoi> = None,
        /// Fractal Perlin noise, which is ½ on average and nearly always in 0..1.
        noise: Option<Noise> = None,
        /// The path of an image whose red channel is read as linear data.
        texture: Option<String> = None,
        /// The dot product of the coordinates with this vector.
        linear: Option<Pair> = None,
        /// The world height.
        height: Option<Height> = None,
        /// The sum of the fields with these names.
        sum: Option<Vec<String>> = None,
        /// The product of the fields with these names.
        product: Option<Vec<String>> = None,
        /// With `texture`: how it is filtered and wrapped.
        sampler: Sampler = Sampler::default(),
        /// The coordinates: mesh UV, world XZ, object XZ, or the picture from its bottom left to (1, 1).
        space: Space = Space::Uv,
        /// Cells, or repeats of a texture, for each unit of the coordinates.
        scale: Scale2 = [1.0; 2],
        /// Scrolling, in cells or repeats for each second.
        speed: Pair = [0.0; 2],
        /// Multiplies the value.
        gain: Real = 1.0,
        /// Is then added to the value.
        bias: Real = 0.0,
    }
}

choice!(Space: Uv = "uv", World = "world", Object = "object", Screen = "screen");

table! {
    /// Octaves of twice the frequency: a field's `noise`.
    Noise {
        /// How many.
        octaves: Count<1, 12> = 4u32,
        /// Each one's amplitude over that of the last.
        roughness: Share = 0.5,
        /// Picks another pattern.
        seed: Seed = 0u32,
        /// After how many cells the pattern repeats.
        period: Option<Period> = None,
    }
}

table! {
    /// saturate((y − level)·gradient): a field's `height`.
    Height {
        /// The world height at which the value is 0.
        level: Real = 0.0,
        /// How fast it rises.
        gradient: Real = 1.0,
    }
}

/// The keys that every Voronoi table has.
pub struct Cells {
    pub hash: Hash,
    pub angle_offset: Real,
    pub metric: Metric,
    pub search: Search,
    pub max_distance: Option<Positive>,
    pub jitter: Share,
    pub weight: Share,
    pub seed: Seed,
    pub period: Option<Period>,
    pub motion: Share,
    pub motion_speed: Real,
    pub output: Output,
    pub squared: bool,
    pub smooth: Option<Positive>,
    pub line_width: Option<Positive>,
    pub pulse: Real,
    pub pulse_speed: Real,
    pub filter: bool,
}

/// Declares a table that has the keys of [`Cells`] after its own. Serde cannot flatten a table and still
/// refuse unknown keys.
macro_rules! cells_table {
    ($(#[$doc:meta])* $name:ident, line_width = $line_width:expr, { $($own:tt)* }) => {
        table! {
            $(#[$doc])*
            $name {
                $($own)*
                /// Which number it gives.
                output: Output = Output::F2MinusF1,
                /// Squares each distance first.
                squared: bool = false,
                /// With `output = "f1"`: rounds the creases where another point is within this much.
                smooth: Option<Positive> = None,
                /// Turns the number into lines: smoothstep(0, line_width, number).
                line_width: Option<Positive> = $line_width,
                /// The width changes by pulse·sin(time·pulse_speed).
                pulse: Real = 0.0,
                /// Radians for each second.
                pulse_speed: Real = 3.0,
                /// Averages lines over each pixel, so that distant ones do not shimmer.
                filter: bool = false,
                /// Where points come from. No two GPUs agree on `"sine"`. `"unity"` is Shader Graph's Voronoi node.
                hash: Hash = Hash::Pcg,
                /// With `hash = "unity"`: the node's Angle Offset.
                angle_offset: Real = 2.0,
                /// With `hash = "pcg"`: picks another pattern.
                seed: Seed = 0u32,
                /// How distance is measured.
                metric: Metric = Metric::Euclidean,
                /// Which squares of the grid are searched.
                search: Search = Search::Exact,
                /// A cap on every distance.
                max_distance: Option<Positive> = None,
                /// From 0, a regular grid, to 1, points anywhere in their squares.
                jitter: Share = 1.0,
                /// Each point's distances grow by a random share of this.
                weight: Share = 0.0,
                /// After how many cells the pattern repeats.
                period: Option<Period> = None,
                /// How far points wander by themselves.
                motion: Share = 0.0,
                /// How fast, in radians for each second.
                motion_speed: Real = 1.0,
            }
        }

        impl $name {
            pub fn cells(&self) -> Cells {
                let Self { hash, angle_offset, metric, search, max_distance, jitter, weight, seed, period, .. } = *self;
                let Self { motion, motion_speed, output, squared, smooth, line_width, pulse, pulse_speed, filter, .. } = *self;
                Cells {
                    hash, angle_offset, metric, search, max_distance, jitter, weight, seed, period,
                    motion, motion_speed, output, squared, smooth, line_width, pulse, pulse_speed, filter,
                }
            }
        }
    };
}

cells_table! {
    /// Cells around one random point in each square of a grid: a field's `voronoi`.
    Voronoi, line_width = None, {}
}

cells_table! {
    /// Lines along Voronoi borders: a material's `voronoi`.
    CellLines, line_width = Positive(0.05), {
        /// The coordinates, as for a field.
        space: Space = Space::Uv,
        /// Cells for each unit of the coordinates.
        scale: Scale2 = [5.0; 2],
        /// Scrolling, in cells for each second.
        speed: Pair = [0.0; 2],
        /// Multiplies the albedo inside cells.
        cell_color: Color = [0.033, 0.214, 0.604],
        /// Multiplies the albedo on lines.
        line_color: Color = [1.0; 3],
    }
}

cells_table! {
    /// Relief from Voronoi cells: a material's `voronoi_displacement`.
    CellRelief, line_width = None, {
        /// The coordinates, as for a field.
        space: Space = Space::World,
        /// Cells for each unit of the coordinates.
        scale: Scale2 = [1.0; 2],
        /// Scrolling, in cells for each second.
        speed: Pair = [0.0; 2],
        /// World units for each unit of the output.
        strength: Real = 0.5,
        /// The direction: world Y or the mesh's normal.
        along: Along = Along::Y,
    }
}

choice!(Hash: Pcg = "pcg", Sine = "sine", Unity = "unity");
choice!(Metric: Euclidean = "euclidean", Manhattan = "manhattan", Chebyshev = "chebyshev");
choice!(Search: Exact = "exact", ThreeByThree = "3x3", TwoByTwo = "2x2");
choice!(Output: F1 = "f1", F2 = "f2", F3 = "f3", F2MinusF1 = "f2-f1", Border = "border", Random = "random",
    CellX = "cell-x", CellY = "cell-y", PointX = "point-x", PointY = "point-y");
