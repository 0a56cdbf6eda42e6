//! Looks for the mistakes that explain a mismatch.
//!
//! Every mistake is drawn in a few wrong squares, and those that help there in a sample of the picture. The best
//! is then judged in full, like the reference.

use super::area::Area;
use super::bench::{Bench, Extent};
use super::mistakes::{self, Mistake, parameters, patterns, rank};
use super::theory::{Easel, Fixed, SLACK, Theory};
use super::{SAMPLED, materials_shown, shrunk};
use crate::report::Cause;
use crate::{Image, Result, Rules, Scene};
use image::GrayImage;

/// The best of one round.
struct Lead {
    /// The best mistake, then those that do nearly as well.
    mistakes: Vec<Mistake>,
    /// The driver's choices, if they have been fitted again.
    rules: Option<Rules>,
    /// The share of the first excess that is gone, and whether the capture passes.
    explains: f32,
    passes: bool,
    /// Where those two were measured.
    extent: Extent,
}

/// The causes, best first. There are none if nothing fits.
pub fn scene(bench: &mut Bench, base: &Theory, reference: &Image) -> Result<Vec<Cause>> {
    let suspects =
        base.scene.as_ref().map(|scene| suspects(scene, bench.excess)).transpose()?.unwrap_or_default();
    let mut best = named(bench, base, &suspects, true)?;
    if !best.as_ref().is_some_and(Lead::matches) && base.scene.is_some() {
        let fitted = parameters::fit(bench, base, &suspects)?;
        let fitted = Lead::among(bench, base, fitted)?;
        // A parameter can mimic a named mistake, so it must be clearly better.
        best = match (best, fitted) {
            (Some(named), Some(fitted)) if !fitted.matches() && fitted.explains < named.explains + 0.02 => {
                Some(named)
            }
            (named, fitted) => fitted.or(named),
        };
    }
    if let Some(mut best) = best {
        if !best.matches()
            && best.explains > 0.25
            && let Some(mut second) = named(bench, &best.mistakes[0].theory, &suspects, false)?
            && (second.matches() || second.explains > 0.97 && best.explains < 0.9)
        {
            best.confirm(bench)?;
            second.confirm(bench)?;
            second.explains = (second.explains - best.explains).max(0.0);
            return Ok([best, second].iter().map(|lead| lead.cause(&lead.mistakes[0])).collect());
        }
        if best.explains > best.enough() - 0.1 {
            best.confirm(bench)?;
        }
        if best.matches() || best.explains >= best.enough() {
            let mut causes: Vec<_> = best.mistakes.iter().map(|mistake| best.cause(mistake)).collect();
            causes.dedup_by(|later, earlier| later.name.starts_with(&earlier.name));
            return Ok(causes);
        }
    }
    Ok(Vec::from_iter(patterns::recognise(bench, base, reference)?))
}

fn named(bench: &mut Bench, base: &Theory, suspects: &[usize], is_first: bool) -> Result<Option<Lead>> {
    let (before, negligible) = (bench.glance(base)?, bench.error(base, Extent::Sample)? / 500);
    let (mut best, mut least) = (Vec::new(), before);
    mistakes::try_all(base, suspects, is_first, &mut |mistake| {
        let glance = bench.glance(&mistake.theory)?;
        if glance >= before - before / 16 || glance > least + before / 3 {
            return Ok(false);
        }
        let error = bench.error(&mistake.theory, Extent::Sample)?;
        rank(&mut best, error, mistake);
        // One that only hides the wrong squares, at the cost of others, sets no standard.
        least = if best[0].0 == error { glance } else { least };
        Ok(error < negligible)
    })?;
    Lead::among(bench, base, best)
}

