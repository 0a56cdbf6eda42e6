//! The keys of a material.

use super::field::{CellLines, CellRelief};
use super::sampler::Sampler;
use super::values::*;

table! {
    /// A material: `[material.NAME]`.
    Material {
        /// Multiplies the texture.
        color: Color = [1.0; 3],
        /// The path of an sRGB albedo map, or of a scene whose picture is one.
        texture: Option<String> = None,
        /// The path of a +Y normal map. Only red and green are read.
        normal_map: Option<String> = None,
        /// Repeats of both maps for each unit of UV.
        tiling: Pair = [1.0; 2],
        /// Shifts both maps, in repeats.
        offset: Pair = [0.0; 2],
        /// Lays both maps by bombing, in place of `tiling` and `offset`.
        bombing: Option<Bombing> = None,
        /// How both maps are filtered and wrapped.
        sampler: Sampler = Sampler::default(),
        /// Multiplies the albedo and the alpha by a model's vertex colours.
        vertex_colors: bool = false,
        /// Scales the normal map's lean.
        normal_strength: Real = 1.0,
        /// The normal before any map: the mesh's bent by the displacement, the mesh's alone, or the triangle's.
        normals: Normals = Normals::Analytic,
        /// `"unlit"` shows the albedo as it is.
        shading: Shading = Shading::BlinnPhong,
        /// The specular exponent is 2^(10·smoothness + 1).
        smoothness: Share = 0.5,
        /// The colour of highlights.
        specular: Color = [0.1; 3],
        /// A colour that takes over at grazing angles.
        rim: Option<Rim> = None,
        /// Layers of waves.
        wave: Vec<Wave> = [],
        /// `"object"` runs the waves across the object's own XZ and along its own Y, so that they stick to it.
        wave_space: WaveSpace = WaveSpace::World,
        /// The name of a field that multiplies the waves.
        wave_strength: Option<String> = None,
        /// Lines along Voronoi borders: short for one `paint` and its field.
        voronoi: Option<CellLines> = None,
        /// Relief from Voronoi cells: short for one `displace` and its field.
        voronoi_displacement: Option<CellRelief> = None,
        /// Displacements by fields.
        displace: Vec<Displace> = [],
        /// Colours from fields, which multiply the albedo.
        paint: Vec<Paint> = [],
        /// Colours from fields, which are added after lighting.
        glow: Vec<Paint> = [],
        /// A second surface, blended in by a field.
        cover: Option<Cover> = None,
        /// Multiplies the texture's alpha, to give the surface's.
        opacity: Share = 1.0,
        /// The name of a field that multiplies it too.
        opacity_field: Option<String> = None,
        /// Cuts out the pixels whose alpha is below this.
        alpha_cutoff: Option<Share> = None,
        /// How colour joins what is behind. By default `"alpha"` with an opacity and no cutoff, else `"replace"`.
        blend: Option<Blend> = None,
        /// Which faces are left out. Back faces are lit as the other side of a thin sheet.
        cull: Cull = Cull::Back,
        /// When a sample passes.
        depth_test: DepthTest = DepthTest::Less,
        /// Whether it hides what is drawn later. By default it does, unless it blends.
        depth_write: Option<bool> = None,
    }
}

choice!(Blend: Replace = "replace", Alpha = "alpha", Add = "add");
choice!(Cull: Back = "back", Front = "front", None = "none");
choice!(DepthTest: Less = "less", LessEqual = "less-equal", Always = "always");

choice!(Normals: Analytic = "analytic", Mesh = "mesh", Derivative = "derivative");
choice!(Shading: BlinnPhong = "blinn-phong", Unlit = "unlit");
choice!(WaveSpace: World = "world", Object = "object");

