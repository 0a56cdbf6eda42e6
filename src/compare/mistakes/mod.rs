//! Every mistake that a diagnosis tries, in one place, so that the reference shaders stay clean.
//!
//! Each turns one [`Theory`] into another. Where two draw the same picture, the earlier is named first.

mod capture;
pub mod material;
pub mod parameters;
pub mod patterns;
pub mod shader;
mod spaces;
mod textures;

use super::theory::Theory;
use crate::material::Material;

/// A theory, and what to tell the user if it fits.
#[derive(Clone)]
pub struct Mistake {
    pub name: String,
    pub fix: String,
    pub theory: Theory,
}

/// Is handed each mistake in turn, so that few hold their own textures at once. Returns whether to stop.
type Attempt<'a> = dyn FnMut(Mistake) -> bool + 'a;

pub struct Trials<'a> {
    /// What is taken to be wrong already.
    base: &'a Theory,
    /// The one material that has the mistake, or none for all.
    scope: Option<usize>,
    attempt: &'a mut Attempt<'a>,
    settled: bool,
}

/// Tries every mistake. Those of a material are tried in all at once, and in each of the `suspects` alone.
pub fn try_all<'a>(base: &'a Theory, suspects: &[usize], attempt: &'a mut Attempt<'a>) {
    let mut trials = Trials { base, scope: None, attempt, settled: false };
    capture::try_all(&mut trials);
    spaces::try_all(&mut trials);
    let several = base.scene.as_ref().is_some_and(|scene| scene.materials.len() > 2);
    for scope in std::iter::once(None).chain(suspects.iter().filter(|_| several).map(|&index| Some(index))) {
        trials.scope = scope;
        textures::try_all(&mut trials);
        shader::try_all(&mut trials);
        if scope.is_none() {
            // After the shader's, since a normal that points away looks like a light that does.
            spaces::lights(&mut trials);
        }
        material::try_all(&mut trials);
    }
}

/// Tries the mistakes that need nothing but two pictures.
pub fn capture_only<'a>(base: &'a Theory, attempt: &'a mut Attempt<'a>) {
    capture::try_all(&mut Trials { base, scope: None, attempt, settled: false });
}

impl Trials<'_> {
    fn theory(&mut self, name: &str, fix: &str, theory: Theory) {
        let material =
            self.scope.zip(self.base.scene.as_ref()).map(|(index, scene)| &scene.materials[index].0);
        let name = material.map_or(name.to_owned(), |material| format!("{name}, in material `{material}`"));
        self.settled = self.settled || (self.attempt)(Mistake { name, fix: fix.to_owned(), theory });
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
        let mut changed = false;
        let theory = self.base.with_scene(|scene| {
            for (index, (_, material)) in scene.materials.iter_mut().enumerate() {
                changed |=
                    !self.settled && self.scope.is_none_or(|scope| scope == index) && change(index, material);
            }
        });
        if changed {
            self.theory(name, fix, theory);
        }
    }
}
