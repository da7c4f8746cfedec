/* The bitmask engine: a row of the well is one word, with three wall bits on each side. */
#ifndef BITMASK_ENGINE_H
#define BITMASK_ENGINE_H

#include "../engine.h"

#define WALL_BITS 3
#define EMPTY_LINE 0xE007u
#define SOLID_LINE 0xFFFFu

/* Collision reads four rows, and a flat piece that has just hit the floor has all four below the well. */
#define BOARD_ROWS (BOARD_HEIGHT + GRID_SIZE)

extern unsigned short game_board[BOARD_ROWS];

/* The falling piece, as rows of the board. */
extern unsigned short temp_line[GRID_SIZE];

/* The bit that holds the left column of the piece's grid. It grows to the left, and only Collision limits it. */
extern int cur_col;

#endif