table! {
    /// One layer of waves: an item of a material's `wave`.
    Wave {
        /// The height of a crest.
        amplitude: Real = 0.5,
        /// Radians for each unit of distance.
        frequency: Real = 1.0,
        /// Radians for each second. Crests move against `direction` when it is positive.
        speed: Real = 1.0,
        /// The direction across the crests, as x and z.
        direction: Heading = [1.0, 0.0],
        /// Radians at the origin and at time 0.
        phase: Real = 0.0,
        /// Gerstner's pull towards the crests. They are sharp where all layers add up to 1.
        steepness: Share = 0.0,
    }
}

table! {
    /// Randomly shifted and turned copies of the maps: a material's `bombing`.
    Bombing {
        /// `"hex"` is seamless. `"cell"` is the commonly published form, with seams and no mipmaps.
        method: Method = Method::Hex,
        /// The coordinates: world XZ or the mesh's UV.
        space: BombingSpace = BombingSpace::World,
        /// The width of a cell.
        cell_size: Positive = 1.0,
        /// Repeats of the maps across a cell.
        tiling: Real = 1.0,
        /// The largest random turn, in whole turns.
        rotation: Real = 0.5,
        /// The width of the range of random shifts, in repeats.
        offset: Real = 0.3,
        /// Restores the contrast that blending takes away.
        preserve_variance: bool = false,
        /// Hex only: the power to which weights are raised.
        sharpness: Count<1, 1000> = 7u32,
        /// Cell only: `"sine"` is the published hash, which no two GPUs agree on.
        hash: BombingHash = BombingHash::Pcg,
        /// Cell only: taps for each cell.
        samples: Count<1, 64> = 3u32,
        /// Cell only: gives all taps the same weight.
        average: bool = false,
    }
}

choice!(Method: Hex = "hex", Cell = "cell");
choice!(BombingSpace: World = "world", Uv = "uv");
choice!(BombingHash: Pcg = "pcg", Sine = "sine");

table! {
    /// Blends the diffuse light towards a colour by (1 − n·V)^power: a material's `rim`.
    Rim {
        /// The colour at grazing angles.
        color: Color = [1.0; 3],
        /// More keeps it nearer to the silhouette.
        power: Positive = 5.0,
    }
}

table! {
    /// Moves vertices by a field: an item of a material's `displace`.
    Displace {
        /// The name of the field. Required.
        field: Option<String> = None,
        /// World units for each unit of its value.
        strength: Real = 1.0,
        /// The direction: world Y or the mesh's normal.
        along: Along = Along::Y,
    }
}

choice!(Along: Y = "y", Normal = "normal");

table! {
    /// A colour that a field picks from a ramp: an item of a material's `paint` or `glow`.
    Paint {
        /// The name of the field. Required.
        field: Option<String> = None,
        /// The ramp's colours, at least two. They are blended in linear light, and held beyond the ends.
        colors: Vec<Color> = [Color([0.0; 3]), Color([1.0; 3])],
        /// The value at each colour, rising. By default evenly from 0 to 1.
        stops: Option<Vec<Real>> = None,
    }
}

table! {
    /// A second surface: a material's `cover`. Without `texture` or `normal_map`, it shares the material's maps.
    Cover {
        /// The name of a field: the cover is absent from 0 down and whole from 1 up. Required.
        mask: Option<String> = None,
        /// By default the material's. Its `paint` does not apply.
        color: Option<Color> = None,
        /// The path of its own albedo map.
        texture: Option<String> = None,
        /// The path of its own normal map.
        normal_map: Option<String> = None,
        /// Repeats of its own maps for each unit of UV.
        tiling: Pair = [1.0; 2],
        /// Shifts its own maps.
        offset: Pair = [0.0; 2],
        /// Lays its own maps by bombing.
        bombing: Option<Bombing> = None,
        /// How its own maps are filtered and wrapped.
        sampler: Sampler = Sampler::default(),
        /// By default the material's.
        normal_strength: Option<Real> = None,
        /// By default the material's.
        smoothness: Option<Share> = None,
        /// By default the material's.
        specular: Option<Color> = None,
    }
}
