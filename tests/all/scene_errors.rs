//! Bad scenes say where and why, and scenes as people save them load like clean ones.

use crate::support::*;
use goldrast::Scene;

fn error(text: &str) -> String {
    Scene::parse(text, root().join("scenes"))
        .err()
        .unwrap_or_else(|| panic!("no error for {text}"))
        .to_string()
}

#[test]
fn an_unknown_key_shows_the_file_the_line_and_the_likely_key() {
    let expected = "scene:3:1: material.water.smoothnes: unknown key; did you mean `smoothness`?\n    smoothnes = 0.5\n    ^";
    assert_eq!(error("[material.water]\ncolor = [1, 1, 1]\nsmoothnes = 0.5\n"), expected);
}

#[test]
fn each_mistake_names_its_key_and_its_cause() {
    const BOX: &str = "[[object]]\nmesh = { shape = 'box' }\n";
    for (text, expected) in [
        ("time = 1\ntime = 2", ":2:1: duplicate key"),
        ("time = nan", ":1:1: time: must be a number"),
        ("version = 2\nnew_key = 1", "version: is 2, but this goldrast reads up to 1"),
        ("version = 0", "version: must be a whole number from 1 to 1"),
        ("[image]\nsamples = 2", ":2:1: image.samples: must be 1 or 4, not 2"),
        ("image.width = 20000", "image.width: must be a whole number from 1 to 16384"),
        ("image.view = 'normals'", "image.view: cannot be \"normals\"; did you mean `normal`?"),
        ("ambient = '#12345'", "ambient: must be a colour"),
        ("ambient = [1, 1]", "ambient: must be a colour"),
        ("camera = 3", "camera: invalid type: integer `3`, expected a table"),
        ("[light]\ncolor = [1, 1, 1]", "light: invalid type: table, expected a list"),
        ("camera.position = [0, 5, 0]", "camera.up: is the way that the camera looks"),
        ("camera.position = [0, 0, 0]", "camera.position: is the same as"),
        ("camera.near = 2000", "camera.near: near (2000) must be less than far (1000)"),
        ("camera.near = 0", "camera.near: must be above 0"),
        ("camera.fov_y = 180", "camera.fov_y: must be"),
        (
            "camera = { rotation = [0, 0, 0], target = [1, 0, 0] }",
            "camera.target: cannot be given with `rotation`",
        ),
        (
            "light = [{}, { to_light = [0, 0, 0] }]",
            ":1:16: light.1.to_light: must be three numbers that are not all zero",
        ),
        ("[[object]]\nposition = [0, 0, 0]", ":1:1: object.0: needs `mesh`"),
        (
            "object = [{ mesh = { shape = 'sphear' } }]",
            "object.0.mesh.shape: cannot be \"sphear\"; did you mean `sphere`?",
        ),
        ("object = [{ mesh = {} }]", "object.0.mesh: needs `shape` or `file`"),
        (
            "object = [{ mesh = { file = 'a.obj', cells = 2 } }]",
            "object.0.mesh.cells: cannot be given with `file`",
        ),
        ("object = [{ mesh.file = 'a.fbx' }]", "a.fbx: a model's name must end in .obj, .gltf or .glb"),
        (
            "object = [{ mesh = { shape = 'plane', radius = 1 } }]",
            "object.0.mesh.radius: is not a key of this shape",
        ),
        (
            &format!("{BOX}scale = [1, 0, 1]"),
            ":3:1: object.0.scale: must be one or three numbers, none of them zero",
        ),
        (
            &format!("{BOX}material = 'rok'\n[material.rock]"),
            "object.0.material: no material is called `rok`; did you mean `rock`?",
        ),
        (
            &format!("{BOX}grid.count = [9000, 9000, 9000]"),
            "object.0.grid: takes the scene past its limit of 4000000 instances",
        ),
        (
            "object = [{ mesh = { shape = 'box', cells = 7000 } }]",
            "object.0.mesh: takes the scene past its limit of 100000000 triangles",
        ),
        (
            &format!("{BOX}lod = [{{ distance = 5 }}, {{ distance = 4 }}]"),
            "object.0.lod.1.distance: must be more",
        ),
        (
            "material.m.wave = [{ direction = [0, 0] }]",
            "material.m.wave.0.direction: must be two numbers that are not both zero",
        ),
        ("material.m.voronoi.line_width = 0", "material.m.voronoi.line_width: must be a number from 1e-12"),
        ("material.m.voronoi = { pulse = 0.1 }", "material.m.voronoi.pulse: must be less than `line_width`"),
        ("material.m.voronoi = { output = 'border', metric = 'manhattan' }", "needs the Euclidean metric"),
        ("material.m.bombing.hash = 'sine'", "material.m.bombing.hash: \"sine\" needs method = \"cell\""),
        ("material.m.bombing.cell_size = 0", "material.m.bombing.cell_size: must be"),
        ("material.m.texture = 'absent.png'", "material.m.texture: "),
        ("material.m.texture = 'models/arch.mtl'", "arch.mtl: "),
        ("material.m.texture = \"textures\\grid.png\"", "write a path with / or in 'single quotes'"),
        (
            "material.m.paint = [{ field = 'f' }]",
            "material.m.paint.0.field: no field is called `f`; there are none",
        ),
        (
            "field.f.linear = [1, 0]\nmaterial.m.paint = [{ field = 'f', stops = [1, 0] }]",
            "stops: must be 2 rising numbers",
        ),
        (
            "field.f = { noise = {}, space = 'screen' }\nmaterial.m.displace = [{ field = 'f' }]",
            "cannot move vertices",
        ),
        ("field.f = { noise = {}, voronoi = {} }", "field.f: needs exactly one of"),
        ("field = { a.sum = ['b'], b.product = ['a'] }", "field.b.product.0: `a` would be a part of itself"),
    ] {
        assert!(error(text).contains(expected), "{text}\ngave {}", error(text));
    }
}

#[test]
fn fields_cannot_multiply_without_end() {
    let doubling: String = (1..40).map(|i| format!("f{i}.sum = ['f{0}', 'f{0}']\n", i - 1)).collect();
    assert!(
        error(&format!("[field]\nf0.noise = {{}}\n{doubling}")).contains("must stand for 1 to 64 fields")
    );
}

#[test]
fn a_key_without_effect_is_reported() {
    let text = "[material.m]\nshading = 'unlit'\nsmoothness = 0.2\ntexture = 'textures/grid.png'\ntiling = [2, 2]\nbombing = { samples = 2 }";
    let scene = Scene::parse(text, root().join("scenes")).unwrap();
    let first_lines: Vec<_> = scene.warnings().iter().filter_map(|warning| warning.lines().next()).collect();
    assert_eq!(
        first_lines,
        [
            "scene:3:1: material.m.smoothness: has no effect on an unlit material",
            "scene:6:13: material.m.bombing.samples: has no effect with method = \"hex\"",
            "scene:5:1: material.m.tiling: has no effect with `bombing`, which has its own",
        ]
    );
}

#[test]
fn a_bom_crlf_and_backslashes_change_nothing() {
    let clean = "image = { width = 16, height = 16 }\n[[object]]\nmesh = { shape = 'quad', size = 5 }\nmaterial = 'm'\n[material.m]\ntexture = 'textures/grid.png'\n";
    let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n").replace('/', "\\"));
    assert_eq!(scene(&saved).render().unwrap(), scene(clean).render().unwrap());
}
