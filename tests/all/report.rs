//! The page and the JUnit file. What needs a browser is in `.ci/report`.

use crate::command::Desk;
use base64::prelude::{BASE64_STANDARD, Engine};
use goldrast::Image;
use goldrast::image::{GrayImage, Luma, RgbImage, Rgba};
use goldrast::report::{Case, Cause, Status, write_html, write_junit};
use std::fs;

const HOSTILE: &str = "<x-evil a=\"1\" b='2'>&amp;]]>{{ 1 }}\u{1b}\0\u{ffff}é";
const AS_SHOWN: &str = "<x-evil a=\"1\" b='2'>&amp;]]>{{ 1 }}\u{fffd}\u{fffd}\u{fffd}é";

fn grey(width: u32, code: impl Fn(u32) -> u8) -> Image {
    Image::from_fn(width, 1, |x, _| Rgba([code(x), code(x), code(x), 0]))
}

fn case(name: &str, status: Status) -> Case {
    Case {
        name: name.to_owned(),
        status,
        summary: format!("summary of {name}"),
        causes: vec![Cause { name: format!("cause of {name}"), fix: format!("fix {name}"), explains: 0.98 }],
        notes: vec![format!("note on {name}")],
        reference: Some(grey(3, |_| 10)),
        capture: Some(grey(3, |x| [10, 11, 210][x as usize])),
        excess: None,
    }
}

fn page(cases: &[Case]) -> String {
    let desk = Desk::new();
    write_html(cases, desk.path("report.html")).unwrap();
    fs::read_to_string(desk.path("report.html")).unwrap()
}

fn pictures(page: &str) -> Vec<RgbImage> {
    let decode = |rest: &str| {
        let png = BASE64_STANDARD.decode(rest.split('"').next().unwrap()).unwrap();
        goldrast::image::load_from_memory(&png).unwrap().into_rgb8()
    };
    page.split("data:image/png;base64,").skip(1).map(decode).collect()
}

/// What the page's legend says of each pixel of its heat map.
fn heat(page: &str) -> Vec<Option<&str>> {
    let label = |[red, green, blue]: [u8; 3]| {
        page.split_once(&format!("rgb({red} {green} {blue})\">"))?.1.split('<').next()
    };
    pictures(page)[2].pixels().map(|pixel| label(pixel.0)).collect()
}

#[test]
fn failures_come_first_and_passes_have_no_pictures() {
    let statuses = [Status::Passed, Status::Unverifiable, Status::Error, Status::Failed];
    let page = page(&statuses.map(|status| case(&format!("{status:?}"), status)));
    let places = statuses.map(|status| page.find(&format!("<h2>{status:?}</h2>")).unwrap());
    assert!(places.iter().rev().is_sorted());
    assert_eq!((pictures(&page).len(), page.matches(" open>").count()), (9, 3));
    for text in ["1 of 4 passed", "cause of Failed", "explains 98%", "fix Failed", "note on Passed"] {
        assert!(page.contains(text), "{text}");
    }
}

