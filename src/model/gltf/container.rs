//! A glTF or GLB file's JSON, and the bytes that it points to.

use crate::model::{Files, Parsed};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf::json::root::Get;
use gltf::json::{Index, Root, buffer::View};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The extensions that are drawn as they say.
pub const EXTENSIONS: [&str; 3] = ["KHR_materials_unlit", "KHR_mesh_quantization", "KHR_texture_transform"];

pub struct Container<'a> {
    pub root: Root,
    /// Those with the same URI share their bytes.
    buffers: Vec<Arc<Cow<'a, [u8]>>>,
    folder: &'a Path,
    files: &'a Files,
}

/// What decides whether the rest can be read.
#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a glTF object")]
struct Header {
    asset: gltf::json::Asset,
    #[serde(default)]
    extensions_required: Vec<String>,
}

impl<'a> Container<'a> {
    pub fn open(bytes: &'a [u8], folder: &'a Path, files: &'a Files) -> Parsed<Self> {
        let (json, mut binary) = split(bytes)?;
        let json = crate::file::without_bom(&json);
        let Header { asset, extensions_required } = parse(json)?;
        if !asset.version.starts_with("2.") {
            return Err(format!("is glTF {:.20}, and only 2 is read", asset.version));
        }
        if let Some(name) = extensions_required.iter().find(|name| !EXTENSIONS.contains(&name.as_str())) {
            return Err(format!("requires the extension {name}, which is not supported; export it without"));
        }
        let mut container = Self { root: parse(json)?, buffers: Vec::new(), folder, files };
        let mut fetched = BTreeMap::new();
        for (index, buffer) in container.root.buffers.iter().enumerate() {
            if !fetched.contains_key(&buffer.uri) {
                let chunk = || {
                    binary.take().map(|bytes| (bytes, "the binary chunk".into())).ok_or("has no uri".into())
                };
                let bytes = buffer.uri.as_ref().map_or_else(chunk, |uri| container.fetch(uri));
                let (bytes, name) = bytes.map_err(|cause| format!("buffer {index}: {cause}"))?;
                fetched.insert(&buffer.uri, (Arc::new(bytes), name));
            }
            let (bytes, name) = &fetched[&buffer.uri];
            let (name, has, needs) = (name.display(), bytes.len() as u64, buffer.byte_length.0);
            if has < needs {
                return Err(format!("buffer {index}: {name} is truncated: it has {has} of {needs} bytes"));
            }
            container.buffers.push(bytes.clone());
        }
        Ok(container)
    }

    /// What an index points to. `kind` names it in the error.
    pub fn get<T>(&self, kind: &str, index: Index<T>) -> Parsed<&T>
    where
        Root: Get<T>,
    {
        self.root.get(index).ok_or_else(|| format!("{kind} {index} is out of range"))
    }

    pub fn view(&self, index: Index<View>) -> Parsed<&[u8]> {
        let view = self.get("buffer view", index)?;
        self.get("buffer", view.buffer)?;
        let start = view.byte_offset.map_or(0, |offset| offset.0);
        slice(&self.buffers[view.buffer.value()], start, view.byte_length.0)
            .ok_or_else(|| format!("buffer view {index} runs past the end of its buffer"))
    }

    /// The bytes of a data URI or a local file, and their name.
    pub fn fetch(&self, uri: &str) -> Parsed<(Cow<'static, [u8]>, PathBuf)> {
        if let Some(data) = uri.strip_prefix("data:") {
            let (_, text) = data.split_once(";base64,").ok_or("the data URI is not base64")?;
            let bytes = STANDARD_NO_PAD.decode(text.trim_end_matches('='));
            let bytes = bytes.map_err(|cause| format!("the data URI is not base64: {cause}"))?;
            return Ok((bytes.into(), "the data URI".into()));
        }
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        let read = self.files.find(self.folder, &name).and_then(|path| Ok((self.files.read(&path)?, path)));
        read.map_err(|cause| cause.to_string())
    }
}

pub fn slice(bytes: &[u8], start: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(length).ok()?)
}

type Chunk<'a> = Cow<'a, [u8]>;

/// The JSON, and a GLB's binary chunk.
fn split(bytes: &[u8]) -> Parsed<(Chunk<'_>, Option<Chunk<'_>>)> {
    const HEADER: usize = 12;
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes.into(), None));
    }
    // The crate would panic on a length that is less than the header's.
    let length =
        bytes.get(8..HEADER).map_or(HEADER, |le| u32::from_le_bytes([le[0], le[1], le[2], le[3]]) as usize);
    if !(HEADER..=bytes.len()).contains(&length) {
        return Err(format!(
            "is truncated or damaged: it has {} bytes, but should have {length}",
            bytes.len()
        ));
    }
    let glb = gltf::Glb::from_slice(&bytes[..length]).map_err(|cause| format!("is damaged: {cause}"))?;
    Ok((glb.json, glb.bin))
}

fn parse<T: serde::de::DeserializeOwned>(json: &[u8]) -> Parsed<T> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_slice(json)).map_err(|cause| {
        format!("is {}: {cause}", if cause.inner().is_eof() { "truncated" } else { "not valid glTF" })
    })
}
