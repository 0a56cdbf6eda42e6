use super::options::SceneOptions;
use super::print;
use goldrast::math::INSTRUCTION_SET;
use goldrast::{Image, Renderer, Result, Scene};
use serde_json::{Value, json};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// Long enough for the system to spread new threads over the cores.
const WARM_UP: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
#[cfg_attr(feature = "gpu", command(mut_group("DriverOptions", |group| group.requires("gpu"))))]
pub struct Bench {
    /// A scene file, a model (.obj, .gltf or .glb), or the name of a built-in scene
    scene: PathBuf,
    /// How many frames to time, after half a second to warm up
    #[arg(long, value_name = "N", default_value_t = 21, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Time a port on a real driver, in place of the reference (needs the cargo feature `gpu`)
    #[arg(long)]
    gpu: bool,
    #[cfg(feature = "gpu")]
    #[command(flatten)]
    driver: super::gpu::DriverOptions,
    #[command(flatten)]
    options: SceneOptions,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let scene = self.options.open(&self.scene)?;
        if self.gpu {
            return self.on_gpu(&scene);
        }
        let (mut renderer, mut image): (_, Image) = (Renderer::new(), Image::default());
        let threads = rayon::current_num_threads();
        let machine = json!({ "threads": threads, "instruction_set": INSTRUCTION_SET });
        self.time(&scene, machine, &format!("{threads} threads, {INSTRUCTION_SET}"), || {
            renderer.render_into(&scene.frame(), &mut image)
        })
    }

    #[cfg(feature = "gpu")]
    fn on_gpu(&self, scene: &Scene) -> Result<()> {
        let (gpu, port) = self.driver.open(scene)?;
        let (frame, adapter, language) = (gpu.load(&port)?, gpu.name(), port.language.name());
        // A driver may compile its shaders in the first frame, which would use up the time to warm up.
        frame.draw()?;
        let machine = json!({ "adapter": adapter, "language": language });
        self.time(scene, machine, &format!("{language} on {adapter}"), || frame.draw())
    }

    #[cfg(not(feature = "gpu"))]
    fn on_gpu(&self, _: &Scene) -> Result<()> {
        Err(goldrast::Error::Invalid("--gpu needs a goldrast that was built with `--features gpu`".into()))
    }

    /// Times frames, and prints the result with what drew them: `machine` in JSON, or else `summary`.
    fn time(
        &self,
        scene: &Scene,
        machine: Value,
        summary: &str,
        mut draw: impl FnMut() -> Result<()>,
    ) -> Result<()> {
        let mut time_frame = || {
            let start = Instant::now();
            draw().map(|()| 1000.0 * start.elapsed().as_secs_f64())
        };
        let start = Instant::now();
        while start.elapsed() < WARM_UP {
            time_frame()?;
        }
        let mut times = (0..self.frames).map(|_| time_frame()).collect::<Result<Vec<_>>>()?;
        times.sort_by(f64::total_cmp);
        let (frames, width, height) = (times.len(), scene.width, scene.height);
        let (median, least, most) =
            (times[frames / 2].midpoint(times[(frames - 1) / 2]), times[0], times[frames - 1]);
        if self.json {
            let mut result = json!({
                "median_ms": median, "min_ms": least, "max_ms": most, "frames": frames,
                "width": width, "height": height,
            });
            machine.as_object().into_iter().flatten().for_each(|(key, value)| result[key] = value.clone());
            return print(result);
        }
        print(format_args!(
            "median {median:.2} ms ({least:.2} to {most:.2}), {frames} frames, {width}x{height}, {summary}"
        ))
    }
}
