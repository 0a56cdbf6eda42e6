//! Numbered frames and GIFs.

use crate::command::Desk;
use goldrast::animation::{Animation, Format, Output};
use goldrast::{Image, Scene};

const WAVES: &str = "render waves --size 64x36";

/// Each frame's delay and pixels. It must loop.
fn decode(gif: &[u8]) -> Vec<(u16, Image)> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(gif).unwrap();
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    let frames = decoder.into_iter().map(Result::unwrap);
    frames
        .map(|it| (it.delay, Image::from_raw(it.width.into(), it.height.into(), it.buffer.into()).unwrap()))
        .collect()
}

#[test]
fn the_parts_equal_the_whole_on_any_number_of_threads() {
    for (options, extension) in [("--bits 8", "png"), ("--bits 16", "png"), ("--format exr", "exr")] {
        let desk = Desk::new();
        desk.run(&format!("{WAVES} {options} --frames 11 --threads 7 -o whole/"), 0, "");
        for part in ["4..11 --threads 1", "0..3 --threads 2", "3..4"] {
            desk.run(&format!("{WAVES} {options} --frames {part} -o parts/"), 0, "");
        }
        let names: Vec<_> = (0..11).map(|frame| format!("waves-{frame:06}.{extension}")).collect();
        assert_eq!([&desk.list("whole"), &desk.list("parts")], [&names; 2]);
        let read =
            |folder| names.iter().map(|name| desk.read(&format!("{folder}/{name}"))).collect::<Vec<_>>();
        assert!(read("whole") == read("parts") && read("whole").windows(2).all(|pair| pair[0] != pair[1]));
    }
}

#[test]
fn frame_n_is_the_still_at_n_over_fps_whatever_the_scenes_time() {
    let desk = Desk::new();
    desk.run(&format!("{WAVES} --set time=5 --frames 999998..1000000 --fps 29.97 -o a.exr"), 0, "");
    desk.run(&format!("{WAVES} --time {} -o still.exr", 999_999.0 / 29.97), 0, "");
    assert!(desk.read("a-999999.exr") == desk.read("still.exr"));
}

#[test]
fn a_gif_keeps_time_and_its_parts_equal_the_whole() {
    let desk = Desk::new();
    for (name, options) in
        [("whole", "30 --threads 7"), ("again", "30 --threads 1"), ("a", "0..13"), ("b", "13..30")]
    {
        desk.run(
            &format!("{WAVES} -o {name}.gif --frames {options}"),
            0,
            &format!("wrote {name}.gif (64x36)"),
        );
    }
    assert!(desk.read("whole.gif") == desk.read("again.gif"));
    let whole = decode(&desk.read("whole.gif"));
    assert_eq!(whole.iter().map(|(delay, _)| *delay).collect::<Vec<_>>(), [3, 4, 3].repeat(10));
    assert!(whole == [decode(&desk.read("a.gif")), decode(&desk.read("b.gif"))].concat());
}

#[test]
fn a_gif_is_close_to_its_frames_and_exact_with_few_colours() {
    let desk = Desk::new();
    let mut scene = Scene::open("ocean").unwrap();
    let mut mean_error = |width, height| {
        (scene.width, scene.height, scene.time) = (width, height, 0.5);
        let output = Output::new(desk.path("a.gif"), Format::Gif, Animation::new(4..6, 10.0).ok()).unwrap();
        let mut written = 0;
        output.render(&scene, || written += 1).unwrap();
        assert_eq!(written, 2);
        let (shown, truth) = (decode(&desk.read("a.gif")).remove(1).1, scene.render().unwrap());
        let errors = shown.iter().zip(truth.iter()).map(|(a, b)| f64::from(a.abs_diff(*b)));
        errors.sum::<f64>() / f64::from(3 * width * height)
    };
    assert_eq!(mean_error(16, 16), 0.0);
    for (width, height) in [(20, 20), (240, 135)] {
        let error = mean_error(width, height);
        assert!(error < 4.0, "{width}x{height}: {error}");
    }
}

#[test]
fn frames_and_rates_past_the_limits_are_refused() {
    let desk = Desk::new();
    for (options, message) in [
        ("--frames 5..5", "has no frame"),
        ("--frames 0", "has no frame"),
        ("--frames 1000001", "frames must be numbered below 1000000"),
        ("--frames 99999999999", "up to 1000000"),
        ("--frames 1..", "as in 60 or 60..120"),
        ("--frames 2 --fps 0", "fps must be from 0.01 to 1000"),
        ("--frames 2 --fps nan", "fps must be from"),
        ("--frames 2 --fps 60 -o a.gif", "a GIF's fps must be at most 50"),
        ("--frames 2 --time 1", "cannot be used with"),
        ("--fps 24", "--frames"),
        ("-o a.gif", "a GIF needs a range of frames"),
    ] {
        desk.run(&format!("{WAVES} {options}"), 2, message);
    }
    assert_eq!(desk.list(""), [""; 0]);
}

#[test]
fn only_the_result_is_printed_when_there_is_no_terminal() {
    let desk = Desk::new();
    let output = desk.command(&format!("{WAVES} --frames 2")).output().unwrap();
    assert_eq!(
        String::from_utf8_lossy(&output.stderr),
        "wrote waves-000000.png to waves-000001.png (64x36)\n"
    );
}

#[test]
fn rendering_runs_at_most_eight_frames_ahead_of_what_is_delivered() {
    let (desk, mut scene) = (Desk::new(), Scene::open("voronoi").unwrap());
    (scene.width, scene.height) = (8, 8);
    let output = Output::new(desk.path("a.png"), Format::Png, Animation::new(0..40, 30.0).ok()).unwrap();
    let (pool, mut delivered) = (rayon::ThreadPoolBuilder::new().num_threads(16).build().unwrap(), 0);
    let progress = || {
        delivered += 1;
        assert!((delivered..delivered + 8).contains(&desk.list("").len()));
    };
    pool.install(|| output.render(&scene, progress)).unwrap();
    assert_eq!(delivered, 40);
}
