//! Every mistake that a diagnosis tries, in one place, so that the reference shaders stay clean.
//!
//! Each turns one [`Theory`] into another. Where two draw the same picture, the earlier is named first.

mod capture;
mod cells;
pub mod descent;
mod importer;
mod lights;
pub mod material;
pub mod mistaken;
mod models;
mod negative;
mod padding;
pub mod parameters;
pub mod patterns;
pub mod shader;
mod spaces;
mod textures;
mod values;

use super::theory::Theory;
use crate::material::Material;
use crate::{Result, Scene};
use std::collections::HashSet;

/// A theory, and what to tell the user if it fits.
#[derive(Clone)]
pub struct Mistake {
    pub name: String,
    pub fix: String,
    pub theory: Theory,
    pub likeness: Likeness,
}

/// How closely a theory can be expected to draw its mistake.
#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    Exact,
    /// It has a free parameter or many forms, and so can also mimic others.
    Fitted,
    /// Each driver, encoder or author has its own form. Its pattern is too random to agree in part by chance.
    Rough,
}

impl Likeness {
    /// How much of the difference the mistake must explain to be named.
    pub fn enough(self) -> f32 {
        match self {
            Self::Exact => 0.7,
            Self::Fitted => 0.95,
            Self::Rough => 0.4,
        }
    }
}

/// Keeps a mistake if its error is among the three least. A later one must be clearly better to go before an earlier.
pub fn rank(best: &mut Vec<(u64, Mistake)>, error: u64, mistake: Mistake) {
    best.insert(best.partition_point(|(other, _)| *other <= error + error / 20 + 16), (error, mistake));
    best.truncate(3);
}

/// Is handed each mistake in turn, so that few hold their own textures at once. Returns whether to stop.
type Attempt<'a> = dyn FnMut(Mistake) -> Result<bool> + 'a;

pub struct Trials<'a> {
    /// What is taken to be wrong already.
    base: &'a Theory,
    /// The one material that has the mistake, or none for all.
    scope: Option<usize>,
    likeness: Likeness,
    attempt: &'a mut Attempt<'a>,
    /// Whether to stop.
    settled: Result<bool>,
    /// The mistakes that change several materials. To try any other in one alone would draw it again.
    shared: HashSet<String>,
}

/// Tries every mistake. Those of a material are tried in all at once, and in each of the `suspects` alone.
pub fn try_all<'a>(
    base: &'a Theory,
    suspects: &[usize],
    is_first: bool,
    attempt: &'a mut Attempt<'a>,
) -> Result<()> {
    let mut trials = Trials::new(base, attempt);
    capture::try_all(&mut trials);
    spaces::try_all(&mut trials);
    let several = base.scene.as_ref().is_some_and(|scene| scene.materials.len() > 2);
    for scope in std::iter::once(None).chain(suspects.iter().filter(|_| several).map(|&index| Some(index))) {
        trials.scope = scope;
        textures::try_all(&mut trials);
        trials.with_likeness(
            Likeness::Rough,
            if is_first { importer::try_all } else { importer::try_commonest },
        );
        shader::try_all(&mut trials);
        if scope.is_none() {
            // After the shader's, since a normal that points away looks like a light that does, and a flipped V
            // like a mirrored mesh.
            lights::try_all(&mut trials);
            spaces::handedness(&mut trials);
        }
        material::try_all(&mut trials);
    }
    trials.scope = None;
    // With so many layouts to choose from, one would mimic part of any second mistake.
    if is_first {
        trials.with_likeness(Likeness::Fitted, padding::try_all);
    }
    trials.settled.map(drop)
}

/// Tries the mistakes that can hide within the tolerance.
pub fn hidden_only<'a>(base: &'a Theory, attempt: &'a mut Attempt<'a>) -> Result<()> {
    let mut trials = Trials::new(base, attempt);
    importer::try_commonest(&mut trials);
    textures::mips(&mut trials);
    shader::affine_uv(&mut trials);
    trials.settled.map(drop)
}

/// Tries the mistakes that need nothing but two pictures.
pub fn capture_only<'a>(base: &'a Theory, attempt: &'a mut Attempt<'a>) -> Result<()> {
    let mut trials = Trials::new(base, attempt);
    capture::try_all(&mut trials);
    trials.settled.map(drop)
}

impl<'a> Trials<'a> {
    fn new(base: &'a Theory, attempt: &'a mut Attempt<'a>) -> Self {
        Self {
            base,
            scope: None,
            likeness: Likeness::Exact,
            attempt,
            settled: Ok(false),
            shared: HashSet::new(),
        }
    }

    /// Tries mistakes whose likeness is not exact.
    fn with_likeness(&mut self, likeness: Likeness, try_all: impl FnOnce(&mut Self)) {
        self.likeness = likeness;
        try_all(self);
        self.likeness = Likeness::Exact;
    }

    fn theory(&mut self, name: &str, fix: &str, theory: Theory) {
        let material =
            self.scope.zip(self.base.scene.as_ref()).map(|(index, scene)| &scene.materials[index].0);
        let name = material.map_or(name.to_owned(), |material| format!("{name}, in material `{material}`"));
        if self.is_open() {
            self.settled =
                (self.attempt)(Mistake { name, fix: fix.to_owned(), theory, likeness: self.likeness });
        }
    }

    fn is_open(&self) -> bool {
        matches!(self.settled, Ok(false))
    }

    fn scene(&mut self, name: &str, fix: &str, change: impl FnOnce(&mut Scene)) {
        self.theory(name, fix, self.base.with_scene(change));
    }

    /// Whether any material in scope is such.
    fn any(&self, such: impl Fn(&Material) -> bool) -> bool {
        let materials = self.base.scene.iter().flat_map(|scene| scene.materials.iter().enumerate());
        materials
            .filter(|(index, _)| self.scope.is_none_or(|scope| scope == *index))
            .any(|(_, (_, material))| such(material))
    }

    /// Changes each material in scope, given its number. `change` returns whether it found anything to change.
    fn materials(&mut self, name: &str, fix: &str, mut change: impl FnMut(usize, &mut Material) -> bool) {
        // What follows a comma may depend on the scope.
        let key = name.split(',').next().unwrap_or(name);
        if !self.is_open() || self.scope.is_some() && !self.shared.contains(key) {
            return;
        }
        let mut changed = 0;
        let theory = self.base.with_scene(|scene| {
            for (index, (_, material)) in scene.materials.iter_mut().enumerate() {
                changed +=
                    usize::from(self.scope.is_none_or(|scope| scope == index) && change(index, material));
            }
        });
        if changed > 1 {
            self.shared.insert(key.to_owned());
        }
        if changed > 0 {
            self.theory(name, fix, theory);
        }
    }
}
