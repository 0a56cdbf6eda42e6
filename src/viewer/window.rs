//! The real window. It stays on the caller's thread and the player gets another, because minifb reports
//! only whether a button is down: a click that fell within a slow frame would be lost.

use super::canvas::Canvas;
use super::input::{Action, Gestures, Input, Press};
use super::player::Player;
use crate::{Error, Result};
use glam::{UVec2, Vec2};
use minifb::{InputCallback, Key, MouseButton, MouseMode, ScaleMode, WindowOptions};
use std::io::Write;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

const POLL_EVERY: Duration = Duration::from_millis(8);
/// minifb does not say when the window has been uncovered, so the same canvas is sent again this often.
const REFRESH_EVERY: Duration = Duration::from_millis(500);

pub fn run(player: Player) -> Result<()> {
    let (window, canvas) = (Window::open(&player)?, &Mutex::default());
    let ((act, actions), (painted, titles)) = (channel(), channel());
    std::thread::scope(|scope| {
        let playing = scope.spawn(move || play(player, actions, canvas, painted));
        let served = window.serve(act, canvas, titles);
        playing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(served)
    })
}

/// Paints the canvas and sends its title, for as long as actions may come.
fn play(
    mut player: Player,
    actions: Receiver<Action>,
    canvas: &Mutex<Canvas>,
    painted: Sender<String>,
) -> Result<()> {
    loop {
        if player.update(Instant::now())?
            && let Ok(mut canvas) = canvas.lock()
        {
            player.paint(&mut canvas);
            _ = painted.send(player.title());
        }
        match actions.recv_timeout(player.idle_time(Instant::now())) {
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
            first => first
                .into_iter()
                .chain(actions.try_iter())
                .for_each(|action| player.act(action, Instant::now())),
        }
        // A reader that has stopped listening is no reason to close the window.
        player.results.drain(..).for_each(|text| _ = writeln!(std::io::stdout(), "{text}\n"));
    }
}

pub struct Window {
    window: minifb::Window,
    presses: Receiver<Press>,
}

impl Window {
    pub fn open(player: &Player) -> Result<Self> {
        let options =
            WindowOptions { resize: true, scale_mode: ScaleMode::UpperLeft, ..WindowOptions::default() };
        let (width, height) = (player.live.width as usize, player.live.height as usize);
        let mut window = minifb::Window::new(&player.name, width, height, options).map_err(|cause| {
            Error::Invalid(format!(
                "no display to draw on ({cause}); `goldrast render` writes a file and needs none"
            ))
        })?;
        let (keyboard, presses) = channel();
        window.set_input_callback(Box::new(Keyboard(keyboard)));
        window.set_target_fps(0);
        Ok(Self { window, presses })
    }

    /// Sends actions and shows canvases, until the window is closed or the player stops.
    fn serve(mut self, act: Sender<Action>, canvas: &Mutex<Canvas>, titles: Receiver<String>) -> Result<()> {
        let (mut gestures, mut shown) = (Gestures::default(), None);
        while self.window.is_open() {
            let title = match titles.recv_timeout(POLL_EVERY) {
                Err(RecvTimeoutError::Disconnected) => break,
                first => first.into_iter().chain(titles.try_iter()).last(),
            };
            let due = title.is_some() || shown.is_some_and(|shown: Instant| shown.elapsed() > REFRESH_EVERY);
            if due && let Ok(canvas) = canvas.lock() {
                self.show(&canvas, title.as_deref())?;
                shown = Some(Instant::now());
            } else {
                self.window.update();
            }
            for action in gestures.actions(&self.input()) {
                if action == Action::Quit || act.send(action).is_err() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    pub fn show(&mut self, canvas: &Canvas, title: Option<&str>) -> Result<()> {
        let shown =
            self.window.update_with_buffer(&canvas.pixels, canvas.size.x as usize, canvas.size.y as usize);
        title.iter().for_each(|title| self.window.set_title(title));
        shown.map_err(|cause| Error::Invalid(format!("the window: {cause}")))
    }

    fn input(&self) -> Input {
        let Self { window, presses } = self;
        let (width, height) = window.get_size();
        Input {
            size: UVec2::new(width as u32, height as u32),
            pointer: Vec2::from(window.get_mouse_pos(MouseMode::Pass).unwrap_or_default()).as_dvec2(),
            left_button: window.get_mouse_down(MouseButton::Left),
            other_button: window.get_mouse_down(MouseButton::Right)
                || window.get_mouse_down(MouseButton::Middle),
            holding_shift: window.is_key_down(Key::LeftShift) || window.is_key_down(Key::RightShift),
            holding_t: window.is_key_down(Key::T),
            wheel: window.get_scroll_wheel().map_or(0.0, |(_, up)| up.into()),
            presses: presses.try_iter().collect(),
        }
    }
}

/// Keeps every press, however short.
struct Keyboard(Sender<Press>);

impl InputCallback for Keyboard {
    fn add_char(&mut self, code: u32) {
        _ = self.0.send(Press::Letter(char::from_u32(code).unwrap_or_default()));
    }

    fn set_key_state(&mut self, key: Key, down: bool) {
        if down {
            _ = self.0.send(Press::Key(key));
        }
    }
}
