//! Mistakes that `compare` has no name for. They must fail, and any cause that they get is a wrong guess.

use super::Make::{Capture, Data, Text};
use super::{Mistake, UNKNOWN, edits};
use goldrast::Image;

const COLOR: &str = "viewed(place, color), 1.0";
const SCENES: &[&str] = &["yard", "pond"];

#[rustfmt::skip]
pub const MISTAKES: &[Mistake] = &[
    Mistake("3 codes brighter", UNKNOWN, &["yard", "pond", "bombing"], Capture(|it| edits::recode(it, |code| code + 3.0 / 255.0))),
    Mistake("a blot on 0.1%", UNKNOWN, &["yard", "voronoi", "bombing"], Capture(blot)),
    Mistake("tone mapping", UNKNOWN, SCENES, Text(&[(COLOR, "color / (1.0 + color), 1.0")])),
    Mistake("fog", UNKNOWN, SCENES, Text(&[
        (COLOR, "mix(vec3f(0.5), color, exp(-0.005 * length(to_viewer(place)))), 1.0"),
    ])),
    Mistake("vignette", UNKNOWN, &["yard", "voronoi"], Text(&[
        (COLOR, "color * (1.0 - 0.2 * length(place.clip.xy / frame.resolution - 0.5)), 1.0"),
    ])),
    Mistake("half Lambert", UNKNOWN, SCENES, Text(&[
        ("max(dot(normal, light.to_light), 0.0)", "(0.5 + 0.5 * dot(normal, light.to_light))"),
    ])),
    Mistake("linear lines", UNKNOWN, &["pond", "voronoi"], Text(&[("t * t * (3.0 - 2.0 * t)", "t")])),
    Mistake("an object left out", "nothing is drawn", SCENES, Data(|it| drop(it.draws.pop()))),
    Mistake("an object nudged", UNKNOWN, SCENES, Data(edits::nudge_last_object)),
];

/// Moves a square of 0.1% of the pixels by 60 codes.
fn blot(capture: &mut Image) {
    let (width, height) = capture.dimensions();
    let side = (f64::from(width * height) / 1000.0).sqrt().round() as u32;
    for index in 0..side * side {
        let pixel = &mut capture[(width / 3 + index % side, height * 2 / 3 + index / side)];
        pixel.0[..3].iter_mut().for_each(|code| *code = code.checked_sub(60).unwrap_or_else(|| *code + 60));
    }
}
