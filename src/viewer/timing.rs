//! Measures what the window adds to a frame. Plain renders and the window's take turns, to share any noise.

use super::canvas::Canvas;
use super::player::Player;
use super::window::Window;
use crate::{Image, Renderer, Result};
use std::time::{Duration, Instant};

const WARM_UP: usize = 10;

/// Median times of one frame.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// Rendering alone, as `goldrast bench` times it.
    pub render: Duration,
    /// Rendering for the window, up to pixels that are ready for the display.
    pub window: Duration,
    /// Copying those to the display server. In play, the next frame is rendered meanwhile.
    pub display: Duration,
}

pub(super) fn measure(mut player: Player, frames: usize) -> Result<Timing> {
    let (mut window, mut canvas) = (Window::open(&player)?, Canvas::default());
    let (mut renderer, mut image): (_, Image) = (Renderer::new(), Image::default());
    player.pace.animated = true;
    let mut render_alone = |player: &Player| {
        let start = Instant::now();
        renderer.render_into(&player.live.frame(), &mut image).map(|()| start.elapsed())
    };
    let mut render_and_show = |player: &mut Player| {
        let start = Instant::now();
        player.draw(start, 1)?;
        player.paint(&mut canvas);
        let (title, painted) = (player.title(), Instant::now());
        window.show(&canvas, Some(&title)).map(|()| (painted - start, painted.elapsed()))
    };
    let mut times = [const { Vec::new() }; 3];
    for _ in 0..frames.saturating_add(WARM_UP) {
        // Each timed frame follows one of its own kind, and finds the caches as that leaves them.
        let render = render_alone(&player).and(render_alone(&player))?;
        let (window, display) = render_and_show(&mut player).and(render_and_show(&mut player))?;
        times.iter_mut().zip([render, window, display]).for_each(|(times, time)| times.push(time));
    }
    let [render, window, display] =
        times.map(|mut times| *times[WARM_UP..].select_nth_unstable(frames / 2).1);
    Ok(Timing { render, window, display })
}
