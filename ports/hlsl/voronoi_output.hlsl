// The numbers that a Voronoi field can give, and lines drawn from them. Needs math, hash and voronoi.
// Each float3 is a value in x, and its gradient in y and z.

// A site's distance.
float3 voronoi_distance(Voronoi cells, Site site) {
    float2 away = -site.offset;
    float2 gradient = normalize_or_zero(float3(away, 0.0)).xy;
    if (cells.metric == METRIC_MANHATTAN) {
        gradient = float2(sign(away));
    }
    if (cells.metric == METRIC_CHEBYSHEV) {
        float across = float(abs(away.x) > abs(away.y));
        gradient = float2(sign(away)) * float2(across, 1.0 - across);
    }
    return float3(site.distance, gradient * float(site.distance < cells.max_distance));
}

float3 voronoi_squared(float3 value) {
    return float3(value.x, 2.0 * value.yz) * value.x;
}

// The quadratic smooth minimum of three sorted values. It has no crease where two swap places.
float3 voronoi_smooth_minimum(float3 a, float3 b, float3 c, float width) {
    float level = min(min(a.x + width, (a.x + b.x + width) * 0.5), (a.x + b.x + c.x + width) / 3.0);
    float3 weights = max(level - float3(a.x, b.x, c.x), float3(0.0, 0.0, 0.0)) / width;
    float2 gradient = a.yz * weights.x + b.yz * weights.y + c.yz * weights.z;
    return float3(level - 0.5 * width * (dot(weights, weights) + 1.0), gradient);
}

// The nearer of border and the bisector between the nearest point and a square's.
float3 voronoi_bisect(Voronoi cells, Search search, float2 nearest, int2 square, float3 border) {
    if (square.x == search.first.x && square.y == search.first.y) {
        return border;
    }
    float2 offset = voronoi_feature(cells, search.cell + square).xy + (float2(square) - search.local);
    float2 outward = normalize(offset - nearest);
    float gap = 0.5 * dot(offset + nearest, outward);
    if (gap < border.x) {
        return float3(gap, -outward);
    }
    return border;
}

// The distance from p to its cell's border. The metric must be Euclidean, with no weight.
float3 voronoi_border(Voronoi cells, float2 p) {
    Search search = voronoi_search(cells, p, 1);
    float2 nearest = voronoi_site(cells, search, search.first, search.keys.x).offset;
    float3 border = float3(cells.max_distance, 0.0, 0.0);
    for (int y = voronoi_first_step(cells); y <= 1; y++) {
        for (int x = voronoi_first_step(cells); x <= 1; x++) {
            border = voronoi_bisect(cells, search, nearest, int2(x, y), border);
        }
    }
    for (int ring = 2; cells.search == SEARCH_EXACT && ring <= FURTHEST_RING; ring++) {
        if (voronoi_ring_gap(search, ring) >= length(nearest) + 2.001 * border.x) {
            break;
        }
        for (int index = 0; index < 8 * ring; index++) {
            border = voronoi_bisect(cells, search, nearest, voronoi_ring_step(ring, index), border);
        }
    }
    return border;
}

// Turns a distance into 0 on a border, and 1 from width on.
float3 lines_value_and_gradient(float3 gap, float width) {
    float t = saturate(gap.x / width);
    return float3(t * t * (3.0 - 2.0 * t), gap.yz * (t * (1.0 - t) * 6.0 / width));
}

// The integral of the line's profile, mirrored across the border, in widths.
float lines_integral(float x) {
    float t = min(abs(x), 1.0);
    return float(sign(x)) * (t + t * t * t * (0.5 * t - 1.0));
}

// The lines' mean value over a pixel. across and down are the screen derivatives of the field's coordinate.
// Once a pixel holds whole cells, the result is mean: the mean value over the whole field.
float lines_filtered(float3 gap, float width, float2 across, float2 down, float mean) {
    // A distance folds at the border, so its own screen derivatives would be too small just there.
    float spread = length(float2(dot(gap.yz, across), dot(gap.yz, down)));
    float centre = gap.x / width;
    float reach = max(spread * 0.5 / width, 0.01);
    float covered = (lines_integral(centre + reach) - lines_integral(centre - reach)) / (2.0 * reach);
    return lerp(1.0 - covered, mean, smoothstep(0.25, 0.75, max(length(across), length(down))));
}
