// The numbers that a Voronoi field can give, and lines drawn from them. Needs math, hash and voronoi.
// Each float3 is a value in x, and its gradient in y and z.

// A site's distance.
fn voronoi_distance(cells: Voronoi, site: Site) -> vec3f {
    let away = -site.offset;
    var gradient = normalize_or_zero(vec3f(away, 0.0)).xy;
    if (cells.metric == METRIC_MANHATTAN) {
        gradient = vec2f(sign(away));
    }
    if (cells.metric == METRIC_CHEBYSHEV) {
        let across = f32(abs(away.x) > abs(away.y));
        gradient = vec2f(sign(away)) * vec2f(across, 1.0 - across);
    }
    return vec3f(site.distance, gradient * f32(site.distance < cells.max_distance));
}

fn voronoi_squared(value: vec3f) -> vec3f {
    return vec3f(value.x, 2.0 * value.yz) * value.x;
}

// The quadratic smooth minimum of three sorted values. It has no crease where two swap places.
fn voronoi_smooth_minimum(a: vec3f, b: vec3f, c: vec3f, width: f32) -> vec3f {
    let level = min(min(a.x + width, (a.x + b.x + width) * 0.5), (a.x + b.x + c.x + width) / 3.0);
    let weights = max(level - vec3f(a.x, b.x, c.x), vec3f(0.0, 0.0, 0.0)) / width;
    let gradient = a.yz * weights.x + b.yz * weights.y + c.yz * weights.z;
    return vec3f(level - 0.5 * width * (dot(weights, weights) + 1.0), gradient);
}

// The nearer of border and the bisector between the nearest point and a square's.
fn voronoi_bisect(cells: Voronoi, search: Search, nearest: vec2f, square: vec2i, border: vec3f) -> vec3f {
    if (square.x == search.first.x && square.y == search.first.y) {
        return border;
    }
    let offset = voronoi_feature(cells, search.cell + square).xy + (vec2f(square) - search.local);
    let outward = normalize(offset - nearest);
    let gap = 0.5 * dot(offset + nearest, outward);
    if (gap < border.x) {
        return vec3f(gap, -outward);
    }
    return border;
}

// The distance from p to its cell's border. The metric must be Euclidean, with no weight.
fn voronoi_border(cells: Voronoi, p: vec2f) -> vec3f {
    let search = voronoi_search(cells, p, 1);
    let nearest = voronoi_site(cells, search, search.first, search.keys.x).offset;
    var border = vec3f(cells.max_distance, 0.0, 0.0);
    for (var y = voronoi_first_step(cells); y <= 1; y++) {
        for (var x = voronoi_first_step(cells); x <= 1; x++) {
            border = voronoi_bisect(cells, search, nearest, vec2i(x, y), border);
        }
    }
    for (var ring = 2; cells.search == SEARCH_EXACT && ring <= FURTHEST_RING; ring++) {
        if (voronoi_ring_gap(search, ring) >= length(nearest) + 2.001 * border.x) {
            break;
        }
        for (var index = 0; index < 8 * ring; index++) {
            border = voronoi_bisect(cells, search, nearest, voronoi_ring_step(ring, index), border);
        }
    }
    return border;
}

// Turns a distance into 0 on a border, and 1 from width on.
fn lines_value_and_gradient(gap: vec3f, width: f32) -> vec3f {
    let t = saturate(gap.x / width);
    return vec3f(t * t * (3.0 - 2.0 * t), gap.yz * (t * (1.0 - t) * 6.0 / width));
}

// The integral of the line's profile, mirrored across the border, in widths.
fn lines_integral(x: f32) -> f32 {
    let t = min(abs(x), 1.0);
    return f32(sign(x)) * (t + t * t * t * (0.5 * t - 1.0));
}

// The lines' mean value over a pixel. across and down are the screen derivatives of the field's coordinate.
// Once a pixel holds whole cells, the result is mean: the mean value over the whole field.
fn lines_filtered(gap: vec3f, width: f32, across: vec2f, down: vec2f, mean: f32) -> f32 {
    // A distance folds at the border, so its own screen derivatives would be too small just there.
    let spread = length(vec2f(dot(gap.yz, across), dot(gap.yz, down)));
    let centre = gap.x / width;
    let reach = max(spread * 0.5 / width, 0.01);
    let covered = (lines_integral(centre + reach) - lines_integral(centre - reach)) / (2.0 * reach);
    return mix(1.0 - covered, mean, smoothstep(0.25, 0.75, max(length(across), length(down))));
}
