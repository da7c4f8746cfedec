/* The array engine: a byte for each cell, which remembers the shape that filled it. */
#ifndef ARRAY_ENGINE_H
#define ARRAY_ENGINE_H

#include "../engine.h"
#include "grids.h"

/* An I that turns beside a wall or on the floor reaches two cells into it, and a wall kick tries two more. */
#define SIDE_MARGIN 4
#define FLOOR_MARGIN 2
#define BOARD_COLUMNS (BOARD_WIDTH + 2 * SIDE_MARGIN)
#define BOARD_ROWS (BOARD_HEIGHT + FLOOR_MARGIN)

#define EMPTY_CELL 0
#define SHAPE_CELL(shape) ((shape) + 1)
#define SHAPE_OF_CELL(cell) ((cell) - 1)
#define WALL_CELL 0xFF

extern unsigned char game_board[BOARD_ROWS][BOARD_COLUMNS];

/* The falling piece, and the column of game_board that holds the left of its grid. */
extern Grid piece;
extern int cur_col;

#endif
