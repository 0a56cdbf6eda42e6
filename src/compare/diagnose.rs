//! Looks for the mistakes that explain a mismatch.
//!
//! Every mistake is drawn in a few squares of the picture. The best are then judged in full, like the reference.

use super::area::Area;
use super::mistakes::{self, Mistake, parameters, patterns};
use super::theory::{Easel, Fixed, Theory};
use super::tolerance::Judgement;
use super::{fit, materials_shown};
use crate::report::Cause;
use crate::{Image, Result, Rules, Scene};

/// How many mistakes are judged in full in each round.
const FINALISTS: usize = 3;
/// How much of the difference a named mistake must explain. A fitted parameter has more freedom, so more is asked.
const ENOUGH: f32 = 0.7;
const ENOUGH_IF_FITTED: f32 = 0.95;
/// Differences of this many codes do not count in the first look.
const SLACK: u8 = 2;

struct Finding {
    mistake: Mistake,
    /// The share of the first error that is gone.
    explains: f32,
    matches: bool,
    convincing: bool,
}

pub struct Diagnosis<'a, 'e> {
    easel: &'a mut Easel<'e>,
    rules: Rules,
    area: Area,
    suspects: Vec<usize>,
    first_error: u64,
}

impl<'a, 'e> Diagnosis<'a, 'e> {
    /// The causes, best first. There are none if nothing fits.
    pub fn run(
        easel: &'a mut Easel<'e>,
        base: &Theory,
        rules: Rules,
        reference: &Image,
        judgement: &Judgement,
    ) -> Result<Vec<Cause>> {
        let suspects =
            base.scene.as_ref().map(|scene| suspects(scene, judgement)).transpose()?.unwrap_or_default();
        // A mip bias may have been fitted to the mistake itself.
        let rules = Rules { mip_bias: 0.0, ..rules };
        let mut diagnosis = Self {
            easel,
            rules,
            area: Area::sample(reference, &base.capture),
            suspects,
            first_error: judgement.error().max(1),
        };
        let mut findings = diagnosis.named(base)?;
        if !findings.iter().any(|finding| finding.matches) && base.scene.is_some() {
            let suspects = diagnosis.suspects.clone();
            let fitted = parameters::fit(base, &suspects, &mut |theory| diagnosis.error(theory))?;
            findings.extend(diagnosis.judge(base, fitted, ENOUGH_IF_FITTED)?);
        }
        // Among those that match, the order of trying stands.
        findings.sort_by(|a, b| {
            b.matches.cmp(&a.matches).then(if a.matches {
                std::cmp::Ordering::Equal
            } else {
                b.explains.total_cmp(&a.explains)
            })
        });
        let Some(best) = findings.first() else { return diagnosis.pattern(base, reference, judgement) };
        if !best.matches && best.explains > 0.25 {
            let second = diagnosis
                .named(&best.mistake.theory)?
                .into_iter()
                .find(|second| second.matches || second.explains > 0.97 && best.explains < 0.9);
            if let Some(second) = second {
                return Ok(vec![best.cause(best.explains), second.cause(second.explains - best.explains)]);
            }
        }
        let mut causes: Vec<_> = findings
            .iter()
            .filter(|finding| finding.convincing && finding.explains > best.explains - 0.05)
            .map(|f| f.cause(f.explains))
            .collect();
        causes.dedup_by(|later, earlier| later.name.starts_with(&earlier.name));
        if causes.is_empty() { diagnosis.pattern(base, reference, judgement) } else { Ok(causes) }
    }

    fn pattern(&self, base: &Theory, reference: &Image, judgement: &Judgement) -> Result<Vec<Cause>> {
        let Some(scene) = &base.scene else { return Ok(Vec::new()) };
        Ok(Vec::from_iter(patterns::recognise(scene, reference, &base.capture, &judgement.excess)?))
    }

    fn error(&mut self, theory: &Theory) -> Result<u64> {
        Ok(self.area.error(&self.easel.draw(theory, self.rules, &self.area)?, &theory.capture, SLACK))
    }

