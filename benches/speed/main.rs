//! Prints the tables of `docs/speed.md`. `cargo bench -- WORD` prints those whose title has the word.

mod commands;
mod frames;
mod shader;

use std::path::{Path, PathBuf};
use std::time::Instant;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Measures and prints, given a scratch folder.
type Table = fn(&Path) -> Result;

fn main() -> Result {
    let wanted = std::env::args().nth(1).filter(|word| !word.starts_with('-')).unwrap_or_default();
    let tables: [(&str, Table); 5] = [
        // First, because a child's peak memory starts at its parent's.
        ("commands", commands::all),
        ("frames", frames::sizes),
        ("threads", frames::threads),
        ("growth", frames::growth),
        ("your own shader", shader::beside_the_built_in),
    ];
    let scratch = tempfile::tempdir()?;
    for (title, print) in tables.into_iter().filter(|(title, _)| title.contains(&wanted)) {
        println!(
            "\n## {title} ({}, {} threads)\n",
            goldrast::math::INSTRUCTION_SET,
            rayon::current_num_threads()
        );
        print(scratch.path())?;
    }
    Ok(())
}

fn root() -> PathBuf {
    env!("CARGO_MANIFEST_DIR").into()
}

/// The median time of `work` in milliseconds, over a third of a second and at least five runs.
fn median(mut work: impl FnMut() -> goldrast::Result<()>) -> goldrast::Result<f64> {
    work()?;
    let (mut times, first) = (Vec::new(), Instant::now());
    while times.len() < 5 || first.elapsed().as_secs_f64() < 0.33 {
        let start = Instant::now();
        work()?;
        times.push(1000.0 * start.elapsed().as_secs_f64());
    }
    times.sort_by(f64::total_cmp);
    Ok(times[times.len() / 2])
}

fn heading(columns: &[&str]) {
    println!("| {} |\n{}|", columns.join(" | "), "|---".repeat(columns.len()));
}
