//! What a golden was made from, kept in its PNG's text chunks, so that a mismatch can name its cause.

use super::RULES_VERSION;
use crate::Scene;
use crate::scene::{BuiltIn, Override};
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

const RULES: &str = "goldrast rules";

/// The parts of a scene that have a fingerprint: a chunk's keyword, and what a message calls it.
const PARTS: [(&str, &str); 3] = [
    ("goldrast scene", "its file"),
    ("goldrast options", "its options"),
    ("goldrast assets", "its textures or models"),
];

pub struct Record {
    rules: u32,
    /// For each of [`PARTS`], where it is known.
    fingerprints: [Option<String>; 3],
}

impl Record {
    /// For an image that was rendered just now, from something unknown.
    pub const NO_SCENE: Self = Self { rules: RULES_VERSION, fingerprints: [const { None }; 3] };

    /// For a scene that was opened as `path_or_name`.
    pub fn of(scene: &Scene, path_or_name: &Path, overrides: &[Override]) -> Self {
        let of_file = |path: &Path| fingerprint(std::fs::read(path).unwrap_or_default());
        let (text, assets) = match BuiltIn::named(&path_or_name.to_string_lossy()) {
            // Its textures are not files.
            Ok(built_in) if !path_or_name.is_file() => (fingerprint(built_in.text), None),
            _ => {
                let assets = scene.files().iter().filter(|&file| file != path_or_name);
                (of_file(path_or_name), Some(assets.map(|file| of_file(file)).collect::<String>()))
            }
        };
        let options = fingerprint(overrides.iter().map(|change| format!("{change}\n")).collect::<String>());
        Self { rules: RULES_VERSION, fingerprints: [Some(text), Some(options), assets.map(fingerprint)] }
    }

    /// A golden's own. One that has none was made under the first rules.
    pub fn read(golden: &Path) -> Self {
        let png = File::open(golden).ok().map(BufReader::new).map(png::Decoder::new);
        let png = png.and_then(|decoder| decoder.read_info().ok());
        let text = |keyword: &str| {
            let chunks = &png.as_ref()?.info().uncompressed_latin1_text;
            chunks.iter().find(|chunk| chunk.keyword == keyword).map(|chunk| chunk.text.clone())
        };
        let rules = text(RULES).and_then(|version| version.parse().ok()).unwrap_or(1);
        Self { rules, fingerprints: PARTS.map(|(keyword, _)| text(keyword)) }
    }

    /// Keywords and their texts.
    pub fn chunks(&self) -> Vec<(&'static str, String)> {
        let known =
            PARTS.iter().zip(&self.fingerprints).filter_map(|(part, own)| Some((part.0, own.clone()?)));
        std::iter::once((RULES, self.rules.to_string())).chain(known).collect()
    }

    /// Whether it says nothing that `old` does not.
    pub fn is_within(&self, old: &Self) -> bool {
        self.chunks().iter().all(|chunk| old.chunks().contains(chunk))
    }

    /// Why the pixels may differ from those of a golden with the record `old`.
    pub fn changes_since(&self, old: &Self) -> String {
        let changed =
            [0, 1, 2].map(|i| Some(self.fingerprints[i].as_ref()? != old.fingerprints[i].as_ref()?));
        let parts = PARTS.iter().zip(changed).filter(|(_, changed)| *changed == Some(true));
        let parts = parts.map(|((_, name), _)| *name).collect::<Vec<_>>().join(", ");
        let (then, now, all_known) = (old.rules, self.rules, !changed.contains(&None));
        let renderer =
            format!("the renderer changed (rules version {then} made the golden, and this is {now})");
        match (then == now, parts.is_empty(), all_known) {
            (false, false, _) => format!("{renderer}, and so did the scene ({parts})"),
            (false, true, true) => format!("{renderer}, and the scene did not"),
            (false, true, false) => renderer,
            (true, false, _) => format!("the scene changed ({parts}), and the rendering rules did not"),
            (true, true, false) => "the rendering rules are the same, so look for a change in the scene".into(),
            (true, true, true) => {
                "the scene and the rendering rules are the same, so the golden was edited or goldrast has a bug"
                    .into()
            }
        }
    }
}

/// FNV-1a, blind to what editors and checkouts add: a byte order mark, and carriage returns.
fn fingerprint(bytes: impl AsRef<[u8]>) -> String {
    let bytes = bytes.as_ref();
    let bytes = crate::file::without_bom(bytes).iter().filter(|&&byte| byte != b'\r');
    let step = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", bytes.fold(0xcbf2_9ce4_8422_2325, step))
}
