use super::options::SceneOptions;
use super::print;
use goldrast::math::INSTRUCTION_SET;
use goldrast::{Image, Renderer, Result};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// Long enough for the system to spread new threads over the cores.
const WARM_UP: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub struct Bench {
    /// A scene file, or the name of a built-in scene
    scene: PathBuf,
    /// How many frames to time, after half a second to warm up
    #[arg(long, value_name = "N", default_value_t = 21, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: SceneOptions,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let scene = self.options.open(&self.scene)?;
        let (mut renderer, mut image): (_, Image) = (Renderer::new(), Image::default());
        let mut time_frame = || {
            let start = Instant::now();
            renderer.render_into(&scene.frame(), &mut image).map(|()| 1000.0 * start.elapsed().as_secs_f64())
        };
        let start = Instant::now();
        while start.elapsed() < WARM_UP {
            time_frame()?;
        }
        let mut times = (0..self.frames).map(|_| time_frame()).collect::<Result<Vec<_>>>()?;
        times.sort_by(f64::total_cmp);
        let (frames, threads, width, height) =
            (times.len(), rayon::current_num_threads(), scene.width, scene.height);
        let (median, least, most) =
            (times[frames / 2].midpoint(times[(frames - 1) / 2]), times[0], times[frames - 1]);
        if self.json {
            return print(serde_json::json!({
                "median_ms": median, "min_ms": least, "max_ms": most, "frames": frames,
                "width": width, "height": height, "threads": threads, "instruction_set": INSTRUCTION_SET,
            }));
        }
        print(format_args!(
            "median {median:.2} ms ({least:.2} to {most:.2}), {frames} frames, {width}x{height}, {threads} threads, {INSTRUCTION_SET}"
        ))
    }
}
