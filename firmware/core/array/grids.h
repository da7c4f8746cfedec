/* Pieces as arrays: one orientation of each is stored, and the others are computed. */
#ifndef GRIDS_H
#define GRIDS_H

#include "../shapes.h"

typedef struct {
    unsigned char cell[GRID_SIZE][GRID_SIZE]; /* By row, then column; 1 is filled. */
} Grid;

extern const Grid shape_grids[SHAPE_COUNT];

/* The side of the square, at the grid's top left, in which each shape turns about its centre. */
extern const unsigned char shape_sizes[SHAPE_COUNT];

/* Gives the top left size x size cells a quarter turn. */
void TurnGrid(Grid* grid, int size, int direction);

ShapeMask GridMask(const Grid* grid);

#endif
