//! Any scene either renders or is refused with its place. Scenes are grown from the schema, so every key is tried.
//!
//! To fuzz for longer: `PROPTEST_CASES=100000 PROPTEST_RNG_SEED=2 cargo test random_scenes`.

use crate::support::*;
use goldrast::export::{Language, Port};
use goldrast::scene::BuiltIn;
use goldrast::{Error, Scene};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::TestRng;
use serde_json::{Value, json};
use std::sync::LazyLock;

static SCHEMA: LazyLock<Value> = LazyLock::new(Scene::schema);
const NAMES: [&str; 2] = ["a", "b"];
const EXTREMES: [f64; 10] = [0.0, 1.0, 1e-12, 1e-7, 1e4, 3e9, 1e12, -1e12, 179.999, -1e-12];

fn pick<'a, T>(rng: &mut TestRng, choices: &'a [T]) -> &'a T {
    &choices[rng.random_range(0..choices.len())]
}

/// A value for the key `name`, which is nearly always allowed, and often extreme.
fn grow(rng: &mut TestRng, name: &str, schema: &Value) -> Value {
    if let Some(path) = schema["$ref"].as_str() {
        return grow(rng, name, SCHEMA.pointer(&path[1..]).unwrap());
    } else if let Some(choices) = schema["anyOf"].as_array().or(schema["allOf"].as_array()) {
        let choice = pick(rng, choices);
        return grow(rng, name, choice);
    } else if let Some(words) = schema["enum"].as_array() {
        return pick(rng, words).clone();
    }
    let kind = schema["type"].as_array().map_or(&schema["type"], |kinds| &kinds[0]);
    let least = schema["minimum"].as_f64().or(schema["exclusiveMinimum"].as_f64()).unwrap_or(-1e12);
    match kind.as_str().unwrap() {
        "boolean" => rng.random_bool(0.5).into(),
        "integer" => (least as u64 + rng.random_range(0..6)).min(schema["maximum"].as_u64().unwrap()).into(),
        "number" => {
            let number =
                if rng.random_bool(0.15) { *pick(rng, &EXTREMES) } else { rng.random_range(-2.0..3.0) };
            (if least >= 0.0 { number.abs() } else { number })
                .min(schema["maximum"].as_f64().unwrap_or(1e12))
                .into()
        }
        "string" if matches!(name, "texture" | "normal_map") => "textures/hills.png".into(),
        "string" => (*pick(rng, &NAMES)).into(),
        "array" => {
            let count = schema["minItems"].as_u64().unwrap_or_else(|| rng.random_range(1..3));
            (0..count).map(|_| grow(rng, name, &schema["items"])).collect()
        }
        _ => table(rng, schema),
    }
}

fn table(rng: &mut TestRng, schema: &Value) -> Value {
    let Some(keys) = schema["properties"].as_object() else {
        return NAMES
            .map(|name| (name, grow(rng, name, &schema["additionalProperties"])))
            .into_iter()
            .collect();
    };
    let mut table = json!({});
    for (name, schema) in keys {
        if matches!(name.as_str(), "object" | "material" | "field" | "mesh" | "shape" | "mask")
            || rng.random_bool(0.3)
        {
            table[name] = grow(rng, name, schema);
        }
    }
    table
}

/// Takes out the key that an error names, or the nearest one around it. Returns whether there was one.
fn take_out(scene: &mut Value, message: &str, rng: &mut TestRng) -> bool {
    let mut path: Vec<_> = message.split(": ").nth(1).unwrap().split('.').collect();
    while let Some(last) = path.pop() {
        let parent = scene.pointer_mut(&path.iter().map(|step| format!("/{step}")).collect::<String>());
        let Some(Value::Object(parent)) = parent else { continue };
        // A field with the wrong number of sources gets another chance, since materials need it.
        if path == ["field"] {
            let source = *pick(rng, &["voronoi", "voronoi", "noise", "texture", "linear", "height"]);
            let keys = &SCHEMA["definitions"]["Field"]["properties"];
            parent[last] = [source, "scale", "space", "gain"]
                .map(|key| (key, grow(rng, key, &keys[key])))
                .into_iter()
                .collect();
            return true;
        } else if parent.shift_remove(last).is_some() {
            return true;
        }
    }
    false
}

fn exercise(mut scene: Scene) {
    (scene.width, scene.height, scene.supersample) = (67, 20, scene.supersample.min(2));
    let frame = scene.frame();
    if frame.draws.iter().map(|draw| draw.instances).sum::<usize>() < 2000 {
        assert_eq!(frame.probe(33, 10).unwrap().encoded, frame.render().unwrap()[(33, 10)].0);
        assert_eq!(Port::new(&scene, Language::Wgsl).unwrap().draws.len(), frame.draws.len());
    }
}

fn parse(text: &str) -> Result<Scene, String> {
    Scene::parse(text, root().join("scenes")).map_err(|error| match error {
        Error::Scene(message) if message.starts_with("scene:") => message,
        other => panic!("an error without its place: {other}"),
    })
}

/// Seeded, unless the environment asks for other cases.
fn config() -> ProptestConfig {
    let fuzzing = std::env::var_os("PROPTEST_CASES").is_some();
    ProptestConfig {
        max_shrink_iters: 0,
        failure_persistence: None,
        ..if fuzzing { ProptestConfig::default() } else { cases(100) }
    }
}

proptest! {
    #![proptest_config(config())]

    /// Taking out what each error names must end in a scene that loads.
    #[test]
    fn grown_from_the_schema(mut rng in Just(()).prop_perturb(|(), rng| rng)) {
        let mut tree = table(&mut rng, &SCHEMA);
        let scene = loop {
            let text = toml::to_string(&tree).unwrap();
            match parse(&text) {
                Ok(scene) => break scene,
                Err(message) => prop_assert!(take_out(&mut tree, &message, &mut rng) || tree["camera"].take().is_object(), "{message}\n{text}"),
            }
            tree.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        };
        println!("{}", toml::to_string(&tree).unwrap());
        exercise(scene);
    }

    #[test]
    fn built_in_with_damage(
        scene in prop::sample::select(BuiltIn::all()),
        edits in prop::collection::vec((any::<Index>(), 0..4usize, "|[-.=,\"'\\[\\]{}\n#é\\\\]|nan|inf|e-30|e9|0|-"), 1..3),
    ) {
        let mut letters: Vec<_> = scene.text.chars().collect();
        for (place, removed, inserted) in edits {
            let start = place.index(letters.len());
            letters.splice(start..(start + removed).min(letters.len()), inserted.chars());
        }
        parse(&String::from_iter(letters)).into_iter().for_each(exercise);
    }
}
