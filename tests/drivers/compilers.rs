//! What cannot be run here must at least compile.

use super::root;
use goldrast::export::Language;
use std::fs;
use std::process::Command;

fn succeeds(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{command:?}\n{}",
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
    );
}

#[test]
#[ignore = "needs glslang"]
fn the_include_files_are_valid_glsl_es() {
    let folder = tempfile::tempdir().unwrap();
    let includes: String = Language::Glsl.includes().into_iter().map(|(_, text)| text).collect();
    for name in ["es.vert", "es.frag"] {
        fs::write(folder.path().join(name), format!("#version 300 es\n{includes}void main() {{}}\n"))
            .unwrap();
        succeeds(Command::new("glslangValidator").current_dir(&folder).arg(name));
    }
}

#[test]
#[ignore = "needs glslang"]
fn the_unity_wrappers_compile_against_a_stand_in() {
    let folder = tempfile::tempdir().unwrap();
    let library = folder.path().join("Packages/com.unity.render-pipelines.universal/ShaderLibrary");
    fs::create_dir_all(&library).unwrap();
    fs::write(library.join("Core.hlsl"), include_str!("unity/urp.hlsl")).unwrap();
    fs::write(library.join("Lighting.hlsl"), "\n").unwrap();
    let unity = root().join("ports/unity");
    for name in ["Waves", "Voronoi", "Bombing"] {
        let shader = fs::read_to_string(unity.join(name).with_extension("shader")).unwrap();
        let program = shader.split_once("HLSLPROGRAM").unwrap().1.split_once("ENDHLSL").unwrap().0;
        fs::write(folder.path().join(name), program).unwrap();
        for (stage, pragma) in [("vert", "#pragma vertex "), ("frag", "#pragma fragment ")] {
            let entry = program.split_once(pragma).unwrap().1.lines().next().unwrap();
            assert!(
                format!("{program}{}", include_str!("../../ports/unity/Common.hlsl"))
                    .contains(&format!(" {entry}("))
            );
            let mut command = Command::new("glslangValidator");
            command.current_dir(&folder).args(["-V", "-D", "-I.", &format!("-I{}", unity.display())]);
            succeeds(command.args(["--auto-map-bindings", "-S", stage, "-e", entry, name]));
        }
    }
}

#[test]
#[ignore = "needs Mono's C# compiler"]
fn the_capture_script_compiles_against_a_stand_in() {
    let folder = tempfile::tempdir().unwrap();
    let sources = ["ports/unity/GoldrastCapture.cs", "tests/drivers/unity/UnityEngine.cs"]
        .map(|path| root().join(path));
    succeeds(
        Command::new("mcs")
            .current_dir(&folder)
            .args(["-target:library", "-warnaserror", "-out:capture.dll"])
            .args(sources),
    );
}
