//! Reading textures: what is bound for it, and the bias that not every API's samplers have.

use super::Language;
use super::code::{Code, Stage};
use crate::export::index_of;
use crate::{Filter, Sampler, Texture};
use std::sync::Arc;

/// How a sample finds its mip level.
#[derive(Clone, Copy)]
pub enum Mip<'a> {
    Implicit,
    Level(&'a str),
    Gradients(&'a str, &'a str),
}

impl Code {
    /// The constant that holds a texture's size.
    pub fn size(&mut self, texture: &Arc<Texture>) -> String {
        let name = self.texture(texture);
        self.constant(&name, "size", texture.size())
    }

    /// An expression that samples a texture.
    pub fn sample(&mut self, texture: &Arc<Texture>, uv: &str, mip: Mip) -> String {
        let (name, sampler) = (self.texture(texture), self.sampler(texture.sampler(), mip));
        let (method, glsl_method, extra) = match mip {
            Mip::Implicit => match self.bias(texture) {
                Some(bias) => ("Bias", "", format!(", {bias}")),
                None => ("", "", String::new()),
            },
            Mip::Level(level) => ("Level", "Lod", format!(", {level}")),
            Mip::Gradients(across, down) => {
                let [across, down] = [across, down].map(|gradient| self.biased(texture, gradient));
                ("Grad", "Grad", format!(", {across}, {down}"))
            }
        };
        match self.language {
            Language::Wgsl => format!("textureSample{method}({name}, {sampler}, {uv}{extra})"),
            Language::Glsl => format!("texture{glsl_method}(sampler2D({name}, {sampler}), {uv}{extra})"),
            Language::Hlsl => format!("{name}.Sample{method}({sampler}, {uv}{extra})"),
        }
    }

    /// An expression for the mip level of one tap with these gradients, which is also noted.
    pub fn mip_level(&mut self, texture: &Arc<Texture>, gradients: &str) -> String {
        format!("mip_level({}, {})", self.size(texture), self.biased(texture, gradients))
    }

    /// An expression for the gradients that each tap of a texture's anisotropic filter is left with.
    pub fn per_tap(&mut self, texture: &Arc<Texture>, gradients: &str) -> String {
        let most = texture.sampler().anisotropy.min(Sampler::MAX_ANISOTROPY);
        if most <= 1 {
            return gradients.to_owned();
        }
        self.define(Stage::Fragment, include_str!("anisotropy.hlsl"));
        format!("gradients_per_tap({}, {gradients}, {most}.0)", self.size(texture))
    }

    fn biased(&mut self, texture: &Texture, gradients: &str) -> String {
        self.bias(texture).map_or(gradients.to_owned(), |bias| format!("{gradients} * exp2({bias})"))
    }

    fn bias(&mut self, texture: &Texture) -> Option<String> {
        let bias = Some(texture.sampler().bias).filter(|&bias| bias != 0.0)?;
        let number = index_of(&mut self.biases, bias, PartialEq::eq);
        Some(self.constant("mip", &format!("bias{number}"), bias))
    }

    fn texture(&mut self, texture: &Arc<Texture>) -> String {
        format!(
            "map{}",
            index_of(&mut self.textures, texture.clone(), |a, b| a.texel_address() == b.texel_address())
        )
    }

    fn sampler(&mut self, sampler: &Sampler, mip: Mip) -> String {
        // An explicit level has no footprint to stretch, and APIs stretch only linear filters.
        let stretches = !matches!(mip, Mip::Level(_))
            && [sampler.magnify, sampler.minify, sampler.mip] == [Filter::Linear; 3];
        let most = if stretches { Sampler::MAX_ANISOTROPY } else { 1 };
        match (Sampler { anisotropy: sampler.anisotropy.clamp(1, most), bias: 0.0, ..*sampler }) {
            bound if bound == Sampler::TRILINEAR => "trilinear".into(),
            bound => format!("filter{}", index_of(&mut self.samplers, bound, PartialEq::eq)),
        }
    }
}
