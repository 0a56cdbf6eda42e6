//! Arguments and exit statuses. Messages go to standard error, and results to standard output.

/// Takes the place of the standard macro in every module below, because that one panics if nobody is listening.
macro_rules! eprintln {
    ($($message:tt)*) => {{
        use std::io::Write;
        _ = writeln!(std::io::stderr(), $($message)*);
    }};
}

mod bake;
mod bench;
mod compare;
mod export;
mod goldens;
#[cfg(feature = "gpu")]
mod gpu;
mod options;
mod probe;
mod render;
mod scenes;
#[cfg(feature = "viewer")]
mod view;

use clap::{CommandFactory, FromArgMatches, Parser};
use goldrast::{Error, Result};
use std::io::Write;
use std::process::ExitCode;

/// A CPU reference renderer whose golden images are the ground truth for GPU shader ports.
#[derive(Parser)]
#[command(
    name = "goldrast",
    after_help = "Exit status: 0 for success or a match, 1 for a mismatch, 2 for an error."
)]
enum Command {
    /// Render scenes or models to pictures, numbered frames or GIFs
    #[command(after_help = "\
Example: goldrast render ocean --time 2 --set material.water.smoothness=0.8 -o sea.png
Example: goldrast render waves --frames 0..50 --fps 25 -o waves.gif
Example: goldrast render ocean meadow --format exr -o pictures")]
    Render(render::Render),
    /// Play a scene in a window, and reload it when it is saved
    #[cfg(feature = "viewer")]
    #[command(after_help = "Example: goldrast view ocean")]
    View(view::View),
    /// Explain one pixel: its triangles, their varyings, and the shader's own values
    #[command(after_help = "Example: goldrast probe ocean 320 240 --json")]
    Probe(probe::Probe),
    /// Time whole frames
    #[command(after_help = "Example: goldrast bench ocean --size 1920x1080 --json")]
    Bench(bench::Bench),
    /// Write a golden image for each scene
    #[command(after_help = "Example: goldrast bless scenes --golden golden")]
    Bless(goldens::Goldens),
    /// Check that each scene matches its golden image exactly
    #[command(after_help = "Example: goldrast check scenes --golden golden")]
    Check(goldens::Goldens),
    /// Judge a GPU's capture against a scene or an image, and name the mistake
    #[command(after_help = "Example: goldrast compare ocean capture.png --report report.html")]
    Compare(compare::Compare),
    /// Write one of a scene's fields to a texture
    #[command(after_help = "Example: goldrast bake voronoi-period cracks --bits 16 -o cracks.png")]
    Bake(bake::Bake),
    /// Write all that an engine needs to draw the same frame
    #[command(after_help = "Example: goldrast export ocean -o port --language hlsl")]
    Export(export::Export),
    /// Render a scene on a real driver, with a port or your own shader
    #[cfg(feature = "gpu")]
    #[command(after_help = "Example: goldrast gpu ocean --shader port/water.wgsl -o capture.png")]
    Gpu(gpu::Gpu),
    /// List the built-in scenes
    #[command(after_help = "Example: goldrast scenes")]
    Scenes,
    /// Copy a built-in scene and its textures, to edit
    #[command(after_help = "Example: goldrast new ocean -o sea/calm.toml")]
    New(scenes::New),
    /// Print the JSON Schema of scene files, for completion in editors
    #[command(after_help = "Example: goldrast schema > scene.schema.json")]
    Schema,
    /// Print a script that completes goldrast's commands in a shell
    #[command(after_help = "Example: goldrast completions bash > goldrast.bash")]
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

/// The exit status of a command that ran to its end.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success,
    Mismatch,
    Error,
}

pub fn main() -> ExitCode {
    let matches = grammar().get_matches();
    let status =
        run(Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())).unwrap_or_else(fail);
    ExitCode::from(status as u8)
}

fn grammar() -> clap::Command {
    Command::command().version(format!("{} ({})", env!("CARGO_PKG_VERSION"), goldrast::math::INSTRUCTION_SET))
}

fn run(command: Command) -> Result<Status> {
    match command {
        Command::Bless(goldens) => return goldens.bless(),
        Command::Check(goldens) => return goldens.check(),
        Command::Compare(compare) => return compare.run(),
        Command::Render(render) => return render.run(),
        #[cfg(feature = "viewer")]
        Command::View(view) => view.run(),
        Command::Probe(probe) => probe.run(),
        Command::Bench(bench) => bench.run(),
        Command::Bake(bake) => bake.run(),
        Command::Export(export) => export.run(),
        #[cfg(feature = "gpu")]
        Command::Gpu(gpu) => return gpu.run(),
        Command::Scenes => scenes::list(),
        Command::New(new) => new.run(),
        Command::Schema => print(format_args!("{:#}", goldrast::Scene::schema())),
        Command::Completions { shell } => completions(shell),
    }?;
    Ok(Status::Success)
}

fn completions(shell: clap_complete::Shell) -> Result<()> {
    // Given standard output itself, the generator would panic when that is closed.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut grammar(), "goldrast", &mut script);
    print(String::from_utf8_lossy(&script).trim_end())
}

/// Prints a line of results. A reader that has stopped listening is no error.
fn print(line: impl std::fmt::Display) -> Result<()> {
    match writeln!(std::io::stdout(), "{line}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::Invalid(format!("standard output: {error}")))
        }
        _ => Ok(()),
    }
}

fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
}

fn fail(error: Error) -> Status {
    eprintln!("error: {error}");
    Status::Error
}
