//! Golden images: one PNG for each scene, compared exactly.
//!
//! ```no_run
//! #[test]
//! fn scenes_match_their_goldens() -> goldrast::Result<()> {
//!     goldrast::golden::check("scenes", "golden")
//! }
//! ```
#![allow(clippy::test_attr_in_doctest, reason = "the example is a user's test")]

mod judge;
mod record;

use crate::report::{Case, Status};
use crate::scene::Override;
use crate::{Error, Image, Result, Scene, file};
use judge::Golden;
use rayon::prelude::*;
use record::Record;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

/// The version of the rendering rules, which every blessed golden records.
///
/// It goes up with each release that draws some unchanged scene differently.
pub const RULES_VERSION: u32 = 1;

/// The folder, beside the goldens, where a mismatch leaves its images.
const FAILURES: &str = "failures";

/// Fails unless every scene matches its golden, every golden has a scene, and there is at least one.
///
/// `scenes` is a folder, one scene file or a built-in name. The error lists every failure.
pub fn check(scenes: impl AsRef<Path>, golden: impl AsRef<Path>) -> Result<()> {
    let verdicts = Suite::find(scenes, golden)?.check();
    let failures: Vec<_> =
        verdicts.iter().filter(|verdict| !verdict.passed()).map(Verdict::to_string).collect();
    if failures.is_empty() { Ok(()) } else { Err(Error::Mismatch(failures.join("\n"))) }
}

/// Fails unless an image, perhaps from your own shader, matches a golden PNG. [`save`](crate::save) writes one.
pub fn check_image(image: &Image, golden: impl AsRef<Path>) -> Result<()> {
    let golden = golden.as_ref();
    let evidence = golden.with_file_name(FAILURES).join(golden.file_name().unwrap_or_default());
    match Golden::read(golden.to_owned(), evidence).judge(image, || Record::NO_SCENE)? {
        Outcome::Same => Ok(()),
        failure => Err(Error::Mismatch(format!("{}: {failure}", golden.display()))),
    }
}

/// What became of one scene or golden.
#[derive(Debug)]
pub enum Outcome {
    /// Every pixel is the same.
    Same,
    /// The golden was written.
    Blessed,
    /// The pixels or the sizes differ.
    Different {
        /// How they differ, and whether it is the scene or the renderer that changed.
        summary: String,
        /// Where the rendered image was left.
        actual: PathBuf,
        /// Where a picture of the differences was left: red on a dim copy, and yellow beyond 8 codes.
        diff: PathBuf,
    },
    /// There is no golden.
    NoGolden {
        /// Where the rendered image was left.
        actual: PathBuf,
    },
    /// There is a golden, but no scene.
    NoScene(PathBuf),
    /// The scene or the golden could not be read or written.
    Failed(Error),
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Same => write!(out, "matches"),
            Self::Blessed => write!(out, "blessed"),
            Self::Different { summary, actual, diff } => {
                write!(out, "{summary}; see {} and {}", actual.display(), diff.display())
            }
            Self::NoGolden { actual } => {
                write!(out, "has no golden; look at {}, then bless it", actual.display())
            }
            Self::NoScene(golden) => {
                write!(out, "{} has no scene; delete it if the scene is gone", golden.display())
            }
            Self::Failed(error) => write!(out, "{error}"),
        }
    }
}

/// An [`Outcome`], and whose it is.
#[derive(Debug)]
pub struct Verdict {
    /// The scene's path below its folder, without the extension.
    pub name: String,
    /// What became of it.
    pub outcome: Outcome,
    /// The scene's [warnings](Scene::warnings).
    pub warnings: Vec<String>,
}

impl Verdict {
    /// Whether the golden now matches.
    pub fn passed(&self) -> bool {
        matches!(self.outcome, Outcome::Same | Outcome::Blessed)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.name, self.outcome)
    }
}

/// Scenes and the folder of their goldens.
pub struct Suite {
    /// Applied to every scene.
    pub overrides: Vec<Override>,
    scenes: BTreeMap<String, PathBuf>,
    golden: PathBuf,
    /// Whether these are all the scenes, so that any other golden is left over.
    complete: bool,
}

