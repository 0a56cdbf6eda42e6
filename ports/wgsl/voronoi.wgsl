// Voronoi cells around one random point in each square of a grid. Needs math and hash.
// Give the options as constants, and the compiler removes those that are not in use.

const HASH_PCG: i32 = 0;
const HASH_SINE: i32 = 1;
const HASH_UNITY: i32 = 2;

const METRIC_EUCLIDEAN: i32 = 0;
const METRIC_MANHATTAN: i32 = 1;
const METRIC_CHEBYSHEV: i32 = 2;

const SEARCH_EXACT: i32 = 0;
const SEARCH_3X3: i32 = 1;
const SEARCH_2X2: i32 = 2;

// No point further than this many squares is among the nearest three, or borders on the nearest.
const FURTHEST_RING: i32 = 5;

struct Voronoi {
    hash: i32,
    // The Angle Offset of Unity's node, for HASH_UNITY.
    angle_offset: f32,
    metric: i32,
    search: i32,
    // A cap on every distance.
    max_distance: f32,
    // From 0, every point at its square's centre, to 1, anywhere in it.
    jitter: f32,
    // Each point's distances grow by a random share of this.
    weight: f32,
    seed: u32,
    // After how many squares the pattern repeats. 0 is never.
    period: i32,
    // How far points wander, from 0 to 1, and where they are in their wandering, in radians.
    motion: f32,
    motion_phase: f32,
    // Time times speed, split in double precision into whole squares and the rest.
    scroll_whole: vec2i,
    scroll_fraction: vec2f,
}

fn voronoi_default() -> Voronoi {
    var cells: Voronoi;
    cells.hash = HASH_PCG;
    cells.angle_offset = 2.0;
    cells.metric = METRIC_EUCLIDEAN;
    cells.search = SEARCH_EXACT;
    cells.max_distance = UNLIMITED;
    cells.jitter = 1.0;
    cells.weight = 0.0;
    cells.seed = 0u;
    cells.period = 0;
    cells.motion = 0.0;
    cells.motion_phase = 0.0;
    cells.scroll_whole = vec2i(0, 0);
    cells.scroll_fraction = vec2f(0.0, 0.0);
    return cells;
}

// The hash of a square: its point in x and y before jitter and motion, and its random number in z.
fn voronoi_random(cells: Voronoi, square: vec2i) -> vec3f {
    let cell = cell_wrapped(square, cells.period);
    if (cells.hash == HASH_SINE) {
        return vec2f(hash_sine(vec2f(cell), HASH_K1), hash_sine(vec2f(cell), HASH_K2)).xyx;
    }
    if (cells.hash == HASH_UNITY) {
        let angles = hash_unity(cell) * cells.angle_offset;
        return vec2f(sin(angles.y), cos(angles.x)).xyx * 0.5 + 0.5;
    }
    return hash_pcg(cell, cells.seed);
}

// Where in its square a point is, in x and y, and its random number in z.
fn voronoi_feature(cells: Voronoi, square: vec2i) -> vec3f {
    let random = voronoi_random(cells, square);
    var spot = random.xy;
    if (cells.motion != 0.0) {
        spot = mix(spot, sin(spot.yx * TAU + cells.motion_phase) * 0.5 + 0.5, cells.motion);
    }
    if (cells.jitter != 1.0) {
        spot = (spot - 0.5) * cells.jitter + 0.5;
    }
    return vec3f(spot, random.z);
}

// Euclidean distances are compared as squares, unless a weight must be added.
fn voronoi_keys_are_squares(cells: Voronoi) -> bool {
    return cells.metric == METRIC_EUCLIDEAN && cells.weight == 0.0;
}

// A number that orders points as distance does.
fn voronoi_key(cells: Voronoi, offset: vec2f, random: f32) -> f32 {
    if (voronoi_keys_are_squares(cells)) {
        return dot(offset, offset);
    }
    var key = length(offset);
    if (cells.metric == METRIC_MANHATTAN) {
        key = abs(offset.x) + abs(offset.y);
    }
    if (cells.metric == METRIC_CHEBYSHEV) {
        key = max(abs(offset.x), abs(offset.y));
    }
    return key + random * cells.weight;
}

struct Search {
    // The square where the search starts, and the position from that square's corner.
    cell: vec2i,
    local: vec2f,
    // The three smallest keys so far, and the steps from the start to their squares.
    keys: vec3f,
    first: vec2i,
    second: vec2i,
    third: vec2i,
}

