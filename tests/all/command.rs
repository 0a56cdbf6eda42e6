//! The command, run as a user runs it.

use crate::support::*;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

/// An empty folder to work in.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn image(&self, name: &str) -> goldrast::Image {
        goldrast::image::open(self.path(name)).unwrap().into_rgba8()
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names in a folder, hidden ones too, in order.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_goldrast"));
        command.args(arguments.split(' ')).current_dir(&self.0);
        command
    }

    /// Checks the exit status and a part of standard error, and returns standard output.
    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32, message: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(status) && errors.contains(message),
            "{arguments}: {}\n{errors}",
            output.status
        );
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn json(&self, arguments: &str, status: i32) -> serde_json::Value {
        serde_json::from_str(&self.run(arguments, status, "")).unwrap()
    }
}

pub const TINY: &str = "image = { width = 8, height = 8 }\nobject = [{ mesh = { shape = 'box' } }]\n";

#[test]
fn render_alone_writes_the_showcase_and_says_where() {
    let desk = Desk::new();
    assert_eq!(desk.run("render", 0, "wrote showcase.png"), "");
    goldrast::golden::check_image(&desk.image("showcase.png"), root().join("golden/showcase.png")).unwrap();
}

#[test]
fn options_do_what_editing_the_scene_does() {
    let desk = Desk::new();
    let ball = "[[object]]\nmesh = { shape = 'sphere' }\nmaterial = 'm'\n";
    desk.write("plain.toml", &format!("{ball}[material.m]\nwave = [{{}}]"));
    desk.write("edited.toml", &format!("time = -2.5\nimage = {{ width = 31, height = 17, view = 'diffuse' }}\nlight = [{{ color = '#ff8000' }}]\n{ball}[material.m]\nwave = [{{ amplitude = 1 }}]"));
    desk.run("render edited.toml", 0, "edited.png");
    let options = "--size 31x17 --time -2.5 --view diffuse --threads 3 --set light.0.color=#ff8000 --set material.m.wave[0].amplitude=1";
    desk.run(&format!("render plain.toml -o new/out.PNG {options}"), 0, "");
    assert_eq!(desk.image("new/out.PNG"), desk.image("edited.png"));
}

#[test]
fn an_error_exits_with_2_and_leaves_the_output_as_it_was() {
    let desk = Desk::new();
    desk.write("out.png", "precious");
    desk.write("bad.toml", "\n[camera]\nfov = 40");
    for (arguments, message) in [
        ("bad.toml", "bad.toml:3:1: camera.fov: unknown key; did you mean `fov_y`?"),
        ("absent.toml", "absent.toml: "),
        ("ocaen", "did you mean `ocean`?"),
        ("voronoi --size 0x4", "--size: image.width: must be"),
        ("voronoi --size 4", "1920x1080"),
        ("voronoi --time nan", "--time: time: must be"),
        ("voronoi --set camera.fov=3", "--set camera.fov=3: camera.fov: unknown key"),
        ("voronoi --set camra.fov_y=3", "--set camra.fov_y=3: camra: unknown key; did you mean `camera`?"),
        ("voronoi --set object.5.scale=2", "`object` is a list of 1"),
        ("voronoi --set time", "is not KEY=VALUE"),
    ] {
        desk.run(&format!("render -o out.png {arguments}"), 2, message);
    }
    desk.run("render voronoi -o out.png/inside.png", 2, "cannot be written");
    desk.run("render voronoi -o out.jpg", 2, "must end in .png");
    assert_eq!(fs::read_to_string(desk.path("out.png")).unwrap(), "precious");
    assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 2);
}

#[test]
fn render_does_not_overwrite_the_scenes_own_texture() {
    let desk = Desk::new();
    desk.run("render voronoi -o rock.png", 0, "");
    desk.write("rock.toml", "material.m.texture = 'rock.png'");
    desk.run("render rock.toml", 2, "is one of the scene's own files");
    assert_eq!(desk.image("rock.png").width(), 320);
}

