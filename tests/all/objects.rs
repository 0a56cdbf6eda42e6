//! Instances and levels of detail.

use crate::support::*;

const STAGE: &str = "image = { width = 96, height = 64 }
camera = { position = [2, 6, 9] }
light = [{ to_light = [1, 2, 3] }]
material = { near = { texture = 'textures/grid.png' }, far = { color = [1, 0, 0] } }\n";

#[test]
fn instances_draw_what_separate_objects_do_from_one_mesh() {
    let copies = scene(&format!(
        "{STAGE}[[object]]
         mesh = {{ shape = 'box' }}\nmaterial = 'near'\nposition = [0, 1, 0]\nscale = [1, 2, 1]
         instances = [{{ position = [0, 0, -1], rotation = [0, 0, 30] }}, {{ position = [0, 0, 1], scale = [-1, 1, 1] }}]
         grid = {{ count = [2, 1, 1], spacing = [4, 0, 0] }}"
    ));
    let object = |x: i32, rest: &str| {
        format!("{{ mesh = {{ shape = 'box' }}, material = 'near', position = [{x}, 1, {rest} }}")
    };
    let objects = [-2, 2].map(|x| {
        format!(
            "{}, {}",
            object(x, "-1], rotation = [0, 0, 30], scale = [1, 2, 1]"),
            object(x, "1], scale = [-1, 2, 1]")
        )
    });
    let separate = scene(&format!("{STAGE}object = [{}]", objects.join(", ")));
    assert_eq!(copies.render().unwrap(), separate.render().unwrap());
    assert_ne!(copies.render().unwrap(), scene(STAGE).render().unwrap());
    let meshes: Vec<_> = copies.draws().map(|draw| std::ptr::from_ref(draw.mesh)).collect();
    assert!(meshes.iter().all(|&mesh| mesh == meshes[0]));
}

#[test]
fn each_copy_picks_its_level_by_its_distance_from_the_camera() {
    let mut row = scene(&format!(
        "{STAGE}[[object]]
         mesh = {{ shape = 'box' }}\nmaterial = 'near'\nposition = [2, 6, 4]
         grid = {{ count = [1, 1, 9], spacing = [0, 0, -1] }}
         lod = [{{ distance = 3, mesh = {{ shape = 'quad' }} }}, {{ distance = 6.5, material = 'far' }}]"
    ));
    let summary = |scene: &goldrast::Scene| -> Vec<_> {
        scene
            .draws()
            .map(|draw| {
                (draw.material.to_owned(), draw.mesh.triangle_count(), draw.shader.stage.instances.len())
            })
            .collect()
    };
    assert_eq!(summary(&row), [("near".into(), 12, 2), ("near".into(), 2, 4), ("far".into(), 2, 3)]);
    row.camera.position.z = 99.0;
    assert_eq!(summary(&row), [("far".into(), 2, 9)]);
}