impl Suite {
    /// Finds every `.toml` file in and below a folder, or takes one scene file or built-in name.
    pub fn find(scenes: impl AsRef<Path>, golden: impl AsRef<Path>) -> Result<Self> {
        let (path, golden) = (scenes.as_ref(), golden.as_ref().to_owned());
        let complete = path.is_dir();
        let scenes = if complete {
            file::find(path, &["toml"])?
        } else if path.exists()
            || path.to_str().is_some_and(|name| crate::scene::BuiltIn::named(name).is_ok())
        {
            [(path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), path.to_owned())].into()
        } else {
            return Err(Error::file(path, "there is no such folder, scene file or built-in scene"));
        };
        if scenes.is_empty() {
            return Err(Error::file(path, "has no scenes (.toml files)"));
        }
        Ok(Self { overrides: Vec::new(), scenes, golden, complete })
    }

    /// Compares each scene with its golden. A failure leaves images in the golden folder's `failures`.
    pub fn check(&self) -> Vec<Verdict> {
        self.run(|golden, image, record| golden.judge(&image, record))
    }

    /// Writes each golden that is missing, or differs in its pixels or in its record of what made it.
    ///
    /// None is ever deleted, and no file that a scene reads is replaced.
    pub fn bless(&self) -> Vec<Verdict> {
        let scenes = self.scenes.par_iter().flat_map(|(_, path)| Scene::open_with(path, &self.overrides));
        let inputs: BTreeSet<_> = scenes
            .flat_map_iter(|scene| Vec::from_iter(scene.files().iter().flat_map(|file| file.canonicalize())))
            .collect();
        self.run(|golden, image, record| match golden.path.canonicalize() {
            Ok(path) if inputs.contains(&path) => Err(Error::file(
                &golden.path,
                "is a texture of a scene; keep goldens in a folder of their own",
            )),
            _ => golden.bless(image, &record()),
        })
    }

    /// One of this suite's verdicts for a [report](crate::report), with the images that a failure left.
    pub fn case(&self, verdict: &Verdict) -> Case {
        let golden = self.golden.join(format!("{}.png", verdict.name));
        let (status, reference, capture) = match &verdict.outcome {
            Outcome::Same | Outcome::Blessed => (Status::Passed, None, None),
            Outcome::Different { actual, .. } => (Status::Failed, Some(&golden), Some(actual)),
            Outcome::NoGolden { actual } => (Status::Failed, None, Some(actual)),
            Outcome::NoScene(golden) => (Status::Failed, Some(golden), None),
            Outcome::Failed(_) => (Status::Error, None, None),
        };
        let mut notes = verdict.warnings.clone();
        let [reference, capture] = [reference, capture].map(|path| {
            file::read_image(path?).map_err(|error| notes.push(error.to_string())).ok().map(Image::from)
        });
        if let (Some(reference), Some(capture)) = (&reference, &capture)
            && reference.dimensions() == capture.dimensions()
            && reference.pixels().zip(capture.pixels()).any(|(a, b)| a[3] != b[3])
        {
            notes.push("alpha differs, which these pictures do not show".to_owned());
        }
        let (name, summary) = (verdict.name.clone(), verdict.outcome.to_string());
        Case { name, status, summary, causes: Vec::new(), notes, reference, capture, excess: None }
    }

    /// `act` can ask for the scene's record, which means reading its files again.
    fn run(
        &self,
        act: impl Fn(Golden, Image, &dyn Fn() -> Record) -> Result<Outcome> + Sync,
    ) -> Vec<Verdict> {
        let verdicts = self.scenes.par_iter().map(|(name, path)| {
            let (png, mut warnings) = (format!("{name}.png"), Vec::new());
            let outcome = Scene::open_with(path, &self.overrides).and_then(|scene| {
                warnings = scene.warnings().to_vec();
                let read = || Golden::read(self.golden.join(&png), self.golden.join(FAILURES).join(&png));
                let (golden, image) = rayon::join(read, || scene.render());
                act(golden, image?, &|| Record::of(&scene, path, &self.overrides))
            });
            Verdict { name: name.clone(), outcome: outcome.unwrap_or_else(Outcome::Failed), warnings }
        });
        let mut verdicts: Vec<_> = verdicts.collect();
        let verdict = |name, outcome| Verdict { name, outcome, warnings: Vec::new() };
        match (self.complete && self.golden.is_dir()).then(|| file::find(&self.golden, &["png"])) {
            Some(Ok(goldens)) => {
                let is_evidence = |name: &str| name.ends_with(".actual") || name.ends_with(".diff");
                let orphans = goldens
                    .into_iter()
                    .filter(|(name, _)| !self.scenes.contains_key(name) && !is_evidence(name));
                verdicts.extend(orphans.map(|(name, path)| verdict(name, Outcome::NoScene(path))));
            }
            Some(Err(error)) => verdicts.push(verdict("goldens".to_owned(), Outcome::Failed(error))),
            None => {}
        }
        verdicts
    }
}