    fn named(&mut self, base: &Theory) -> Result<Vec<Finding>> {
        let (mut best, mut failure): (Vec<(u64, Mistake)>, _) = (Vec::new(), Ok(()));
        let negligible = self.error(base)? / 500;
        mistakes::try_all(base, &self.suspects.clone(), &mut |mistake| match self.error(&mistake.theory) {
            Ok(error) => {
                // A later one must be clearly better to go before an earlier one.
                best.insert(
                    best.partition_point(|(other, _)| *other <= error + error / 20 + 16),
                    (error, mistake),
                );
                best.truncate(FINALISTS);
                error < negligible
            }
            Err(error) => {
                failure = Err(error);
                true
            }
        });
        failure?;
        self.judge(base, best.into_iter().map(|(_, mistake)| mistake).collect(), ENOUGH)
    }

    /// Judges in full those that do clearly better than `base`, and nearly as well as the first.
    fn judge(&mut self, base: &Theory, mistakes: Vec<Mistake>, enough: f32) -> Result<Vec<Finding>> {
        let (before, mut least, mut findings) = (self.error(base)?, u64::MAX, Vec::new());
        for mistake in mistakes {
            let (theory, error) = (&mistake.theory, self.error(&mistake.theory)?);
            least = least.min(error);
            if error >= before - before / 8 || error > least + before / 10 {
                continue;
            }
            let mut draw = |rules, area: &Area| self.easel.draw(theory, rules, area);
            let rules = fit::rules(&mut draw, &theory.capture, &self.area)?;
            let judgement = Judgement::new(&mut draw, rules, &theory.capture)?;
            let explains = (1.0 - judgement.error() as f32 / self.first_error as f32).max(0.0);
            findings.push(Finding {
                mistake,
                explains,
                matches: judgement.passes,
                convincing: judgement.passes || explains >= enough,
            });
        }
        Ok(findings)
    }
}

impl Finding {
    fn cause(&self, explains: f32) -> Cause {
        let name = match self.mistake.name.strip_prefix("matches") {
            Some(rest) if !self.matches => format!("nearly matches{rest}"),
            _ => self.mistake.name.clone(),
        };
        Cause { name, fix: self.mistake.fix.clone(), explains }
    }
}

/// The numbers of the two materials in whose pixels most of the error lies.
fn suspects(scene: &Scene, judgement: &Judgement) -> Result<Vec<usize>> {
    let mut errors = vec![0u64; scene.materials.len()];
    for (material, &excess) in materials_shown(scene)?.into_iter().zip(judgement.excess.iter()) {
        material.into_iter().for_each(|material| errors[material] += u64::from(excess));
    }
    let mut ranked: Vec<_> = (0..errors.len()).filter(|&index| errors[index] > 0).collect();
    ranked.sort_by_key(|&index| std::cmp::Reverse(errors[index]));
    ranked.truncate(2);
    Ok(ranked)
}

/// The mistakes in taking a capture that explain why it is not a plain image.
pub fn image(reference: &Image, capture: &Image) -> Result<Vec<Cause>> {
    let (mut easel, whole) = (Easel::new(Some(Fixed::Image(reference)), Vec::new()), Area::whole(capture));
    let (base, area) = (Theory::new(None, capture), Area::sample(reference, capture));
    let mut best = (area.error(reference, capture, SLACK), None);
    mistakes::capture_only(&base, &mut |mistake| {
        let error = easel
            .draw(&mistake.theory, Rules::default(), &area)
            .map(|image| area.error(&image, &mistake.theory.capture, SLACK));
        if let Some(error) = error.ok().filter(|&error| error < best.0) {
            best = (error, Some(mistake));
        }
        best.0 == 0
    });
    let Some(Mistake { name, fix, theory }) = best.1 else { return Ok(Vec::new()) };
    let left = whole.error(&easel.draw(&theory, Rules::default(), &whole)?, &theory.capture, SLACK);
    let explains = 1.0 - left as f32 / whole.error(reference, capture, SLACK) as f32;
    Ok(Vec::from_iter((explains >= ENOUGH).then_some(Cause { name, fix, explains })))
}
