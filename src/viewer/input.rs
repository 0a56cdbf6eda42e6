//! Turns keys and the mouse into actions.

use glam::{DVec2, UVec2};
use minifb::Key;

pub const HELP: &str = "\
drag            orbit
right drag      pan (or middle drag, or Shift + drag)
wheel           zoom
F               orbit around the surface under the pointer
R               return to the scene's camera
Space           pause or play
Left, Right     step by 0.02 s
Down, Up        step by 1 s
T + drag        scrub time
Home            return to the scene's time
V, Shift + V    next or previous debug view
0               no debug view
+, -            magnify; a drag then moves the lens
click, P        probe the pixel under the pointer
S               save a screenshot
C               print the camera as scene text
H               show or hide this help
Esc             quit";

const STEP: f64 = 0.02;
const SECONDS_PER_PIXEL: f64 = 0.01;
/// A press that strays no further than this, in pixels, is a click.
const CLICK_RADIUS: f64 = 3.0;

/// What the user wants. Places and distances are in the window's pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Resize(UVec2),
    Orbit(DVec2),
    Pan(DVec2),
    /// Notches of the wheel, inwards.
    Zoom(f64),
    Focus(DVec2),
    ResetCamera,
    TogglePause,
    /// Seconds.
    Step(f64),
    ResetTime,
    /// Places along the list of views.
    CycleView(isize),
    ClearView,
    /// Doublings, and the place that stays put.
    Magnify(i32, DVec2),
    Probe(DVec2),
    Screenshot,
    PrintCamera,
    ToggleHelp,
    Quit,
}

/// Letters come as typed, so that they follow the keyboard's layout.
#[derive(Clone, Copy)]
pub enum Press {
    Letter(char),
    Key(Key),
}

/// What the window reports each time that it is asked.
#[derive(Clone, Default)]
pub struct Input {
    pub size: UVec2,
    pub pointer: DVec2,
    pub left_button: bool,
    pub other_button: bool,
    pub holding_shift: bool,
    pub holding_t: bool,
    pub wheel: f64,
    pub presses: Vec<Press>,
}

/// Remembers enough of earlier input to tell clicks from drags.
#[derive(Default)]
pub struct Gestures {
    size: UVec2,
    grip: Option<Grip>,
}

/// A mouse button that is down.
struct Grip {
    from: DVec2,
    left_button: bool,
    dragging: bool,
}

impl Gestures {
    pub fn actions(&mut self, input: &Input) -> Vec<Action> {
        // A minimised window has no size.
        let resized = input.size != self.size && input.size.min_element() > 0;
        self.size = input.size;
        let resize = resized.then_some(Action::Resize(input.size));
        // Systems disagree on how much a notch is.
        let zoom = (input.wheel != 0.0).then(|| Action::Zoom(input.wheel.clamp(-1.0, 1.0)));
        let presses = input.presses.iter().filter_map(|&press| binding(press, input.pointer));
        [resize, self.mouse(input), zoom].into_iter().flatten().chain(presses).collect()
    }

    fn mouse(&mut self, input: &Input) -> Option<Action> {
        if !input.left_button && !input.other_button {
            let click = self.grip.take().filter(|grip| grip.left_button && !grip.dragging);
            return click.map(|grip| Action::Probe(grip.from));
        }
        let grip = self.grip.get_or_insert(Grip {
            from: input.pointer,
            left_button: input.left_button,
            dragging: false,
        });
        let moved = input.pointer - grip.from;
        if moved.length() <= if grip.dragging { 0.0 } else { CLICK_RADIUS } {
            return None;
        }
        (grip.from, grip.dragging) = (input.pointer, true);
        Some(if input.holding_t {
            Action::Step(moved.x * SECONDS_PER_PIXEL)
        } else if grip.left_button && !input.holding_shift {
            Action::Orbit(moved)
        } else {
            Action::Pan(moved)
        })
    }
}

fn binding(press: Press, pointer: DVec2) -> Option<Action> {
    Some(match press {
        Press::Key(Key::Escape) => Action::Quit,
        Press::Key(Key::Left) => Action::Step(-STEP),
        Press::Key(Key::Right) => Action::Step(STEP),
        Press::Key(Key::Down) => Action::Step(-1.0),
        Press::Key(Key::Up) => Action::Step(1.0),
        Press::Key(Key::Home) => Action::ResetTime,
        Press::Key(Key::F1) | Press::Letter('h' | 'H' | '?') => Action::ToggleHelp,
        Press::Letter(' ') => Action::TogglePause,
        Press::Letter('f' | 'F') => Action::Focus(pointer),
        Press::Letter('r' | 'R') => Action::ResetCamera,
        Press::Letter('v') => Action::CycleView(1),
        Press::Letter('V') => Action::CycleView(-1),
        Press::Letter('0') => Action::ClearView,
        Press::Letter('+' | '=') => Action::Magnify(1, pointer),
        Press::Letter('-') => Action::Magnify(-1, pointer),
        Press::Letter('p' | 'P') => Action::Probe(pointer),
        Press::Letter('s' | 'S') => Action::Screenshot,
        Press::Letter('c' | 'C') => Action::PrintCamera,
        _ => return None,
    })
}
