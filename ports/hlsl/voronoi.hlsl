// Voronoi cells around one random point in each square of a grid. Needs math and hash.
// Give the options as constants, and the compiler removes those that are not in use.

static const int HASH_PCG = 0;
static const int HASH_SINE = 1;
static const int HASH_UNITY = 2;

static const int METRIC_EUCLIDEAN = 0;
static const int METRIC_MANHATTAN = 1;
static const int METRIC_CHEBYSHEV = 2;

static const int SEARCH_EXACT = 0;
static const int SEARCH_3X3 = 1;
static const int SEARCH_2X2 = 2;

// No point further than this many squares is among the nearest three, or borders on the nearest.
static const int FURTHEST_RING = 5;

struct Voronoi {
    int hash;
    // The Angle Offset of Unity's node, for HASH_UNITY.
    float angle_offset;
    int metric;
    int search;
    // A cap on every distance.
    float max_distance;
    // From 0, every point at its square's centre, to 1, anywhere in it.
    float jitter;
    // Each point's distances grow by a random share of this.
    float weight;
    uint seed;
    // After how many squares the pattern repeats. 0 is never.
    int period;
    // How far points wander, from 0 to 1, and where they are in their wandering, in radians.
    float motion;
    float motion_phase;
    // Time times speed, split in double precision into whole squares and the rest.
    int2 scroll_whole;
    float2 scroll_fraction;
};

Voronoi voronoi_default() {
    Voronoi cells;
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
    cells.scroll_whole = int2(0, 0);
    cells.scroll_fraction = float2(0.0, 0.0);
    return cells;
}

// The hash of a square: its point in x and y before jitter and motion, and its random number in z.
float3 voronoi_random(Voronoi cells, int2 square) {
    int2 cell = cell_wrapped(square, cells.period);
    if (cells.hash == HASH_SINE) {
        return float2(hash_sine(float2(cell), HASH_K1), hash_sine(float2(cell), HASH_K2)).xyx;
    }
    if (cells.hash == HASH_UNITY) {
        float2 angles = hash_unity(cell) * cells.angle_offset;
        return float2(sin(angles.y), cos(angles.x)).xyx * 0.5 + 0.5;
    }
    return hash_pcg(cell, cells.seed);
}

// Where in its square a point is, in x and y, and its random number in z.
float3 voronoi_feature(Voronoi cells, int2 square) {
    float3 random = voronoi_random(cells, square);
    float2 spot = random.xy;
    if (cells.motion != 0.0) {
        spot = lerp(spot, sin(spot.yx * TAU + cells.motion_phase) * 0.5 + 0.5, cells.motion);
    }
    if (cells.jitter != 1.0) {
        spot = (spot - 0.5) * cells.jitter + 0.5;
    }
    return float3(spot, random.z);
}

// Euclidean distances are compared as squares, unless a weight must be added.
bool voronoi_keys_are_squares(Voronoi cells) {
    return cells.metric == METRIC_EUCLIDEAN && cells.weight == 0.0;
}

// A number that orders points as distance does.
float voronoi_key(Voronoi cells, float2 offset, float random) {
    if (voronoi_keys_are_squares(cells)) {
        return dot(offset, offset);
    }
    float key = length(offset);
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
    int2 cell;
    float2 local;
    // The three smallest keys so far, and the steps from the start to their squares.
    float3 keys;
    int2 first;
    int2 second;
    int2 third;
};

Search voronoi_start(Voronoi cells, float2 p) {
    float2 scrolled = p + cells.scroll_fraction;
    float2 corner = floor(scrolled);
    if (cells.search == SEARCH_2X2) {
        corner += floor(scrolled - corner - 0.5);
    }
    Search search;
    search.cell = int2(corner) + cells.scroll_whole;
    search.local = scrolled - corner;
    search.keys = float3(UNLIMITED, UNLIMITED, UNLIMITED);
    search.first = int2(0, 0);
    search.second = int2(0, 0);
    search.third = int2(0, 0);
    return search;
}

// The first step, along each axis, of the four or nine nearest squares. The last is 1.
int voronoi_first_step(Voronoi cells) {
    return int(cells.search == SEARCH_2X2) - 1;
}

// The least distance from the position to any square of a ring.
float voronoi_ring_gap(Search search, int ring) {
    float2 gap = min(float(ring) - search.local, search.local + float(ring - 1));
    return min(gap.x, gap.y);
}

// The step to one of a ring's 8 * ring squares.
int2 voronoi_ring_step(int ring, int index) {
    int2 square = int2((index >> 2u) - ring, -ring);
    if ((index & 1) != 0) {
        square = int2(-square.y, square.x);
    }
    return square * (1 - (index & 2));
}

Search voronoi_visit(Voronoi cells, Search before, int2 square) {
    float3 feature = voronoi_feature(cells, before.cell + square);
    float key = voronoi_key(cells, feature.xy + (float2(square) - before.local), feature.z);
    Search search = before;
    search.keys = min(before.keys, float3(key, max(key, before.keys.x), max(key, before.keys.y)));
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
Search voronoi_search(Voronoi cells, float2 p, int count) {
    Search search = voronoi_start(cells, p);
    for (int y = voronoi_first_step(cells); y <= 1; y++) {
        for (int x = voronoi_first_step(cells); x <= 1; x++) {
            search = voronoi_visit(cells, search, int2(x, y));
        }
    }
    for (int ring = 2; cells.search == SEARCH_EXACT && ring <= FURTHEST_RING; ring++) {
        if (voronoi_key(cells, float2(voronoi_ring_gap(search, ring), 0.0), 0.0) >= search.keys[count - 1]) {
            break;
        }
        for (int index = 0; index < 8 * ring; index++) {
            search = voronoi_visit(cells, search, voronoi_ring_step(ring, index));
        }
    }
    return search;
}

// A cell's point, as seen from a position.
struct Site {
    // The cell's id.
    int2 cell;
    // Where in its square the point is, from 0 to 1.
    float2 spot;
    float random;
    // From the position to the point.
    float2 offset;
    // With the point's weight and the cap.
    float distance;
};

Site voronoi_site(Voronoi cells, Search search, int2 square, float key) {
    float3 feature = voronoi_feature(cells, search.cell + square);
    Site site;
    site.cell = cell_wrapped(search.cell + square, cells.period);
    site.spot = feature.xy;
    site.random = feature.z;
    site.offset = feature.xy + (float2(square) - search.local);
    site.distance = min(key, cells.max_distance);
    if (voronoi_keys_are_squares(cells)) {
        site.distance = min(sqrt(key), cells.max_distance);
    }
    return site;
}

struct Nearest {
    Site first;
    Site second;
    Site third;
};

// The nearest points to p, whose distances are F1, F2 and F3. Only the first count are sure to be exact.
Nearest voronoi_nearest(Voronoi cells, float2 p, int count) {
    Search search = voronoi_search(cells, p, count);
    Nearest nearest;
    nearest.first = voronoi_site(cells, search, search.first, search.keys.x);
    nearest.second = voronoi_site(cells, search, search.second, search.keys.y);
    nearest.third = voronoi_site(cells, search, search.third, search.keys.z);
    return nearest;
}