#[test]
fn the_heat_map_shows_the_excess_or_else_the_difference() {
    let plain = page(&[case("a", Status::Failed)]);
    assert_eq!(*pictures(&plain)[1], [10, 10, 10, 11, 11, 11, 210, 210, 210]);
    assert_eq!(heat(&plain), [None, Some("1"), Some("97–255")]);
    assert!(plain.contains(r#"data-x="2" data-y="0""#));

    let excess = Some(GrayImage::from_fn(3, 1, |x, _| Luma([[9, 0, 8][x as usize]])));
    let tolerant = page(&[Case { excess, ..case("a", Status::Failed) }]);
    assert_eq!(heat(&tolerant), [Some("9–32"), None, Some("3–8")]);
}

#[test]
fn a_lone_pixel_keeps_its_colour_in_the_overview_of_a_large_heat_map() {
    let [reference, capture] = [0, 200].map(|code| Some(grey(2000, |x| if x == 1003 { code } else { 0 })));
    let page = page(&[Case { reference, capture, ..case("a", Status::Failed) }]);
    let [_, _, heat, overview] = &pictures(&page)[..] else { panic!("there should be four pictures") };
    let marked: Vec<_> = overview.enumerate_pixels().filter(|(.., pixel)| pixel.0 != [0; 3]).collect();
    assert_eq!((overview.width(), marked), (400, vec![(200, 0, &heat[(1003, 0)])]));
}

#[test]
fn images_may_be_missing_or_of_other_sizes() {
    let whole = || case("a", Status::Failed);
    for (case, widths) in [
        (Case { capture: Some(grey(5, |_| 0)), ..whole() }, &[3, 5][..]),
        (Case { capture: None, excess: Some(GrayImage::new(7, 2)), ..whole() }, &[3, 7, 7]),
        (Case { reference: None, ..whole() }, &[3]),
        (Case { reference: None, capture: None, ..whole() }, &[]),
    ] {
        let page = page(&[case]);
        assert_eq!(pictures(&page).iter().map(RgbImage::width).collect::<Vec<_>>(), widths);
        assert!(!page.contains("type=\"range\""));
    }
}

#[test]
fn words_stay_text_on_the_page() {
    let page = page(&[case(HOSTILE, Status::Failed)]);
    assert!(!page.contains("<x-evil") && !page.contains('\0'));
    assert_eq!(page.matches("&lt;x-evil").count(), 5);
}

#[test]
fn junit_is_well_formed_and_counts_each_status() {
    let desk = Desk::new();
    let statuses = [Status::Passed, Status::Failed, Status::Error, Status::Unverifiable];
    write_junit(&statuses.map(|status| case(HOSTILE, status)), desk.path("junit.xml")).unwrap();
    let text = fs::read_to_string(desk.path("junit.xml")).unwrap();
    let document = roxmltree::Document::parse(&text).unwrap();
    let suite = document.root_element().first_element_child().unwrap();
    assert_eq!(["tests", "failures", "errors"].map(|key| suite.attribute(key).unwrap()), ["4", "1", "2"]);
    let cases: Vec<_> = suite.children().filter(|node| node.has_tag_name("testcase")).collect();
    let results: Vec<_> = cases.iter().map(|case| case.first_element_child().unwrap()).collect();
    let tags: Vec<_> = results.iter().map(|result| result.tag_name().name()).collect();
    assert_eq!(tags, ["system-out", "failure", "error", "error"]);
    assert_eq!(cases[1].attribute("name"), Some(AS_SHOWN));
    assert_eq!(results[1].attribute("message").unwrap(), format!("summary of {AS_SHOWN}"));
    assert_eq!(
        results[1].text().unwrap().replace(AS_SHOWN, "a"),
        "summary of a\ncause of a: explains 98% of the difference. fix a\nnote on a"
    );
}

#[test]
fn a_report_never_replaces_another_kind_of_file() {
    let desk = Desk::new();
    desk.write("scene.toml", "mine");
    let path = desk.path("scene.toml");
    assert!(write_html(&[], &path).unwrap_err().to_string().ends_with("must end in .html"));
    assert!(write_junit(&[], &path).unwrap_err().to_string().ends_with("must end in .xml"));
    assert_eq!(fs::read_to_string(path).unwrap(), "mine");
}

#[test]
fn check_reports_every_outcome() {
    let desk = Desk::new();
    let scene = |name: &str, red: u8| {
        let text = format!("image = {{ width = 4, height = 4, background = [{red}, 0, 0] }}");
        desk.write(&format!("scenes/{name}.toml"), &text);
    };
    ["changed", "gone", "same"].into_iter().for_each(|name| scene(name, 0));
    desk.run("bless", 0, "");
    scene("changed", 1);
    scene("new", 1);
    fs::remove_file(desk.path("scenes/gone.toml")).unwrap();
    desk.run("check --report out/report.html", 1, "wrote out/report.html");
    let page = fs::read_to_string(desk.path("out/report.html")).unwrap();
    assert!(page.contains("1 of 4 passed") && page.contains("16 of 16 pixels differ"));
    // The changed scene's golden, render and heat map; the new scene's render; the golden left over.
    let reds: Vec<_> = pictures(&page).iter().map(|picture| picture[(0, 0)][0]).collect();
    assert_eq!(reds, [0, 255, 252, 255, 0]);

    goldrast::save(Image::<u8>::new(4, 4), desk.path("golden/same.png")).unwrap();
    desk.run("check scenes/same.toml --report alpha.html", 1, "");
    assert!(fs::read_to_string(desk.path("alpha.html")).unwrap().contains("alpha differs"));
    assert!(!page.contains("alpha differs"));
}
