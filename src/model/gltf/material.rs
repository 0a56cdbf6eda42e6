//! Metallic-roughness materials, as near as Blinn-Phong comes to them.

use super::container::Container;
use super::valid;
use crate::material::{Layout, Maps, Material};
use crate::model::surface::{self, SPACES};
use crate::model::{Model, Parsed};
use crate::{Cull, Filter, Sampler, Wrap, file};
use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{MagFilter, MinFilter, WrappingMode};
use gltf::json::{self, Index};
use image::DynamicImage;
use std::sync::Arc;

/// What a surface that is not metal reflects head-on.
const REFLECTANCE: f32 = 0.04;

/// Which UVs a texture is read at.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Coordinates {
    pub set: u32,
    transform: Affine2,
}

#[derive(Default, serde::Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TextureTransform {
    offset: [f32; 2],
    rotation: f32,
    scale: Option<[f32; 2]>,
    tex_coord: Option<u32>,
}

impl Coordinates {
    fn new(set: u32, extensions: Option<&serde_json::Map<String, serde_json::Value>>) -> Parsed<Self> {
        let given = extensions.and_then(|extensions| extensions.get("KHR_texture_transform"));
        let TextureTransform { offset, rotation, scale, tex_coord } = given
            .map_or(Ok(Default::default()), serde::Deserialize::deserialize)
            .map_err(|cause| format!("KHR_texture_transform: {cause}"))?;
        let transform = Affine2::from_scale_angle_translation(
            scale.map_or(Vec2::ONE, Vec2::from),
            -rotation,
            offset.into(),
        );
        Ok(Self { set: tex_coord.unwrap_or(set), transform })
    }

    /// glTF's v runs down the image, and ours up.
    pub fn apply(self, uv: Vec2) -> Vec2 {
        let uv = self.transform.transform_point2(uv);
        Vec2::new(uv.x, 1.0 - uv.y)
    }
}

/// A material whose images are yet to be read.
#[derive(Default)]
pub struct Plan {
    name: String,
    material: Material,
    /// The image and sampler of the albedo map and of the normal map.
    maps: [Option<(usize, Sampler)>; 2],
    pub coordinates: Coordinates,
}

impl Plan {
    pub fn new(container: &Container, json: &json::Material, model: &mut Model) -> Parsed<Self> {
        let (pbr, normal) = (&json.pbr_metallic_roughness, json.normal_texture.as_ref());
        let base = pbr.base_color_texture.as_ref();
        let uses = [
            base.map(|map| (map.index, map.tex_coord, map.extensions.as_ref().map(|more| &more.others))),
            normal.map(|map| (map.index, map.tex_coord, map.extensions.as_ref().map(|more| &more.others))),
        ];
        let mut plan = Self {
            name: json.name.clone().unwrap_or_default(),
            material: material(json)?,
            ..Self::default()
        };
        for (slot, (texture, set, extensions)) in
            uses.into_iter().enumerate().filter_map(|(slot, map)| Some((slot, map?)))
        {
            let coordinates = Coordinates::new(set, extensions)?;
            // A mesh has one set of UVs.
            if plan.maps[0].is_some() && coordinates != plan.coordinates {
                model.ignore([(true, "normal maps with UVs of their own")]);
            } else {
                (plan.maps[slot], plan.coordinates) = (map(container, texture)?, coordinates);
            }
        }
        let (lit, is_mapped) = (!plan.material.unlit, pbr.metallic_roughness_texture.is_some());
        model.ignore([
            (lit && pbr.metallic_factor.0 > 0.0, "metalness"),
            (lit && is_mapped, "roughness maps"),
            (lit && json.occlusion_texture.is_some(), "occlusion maps"),
            (lit && json.emissive_factor.0 != [0.0; 3], "emission"),
        ]);
        Ok(plan)
    }

    /// Reads the images that the plans need, and makes their materials.
    pub fn finish(container: &Container, plans: &[Self]) -> Parsed<Vec<(String, Material)>> {
        let maps = plans.iter().flat_map(|plan| plan.maps.iter().zip(SPACES));
        let wanted = maps.filter_map(|(map, space)| Some((map.as_ref()?.0, space)));
        let textures = surface::load_textures(wanted, |&(index, space)| {
            let image = image(container, &container.root.images[index]);
            image
                .and_then(|image| surface::texture(image, space))
                .map_err(|cause| format!("image {index}: {cause}"))
        })?;
        let finished = plans.iter().map(|plan| {
            let [texture, normal_map] = [0, 1].map(|slot| {
                plan.maps[slot]
                    .map(|(image, sampler)| Arc::new(textures[&(image, SPACES[slot])].with_sampler(sampler)))
            });
            let (mut material, layout) =
                (plan.material.clone(), Layout::Tiled { tiling: Vec2::ONE, offset: Vec2::ZERO });
            material.surface.maps = (plan.maps != [None; 2]).then_some(Maps { texture, normal_map, layout });
            (plan.name.clone(), material)
        });
        Ok(finished.collect())
    }
}

