//! A Voronoi field's cells, its output and its lines.

use super::code::{Code, Stage};
use super::field::Reading;
use crate::effects::voronoi::{Hash, Metric, Output, Search, Voronoi};
use crate::material::VoronoiSource;

const NOTES: &str = "void note_cells(Voronoi cells, float2 p) {
    if (VIEW != VIEW_NONE) {
        Nearest nearest = voronoi_nearest(cells, p, 2);
        note(VIEW_VORONOI_HASH, voronoi_random(cells, nearest.first.cell));
        note_id(VIEW_VORONOI_CELL, nearest.first.cell);
        note_grey(VIEW_F1, nearest.first.distance);
        note_grey(VIEW_F2, nearest.second.distance);
    }
}
";

impl Code {
    /// Statements that turn `p` into `value`, with its slope in y and z.
    pub fn voronoi(&mut self, name: &str, source: &VoronoiSource, reading: Reading) -> Vec<String> {
        self.effects.extend(["voronoi", "voronoi_output"]);
        let mut body = vec![format!("Voronoi cells = {};", self.cells(name, &source.cells))];
        if reading != Reading::AtVertex {
            self.define(Stage::Fragment, NOTES);
            body.push("note_cells(cells, p);".into());
        }
        let (count, output) = self.output(name, source);
        body.extend(count.map(|count| format!("Nearest nearest = voronoi_nearest(cells, p, {count});")));
        body.push(format!("float3 value = {output};"));
        if let Some(lines) = source.lines {
            let width = self.constant(name, "line_width", lines.width);
            body.push(match source.filter.filter(|_| reading == Reading::Value) {
                Some(mean) => {
                    let mean = self.constant(name, "line_mean", mean);
                    format!("value.x = lines_filtered(value, {width}, ddx(p), ddy(p), {mean});")
                }
                None => format!("value = lines_value_and_gradient(value, {width});"),
            });
        }
        body
    }

    /// How many of the nearest points the output needs, and its expression.
    fn output(&mut self, name: &str, source: &VoronoiSource) -> (Option<u32>, String) {
        let power = |value: String| if source.squared { format!("voronoi_squared({value})") } else { value };
        let [f1, f2, f3] = ["first", "second", "third"]
            .map(|site| power(format!("voronoi_distance(cells, nearest.{site})")));
        let steady = |member: &str| (Some(1), format!("float3(float(nearest.first.{member}), 0.0, 0.0)"));
        match source.output {
            Output::F1 => (Some(1), f1),
            Output::F2 => (Some(2), f2),
            Output::F3 => (Some(3), f3),
            Output::F2MinusF1 => (Some(2), format!("{f2} - {f1}")),
            Output::SmoothF1(width) => {
                let width = self.constant(name, "smooth", width);
                (Some(3), format!("voronoi_smooth_minimum({f1}, {f2}, {f3}, {width})"))
            }
            Output::Border => (None, power("voronoi_border(cells, p)".into())),
            Output::Random => steady("random"),
            Output::CellX => steady("cell.x"),
            Output::CellY => steady("cell.y"),
            Output::PointX => steady("spot.x"),
            Output::PointY => steady("spot.y"),
        }
    }

    fn cells(&mut self, name: &str, cells: &Voronoi) -> String {
        let mut body = vec!["Voronoi cells = voronoi_default();".into()];
        let hash = match cells.hash {
            Hash::Pcg => "PCG",
            Hash::Sine => "SINE",
            Hash::Unity { angle_offset } => {
                body.push(self.member(name, "cells", "angle_offset", angle_offset));
                "UNITY"
            }
        };
        self.uses_sine_hash |= cells.hash == Hash::Sine;
        let metric = match cells.metric {
            Metric::Euclidean => "EUCLIDEAN",
            Metric::Manhattan => "MANHATTAN",
            Metric::Chebyshev => "CHEBYSHEV",
        };
        let search = match cells.search {
            Search::Exact => "EXACT",
            Search::ThreeByThree => "3X3",
            Search::TwoByTwo => "2X2",
        };
        body.extend([
            format!("cells.hash = HASH_{hash};"),
            format!("cells.metric = METRIC_{metric};"),
            format!("cells.search = SEARCH_{search};"),
            self.member(name, "cells", "max_distance", cells.max_distance),
            self.member(name, "cells", "jitter", cells.jitter),
            self.member(name, "cells", "weight", cells.weight),
            self.member(name, "cells", "seed", cells.seed),
            self.member(name, "cells", "period", cells.period.unwrap_or(0) as i32),
        ]);
        if cells.motion != 0.0 {
            body.push(self.member(name, "cells", "motion", cells.motion));
            body.push(self.member(name, "cells", "motion_phase", cells.motion_phase.radians()));
        }
        body.extend(self.scroll(name, "cells", &cells.scroll));
        body.push("return cells;".into());
        self.function(Stage::Vertex, &format!("Voronoi {name}_cells()"), &body);
        format!("{name}_cells()")
    }
}