impl Lead {
    /// Takes those that do clearly better than `base` in the sample, and nearly as well as the first.
    fn among(bench: &mut Bench, base: &Theory, ranked: Vec<(u64, Mistake)>) -> Result<Option<Self>> {
        let (before, least) = (bench.error(base, Extent::Sample)?, ranked.first().map_or(0, |first| first.0));
        let close = ranked
            .into_iter()
            .filter(|(error, _)| *error < before - before / 8 && *error <= least + before / 10);
        let mistakes: Vec<_> = close.map(|(_, mistake)| mistake).collect();
        let Some(Mistake { theory, .. }) = mistakes.first() else { return Ok(None) };
        // Only a gross mistake keeps the driver's choices from being found.
        let rules = if least < before / 3 { Some(bench.rules_for(theory)?) } else { None };
        let (passes, explains) = bench.judge(theory, rules.unwrap_or(bench.rules), Extent::Sample)?;
        let mut lead = Self { mistakes, rules, explains, passes, extent: Extent::Sample };
        // What fails in the sample cannot pass in full.
        if passes && explains > 0.4 || explains > 0.97 {
            lead.confirm(bench)?;
        }
        Ok(Some(lead))
    }

    /// Ranks the mistakes by the whole picture, keeps those that look alike there, and judges the best in full.
    fn confirm(&mut self, bench: &mut Bench) -> Result<()> {
        if self.extent == Extent::Whole {
            return Ok(());
        }
        let rules = self.rules.map_or_else(|| bench.rules_for(&self.mistakes[0].theory), Ok)?;
        if self.mistakes.len() > 1 {
            let mut ranked = Vec::new();
            for mistake in std::mem::take(&mut self.mistakes) {
                rank(&mut ranked, bench.error_by(&mistake.theory, rules, Extent::Whole)?, mistake);
            }
            let alike = ranked[0].0 + ranked[0].0 / 5 + 16;
            self.mistakes
                .extend(ranked.into_iter().filter(|(error, _)| *error <= alike).map(|(_, mistake)| mistake));
        }
        self.extent = Extent::Whole;
        (self.passes, self.explains) = bench.judge(&self.mistakes[0].theory, rules, self.extent)?;
        Ok(())
    }

    fn enough(&self) -> f32 {
        self.mistakes[0].likeness.enough()
    }

    fn matches(&self) -> bool {
        self.passes && self.extent == Extent::Whole
    }

    fn cause(&self, mistake: &Mistake) -> Cause {
        let name = match mistake.name.strip_prefix("matches") {
            Some(rest) if !self.matches() => format!("nearly matches{rest}"),
            _ => mistake.name.clone(),
        };
        Cause { name, fix: mistake.fix.clone(), explains: self.explains }
    }
}

/// The numbers of the two materials in whose pixels most of the error lies.
fn suspects(scene: &Scene, excess: &GrayImage) -> Result<Vec<usize>> {
    let (small, places) = shrunk(scene);
    let mut errors = vec![0u64; scene.materials.len()];
    for (material, place) in materials_shown(&small)?.into_iter().zip(places) {
        material.into_iter().for_each(|material| errors[material] += u64::from(excess.as_raw()[place]));
    }
    let mut ranked: Vec<_> = (0..errors.len()).filter(|&index| errors[index] > 0).collect();
    ranked.sort_by_key(|&index| std::cmp::Reverse(errors[index]));
    ranked.truncate(2);
    Ok(ranked)
}

/// The mistakes in taking a capture that explain why it is not a plain image.
pub fn image(reference: &Image, capture: &Image) -> Result<Vec<Cause>> {
    let (mut easel, whole) = (Easel::new(Some(Fixed::Image(reference)), Vec::new()), Area::whole(capture));
    let (base, area) = (Theory::new(None, capture), Area::sample(reference, capture, SAMPLED));
    let mut best = (area.error(reference, capture, SLACK), None);
    mistakes::capture_only(&base, &mut |mistake| {
        let error = easel.error(&mistake.theory, Rules::default(), &area)?;
        if error < best.0 {
            best = (error, Some(mistake));
        }
        Ok(best.0 == 0)
    })?;
    let Some(Mistake { name, fix, theory, likeness }) = best.1 else { return Ok(Vec::new()) };
    let left = easel.error(&theory, Rules::default(), &whole)?;
    let explains = 1.0 - left as f32 / whole.error(reference, capture, SLACK) as f32;
    Ok(Vec::from_iter((explains >= likeness.enough()).then_some(Cause { name, fix, explains })))
}