fn material(json: &json::Material) -> Parsed<Material> {
    let (mut material, pbr) = (Material::default(), &json.pbr_metallic_roughness);
    let color = Vec4::from(pbr.base_color_factor.0).saturate();
    // The factor scales a map that is not read, for which a middling value stands.
    let roughness = pbr.roughness_factor.0 * if pbr.metallic_roughness_texture.is_some() { 0.6 } else { 1.0 };
    // The Blinn-Phong lobe with the width and the height of GGX's.
    let alpha = roughness * roughness;
    let exponent = (2.0 / (alpha * alpha) - 2.0).clamp(2.0, 2048.0);
    material.surface.color = color.truncate();
    material.surface.smoothness = surface::smoothness(exponent);
    material.surface.specular = Vec3::splat((REFLECTANCE * (exponent + 2.0) / 8.0).min(1.0));
    material.surface.normal_strength = json.normal_texture.as_ref().map_or(1.0, |map| map.scale);
    material.unlit =
        json.extensions.as_ref().is_some_and(|more| more.others.contains_key("KHR_materials_unlit"));
    material.state.cull = if json.double_sided { Cull::None } else { Cull::Back };
    material.alpha.opacity = color.w;
    match valid(&json.alpha_mode, "alphaMode")? {
        AlphaMode::Opaque => material.alpha.opacity = 1.0,
        AlphaMode::Mask => material.alpha.cutoff = Some(json.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0)),
        AlphaMode::Blend => surface::make_blend(&mut material),
    }
    Ok(material)
}

/// A texture's image and sampler. `None` if only an extension gives it an image.
fn map(container: &Container, index: Index<json::Texture>) -> Parsed<Option<(usize, Sampler)>> {
    let texture = container.get("texture", index)?;
    if texture.source.value() == u32::MAX as usize {
        return Ok(None);
    }
    container.get("image", texture.source)?;
    let sampler = texture.sampler.map(|index| sampler(container.get("sampler", index)?)).transpose()?;
    Ok(Some((texture.source.value(), sampler.unwrap_or_default())))
}

fn sampler(json: &json::texture::Sampler) -> Parsed<Sampler> {
    let magnify = match json.mag_filter.as_ref().map(|filter| valid(filter, "magFilter")).transpose()? {
        Some(MagFilter::Nearest) => Filter::Nearest,
        Some(MagFilter::Linear) | None => Filter::Linear,
    };
    let minifying = match json.min_filter.as_ref().map(|filter| valid(filter, "minFilter")).transpose()? {
        Some(MinFilter::Nearest) => Sampler::NEAREST.without_mips(),
        Some(MinFilter::Linear) => Sampler::BILINEAR.without_mips(),
        Some(MinFilter::NearestMipmapNearest) => Sampler::NEAREST,
        Some(MinFilter::LinearMipmapNearest) => Sampler::BILINEAR,
        Some(MinFilter::NearestMipmapLinear) => Sampler { mip: Filter::Linear, ..Sampler::NEAREST },
        Some(MinFilter::LinearMipmapLinear) | None => Sampler::TRILINEAR,
    };
    let wrap = [valid(&json.wrap_s, "wrapS")?, valid(&json.wrap_t, "wrapT")?].map(|mode| match mode {
        WrappingMode::Repeat => Wrap::Repeat,
        WrappingMode::ClampToEdge => Wrap::Clamp,
        WrappingMode::MirroredRepeat => Wrap::Mirror,
    });
    Ok(Sampler { magnify, wrap, ..minifying })
}

fn image(container: &Container, json: &json::Image) -> Parsed<DynamicImage> {
    let (bytes, name) = match (&json.uri, json.buffer_view) {
        (Some(uri), _) => container.fetch(uri)?,
        (None, Some(view)) => (container.view(view)?.into(), format!("buffer view {view}").into()),
        (None, None) => return Err("has no uri and no bufferView".to_owned()),
    };
    file::decode_bytes(&bytes, &name).map_err(|cause| cause.to_string())
}
