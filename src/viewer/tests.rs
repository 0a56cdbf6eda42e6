//! Drives a player with made-up input and a made-up clock, and looks at what it paints.

use super::canvas::Canvas;
use super::input::{Action, Gestures, Input, Press};
use super::*;
use glam::{DVec2, DVec3, UVec2, dvec2};
use minifb::Key;
use std::path::PathBuf;
use std::time::{Duration, Instant};

const SCENE: &str = "
image = { width = 96, height = 64 }
light = [{ to_light = [1, 2, 3] }]
object = [{ mesh = { shape = 'sphere', radius = 2 }, material = 'ball' }]
material.ball = { color = [1, 0, 0], wave = [{}] }
";

const CAMERAS: [&str; 5] = [
    "camera.position = [1, 2, 5]",
    "camera = { position = [0, 5, 0], up = [0, 0, -1] }",
    "camera = { position = [1, 2, 5], rotation = [-20, 10, 0] }",
    "camera = { position = [1, 2, 5], projection = 'orthographic', size = 3 }",
    "conventions = 'unity'\ncamera.position = [1, 2, -5]",
];

struct Session {
    player: Player<'static, 'static>,
    gestures: Gestures,
    input: Input,
    now: Instant,
    canvas: Canvas,
    folder: tempfile::TempDir,
}

impl Session {
    fn new(text: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("ball.toml"), text).unwrap();
        let viewer = Viewer::open(folder.path().join("ball.toml"), vec!["image.samples=4".parse().unwrap()]);
        let player = Player::new(viewer.unwrap().paused(true), &|scene| Ok(scene.frame())).unwrap();
        let input = Input { size: player.size(), pointer: dvec2(48.0, 32.0), ..Input::default() };
        let (gestures, canvas) = Default::default();
        let mut session = Self { player, gestures, input, now: Instant::now(), canvas, folder };
        session.wait();
        session
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Lets one second pass, and returns how many times the canvas was painted.
    fn wait(&mut self) -> usize {
        let tick = |_: &u32| {
            self.now += Duration::from_millis(100);
            let painted = self.player.update(self.now).unwrap();
            self.player.paint(&mut self.canvas);
            painted
        };
        (0..10).filter(tick).count()
    }

    fn send(&mut self, change: impl FnOnce(&mut Input)) {
        change(&mut self.input);
        self.gestures.actions(&self.input).into_iter().for_each(|action| self.player.act(action, self.now));
        (self.input.wheel, self.input.presses) = Default::default();
    }

    fn type_in(&mut self, letters: &str) {
        self.send(|input| input.presses.extend(letters.chars().map(Press::Letter)));
    }

    fn drag(&mut self, by: DVec2) {
        self.send(|input| input.left_button = true);
        self.send(|input| input.pointer += by);
        self.send(|input| input.left_button = false);
    }

    /// Saves as an editor does, by renaming.
    fn save(&mut self, text: &str) {
        crate::file::write(&self.path("ball.toml"), text.as_bytes()).unwrap();
        self.wait();
    }

    fn notice(&self) -> &str {
        &self.player.notice.as_ref().unwrap().text
    }

    fn shows(&mut self, text: &str) -> bool {
        self.wait();
        self.canvas.pixels == pixels(&render(text))
    }

    /// Where a point is in the window.
    fn place_of(&self, point: DVec3) -> DVec2 {
        let place = self.player.live.camera.clip_from_world(1.5).project_point3(point);
        dvec2(1.0 + place.x, 1.0 - place.y) * dvec2(48.0, 32.0)
    }
}

fn render(text: &str) -> crate::Image {
    let mut scene = Scene::parse(text, ".").unwrap();
    scene.samples = crate::Samples::Four;
    scene.render().unwrap()
}

fn pixels(image: &crate::Image) -> Vec<u32> {
    image.pixels().map(|pixel| u32::from_be_bytes([0, pixel[0], pixel[1], pixel[2]])).collect()
}

