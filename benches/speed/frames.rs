//! Whole frames, from recording to finished pixels.

use crate::{Result, heading, median, root};
use goldrast::{Image, Renderer, Scene};
use std::path::Path;

fn frame_time(scene: &Scene) -> goldrast::Result<f64> {
    let (mut renderer, mut image): (Renderer, Image) = Default::default();
    median(|| renderer.render_into(&scene.frame(), &mut image))
}

/// Small spheres that fill the picture. Neighbours have different materials, so each is a draw of its own.
fn many_draws(count: u32) -> Result<Scene> {
    let columns = (2 * count).isqrt();
    let step = 20.0 / f64::from(columns);
    let objects = (0..count).map(|index| {
        let (x, y) = (f64::from(index % columns) * step - 10.0, f64::from(index / columns) * step - 5.0);
        let mesh = format!("{{ shape = 'sphere', segments = 8, radius = {} }}", 0.6 * step);
        format!("{{ mesh = {mesh}, material = 'm{}', position = [{x}, {y}, 0] }},\n", index % 2)
    });
    let text = format!(
        "image = {{ width = 1920, height = 1080 }}\ncamera.position = [0, 0, 10]\nlight = [{{ to_light = [1, 2, 1] }}]\n\
         material = {{ m0 = {{}}, m1.color = [1, 0, 0] }}\nobject = [{}]",
        String::from_iter(objects)
    );
    Ok(Scene::parse(&text, ".")?)
}

fn scenes() -> Result<Vec<(String, Scene)>> {
    let mut scenes = vec![("many-draws".to_owned(), many_draws(5000)?)];
    for entry in std::fs::read_dir(root().join("benches/scenes"))? {
        let path = entry?.path();
        scenes.push((path.file_stem().unwrap_or_default().display().to_string(), Scene::open(path)?));
    }
    for name in ["showcase", "blending", "cutout", "anisotropy"] {
        let mut scene = Scene::open(name)?;
        (scene.width, scene.height) = (1920, 1080);
        scenes.push((name.to_owned(), scene));
    }
    scenes.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(scenes)
}

pub fn sizes(_: &Path) -> Result {
    heading(&["Scene", "256x256", "1920x1080", "3840x2160"]);
    for (name, mut scene) in scenes()? {
        print!("| {name} |");
        for size in [(256, 256), (1920, 1080), (3840, 2160)] {
            (scene.width, scene.height) = size;
            print!(" {:.2} ms |", frame_time(&scene)?);
        }
        println!();
    }
    Ok(())
}

/// The serial part is recording, and what is left of a frame once its draws have no instances and it has one pixel.
pub fn threads(_: &Path) -> Result {
    heading(&["Scene", "One thread", "Two threads", "Gain", "Serial share"]);
    let [one, two] = [1, 2].map(|count| rayon::ThreadPoolBuilder::new().num_threads(count).build());
    let (one, two) = (one?, two?);
    for (name, scene) in scenes()? {
        let (alone, together) = (one.install(|| frame_time(&scene))?, two.install(|| frame_time(&scene))?);
        let (mut renderer, mut image): (Renderer, Image) = Default::default();
        let serial = median(|| {
            let mut frame = goldrast::Frame { width: 1, height: 1, ..scene.frame() };
            frame.draws.iter_mut().for_each(|draw| draw.instances = 0);
            renderer.render_into(&frame, &mut image)
        })?;
        let (gain, share) = (alone / together, 100.0 * serial / alone);
        println!("| {name} | {alone:.2} ms | {together:.2} ms | {gain:.2}x | {share:.1}% |");
    }
    Ok(())
}

pub fn growth(_: &Path) -> Result {
    let sea = |side: u32, cells: u32| {
        let settings = [
            format!("image.width={side}"),
            format!("image.height={side}"),
            format!("object.0.mesh.cells={cells}"),
        ];
        let overrides: goldrast::Result<Vec<_>> = settings.iter().map(|setting| setting.parse()).collect();
        Scene::open_with(root().join("benches/scenes/three-lights.toml"), &overrides?)
    };
    heading(&["Ten times the", "From", "To", "Costs"]);
    for (what, small, large) in [
        ("pixels, from 1 million", sea(1000, 80)?, sea(3162, 80)?),
        ("triangles, from 2 million", sea(1000, 1000)?, sea(1000, 3162)?),
        ("draws, from 5,000", many_draws(5000)?, many_draws(50_000)?),
    ] {
        let (from, to) = (frame_time(&small)?, frame_time(&large)?);
        println!("| {what} | {from:.1} ms | {to:.1} ms | {:.1}x |", to / from);
    }
    Ok(())
}
