//! Uniform blocks that the host packs tightly, and that the shader reads with std140's padding.
//!
//! The port's order of members is not known, so the likely ones are tried.

use super::Trials;
use super::material::PADDING;
use super::values::{self, Visitor};
use std::collections::HashMap;

type Values = HashMap<String, Vec<f64>>;

#[derive(Clone, Copy)]
struct Habits {
    /// Whether the shader normalises the directions that it reads.
    normalises: bool,
    /// Whether the host starts each struct in the right place.
    pads_structs: bool,
}

/// Members in their order. An array of structs has `#` for the index, and a bar parts a struct from what is around it.
const LIGHTS: [&str; 8] = [
    "light.#.to_light light.#.color",
    "light.#.color light.#.to_light",
    "light.#.to_light|light.#.color",
    "light.#.color|light.#.to_light",
    "ambient|light.#.to_light light.#.color",
    "light.#.to_light light.#.color|ambient",
    "camera.position ambient|light.#.to_light light.#.color",
    "ambient|light.#.to_light|light.#.color",
];
const MATERIALS: [&str; 10] = [
    "color tiling offset normal_strength smoothness specular",
    "color tiling offset",
    "tiling offset color specular smoothness",
    "normal_strength tiling offset",
    "voronoi.scale voronoi.speed voronoi.cell_color voronoi.line_color voronoi.line_width",
    "wave.#.amplitude wave.#.frequency wave.#.speed wave.#.direction wave.#.phase",
    "wave.#.amplitude wave.#.direction wave.#.frequency wave.#.speed wave.#.phase",
    "wave.#.amplitude wave.#.frequency wave.#.direction wave.#.speed wave.#.phase",
    "wave.#.direction wave.#.amplitude wave.#.frequency wave.#.speed wave.#.phase",
    "wave.#.amplitude wave.#.frequency wave.#.speed wave.#.phase wave.#.direction",
];
/// Members that are tried in every order, with and without the last.
const UNORDERED: [[&str; 4]; 2] = [
    ["color", "specular", "smoothness", "normal_strength"],
    ["voronoi.cell_color", "voronoi.line_color", "voronoi.line_width", "voronoi.scale"],
];

pub fn try_all(trials: &mut Trials) {
    let Some(scene) = trials.base.scene.as_ref() else { return };
    let unordered = UNORDERED.iter().flat_map(|members| [orders(members), orders(&members[..3])]).flatten();
    let blocks = LIGHTS.iter().chain(&MATERIALS).map(|block| block.to_string()).chain(unordered);
    let mut tried = Vec::new();
    let habits =
        [false, true].map(|normalises| [false, true].map(|pads_structs| Habits { normalises, pads_structs }));
    for (block, habits) in
        blocks.flat_map(|block| habits.as_flattened().iter().map(move |habits| (block.clone(), *habits)))
    {
        let mut scene = scene.clone();
        let mut changes = vec![misread(&block, habits, &mut |visit| values::of_scene(&mut scene, visit))];
        for (_, material) in &mut scene.materials[1..] {
            changes.push(misread(&block, habits, &mut |visit| values::of_material(material, visit)));
        }
        if changes.iter().any(|change| !change.is_empty()) && !tried.contains(&changes) {
            tried.push(changes);
            let members = block.replace(['|', ' '], ", ").replace(".#", "");
            let name = format!("uniform padding shifts later values, as in a block of {members}");
            trials.theory(&name, PADDING, trials.base.with(|theory| theory.scene = Some(scene)));
        }
    }
}

fn orders(members: &[&str]) -> Vec<String> {
    if let [only] = members {
        return vec![only.to_string()];
    }
    let starting_with = |first: usize| {
        let rest = orders(&[&members[..first], &members[first + 1..]].concat());
        rest.into_iter().map(move |rest| format!("{} {rest}", members[first]))
    };
    (0..members.len()).flat_map(starting_with).collect()
}

/// Sets the values that `walk` visits to what the shader reads, and returns those that change.
fn misread(block: &str, habits: Habits, walk: &mut dyn FnMut(&mut Visitor)) -> Values {
    // Where two values have one name, the first is meant.
    let mut own = Values::new();
    walk(&mut |name, numbers| {
        own.entry(name.to_owned()).or_insert_with(|| numbers.to_vec());
        false
    });
    let structs = structs(block, &own);
    let end_of = |offset: usize, name: &String| {
        offset.next_multiple_of(own[name].len().next_power_of_two()) + own[name].len()
    };
    let mut packed = Vec::new();
    for members in &structs {
        let end = packed.len() + members.iter().fold(0, end_of).next_multiple_of(4);
        packed.extend(members.iter().flat_map(|name| &own[name]));
        if habits.pads_structs {
            packed.resize(end, 0.0);
        }
    }
    let (mut read, mut offset) = (Values::new(), 0usize);
    for members in structs {
        offset = offset.next_multiple_of(4);
        for name in members {
            let count = own[&name].len();
            offset = end_of(offset, &name);
            let mut numbers: Vec<_> =
                (offset - count..offset).map(|at| packed.get(at).copied().unwrap_or(0.0)).collect();
            if habits.normalises
                && (name.ends_with("to_light") || name.ends_with("direction"))
                && numbers != own[&name]
            {
                let length = numbers.iter().map(|number| number * number).sum::<f64>().sqrt();
                numbers.iter_mut().for_each(|number| *number /= length);
            }
            read.extend((numbers != own[&name]).then_some((name, numbers)));
        }
    }
    let mut unset = read.clone();
    walk(&mut |name, numbers| unset.remove(name).map(|read| numbers.copy_from_slice(&read)).is_some());
    read
}

/// The names in each struct of a block. There are none unless it has every member.
fn structs(block: &str, own: &Values) -> Vec<Vec<String>> {
    let elements = |part: &str| -> Vec<Vec<String>> {
        let element =
            |index: usize| part.split(' ').map(|name| name.replace('#', &index.to_string())).collect();
        let all = (0..if part.contains('#') { usize::MAX } else { 1 }).map(element);
        all.take_while(|names: &Vec<String>| names.iter().all(|name| own.contains_key(name))).collect()
    };
    let parts: Vec<_> = block.split('|').map(elements).collect();
    if parts.iter().any(Vec::is_empty) { Vec::new() } else { parts.concat() }
}
