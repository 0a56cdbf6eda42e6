//! What is in the window, and keeping it up to date. It needs no display.

use super::canvas::{Canvas, GREY, RED};
use super::input::HELP;
use super::lens::Lens;
use super::pace::Pace;
use super::source::{LOOK_EVERY, Source};
use super::{Live, Viewer};
use crate::{Camera, Frame, Image, Renderer, Result, Scene};
use glam::{IVec2, UVec2};
use std::marker::PhantomData;
use std::time::{Duration, Instant};

/// A larger scene opens in a smaller window of the same shape.
const LARGEST_AT_FIRST: UVec2 = UVec2::new(3840, 2160);
/// How long a notice stays over a scene that plays.
const NOTICE_TIME: Duration = Duration::from_secs(3);

type Record<'r, 'env> = &'r (dyn for<'a> Fn(&'a Live<'env>) -> Result<Frame<'a>> + Sync);

pub struct Player<'r, 'env> {
    pub name: String,
    /// Its size is the window's.
    pub live: Live<'env>,
    pub record: Record<'r, 'env>,
    pub written: Written,
    pub views: Vec<String>,
    /// While it plays: an instant, and the scene's time then.
    pub clock: Option<(Instant, f64)>,
    pub lens: Lens,
    pub pace: Pace,
    pub help: bool,
    pub notice: Option<Notice>,
    /// Text that is waiting for standard output.
    pub results: Vec<String>,
    /// Why the latest save could not be loaded.
    pub error: Option<String>,
    /// Whether the canvas is out of date.
    pub repaint: bool,
    source: Option<Source>,
    renderer: Renderer,
    picture: Picture,
}

/// What the scene's file says of the things that the window can change.
pub struct Written {
    pub camera: Camera,
    pub time: f64,
    view: Option<String>,
}

/// The answer to a key or a click.
pub struct Notice {
    pub text: String,
    pub pixel: Option<UVec2>,
    pub since: Instant,
}

#[derive(Default)]
struct Picture {
    image: Image,
    /// The size of the window that it was drawn for.
    fills: UVec2,
    divisor: u32,
    cost: Duration,
}

impl Written {
    fn of(scene: &Scene) -> Self {
        Self { camera: scene.camera, time: scene.time, view: scene.view.clone() }
    }
}

impl<'r, 'env> Player<'r, 'env> {
    pub fn new(viewer: Viewer, record: Record<'r, 'env>) -> Result<Self> {
        let Viewer { name, scene, source, paused, views } = viewer;
        let now = Instant::now();
        let mut player = Self {
            name,
            written: Written::of(&scene),
            clock: (!paused).then_some((now, scene.time)),
            live: Live(scene, PhantomData),
            record,
            views,
            lens: Lens::default(),
            pace: Pace::new(now),
            help: false,
            notice: None,
            results: Vec::new(),
            error: None,
            repaint: true,
            source,
            renderer: Renderer::new(),
            picture: Picture::default(),
        };
        let excess = (player.size().as_dvec2() / LARGEST_AT_FIRST.as_dvec2()).max_element().max(1.0);
        player.set_size((player.size().as_dvec2() / excess).ceil().as_uvec2());
        player.draw(now, 1)?;
        Ok(player)
    }

    pub fn size(&self) -> UVec2 {
        UVec2::new(self.live.width, self.live.height)
    }

    pub fn set_size(&mut self, size: UVec2) {
        (self.live.0.width, self.live.0.height) = size.into();
    }

    /// How long there is nothing to do, unless input comes.
    pub fn idle_time(&self, now: Instant) -> Duration {
        self.pace.next(self.clock.is_some()).map_or(LOOK_EVERY, |(due, _)| (due - now).min(LOOK_EVERY))
    }

    /// Reloads and draws, if either is due. Returns whether the canvas should be painted.
    pub fn update(&mut self, now: Instant) -> Result<bool> {
        if let Some(scene) = self.source.as_mut().and_then(|source| source.poll(now)) {
            let error =
                scene.and_then(|scene| self.adopt(scene, now)).err().map(|error| format!("error: {error}"));
            if error != self.error {
                error.iter().for_each(|error| eprintln!("{error}"));
                (self.error, self.repaint) = (error, true);
            }
        }
        if let Some((_, divisor)) = self.pace.next(self.clock.is_some()).filter(|&(due, _)| due <= now) {
            self.draw(now, divisor)?;
        }
        Ok(self.picture.fills == self.size() && std::mem::take(&mut self.repaint))
    }

