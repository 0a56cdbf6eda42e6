//! `compare` fails wrong ports, and names their mistakes. Each mistake is made on the GPU's side, as a porter
//! would make it, so that these trials share nothing with `compare`'s own hypotheses.
//!
//! - `GOLDRAST_TRIALS=TEXT` runs only the trials whose name, `MISTAKE / SCENE / DRIVER`, contains the text.
//! - `GOLDRAST_CAPTURES=FOLDER` saves there each capture that is misjudged or misnamed.
//! - `GOLDRAST_ADAPTER=NAME` runs them on that adapter, in place of the two software drivers.

mod edits;
mod known;
mod textures;
mod unknown;

use super::{DRIVERS, open_large, root};
use goldrast::compare::{self, Comparison, Verdict};
use goldrast::export::{Language, Port};
use goldrast::gpu::Gpu;
use goldrast::{Image, Scene};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs, thread};

/// A name, words of the right cause (alternatives are parted by `|`), scenes that show it, and how it is made.
struct Mistake(&'static str, &'static str, &'static [&'static str], Make);

/// In place of a cause's words, where no cause is right.
const UNKNOWN: &str = "";

enum Make {
    /// Replacements in every shader.
    Text(&'static [(&'static str, &'static str)]),
    /// A change to each constant whose name has this ending.
    Constant(&'static str, fn(&mut [f32])),
    Data(fn(&mut Port)),
    Capture(fn(&mut Image)),
    /// Seconds by which the capture is late.
    Delay(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Accepted,
    FalseAlarm,
    Invisible,
    Missed,
    Named,
    Misnamed,
    Unexplained,
    WrongGuess,
}

impl Make {
    fn draw(&self, gpu: &Gpu, scene: &Scene, right: &Image) -> Image {
        let mut port = Port::new(scene, Language::Wgsl).unwrap();
        match *self {
            Self::Text(pairs) => pairs.iter().for_each(|(old, new)| edits::replace(&mut port, old, new)),
            Self::Constant(ending, change) => edits::constants(&mut port, ending, change),
            Self::Data(change) => change(&mut port),
            Self::Delay(seconds) => {
                let mut later = scene.clone();
                later.time += seconds;
                port = Port::new(&later, Language::Wgsl).unwrap();
            }
            Self::Capture(change) => {
                let mut capture = right.clone();
                change(&mut capture);
                return capture;
            }
        }
        gpu.render(&port).unwrap()
    }
}

/// One of the scenes beside this file, or else a built-in one.
fn path_of(scene: &str) -> PathBuf {
    let own = root().join(format!("tests/drivers/mistakes/scenes/{scene}.toml"));
    if own.exists() { own } else { root().join(format!("scenes/{scene}.toml")) }
}

fn is_visible(right: &Image, wrong: &Image) -> bool {
    let percent_over = |codes| {
        let pairs = right.pixels().zip(wrong.pixels());
        let moved = pairs.filter(|(a, b)| (0..3).any(|i| a[i].abs_diff(b[i]) > codes));
        100.0 * moved.count() as f64 / f64::from(right.width() * right.height())
    };
    percent_over(8) >= 0.05 || percent_over(2) >= 5.0
}

fn grade(comparison: &Comparison, words: &str) -> Outcome {
    match (comparison.verdict, comparison.causes.first(), words) {
        (Verdict::Match | Verdict::Unverifiable, ..) => Outcome::Missed,
        (_, None, UNKNOWN) => Outcome::Unexplained,
        (_, Some(_), UNKNOWN) => Outcome::WrongGuess,
        (_, Some(cause), _) if words.split('|').any(|words| cause.name.contains(words)) => Outcome::Named,
        _ => Outcome::Misnamed,
    }
}

/// Prints a trial's line, and saves a capture that is worth a look.
fn report(name: &str, scene: &str, outcome: Outcome, comparison: &Comparison) {
    let Comparison { summary, causes, capture, .. } = comparison;
    let cause = causes.first().map(|it| format!("{} ({:.0}%)", it.name, 100.0 * it.explains));
    let mut line = format!("{outcome:?}: {name}: {}", cause.unwrap_or(format!("no cause; {summary}")));
    if let Some(folder) = env::var_os("GOLDRAST_CAPTURES")
        && !matches!(outcome, Outcome::Accepted | Outcome::Named | Outcome::Unexplained)
    {
        let words: Vec<_> = name.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
        let file = Path::new(&folder).join(words.join("-") + ".png");
        fs::create_dir_all(&folder).unwrap();
        capture.save(&file).unwrap();
        let (width, height) = capture.dimensions();
        line += &format!(" [{} {} --size {width}x{height}]", path_of(scene).display(), file.display());
    }
    println!("{line}");
}

/// Each trial's mistake and outcome on one driver. A scene's right render is judged too, when it is first drawn.
fn try_on(driver: &str, mistakes: &[Mistake], filter: &str) -> Vec<(&'static str, Outcome)> {
    let (gpu, mut rights, mut outcomes) = (Gpu::new(Some(driver)).unwrap(), BTreeMap::new(), Vec::new());
    for &Mistake(mistake, words, scenes, ref make) in mistakes {
        for &scene_name in scenes {
            let name = format!("{mistake} / {scene_name} / {driver}");
            if !name.contains(filter) {
                continue;
            }
            let (scene, right) = rights.entry(scene_name).or_insert_with(|| {
                let scene = open_large(path_of(scene_name));
                let right = gpu.render(&Port::new(&scene, Language::Wgsl).unwrap()).unwrap();
                let comparison = compare::scene(&scene, &right).unwrap();
                let matches = comparison.verdict == Verdict::Match;
                let outcome = if matches { Outcome::Accepted } else { Outcome::FalseAlarm };
                report(&format!("no mistake / {scene_name} / {driver}"), scene_name, outcome, &comparison);
                outcomes.push(("no mistake", outcome));
                (scene, right)
            });
            let capture = make.draw(&gpu, scene, right);
            let mut outcome = Outcome::Invisible;
            if is_visible(right, &capture) {
                let comparison = compare::scene(scene, &capture).unwrap();
                outcome = grade(&comparison, words);
                report(&name, scene_name, outcome, &comparison);
            } else {
                println!("{outcome:?}: {name}");
            }
            outcomes.push((mistake, outcome));
        }
    }
    outcomes
}

/// Runs the trials on both drivers, and checks that each mistake shows somewhere and fails wherever it does.
fn check(mistakes: &[Mistake]) -> BTreeMap<Outcome, usize> {
    let filter = &env::var("GOLDRAST_TRIALS").unwrap_or_default();
    let drivers = env::var("GOLDRAST_ADAPTER").map_or(DRIVERS.map(String::from).to_vec(), |name| vec![name]);
    let outcomes: Vec<_> = thread::scope(|scope| {
        let runs: Vec<_> =
            drivers.iter().map(|driver| scope.spawn(move || try_on(driver, mistakes, filter))).collect();
        runs.into_iter().flat_map(|run| run.join().unwrap()).collect()
    });
    let (mut totals, mut shows) = (BTreeMap::new(), BTreeMap::new());
    for (mistake, outcome) in outcomes {
        *totals.entry(outcome).or_default() += 1;
        *shows.entry(mistake).or_insert(false) |= outcome != Outcome::Invisible;
    }
    println!("Totals: {totals:?}");
    shows.retain(|_, shows| !*shows);
    // A filter may leave out the scene that shows a mistake.
    assert!(shows.is_empty() || !filter.is_empty(), "visible nowhere: {:?}", shows.keys());
    assert!(!totals.contains_key(&Outcome::Missed), "a visible mistake passed");
    assert!(!totals.contains_key(&Outcome::FalseAlarm), "a right render failed");
    totals
}

#[test]
#[ignore = "needs lavapipe and SwiftShader"]
fn known_mistakes_fail_and_are_named() {
    let totals = check(known::MISTAKES);
    let [named, misnamed] = [Outcome::Named, Outcome::Misnamed].map(|it| *totals.get(&it).unwrap_or(&0));
    assert!(named >= 9 * misnamed, "only {named} of {} got the right first cause", named + misnamed);
}

#[test]
#[ignore = "needs lavapipe and SwiftShader"]
fn unknown_mistakes_fail() {
    check(unknown::MISTAKES);
}
