#include "grids.h"

const Grid shape_grids[SHAPE_COUNT] = {
    {{{1, 1}, {1, 1}}},                                         /* O */
    {{{0, 0, 1, 0}, {0, 0, 1, 0}, {0, 0, 1, 0}, {0, 0, 1, 0}}}, /* I */
    {{{0, 1, 1}, {1, 1, 0}}},                                   /* S */
    {{{1, 1, 0}, {0, 1, 1}}},                                   /* Z */
    {{{1, 1, 1}, {0, 1, 0}}},                                   /* T */
    {{{0, 1, 0}, {0, 1, 0}, {0, 1, 1}}},                        /* L */
    {{{0, 1, 0}, {0, 1, 0}, {1, 1, 0}}},                        /* J */
};

const unsigned char shape_sizes[SHAPE_COUNT] = {2, 4, 3, 3, 3, 3, 3};

void TurnGrid(Grid* grid, int size, int direction) {
    const Grid old = *grid;
    const int last = size - 1;

    for (int y = 0; y < size; y++) {
        for (int x = 0; x < size; x++) {
            grid->cell[y][x] = direction == ANTICLOCKWISE ? old.cell[x][last - y] : old.cell[last - x][y];
        }
    }
}

ShapeMask GridMask(const Grid* grid) {
    unsigned int mask = 0;

    for (int y = 0; y < GRID_SIZE; y++) {
        for (int x = 0; x < GRID_SIZE; x++) {
            mask = (mask << 1) | grid->cell[y][x];
        }
    }
    return mask;
}
