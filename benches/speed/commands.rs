//! Whole commands, from start to finished file, and their peak memory.

use crate::{Result, heading, root};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use wait4::Wait4;

/// In order, since some read what others wrote.
const COMMANDS: [&str; 20] = [
    "render waves",
    "render showcase --size 1920x1080",
    "render showcase --size 3840x2160 -o large.png",
    "render showcase --size 3840x2160 -o large.exr",
    "render ocean --size 7680x4320 --set image.samples=4",
    "render ROOT/benches/scenes/three-lights.toml --set object.0.mesh.cells=3163",
    "render ocean --size 1280x720 --frames 0..10 -o frames/ocean.png",
    "render ocean --size 1280x720 --frames 0..300 -o frames/ocean.png",
    "render ocean --size 640x360 --frames 0..300 -o ocean.gif",
    "render 200000.obj",
    "render 2000000.obj",
    "check ROOT/scenes --golden ROOT/golden",
    "bake voronoi-period cracks --size 4096x4096",
    "probe showcase 960 540 --size 1920x1080",
    "render showcase --size 1920x1080 --time 7 -o later.png",
    "compare showcase showcase.png --size 1920x1080",
    "compare showcase later.png --size 1920x1080",
    "render meadow --size 1920x1080",
    "compare showcase meadow.png --size 1920x1080",
    "compare showcase.png later.png",
];

pub fn all(scratch: &Path) -> Result {
    for triangles in [200_000, 2_000_000] {
        write_terrain(triangles, &scratch.join(format!("{triangles}.obj")))?;
    }
    heading(&["Command", "Time", "Peak memory"]);
    for line in COMMANDS {
        let arguments = line
            .split(' ')
            .map(|word| word.strip_prefix("ROOT/").map_or(word.into(), |path| root().join(path)));
        let mut command = Command::new(env!("CARGO_BIN_EXE_goldrast"));
        command.args(arguments).current_dir(scratch).stdout(Stdio::null()).stderr(Stdio::null());
        let start = Instant::now();
        let used = command.spawn()?.wait4()?;
        assert!(matches!(used.status.code(), Some(0 | 1)), "`{line}` failed");
        let (seconds, megabytes) = (start.elapsed().as_secs_f64(), used.rusage.maxrss / 1_000_000);
        println!("| `{}` | {seconds:.2} s | {megabytes} MB |", line.replace("ROOT/", ""));
    }
    Ok(())
}

/// An OBJ with UVs and no normals.
fn write_terrain(triangles: u32, path: &Path) -> Result {
    let (side, mut text) = ((triangles / 2).isqrt() + 1, BufWriter::new(std::fs::File::create(path)?));
    for (x, z) in (0..side * side)
        .map(|index| (f64::from(index % side) / f64::from(side), f64::from(index / side) / f64::from(side)))
    {
        writeln!(text, "v {x:.6} {:.6} {z:.6}\nvt {x:.6} {z:.6}", 0.05 * libm::sin(20.0 * x * z))?;
    }
    for a in (1..side * (side - 1)).filter(|index| index % side != 0) {
        let (b, c, d) = (a + side, a + side + 1, a + 1);
        writeln!(text, "f {a}/{a} {b}/{b} {c}/{c}\nf {a}/{a} {c}/{c} {d}/{d}")?;
    }
    Ok(text.flush()?)
}