#[test]
fn check_fails_until_each_scene_has_exactly_its_golden() {
    let desk = Desk::new();
    desk.run("check", 2, "scenes: there is no such folder");
    desk.write("scenes/notes.txt", "");
    desk.run("check", 2, "has no scenes");
    desk.write("scenes/a.toml", TINY);
    desk.write("scenes/more/b.v2.TOML", TINY);
    desk.run("check", 1, "more/b.v2: has no golden");
    desk.run("bless", 0, "a: blessed");
    desk.run("check", 0, "2 of 2 match");

    desk.write("scenes/a.toml", &format!("ambient = [1, 0, 0]\n{TINY}"));
    assert_eq!(desk.json("check --json", 1)["failed"], 1);
    assert_eq!(desk.image("golden/failures/a.actual.png")[(4, 4)].0, [255, 0, 0, 255]);
    assert_eq!(desk.image("golden/failures/a.diff.png")[(4, 4)].0, [255, 255, 0, 255]);
    desk.run(
        "check scenes/more/b.v2.TOML --golden golden/more --size 9x8",
        1,
        "is 9x8, but its golden is 8x8",
    );
    desk.run("bless scenes/a.toml", 0, "");
    desk.run("check", 0, "");
    assert!(!desk.path("golden/failures/a.diff.png").exists());

    desk.write("scenes/a.toml", "nonsense");
    desk.run("bless", 2, "a.toml:1:");
    fs::remove_file(desk.path("scenes/a.toml")).unwrap();
    desk.run("bless", 0, "a.png has no scene");
    desk.run("check", 1, "a.png has no scene");
}

#[test]
fn new_copies_a_scene_that_renders_the_same_and_overwrites_nothing() {
    let desk = Desk::new();
    assert!(
        desk.run("scenes", 0, "")
            .lines()
            .any(|line| line.starts_with("shapes ") && line.ends_with("two point lights."))
    );
    desk.run("new shapes -o work", 0, "textures/pebbles-normal.png");
    desk.run("render work/shapes.toml", 0, "");
    goldrast::golden::check_image(&desk.image("shapes.png"), root().join("golden/shapes.png")).unwrap();
    desk.run("new bombing -o work/other.toml", 0, "other.toml");
    desk.write("work/shapes.toml", "# edited");
    desk.run("new shapes -o work", 2, "is there already");
    assert_eq!(fs::read_to_string(desk.path("work/shapes.toml")).unwrap(), "# edited");
}

#[test]
fn bake_prints_the_field_that_stands_in() {
    let desk = Desk::new();
    let keys = desk.run("bake voronoi-period cracks --size 128x128", 0, "which tiles");
    assert_eq!(
        keys,
        "texture = \"cracks.png\"\nspace = \"uv\"\nscale = [2.0, 2.0]\ngain = 1.0\nbias = 0.0\n"
    );
    let open = |path| goldrast::image::open(path).unwrap();
    assert_eq!(open(desk.path("cracks.png")), open(root().join("scenes/textures/cracks.png")));
    desk.run("bake noise five --size 8x8 -o five.exr", 0, "does not tile");
    desk.run("bake noise fiv", 2, "did you mean `five`?");
}

#[test]
fn json_is_one_object_on_standard_output() {
    let desk = Desk::new();
    let bench = desk.json("bench voronoi --frames 3 --size 8x8 --json", 0);
    assert!(bench["median_ms"].as_f64().unwrap() > 0.0 && bench["frames"] == 3);
    let probe = desk.json("probe voronoi 7 9 --json", 0);
    let golden = goldrast::image::open(root().join("golden/voronoi.png")).unwrap().into_rgba8();
    assert_eq!(probe["encoded"], serde_json::json!(golden[(7, 9)].0));
    assert_eq!(probe["triangles"][0]["label"], "cells");
    assert_eq!(desk.json("schema", 0), goldrast::Scene::schema());
    assert!(desk.run("--version", 0, "").contains(goldrast::math::INSTRUCTION_SET));
}

#[test]
fn every_command_has_an_example_and_is_completed() {
    let desk = Desk::new();
    let help = desk.run("--help", 0, "");
    let list =
        help.lines().skip_while(|&line| line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = list.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names: Vec<_> = names.filter(|name| !["", "help"].contains(name)).collect();
    assert!(names.contains(&"render") && names.contains(&"completions"), "{names:?}");
    let scripts =
        ["bash", "zsh", "fish", "powershell"].map(|shell| desk.run(&format!("completions {shell}"), 0, ""));
    for name in names {
        assert!(
            desk.run(&format!("{name} --help"), 0, "").contains(&format!("Example: goldrast {name}")),
            "{name}"
        );
        assert!(
            scripts.iter().all(|script| script.contains(name) && script.contains("supersample")),
            "{name}"
        );
    }
}

#[test]
fn closed_standard_streams_change_no_status() {
    let desk = Desk::new();
    for (arguments, status) in [
        ("--help", 0),
        ("schema", 0),
        ("completions zsh", 0),
        ("render voronoi --size 8x8", 0),
        ("export voronoi -o port", 0),
        ("check voronoi --json", 1),
        ("render absent.toml", 2),
        ("nonsense", 2),
    ] {
        let closed = || std::io::pipe().unwrap().1;
        let ended = desk.command(arguments).stdout(closed()).stderr(closed()).status().unwrap();
        assert_eq!(ended.code(), Some(status), "{arguments}");
    }
}
