#include "methods.h"

#include "array/grids.h"
#include "bitmask/tetriminos.h"

#define CELLS 4

static int loaded_shape;
static int quarter_turns;

/* Arrays. Turning the whole grid makes a small piece wander; turning its own square keeps it in place. */

static Grid grid;

static void LoadGrid(int shape) {
    loaded_shape = shape;
    grid = shape_grids[shape];
}

static void TurnWholeGrid(int direction) {
    TurnGrid(&grid, GRID_SIZE, direction);
}

static void TurnOwnSize(int direction) {
    TurnGrid(&grid, shape_sizes[loaded_shape], direction);
}

static ShapeMask MaskOfGrid(void) {
    return GridMask(&grid);
}

/* The table: a turn is a look-up. */

static ShapeMask table_mask;

static void TurnByTable(int direction) {
    quarter_turns = TURNED(quarter_turns, direction);
    table_mask = tetriminos[loaded_shape][quarter_turns];
}

static void LoadFromTable(int shape) {
    loaded_shape = shape;
    quarter_turns = 0;
    table_mask = tetriminos[shape][0];
}

static ShapeMask MaskFromTable(void) {
    return table_mask;
}

/* Sine and cosine: a shape is one word, with 4 * y + x of a cell in each nibble. */

static const unsigned int shape_cells[SHAPE_COUNT] = {0x0145, 0x26AE, 0x1245, 0x0156, 0x0125, 0x159A, 0x1589};
static const signed char quarter_sines[4] = {0, 1, 0, -1};

static struct {
    int x, y;
} cells[CELLS];

static void PlaceCells(void) {
    const int sine = quarter_sines[quarter_turns];
    const int cosine = quarter_sines[TURNED(quarter_turns, 1)];
    const int centre = shape_sizes[loaded_shape] - 1; /* In half cells, as O and I turn about a corner. */
    unsigned int nibbles = shape_cells[loaded_shape];

    for (int i = 0; i < CELLS; i++, nibbles >>= 4) {
        const int x = 2 * (int)(nibbles & 3) - centre;
        const int y = 2 * (int)((nibbles >> 2) & 3) - centre;

        cells[i].x = (centre + x * cosine + y * sine) >> 1;
        cells[i].y = (centre + y * cosine - x * sine) >> 1;
    }
}

static void LoadCells(int shape) {
    loaded_shape = shape;
    quarter_turns = 0;
    PlaceCells();
}

static void TurnBySine(int direction) {
    quarter_turns = TURNED(quarter_turns, direction);
    PlaceCells();
}

static ShapeMask MaskOfCells(void) {
    ShapeMask mask = 0;

    for (int i = 0; i < CELLS; i++) {
        mask |= MASK_BIT(cells[i].x, cells[i].y);
    }
    return mask;
}

const Method methods[METHOD_COUNT] = {
    [METHOD_WHOLE_GRID] = {{"WHOLE 4X4", "ARRAY"}, LoadGrid, TurnWholeGrid, MaskOfGrid},
    [METHOD_OWN_SIZE] = {{"OWN-SIZE", "ARRAY"}, LoadGrid, TurnOwnSize, MaskOfGrid},
    [METHOD_TABLE] = {{"BITMASK", "TABLE"}, LoadFromTable, TurnByTable, MaskFromTable},
    [METHOD_SINE] = {{"SINE AND", "COSINE"}, LoadCells, TurnBySine, MaskOfCells},
};
