// The grid is cut into tiles, and each tile is spread by one group, which alone writes its cells.
// It visits every point whose window reaches it: its own, and those that start up to WIDTH - 1
// cells before it. So points are sorted into bins that end where that reach does:
//
//   cells   | 0 1 2 : 3 4 5 6 7 | 8 9 10 : 11 ... 15 |     tiles of 8, and a width of 6
//   reach           [ ............ tile 1 ........... ]
//
// A tile has 2 bins in each of its planes, and in a volume 4. They are in an order in which those
// that a neighbour needs are together, as one *run* of points.
#define WIDTH_Y (DIMENSIONS == 3 ? WIDTH : 1)
#define WIDTH_Z (DIMENSIONS > 1 ? WIDTH : 1)
#define CUT_X (TILE_X - (WIDTH - 1) % TILE_X)
#define CUT_Y (TILE_Y - (WIDTH_Y - 1) % TILE_Y)
#define CORNERS (DIMENSIONS == 3 ? 4 : 2)

// A tile takes points from this many tiles, itself among them, and from this many planes. Plane 0
// is WIDTH_Z - 1 before its first.
#define NEIGHBOURS (SOURCES_X * SOURCES_Y)
#define MOST_PLANES (TILE_Z + WIDTH_Z - 1)

// A *crowd* is a tile with many points. It is spread in parts, each of which takes `partSize` of
// the points that it visits. A part stores the planes that it finishes. It leaves the next WIDTH_Z
// as its *carry*, with plane p at p % WIDTH_Z. A large crowd has more than WAYS parts.
typedef struct {
  uint tile, number, firstPlane, endPlane;
} Part;

typedef struct {
  uint tile, firstPart;
  uint carriers[MOST_PLANES];  // how many parts leave a carry that starts in this plane, or before
} Crowd;

typedef struct {
  uint crowds, largeCrowds, parts;
} Totals;

#define CARRY_CELLS (WIDTH_Z * TILE_Y * TILE_X)
#define WAYS 32

typedef struct {
  Triple cells, tiles;  // of the grid
  Triple index;
  uint planes;
} Tile;

INLINE Triple tilesOf(Triple cells) {
  const Triple tiles = {(cells.x + TILE_X - 1) / TILE_X,
                        DIMENSIONS == 3 ? (cells.y + TILE_Y - 1) / TILE_Y : 1,
                        DIMENSIONS > 1 ? (cells.z + TILE_Z - 1) / TILE_Z : 1};
  return tiles;
}

INLINE Tile tileOf(uint number, Triple cells) {
  const Triple tiles = tilesOf(cells);
  const uint row = DIMENSIONS > 1 ? number / tiles.x : 0;
  const Triple index = {number - row * tiles.x, row % tiles.y, row / tiles.y};
  const Tile tile = {cells, tiles, index,
                     min((uint)TILE_Z, cells.z - index.z * TILE_Z) + WIDTH_Z - 1};
  return tile;
}

INLINE uint firstBin(Triple tiles, uint tileX, uint tileY, uint z) {
  return (((z / TILE_Z * tiles.y + tileY) * tiles.x + tileX) * TILE_Z + z % TILE_Z) * CORNERS;
}

// The tile that lies `back` before another along an axis, around the grid's edge.
typedef struct {
  uint index;
  int origin;  // of its cells, as seen from the other
  bool reaches, onlyAfterCut;
} Source;

INLINE Source sourceOf(int tile, int back, int tiles, int cells, int size, int cut, int width) {
  int index = tile - back, origin = -back * size;
  while (index < 0) index += tiles, origin += tiles * size - cells;
  const int length = min(size, cells - index * size);
  const Source source = {index, origin, origin + length + width > 1, origin + cut + width <= 1};
  return source;
}

// What a tile takes from one of its neighbours.
typedef struct {
  uint tileX, tileY;
  int originX, originY;
  uint firstCorner, endCorner;
} Neighbour;

INLINE Neighbour neighbourOf(Tile tile, int number) {
  const Source x =
      sourceOf(tile.index.x, number % SOURCES_X, tile.tiles.x, tile.cells.x, TILE_X, CUT_X, WIDTH);
  const Source y = sourceOf(tile.index.y, number / SOURCES_X, tile.tiles.y, tile.cells.y, TILE_Y,
                            CUT_Y, WIDTH_Y);
  const uint first = y.onlyAfterCut ? 2 : x.onlyAfterCut ? 1 : 0;
  const uint end = x.onlyAfterCut ? min(3, CORNERS) : CORNERS;
  const Neighbour neighbour = {x.index,  y.index, x.origin,
                               y.origin, first,   x.reaches && y.reaches ? end : first};
  return neighbour;
}

// Where the run begins and ends among the sorted points.
INLINE uint2 runOf(Tile tile, Neighbour neighbour, uint plane, __global const uint* starts) {
  const int z = (int)(tile.index.z * TILE_Z + plane) - (WIDTH_Z - 1);
  starts += firstBin(tile.tiles, neighbour.tileX, neighbour.tileY, z < 0 ? z + tile.cells.z : z);
  return (uint2)(starts[neighbour.firstCorner], starts[neighbour.endCorner]);
}

INLINE uint visitsIn(Tile tile, const Neighbour* neighbours, uint plane,
                     __global const uint* starts) {
  uint visits = 0;
  UNROLLED(n, NEIGHBOURS) {
    const uint2 run = runOf(tile, neighbours[n], plane, starts);
    visits += run.y - run.x;
  }
  return visits;
}

// The offset of a cell of the tile, or -1 if it lies outside the grid or before the tile.
INLINE int offsetOf(Tile tile, uint x, uint y, uint plane, uint pitchY, uint pitchZ) {
  x += tile.index.x * TILE_X;
  y += tile.index.y * TILE_Y;
  const uint z = tile.index.z * TILE_Z + plane - (WIDTH_Z - 1);
  const bool isInside = x < tile.cells.x && y < tile.cells.y && plane >= WIDTH_Z - 1;
  return isInside ? x + y * pitchY + z * pitchZ : -1;
}

// Moves `recent` into `sum`, and leaves in it what the addition rounded away.
#define FOLD(type, sum, recent)        \
  {                                    \
    const type folded_ = sum + recent; \
    recent -= folded_ - sum;           \
    sum = folded_;                     \
  }
