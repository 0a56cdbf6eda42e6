use super::options::{SceneOptions, named};
use super::{Status, print};
use goldrast::compare::{self, Comparison, Limits, read_capture};
use goldrast::report::{self, Case};
use goldrast::{Error, Result};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Compare {
    /// A scene, a model, an image, or a folder of scenes
    reference: PathBuf,
    /// An image or a folder. Beside one scene, a folder holds captures of debug views, such as normal.png and color.png
    capture: PathBuf,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    options: SceneOptions,
}

#[derive(clap::Args, Default, PartialEq)]
pub struct Outputs {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Write a page with the pictures, a heat map and the causes
    #[arg(long, value_name = "OUT.html", value_parser = named("html"))]
    report: Option<PathBuf>,
    /// Write the verdicts as JUnit XML
    #[arg(long, value_name = "OUT.xml", value_parser = named("xml"))]
    junit: Option<PathBuf>,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Limits, for two plain images")]
struct LimitOptions {
    /// Count a pixel as different only beyond this many codes [default: 0]
    #[arg(long, value_name = "CODES")]
    max_error: Option<u8>,
    /// Allow this many different pixels [default: 0]
    #[arg(long, value_name = "N")]
    max_pixels: Option<u64>,
    /// Allow a mean FLIP up to this; as the only limit, it replaces the count of pixels
    #[arg(long, value_name = "MEAN")]
    max_flip: Option<f64>,
}

impl Compare {
    pub fn run(self) -> Result<Status> {
        let Self { reference, capture, outputs, limits, options } = &self;
        let is_image = !reference.is_dir() && image::ImageFormat::from_path(reference).is_ok();
        if !is_image && *limits != LimitOptions::default() {
            return Err(Error::Invalid(
                "limits are for two plain images; a scene brings its own tolerance".to_owned(),
            ));
        }
        if reference.is_dir() {
            return outputs.table(compare::folder(reference, capture, &options.start()?)?);
        }
        let in_capture = |cause: Error| Error::File { path: capture.clone(), cause: cause.to_string() };
        let comparison = if is_image {
            if !options.start()?.is_empty() {
                return Err(Error::Invalid(
                    "--size, --time, --view, --supersample and --set need a scene, but the reference is an image".to_owned(),
                ));
            }
            let limits = Limits {
                max_error: limits.max_error.unwrap_or(0),
                max_pixels: limits.max_pixels.unwrap_or(0),
                max_flip: limits.max_flip,
            };
            let (reference, capture) = rayon::join(|| read_capture(reference), || read_capture(capture));
            compare::images(&reference?, &capture?, limits).map_err(in_capture)?
        } else if capture.is_dir() {
            compare::stages(&options.open(reference)?, capture)?
        } else {
            compare::scene(&options.open(reference)?, &read_capture(capture)?).map_err(in_capture)?
        };
        outputs.single(comparison, reference)
    }
}

impl Outputs {
    pub fn single(&self, comparison: Comparison, reference: &Path) -> Result<Status> {
        if self.json { print(serde_json::json!(comparison)) } else { print(&comparison) }?;
        self.finish(&[comparison.into_case(&reference.file_stem().unwrap_or_default().to_string_lossy())])
    }

    fn table(&self, cases: impl Iterator<Item = Case>) -> Result<Status> {
        let mut kept = Vec::new();
        for mut case in cases {
            let detail = case.causes.first().map_or(&case.summary, |cause| &cause.name);
            let row = format!("{:13} {:24} {detail}", verdict(case.status), case.name);
            if self.json {
                eprintln!("{row}")
            } else {
                print(row)?
            }
            if self.report.is_none() {
                (case.reference, case.capture, case.excess) = (None, None, None);
            }
            kept.push(case);
        }
        let passed = kept.iter().filter(|case| case.status == report::Status::Passed).count();
        eprintln!("{passed} of {} match", kept.len());
        if self.json {
            let entry = |case: &Case| serde_json::json!({ "name": case.name, "verdict": verdict(case.status), "summary": case.summary, "causes": case.causes });
            let worst = kept.iter().map(|case| case.status).min().map(verdict);
            print(
                serde_json::json!({ "verdict": worst, "scenes": kept.iter().map(entry).collect::<Vec<_>>() }),
            )?;
        }
        self.finish(&kept)
    }

    /// Writes the reports. A mismatch decides the status before an error does.
    fn finish(&self, cases: &[Case]) -> Result<Status> {
        self.report.iter().try_for_each(|path| report::write_html(cases, path))?;
        self.junit.iter().try_for_each(|path| report::write_junit(cases, path))?;
        Ok(match cases.iter().map(|case| case.status).min() {
            Some(report::Status::Failed) => Status::Mismatch,
            Some(report::Status::Error | report::Status::Unverifiable) => Status::Error,
            _ => Status::Success,
        })
    }
}

fn verdict(status: report::Status) -> &'static str {
    match status {
        report::Status::Failed => "mismatch",
        report::Status::Error => "error",
        report::Status::Unverifiable => "unverifiable",
        report::Status::Passed => "match",
    }
}
