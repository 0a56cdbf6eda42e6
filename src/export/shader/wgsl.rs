//! Respells the shared source as WGSL, line by line, so that each effect is kept by hand only once.
//!
//! The source keeps to what HLSL, GLSL and WGSL have in common: one statement or declaration on a line,
//! braces on every branch, and no `?:`, `inout`, overloads, implicit conversions or assignment to parameters.

const WORDS: [(&str, &str); 18] = [
    ("float", "f32"),
    ("float2", "vec2f"),
    ("float3", "vec3f"),
    ("float4", "vec4f"),
    ("int", "i32"),
    ("int2", "vec2i"),
    ("int3", "vec3i"),
    ("uint", "u32"),
    ("uint2", "vec2u"),
    ("uint3", "vec3u"),
    ("asuint", "bitcast<vec3u>"),
    ("frac", "fract"),
    ("lerp", "mix"),
    ("rsqrt", "inverseSqrt"),
    ("ddx", "dpdx"),
    ("ddy", "dpdy"),
    ("ddx_fine", "dpdxFine"),
    ("ddy_fine", "dpdyFine"),
];

pub fn translate(source: &str) -> String {
    let lines: Vec<_> = source.lines().collect();
    let (mut wgsl, mut in_struct) = (String::new(), false);
    for (number, line) in lines.iter().enumerate() {
        let code = line.trim_start();
        wgsl += &line[..line.len() - code.len()];
        in_struct = code.starts_with("struct ") || in_struct && code != "};";
        if code.starts_with("//") {
            wgsl += code;
        } else {
            wgsl += &words(&statement(code, in_struct, &lines[number + 1..]));
        }
        wgsl.push('\n');
    }
    wgsl
}

/// The same text with WGSL's names for types and built-in functions.
pub fn words(code: &str) -> String {
    let respell = |piece: &str| {
        let word = piece.trim_end_matches(|c| !is_in_word(c));
        let new = WORDS.iter().find(|(old, _)| *old == word).map_or(word, |(_, new)| new);
        format!("{new}{}", &piece[word.len()..])
    };
    code.split_inclusive(|c| !is_in_word(c)).map(respell).collect()
}

fn statement(code: &str, in_struct: bool, later: &[&str]) -> String {
    for (prefix, keyword) in [("static const ", "const"), ("static ", "var<private>")] {
        if let Some((kind, name, rest)) = code.strip_prefix(prefix).and_then(declaration) {
            return format!("{keyword} {name}: {kind}{rest}");
        }
    }
    match declaration(code) {
        Some((kind, name, ";")) if in_struct => format!("{name}: {kind},"),
        Some((kind, name, ";")) => format!("var {name}: {kind};"),
        Some((kind, name, rest)) if rest.starts_with('(') => {
            let parameters = rest[1..].split(", ").filter_map(declaration);
            let parameters: Vec<_> = parameters.map(|(kind, name, _)| format!("{name}: {kind}")).collect();
            let result = if kind == "void" { String::new() } else { format!(" -> {kind}") };
            format!("fn {name}({}){result} {{", parameters.join(", "))
        }
        Some((_, name, rest)) => {
            format!("{} {name}{rest}", if is_assigned(name, later) { "var" } else { "let" })
        }
        None if code == "};" => "}".into(),
        None => code.replace("for (int ", "for (var "),
    }
}

/// The type and the name that `code` starts with, and the rest.
fn declaration(code: &str) -> Option<(&str, &str, &str)> {
    let (kind, rest) = code.split_once(' ')?;
    let (name, rest) = rest.split_at(rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()));
    let is_type = kind.chars().all(is_in_word) && !["return", "struct"].contains(&kind);
    (is_type && !name.is_empty()).then_some((kind, name, rest))
}

/// Whether the rest of the function assigns to a variable, or to a part of it.
fn is_assigned(name: &str, later: &[&str]) -> bool {
    let mut body = later.iter().take_while(|line| **line != "}");
    body.any(|line| {
        let mut tokens = line.split_whitespace();
        let target = tokens.next().and_then(|target| target.split('.').next());
        target == Some(name) && tokens.next().is_some_and(|operator| operator.ends_with('='))
    })
}

pub fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}
