/* The well and the falling piece. bitmask/ and array/ each implement this header; a program links one of them.
 *
 * Nothing here refuses a move. The caller applies it, asks Collision, and undoes it with the opposite move. */
#ifndef ENGINE_H
#define ENGINE_H

#include "shapes.h"

#define BOARD_WIDTH 10
#define BOARD_HEIGHT 20

/* Rows leave the engine as ten bits, the left column in the highest. */
#define COLUMN_BIT(column) (0x200u >> (column))
#define FULL_ROW 0x3FFu

extern int shape;
extern int next_shape;
extern int pattern;  /* Quarter turns anticlockwise since the piece appeared, 0 to 3. */
extern int cur_line; /* The top row of the piece's 4x4 grid. Row 0 is the top of the well. */

void EmptyBoard(void);

/* Puts the next piece at the top of the well, and picks the one to follow it at random. */
void NewTetriminos(void);

/* -1 if the piece overlaps a wall, the floor or a settled cell, else 0.
 * The piece may be one row, or one turn and two columns, away from a free place. */
int Collision(void);

/* Positive is to the right. */
void MovePiece(int columns);

/* ANTICLOCKWISE or CLOCKWISE. */
void RotatePiece(int direction);

/* Adds the piece's cells to the board. */
void LockPiece(void);

/* Removes the full rows, lowers those above them, and returns how many went. */
int ClearLines(void);

/* The settled cells of a row of the well. */
unsigned int BoardRow(int row);

/* The cells in row 0 to 3 of the piece's grid, which is row cur_line + grid_row of the well. */
unsigned int PieceRow(int grid_row);

/* A shape as it first appears. */
ShapeMask SpawnMask(int which);

/* The program supplies this. NewTetriminos calls it once. */
unsigned int RandomNumber(void);

#endif
