//! The loop of exporting, editing and running, as a user has it.

use super::{LIMIT, far_pixels, lavapipe, open, scene};
use goldrast::Sampler;
use goldrast::export::{Language, Port};
use std::fs;
use std::path::Path;
use std::process::Command;

/// The exit status, and all that was printed.
fn run(folder: &Path, line: &str) -> (i32, String) {
    run_with(folder, line, &[])
}

fn run_with(folder: &Path, line: &str, environment: &[(&str, &str)]) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_goldrast"));
    let output =
        command.current_dir(folder).args(line.split(' ')).envs(environment.iter().copied()).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
#[ignore = "needs lavapipe and glslang"]
fn an_edited_shader_is_drawn_and_its_errors_have_its_lines() {
    for language in Language::ALL.map(Language::name) {
        let temporary = tempfile::tempdir().unwrap();
        let (folder, file) = (temporary.path(), format!("port/grid.{language}"));
        assert_eq!(run(folder, &format!("export unity -o port --language {language}")).0, 0);
        let shader = fs::read_to_string(folder.join(&file)).unwrap();
        let draw = |shader: &str, options: &str| {
            fs::write(folder.join(&file), shader).unwrap();
            run(folder, &format!("gpu unity --adapter lavapipe --shader {file}{options}"))
        };
        let far =
            |reference: &str| far_pixels(&open(folder.join("unity-gpu.png")), &open(folder.join(reference)));

        let (status, messages) = draw(&format!("\u{feff}{shader}"), "");
        assert!(
            status == 0 && !messages.contains("warning") && far("port/reference.png") <= LIMIT,
            "{messages}"
        );
        assert!(draw(&shader, " --set ambient=[0,1,0]").1.contains("with other values"));

        let darker = shader.replace("albedo *= tint;", "albedo *= tint * 0.5;");
        assert!(draw(&darker, "").0 == 0 && far("port/reference.png") > 2.0);
        run(folder, "render unity --view normal -o normal.png");
        assert!(draw(&darker, " --view normal").0 == 0 && far("normal.png") <= LIMIT);

        let line = 1 + shader.lines().position(|line| line.contains("albedo *= tint;")).unwrap();
        let (status, messages) = draw(&shader.replace("albedo *= tint;", "albedo = tint.xy;"), "");
        // naga heads a type error with the function's first line, and then quotes the line that is wrong.
        let has_line = messages.contains(&format!(":{line}:")) || messages.contains(&format!("{line} │"));
        assert!(status == 2 && messages.contains(&format!(" {file}:")) && has_line, "{messages}");
        let (status, messages) = draw(&shader.replace("albedo *= tint;", "albedo *= tnit;"), "");
        assert!(
            status == 2 && messages.contains(&format!("{file}:{line}:")) && messages.contains("tnit"),
            "{messages}"
        );
        let (status, messages) = draw("", "");
        assert!(status == 2 && messages.contains(&file), "{messages}");
    }
}

#[test]
#[ignore = "needs lavapipe"]
fn comparing_exits_with_0_for_a_right_shader_and_1_for_a_wrong_one() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    assert_eq!(run(folder, "export waves -o port").0, 0);
    let right = fs::read_to_string(folder.join("port/water.wgsl")).unwrap();
    let wrong = right.replace("albedo *= tint;", "albedo *= tint * 0.5;");
    for (shader, expected) in [(right, 0), (wrong, 1)] {
        fs::write(folder.join("water.wgsl"), shader).unwrap();
        let (status, messages) = run(folder, "gpu waves --adapter lavapipe --shader water.wgsl --compare");
        assert_eq!(status, expected, "{messages}");
    }
}

#[test]
#[ignore = "needs lavapipe"]
fn what_is_missing_is_named() {
    let folder = tempfile::tempdir().unwrap();
    for (line, environment, expected) in [
        ("gpu unity", &[("VK_ICD_FILENAMES", "none.json")][..], "mesa-vulkan-drivers"),
        ("gpu unity --adapter voodoo", &[], "These were found"),
        ("gpu unity --language hlsl", &[("PATH", "")], "glslang-tools"),
        ("gpu unity --shader grid.wgsl", &[], "grid.wgsl"),
        ("bench unity --adapter lavapipe", &[], "--gpu"),
    ] {
        let (status, messages) = run_with(folder.path(), line, environment);
        assert!(status == 2 && messages.contains(expected), "{line}: {messages}");
    }
}

#[test]
#[ignore = "needs lavapipe"]
fn bench_names_the_adapter() {
    let (status, output) = run(Path::new("."), "bench unity --gpu --adapter lavapipe --frames 2 --json");
    let result: serde_json::Value = output.lines().next().unwrap().parse().unwrap();
    assert!(status == 0 && result["median_ms"].is_f64(), "{output}");
    assert_eq!(result["adapter"], lavapipe().name());
}

#[test]
#[ignore = "needs lavapipe"]
fn a_broken_port_is_an_error() {
    let gpu = lavapipe();
    let port = Port::new(&scene(include_str!("views.toml")), Language::Wgsl).unwrap();
    let breaks: [fn(&mut Port); 16] = [
        |port| port.width = 0,
        |port| port.height = 1 << 20,
        |port| port.samples = 3,
        |port| port.supersample = 3,
        |port| (port.width, port.supersample) = (1 << 31, 2),
        |port| port.samplers.push(Sampler { anisotropy: 4, ..Sampler::NEAREST }),
        |port| port.materials[0].samplers.push(9),
        |port| port.materials[0].vertex_colors = true,
        |port| port.draws[0].mesh = 9,
        |port| port.draws[0].material = 9,
        |port| port.materials[0].textures.clear(),
        |port| port.materials[0].textures[0] = 9,
        |port| port.meshes[0].uvs.clear(),
        |port| port.meshes[0].triangles[0][0] = 9999,
        |port| port.textures[0].mips.bytes.truncate(99),
        |port| port.textures[0].mips.width = 0,
    ];
    for (number, damage) in breaks.iter().enumerate() {
        let mut port = port.clone();
        damage(&mut port);
        assert!(gpu.render(&port).is_err(), "{number}");
    }
    let empty = scene("image = { width = 3, height = 5, background = [0, 2, 1] }");
    assert_eq!(gpu.render(&Port::new(&empty, Language::Wgsl).unwrap()).unwrap(), empty.render().unwrap());
}
