//! Keeps `docs/keys.md` in step with the scene types. Run with `UPDATE_DOCS=1` to rewrite it.

use crate::support::*;
use goldrast::Scene;
use serde_json::Value;
use std::fmt::Write;

const INTRODUCTION: &str = "# Scene keys

Every key of a [scene file](scenes.md). This page is generated from the same types as `goldrast schema`.
";

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().replace('\n', " ")
}

/// What a key takes.
fn kind(schema: &Value) -> String {
    let wrapped = [&schema["anyOf"][0], &schema["allOf"][0]].into_iter().find(|inner| inner.is_object());
    let first_type = if schema["type"].is_array() { &schema["type"][0] } else { &schema["type"] };
    if let Some(inner) = wrapped {
        kind(inner)
    } else if let Some(name) = text(&schema["$ref"]).strip_prefix("#/definitions/") {
        format!("[{name}](#{})", name.to_lowercase())
    } else if let Some(expected) = schema["x-expected"].as_str() {
        expected
            .split([':', '±'])
            .next()
            .unwrap()
            .trim_end_matches(" within ")
            .replace("from 1e-12 to 1e12", "above 0")
    } else if let Some(words) = schema["enum"].as_array() {
        words.iter().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", ")
    } else {
        match text(first_type).as_str() {
            "array" => format!("a list, each {}", kind(&schema["items"])),
            "object" => format!("a table, each {}", kind(&schema["additionalProperties"])),
            "boolean" => "`true`, `false`".to_owned(),
            _ => "a string".to_owned(),
        }
    }
}

fn page() -> String {
    let (schema, mut page) = (Scene::schema(), INTRODUCTION.to_owned());
    let tables =
        schema["definitions"].as_object().unwrap().iter().map(|(name, table)| (name.as_str(), table));
    for (name, table) in std::iter::once(("Scene", &schema)).chain(tables) {
        write!(
            page,
            "\n## {name}\n\n{}\n\n| Key | Takes | Default | Meaning |\n|---|---|---|---|\n",
            text(&table["description"])
        )
        .unwrap();
        for (key, schema) in table["properties"].as_object().unwrap() {
            let default =
                schema["default"].to_string().replace(',', ", ").replace(".0,", ",").replace(".0]", "]");
            let default = if ["null", "[]"].contains(&&*default) {
                String::new()
            } else {
                format!("`{}`", default.trim_end_matches(".0"))
            };
            assert!(schema["description"].is_string(), "{name}.{key} has no description");
            writeln!(page, "| `{key}` | {} | {default} | {} |", kind(schema), text(&schema["description"]))
                .unwrap();
        }
    }
    page.push_str("\n## Debug views\n\n| Name | Shows |\n|---|---|\n");
    page.extend(Scene::views().map(|(name, shows)| format!("| `{name}` | {shows} |\n")));
    page
}

#[test]
fn the_page_lists_every_key_as_the_types_have_it() {
    let path = root().join("docs/keys.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, page()).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap().lines().eq(page().lines()),
        "run `UPDATE_DOCS=1 cargo test key_reference`"
    );
}