fn voronoi_start(cells: Voronoi, p: vec2f) -> Search {
    let scrolled = p + cells.scroll_fraction;
    var corner = floor(scrolled);
    if (cells.search == SEARCH_2X2) {
        corner += floor(scrolled - corner - 0.5);
    }
    var search: Search;
    search.cell = vec2i(corner) + cells.scroll_whole;
    search.local = scrolled - corner;
    search.keys = vec3f(UNLIMITED, UNLIMITED, UNLIMITED);
    search.first = vec2i(0, 0);
    search.second = vec2i(0, 0);
    search.third = vec2i(0, 0);
    return search;
}

// The first step, along each axis, of the four or nine nearest squares. The last is 1.
fn voronoi_first_step(cells: Voronoi) -> i32 {
    return i32(cells.search == SEARCH_2X2) - 1;
}

// The least distance from the position to any square of a ring.
fn voronoi_ring_gap(search: Search, ring: i32) -> f32 {
    let gap = min(f32(ring) - search.local, search.local + f32(ring - 1));
    return min(gap.x, gap.y);
}

// The step to one of a ring's 8 * ring squares.
fn voronoi_ring_step(ring: i32, index: i32) -> vec2i {
    var square = vec2i((index >> 2u) - ring, -ring);
    if ((index & 1) != 0) {
        square = vec2i(-square.y, square.x);
    }
    return square * (1 - (index & 2));
}

fn voronoi_visit(cells: Voronoi, before: Search, square: vec2i) -> Search {
    let feature = voronoi_feature(cells, before.cell + square);
    let key = voronoi_key(cells, feature.xy + (vec2f(square) - before.local), feature.z);
    var search = before;
    search.keys = min(before.keys, vec3f(key, max(key, before.keys.x), max(key, before.keys.y)));
    if (key < before.keys.z) {
        search.third = square;
    }
    if (key < before.keys.y) {
        search.third = before.second;
        search.second = square;
    }
    if (key < before.keys.x) {
        search.second = before.first;
        search.first = square;
    }
    return search;
}

// Finds the nearest count points, from 1 to 3.
fn voronoi_search(cells: Voronoi, p: vec2f, count: i32) -> Search {
    var search = voronoi_start(cells, p);
    for (var y = voronoi_first_step(cells); y <= 1; y++) {
        for (var x = voronoi_first_step(cells); x <= 1; x++) {
            search = voronoi_visit(cells, search, vec2i(x, y));
        }
    }
    for (var ring = 2; cells.search == SEARCH_EXACT && ring <= FURTHEST_RING; ring++) {
        if (voronoi_key(cells, vec2f(voronoi_ring_gap(search, ring), 0.0), 0.0) >= search.keys[count - 1]) {
            break;
        }
        for (var index = 0; index < 8 * ring; index++) {
            search = voronoi_visit(cells, search, voronoi_ring_step(ring, index));
        }
    }
    return search;
}

// A cell's point, as seen from a position.
struct Site {
    // The cell's id.
    cell: vec2i,
    // Where in its square the point is, from 0 to 1.
    spot: vec2f,
    random: f32,
    // From the position to the point.
    offset: vec2f,
    // With the point's weight and the cap.
    distance: f32,
}

fn voronoi_site(cells: Voronoi, search: Search, square: vec2i, key: f32) -> Site {
    let feature = voronoi_feature(cells, search.cell + square);
    var site: Site;
    site.cell = cell_wrapped(search.cell + square, cells.period);
    site.spot = feature.xy;
    site.random = feature.z;
    site.offset = feature.xy + (vec2f(square) - search.local);
    site.distance = min(key, cells.max_distance);
    if (voronoi_keys_are_squares(cells)) {
        site.distance = min(sqrt(key), cells.max_distance);
    }
    return site;
}

struct Nearest {
    first: Site,
    second: Site,
    third: Site,
}

// The nearest points to p, whose distances are F1, F2 and F3. Only the first count are sure to be exact.
fn voronoi_nearest(cells: Voronoi, p: vec2f, count: i32) -> Nearest {
    let search = voronoi_search(cells, p, count);
    var nearest: Nearest;
    nearest.first = voronoi_site(cells, search, search.first, search.keys.x);
    nearest.second = voronoi_site(cells, search, search.second, search.keys.y);
    nearest.third = voronoi_site(cells, search, search.third, search.keys.z);
    return nearest;
}
