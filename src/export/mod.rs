//! All that a GPU needs to draw a scene's frame: as data in a [`Port`], or as files from [`write()`].
//!
//! ```
//! use goldrast::Scene;
//! use goldrast::export::{Language, Port};
//!
//! let scene = Scene::parse("object = [{ mesh = { shape = 'sphere' } }]", ".")?;
//! let port = Port::new(&scene, Language::Hlsl)?;
//! assert!(port.materials[0].shader.contains("blinn_phong"));
//! # Ok::<(), goldrast::Error>(())
//! ```

mod dds;
mod files;
mod folder;
mod gather;
mod glb;
mod names;
mod port;
pub(crate) mod shader;

pub use crate::texture::{MipFormat, Mips};
pub use files::write;
pub use port::{Instance, Port, PortDraw, PortMaterial, PortState, PortTexture};
pub use shader::Language;

/// Where an item is in a short list, to which it is added if it is new.
fn index_of<T>(list: &mut Vec<T>, item: T, same: impl Fn(&T, &T) -> bool) -> usize {
    list.iter().position(|other| same(other, &item)).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

/// FNV-1a. Unlike the standard library's hash, it is the same in every build.
fn fingerprint(bytes: &[u8]) -> String {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", bytes.iter().fold(0xcbf2_9ce4_8422_2325, step))
}
