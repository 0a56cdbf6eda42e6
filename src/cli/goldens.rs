use super::options::{SceneOptions, named};
use super::{Status, print, warn};
use goldrast::Result;
use goldrast::golden::{Outcome, Suite, Verdict};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Goldens {
    /// A folder of scenes, one scene or model file, or the name of a built-in scene
    #[arg(default_value = "scenes")]
    scenes: PathBuf,
    /// The folder of golden images
    #[arg(long, value_name = "DIR", default_value = "golden")]
    golden: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Write a page that shows each failure
    #[arg(long, value_name = "OUT.html", value_parser = named("html"))]
    report: Option<PathBuf>,
    #[command(flatten)]
    options: SceneOptions,
}

impl Goldens {
    pub fn bless(self) -> Result<Status> {
        // A golden without a scene is reported, but it is `check` that fails on it.
        let status = self.run(Suite::bless)?;
        Ok(if status == Status::Mismatch { Status::Success } else { status })
    }

    pub fn check(self) -> Result<Status> {
        self.run(Suite::check)
    }

    fn run(&self, act: fn(&Suite) -> Vec<Verdict>) -> Result<Status> {
        let mut suite = Suite::find(&self.scenes, &self.golden)?;
        suite.overrides = self.options.start()?;
        let verdicts = act(&suite);
        let status = self.summarize(&verdicts)?;
        if let Some(path) = &self.report {
            let cases: Vec<_> = verdicts.iter().map(|verdict| suite.case(verdict)).collect();
            goldrast::report::write_html(&cases, path)?;
            eprintln!("wrote {}", path.display());
        }
        Ok(status)
    }

    fn summarize(&self, verdicts: &[Verdict]) -> Result<Status> {
        for verdict in verdicts {
            warn(&verdict.warnings);
            if !matches!(verdict.outcome, Outcome::Same) {
                eprintln!("{verdict}");
            }
        }
        let passed = verdicts.iter().filter(|verdict| verdict.passed()).count();
        eprintln!("{passed} of {} match {}", verdicts.len(), self.golden.display());
        if self.json {
            let entry = |verdict: &Verdict| serde_json::json!({ "name": verdict.name, "passed": verdict.passed(), "message": verdict.outcome.to_string() });
            let scenes: Vec<_> = verdicts.iter().map(entry).collect();
            print(
                serde_json::json!({ "passed": passed, "failed": verdicts.len() - passed, "scenes": scenes }),
            )?;
        }
        let statuses = verdicts.iter().map(|verdict| match verdict.outcome {
            Outcome::Same | Outcome::Blessed => Status::Success,
            Outcome::Failed(_) => Status::Error,
            _ => Status::Mismatch,
        });
        Ok(statuses.max().unwrap_or(Status::Success))
    }
}