#[test]
fn a_paused_window_is_exact_and_idle_at_any_size() {
    let mut session = Session::new(SCENE);
    assert!(session.shows(SCENE));
    assert_eq!(session.wait(), 0);
    session.type_in("++h");
    for size in [UVec2::ONE, UVec2::ZERO, UVec2::new(3, 500), UVec2::new(33, 17)] {
        session.send(|input| input.size = size);
        session.wait();
    }
    session.type_in("--h");
    assert!(session.shows(&SCENE.replace("96", "33").replace("64", "17")));
}

#[test]
fn time_plays_pauses_steps_and_scrubs() {
    let mut session = Session::new(SCENE);
    session.type_in(" ");
    assert_eq!(session.wait(), 10);
    session.type_in(" ");
    assert!(session.shows(&format!("time = 1\n{SCENE}")));
    session.send(|input| input.presses = [Key::Up, Key::Right, Key::Right, Key::Left].map(Press::Key).into());
    assert_eq!(session.player.live.time, 2.02);
    session.send(|input| input.holding_t = true);
    session.drag(dvec2(-50.0, 9.0));
    assert!(session.shows(&format!("time = 1.52\n{SCENE}")));
    session.send(|input| input.presses.push(Press::Key(Key::Home)));
    assert!(session.shows(SCENE));
}

#[test]
fn a_scene_that_plays_without_moving_is_seldom_drawn() {
    let mut session = Session::new(&SCENE.replace(", wave = [{}]", ""));
    session.type_in(" ");
    session.wait();
    assert!(session.wait() <= 1);
}

#[test]
fn the_world_follows_the_pointer_with_every_kind_of_camera() {
    for camera in CAMERAS {
        let mut session = Session::new(&format!("{camera}\n{SCENE}"));
        let start = session.player.live.camera;
        session.drag(dvec2(0.0, -8.0));
        let near_side = start.target.lerp(session.player.live.camera.position, 0.3);
        session.drag(dvec2(5.0, -4.0));
        let (moved, now) = (session.place_of(near_side) - dvec2(48.0, 32.0), session.player.live.camera);
        assert!(moved.x > 1.0 && moved.y < -1.0, "{camera}: {moved}");
        assert!((now.position.distance(now.target) - start.position.distance(start.target)).abs() < 1e-9);
        assert!(now.view_from_world().row(0).y.abs() < 1e-9, "{camera}: the horizon tilts");

        session.send(|input| input.holding_shift = true);
        session.drag(dvec2(10.0, 6.0));
        assert!(session.place_of(start.target).abs_diff_eq(dvec2(58.0, 38.0), 1e-9), "{camera}");
        session.send(|input| input.wheel = 1.0);
        assert!((session.place_of(start.target).x - (48.0 + 10.0 / 0.85)).abs() < 1e-9, "{camera}");

        session.type_in("c");
        let conventions = camera.split("camera").next().unwrap();
        let printed = format!("{conventions}{SCENE}{}", session.player.results[0]);
        session.type_in("0");
        assert!(session.shows(&printed), "{printed}");
        session.type_in("r");
        assert!(session.shows(&format!("{camera}\n{SCENE}")));
    }
}

#[test]
fn the_camera_stops_short_of_the_pole_and_of_its_target() {
    let mut session = Session::new(SCENE);
    session.drag(dvec2(0.0, 9000.0));
    (0..500).for_each(|_| session.send(|input| input.wheel = 1.0));
    let position = session.player.live.camera.position;
    assert!(position.abs_diff_eq(DVec3::new(0.0, 0.45, 0.008), 1e-3), "{position}");
}

#[test]
fn focus_puts_the_target_on_the_surface() {
    let mut session = Session::new(&SCENE.replace(", wave = [{}]", ""));
    session.send(|input| input.pointer = dvec2(60.0, 20.0));
    session.type_in("f");
    let target = session.player.live.camera.target;
    assert!((target.length() - 2.0).abs() < 0.05 && target.min_element() > 0.5, "{target}");
}