    /// Replaces the scene. What was changed in the window stays, unless the save has changed it too.
    fn adopt(&mut self, mut scene: Scene, now: Instant) -> Result<()> {
        let (old, new, shown) = (&self.written, Written::of(&scene), &self.live);
        let pose = |camera: Camera| (camera.position, camera.target, camera.up);
        let camera = &mut scene.camera;
        (camera.position, camera.target, camera.up) =
            merge(pose(old.camera), pose(new.camera), pose(shown.camera));
        camera.projection = merge(old.camera.projection, new.camera.projection, shown.camera.projection);
        scene.view = merge(&old.view, &new.view, &shown.view).clone();
        scene.time = merge(old.time, new.time, shown.time);
        (scene.width, scene.height) = self.size().into();
        let live = Live(scene, PhantomData);
        (self.record)(&live)?;
        self.clock = self.clock.map(|_| (now, live.time));
        (self.live, self.written, self.notice, self.pace.animated) = (live, new, None, false);
        self.pace.edited(now);
        eprintln!("reloaded {}", self.name);
        Ok(())
    }

    pub fn draw(&mut self, now: Instant, divisor: u32) -> Result<()> {
        if let Some((start, time)) = self.clock {
            self.live.0.time = later(time, (now - start).as_secs_f64());
            self.notice.take_if(|notice| now > notice.since + NOTICE_TIME);
        }
        let before = (self.pace.is_exact() && !self.pace.animated).then(|| self.picture.image.clone());
        let (size, start) = (self.size(), Instant::now());
        self.set_size(size.map(|side| side.div_ceil(divisor)));
        let drawn = (self.record)(&self.live)
            .and_then(|frame| self.renderer.render_into(&frame, &mut self.picture.image));
        self.set_size(size);
        (self.picture.fills, self.picture.divisor, self.picture.cost) = (size, divisor, start.elapsed());
        self.pace.drew(now, divisor, self.picture.cost);
        self.pace.animated |= before.is_some_and(|before| before != self.picture.image);
        self.repaint = true;
        drawn
    }

    pub fn paint(&self, canvas: &mut Canvas) {
        canvas.show(self.picture.fills, &self.picture.image, self.picture.divisor, &self.lens);
        if let Some(Notice { text, pixel, .. }) = &self.notice {
            let covers =
                |pixel: UVec2| pixel.x * self.lens.power() < self.lens.origin().x + self.live.width / 2;
            canvas.panel(text, IVec2::new(pixel.is_some_and(covers).into(), 0), GREY);
            pixel.iter().for_each(|&pixel| canvas.mark(pixel, &self.lens));
        } else if self.help {
            canvas.panel(HELP, IVec2::ZERO, GREY);
        }
        self.error.iter().for_each(|error| canvas.panel(error, IVec2::Y, RED));
    }

    pub fn title(&self) -> String {
        let Picture { image, divisor, cost, .. } = &self.picture;
        let (milliseconds, (width, height)) = (cost.as_secs_f64() * 1000.0, image.dimensions());
        let parts = [
            Some(self.name.clone()),
            Some(format!("{milliseconds:.1} ms at {width}x{height}")),
            (*divisor > 1).then(|| "reduced".to_owned()),
            Some(format!("time {:.3}", self.live.time)),
            self.clock.is_none().then(|| "paused".to_owned()),
            self.live.view.as_ref().map(|view| format!("view {view}")),
            (self.lens.power() > 1).then(|| format!("magnified {}x", self.lens.power())),
            self.error.as_ref().map(|_| "error".to_owned()),
            Some("H for help".to_owned()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" | ")
    }
}

/// A time in whole milliseconds, so that the one in the title gives the same picture with `--time`.
pub fn later(time: f64, seconds: f64) -> f64 {
    ((time + seconds) * 1000.0).round() / 1000.0
}

fn merge<T: PartialEq>(old: T, new: T, shown: T) -> T {
    if new == old { shown } else { new }
}
