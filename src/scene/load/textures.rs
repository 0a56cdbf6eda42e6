//! Loads all of a scene's textures at once, each file once for each colour space.

use super::{Folder, Key, format};
use crate::{ColorSpace, Error, Result, Sampler, Texture, Wrap};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A failure is kept until the key that asks for the texture is known.
pub struct Textures(BTreeMap<(String, ColorSpace), std::result::Result<Arc<Texture>, Error>>);

impl Textures {
    pub fn load(file: &format::Scene, folder: &Folder) -> Self {
        let own = file.material.values().map(|material| (&material.texture, &material.normal_map));
        let covers = file
            .material
            .values()
            .flat_map(|material| &material.cover)
            .map(|cover| (&cover.texture, &cover.normal_map));
        let maps = own
            .chain(covers)
            .flat_map(|(color, normal)| [(color, ColorSpace::Srgb), (normal, ColorSpace::RedGreen)]);
        let all = maps.chain(file.field.values().map(|field| (&field.texture, ColorSpace::RedGreen)));
        let wanted: BTreeSet<_> = all.filter_map(|(path, space)| Some((path.clone()?, space))).collect();
        let loaded = wanted.into_par_iter().map(|(path, space)| {
            let texture = folder.texture(&path, space).map(Arc::new);
            ((path, space), texture)
        });
        Self(loaded.collect())
    }

    pub fn get(&self, path: &str, space: ColorSpace, sampler: Sampler, key: &Key) -> Result<Arc<Texture>> {
        let texture = self.0[&(path.to_owned(), space)].as_ref().map_err(|cause| key.error(cause))?;
        Ok(if *texture.sampler() == sampler {
            texture.clone()
        } else {
            Arc::new(texture.with_sampler(sampler))
        })
    }
}

pub fn sampler(table: &format::sampler::Sampler, key: &Key) -> Result<Sampler> {
    use format::sampler as keys;
    let filters = match table.filter {
        keys::Filter::Nearest => Sampler::NEAREST,
        keys::Filter::Bilinear => Sampler::BILINEAR,
        keys::Filter::Trilinear => Sampler::TRILINEAR,
    };
    if table.anisotropy.0 > 1 && (filters != Sampler::TRILINEAR || table.level.is_some()) {
        return Err(key.at("anisotropy").error("needs filter = \"trilinear\", and no `level`"));
    }
    for (name, value, least) in
        [("bias", table.bias, -15.0), ("level", table.level.unwrap_or(0.0.into()), 0.0)]
    {
        if !(least..=15.0).contains(&value.0) {
            return Err(key.at(name).error(format!("must be from {least} to 15")));
        }
    }
    key.warn_if(table.level.is_some(), &["bias"], "with `level`");
    let wrap = [table.wrap, table.wrap_v.unwrap_or(table.wrap)].map(|wrap| match wrap {
        keys::Wrap::Repeat => Wrap::Repeat,
        keys::Wrap::Clamp => Wrap::Clamp,
        keys::Wrap::Mirror => Wrap::Mirror,
    });
    let levels = table.level.map_or(filters.levels, |level| [level.f32(); 2]);
    Ok(Sampler { wrap, anisotropy: table.anisotropy.0 as u8, bias: table.bias.f32(), levels, ..filters })
}
