//! File names for materials, whose own names may be any text.

use std::collections::HashMap;

/// The names that are taken, in lower case, each with the last number that was put after it.
#[derive(Default)]
pub struct FileNames(HashMap<String, usize>);

impl FileNames {
    /// A plain name with no extension that no other material has, even where case is ignored.
    pub fn claim(&mut self, material: &str) -> String {
        let plain = |c: char| if c.is_alphanumeric() || c == '-' { c } else { '_' };
        let stem: String =
            if material.is_empty() { "default" } else { material }.chars().take(48).map(plain).collect();
        let key = stem.to_lowercase();
        let (mut name, mut number) = (stem.clone(), self.0.get(&key).copied().unwrap_or(1));
        while is_device(&name.to_lowercase()) || self.0.contains_key(&name.to_lowercase()) {
            number += 1;
            name = format!("{stem}-{number}");
        }
        self.0.extend([(name.to_lowercase(), 1), (key, number)]);
        name
    }
}

/// Whether Windows keeps this lower-case name for a device.
fn is_device(name: &str) -> bool {
    let port = name.strip_suffix(char::is_numeric);
    matches!(name, "con" | "prn" | "aux" | "nul") || matches!(port, Some("com" | "lpt"))
}