#[test]
fn a_click_probes_the_magnified_pixel_and_a_drag_moves_the_lens() {
    let (mut session, image) = (Session::new(SCENE), render(SCENE));
    session.type_in("+++");
    session.drag(dvec2(-43.0, 0.0));
    session.wait();
    assert!(session.player.notice.is_none());
    // The pointer is still on the pixel that it magnified and dragged.
    assert_eq!(session.canvas.pixels[32 * 96 + 5], pixels(&image)[32 * 96 + 48]);
    session.send(|input| input.pointer.x += 16.0);
    session.drag(dvec2(2.0, 1.0));
    let [red, green, blue, _] = image[(50, 32)].0;
    assert!(session.notice().starts_with("pixel (50, 32)"), "{}", session.notice());
    assert!(session.player.results[0].contains(&format!("encoded {red} {green} {blue}")));
    session.type_in("----0");
    assert!(session.shows(SCENE));
}

#[test]
fn views_cycle_both_ways() {
    let mut session = Session::new(SCENE);
    for (name, _) in Scene::views() {
        session.type_in("v");
        assert!(session.player.title().contains(&format!("| view {name} |")));
    }
    session.type_in("vVVV");
    session.player.notice = None;
    assert!(session.shows(&SCENE.replace("height", "view = 'wireframe', height")));
}

#[test]
fn a_save_keeps_the_camera_unless_it_changes_it() {
    let (mut session, green) = (Session::new(SCENE), SCENE.replace("[1, 0, 0]", "[0, 1, 0]"));
    session.drag(dvec2(10.0, 10.0));
    let camera = orbit::table(&session.player.live.camera);
    session.save(&green);
    assert!(session.shows(&format!("{green}{camera}")));
    session.save(&format!("{green}camera.position = [0, 1, 7]"));
    assert!(session.shows(&format!("{green}camera.position = [0, 1, 7]")));
}

#[test]
fn a_broken_save_keeps_the_picture_and_textures_are_watched() {
    let mut session = Session::new(SCENE);
    session.send(|input| input.size = UVec2::new(400, 300));
    session.wait();
    let good = session.canvas.pixels.clone();
    session.save(&SCENE.replace("color = [1, 0, 0]", "texture = 'skin.png'"));
    assert!(session.player.error.as_ref().unwrap().contains("skin.png"));
    assert!(session.canvas.pixels[..400 * 160] == good[..400 * 160] && session.canvas.pixels != good);
    for (texel, color) in [([0, 255, 0], "[0, 1, 0]"), ([0, 0, 255], "[0, 0, 1]")] {
        crate::save(image::RgbImage::from_pixel(1, 1, image::Rgb(texel)), session.path("skin.png")).unwrap();
        session.wait();
        assert!(session.shows(&SCENE.replace("96", "400").replace("64", "300").replace("[1, 0, 0]", color)));
    }
}

#[test]
fn a_save_that_breaks_the_users_frame_keeps_the_scene() {
    let mut session = Session::new(SCENE);
    session.player.record = &|scene| scene.frame_replacing("ball", |standard| standard);
    session.save(&SCENE.replace("ball", "globe"));
    assert!(session.player.error.take().unwrap().contains("no material called `ball`"));
    assert!(session.shows(SCENE));
}

#[test]
fn a_coarse_picture_fills_a_window_that_it_does_not_divide() {
    let mut session = Session::new(SCENE);
    session.send(|input| input.size = UVec2::new(95, 62));
    session.player.draw(session.now, 3).unwrap();
    session.player.paint(&mut session.canvas);
    let coarse = pixels(&render(&SCENE.replace("96", "32").replace("64", "21")));
    assert!((0..95 * 62).map(|index| coarse[index / 95 / 3 * 32 + index % 95 / 3]).eq(session.canvas.pixels));
}

#[test]
fn screenshots_are_exact_and_overwrite_nothing() {
    let mut session = Session::new(SCENE);
    session.player.name = session.path("shot").display().to_string();
    std::fs::write(session.path("shot-1.png"), "mine").unwrap();
    session.type_in("h+s");
    assert_eq!(std::fs::read(session.path("shot-1.png")).unwrap(), b"mine");
    assert!(image::open(session.path("shot-2.png")).unwrap().into_rgba8() == render(SCENE));
    session.player.name = session.path("missing/shot").display().to_string();
    session.type_in("s");
    assert!(session.notice().contains("cannot be written"));
}

#[test]
fn escape_quits() {
    let input = Input { presses: vec![Press::Key(Key::Escape)], ..Input::default() };
    assert_eq!(Gestures::default().actions(&input), [Action::Quit]);
}
