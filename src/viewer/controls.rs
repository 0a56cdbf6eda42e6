//! What each action does to a player.

use super::input::{Action, HELP};
use super::player::{Notice, Player, later};
use super::{orbit, screenshot};
use crate::probe::{Covering, Probe};
use crate::{Camera, MAX_IMAGE_SIDE, Result};
use glam::{DVec2, UVec2};
use std::time::Instant;

impl Player<'_, '_> {
    /// Does what the user asks. A failure is shown to them, and the window carries on.
    pub fn act(&mut self, action: Action, now: Instant) {
        // Magnifying is for a closer look at the probed pixel.
        if !matches!(action, Action::Magnify(..)) {
            self.notice = None;
        }
        self.repaint = true;
        if let Err(error) = self.try_to_act(action, now) {
            eprintln!("error: {error}");
            self.tell(format!("error: {error}"), now);
        }
    }

    fn try_to_act(&mut self, action: Action, now: Instant) -> Result<()> {
        let (size, height, written) = (self.size(), f64::from(self.live.height), self.written.camera);
        match action {
            Action::Resize(new) if new == size => {}
            Action::Resize(new) => {
                self.set_size(new.min(UVec2::splat(MAX_IMAGE_SIDE)));
                self.lens.slide(DVec2::ZERO, self.size());
                self.pace.moved(now);
            }
            Action::Orbit(drag) | Action::Pan(drag) if self.lens.power() > 1 => self.lens.slide(drag, size),
            Action::Orbit(drag) => self.steer(now, |camera| orbit::orbit(camera, drag / height)),
            Action::Pan(drag) => self.steer(now, |camera| orbit::pan(camera, drag / height)),
            Action::Zoom(notches) => self.steer(now, |camera| orbit::zoom(camera, notches)),
            Action::Focus(place) => self.focus(place, now)?,
            Action::ResetCamera => self.steer(now, |camera| *camera = written),
            Action::TogglePause => self.clock = self.clock.is_none().then_some((now, self.live.time)),
            Action::Step(seconds) => {
                (self.live.0.time, self.clock) = (later(self.live.time, seconds), None);
                self.pace.moved(now);
            }
            Action::ResetTime => {
                (self.live.0.time, self.clock) =
                    (self.written.time, self.clock.map(|_| (now, self.written.time)));
                self.pace.edited(now);
            }
            Action::CycleView(places) => {
                let views: Vec<_> =
                    std::iter::once(None).chain(self.views.iter().cloned().map(Some)).collect();
                let index = views.iter().position(|view| *view == self.live.view).unwrap_or(0) as isize;
                self.live.0.view = views[(index + places).rem_euclid(views.len() as isize) as usize].clone();
                self.tell(format!("view: {}", self.live.view.as_deref().unwrap_or("none")), now);
                self.pace.edited(now);
            }
            Action::ClearView => {
                self.live.0.view = None;
                self.pace.edited(now);
            }
            Action::Magnify(doublings, place) => self.lens.magnify(doublings, place, size),
            Action::Probe(place) => {
                if let Some(probe) = self.probe(place)? {
                    let pixel = Some(UVec2::new(probe.x, probe.y));
                    self.notice = Some(Notice { text: summary(&probe), pixel, since: now });
                    self.results.push(probe.to_string());
                }
            }
            Action::Screenshot => {
                let path = screenshot::save((self.record)(&self.live)?.render()?, self.name.as_ref())?;
                let text =
                    format!("wrote {} ({}x{}, time {})", path.display(), size.x, size.y, self.live.time);
                eprintln!("{text}");
                self.tell(text, now);
            }
            Action::PrintCamera => {
                self.results.push(orbit::table(&self.live.camera));
                self.tell("the camera is in the terminal".to_owned(), now);
            }
            Action::ToggleHelp if self.help => self.help = false,
            Action::ToggleHelp => {
                // A small window has no room for all of it.
                eprintln!("{HELP}");
                self.help = true;
            }
            Action::Quit => {}
        }
        Ok(())
    }

    fn steer(&mut self, now: Instant, change: impl FnOnce(&mut Camera)) {
        change(&mut self.live.0.camera);
        self.pace.moved(now);
    }

    fn probe(&self, place: DVec2) -> Result<Option<Probe>> {
        let pixel = self.lens.pixel_at(place, self.size());
        pixel.map(|pixel| (self.record)(&self.live)?.probe(pixel.x, pixel.y)).transpose()
    }

    fn focus(&mut self, place: DVec2, now: Instant) -> Result<()> {
        if let Some(probe) = self.probe(place)?
            && let Some(surface) = probe.visible()
        {
            let size = self.size().as_dvec2();
            let centre = (UVec2::new(probe.x, probe.y).as_dvec2() + 0.5) / size * 2.0 - 1.0;
            let point = centre.with_y(-centre.y).extend(surface.samples[0].depth.into());
            self.steer(now, |camera| orbit::focus(camera, size.x / size.y, point));
        }
        Ok(())
    }

    fn tell(&mut self, text: String, since: Instant) {
        self.notice = Some(Notice { text, pixel: None, since });
    }
}

/// As much of a probe as leaves the picture in sight.
fn summary(probe: &Probe) -> String {
    let (Probe { x, y, .. }, [red, green, blue, _]) = (probe, probe.encoded);
    let surface =
        probe.visible().map_or("background".to_owned(), |Covering { label, draw, triangle, .. }| {
            format!("{label} draw {draw}, triangle {triangle}")
        });
    format!(
        "pixel ({x}, {y}) #{red:02x}{green:02x}{blue:02x}\n{}\nmore in the terminal",
        surface.trim_start()
    )
}
