//! The three languages, and the include files in each.

use super::wgsl;
use crate::{Error, Result};
use serde::{Deserialize, Serialize};

macro_rules! sources {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../ports/hlsl/", $name, ".hlsl")))),*] };
}

/// The shared source of each effect. Each needs only those before it.
pub const EFFECTS: [(&str, &str); 9] =
    sources!["math", "hash", "noise", "waves", "normals", "lighting", "voronoi", "voronoi_output", "bombing"];
pub const GLSL_PRELUDE: &str = include_str!("../../../ports/glsl/prelude.glsl");

/// A shading language.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    /// The entry points are `vertex_main` and `fragment_main`.
    #[default]
    Wgsl,
    /// GLSL 4.50 for Vulkan. One file is compiled twice, with `VERTEX` or `FRAGMENT` defined.
    Glsl,
    /// Shader model 5. The entry points are `vertex_main` and `fragment_main`.
    Hlsl,
}

impl Language {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Wgsl, Self::Glsl, Self::Hlsl];

    /// Its name in lower case, which is also its files' extension.
    pub fn name(self) -> &'static str {
        match self {
            Self::Wgsl => "wgsl",
            Self::Glsl => "glsl",
            Self::Hlsl => "hlsl",
        }
    }

    /// The effects' include files, in an order in which they can be pasted: a path, and its text.
    pub fn includes(self) -> Vec<(String, String)> {
        let folder = if self == Self::Wgsl { "wgsl" } else { "hlsl" };
        let effects =
            EFFECTS.map(|(name, source)| (format!("ports/{folder}/{name}.{folder}"), self.spell(source)));
        let prelude = (self == Self::Glsl).then(|| ("ports/glsl/prelude.glsl".into(), GLSL_PRELUDE.into()));
        prelude.into_iter().chain(effects).collect()
    }

    /// Shared source in this language. GLSL reads it as it is, behind its prelude.
    pub(super) fn spell(self, source: &str) -> String {
        if self == Self::Wgsl { wgsl::translate(source) } else { source.to_owned() }
    }
}

impl std::str::FromStr for Language {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|language| language.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::Invalid(format!("the language must be wgsl, glsl or hlsl, not `{name}`")))
    }
}
