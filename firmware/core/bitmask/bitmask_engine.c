#include "bitmask_engine.h"

#include "tetriminos.h"

#define SPAWN_COLUMN 9

unsigned short game_board[BOARD_ROWS];
unsigned short temp_line[GRID_SIZE];
int shape, next_shape, pattern, cur_line, cur_col;

/* Fills temp_line with the piece's nibbles, each shifted left by cur_col - 3. A wall kick can try a place so far to
 * the right that cells drop off the word, so every move starts again from the table. */
static void PlacePiece(void) {
    const int shift = cur_col - (GRID_SIZE - 1);
    unsigned int mask = tetriminos[shape][pattern];

    for (int row = GRID_SIZE - 1; row >= 0; row--) {
        temp_line[row] = shift >= 0 ? (mask & 0xF) << shift : (mask & 0xF) >> -shift;
        mask >>= GRID_SIZE;
    }
}

void EmptyBoard(void) {
    for (int row = 0; row < BOARD_ROWS; row++) {
        game_board[row] = row < BOARD_HEIGHT ? EMPTY_LINE : SOLID_LINE;
    }
}

void NewTetriminos(void) {
    shape = next_shape;
    next_shape = RandomNumber() % SHAPE_COUNT;
    pattern = 0;
    cur_line = 0;
    cur_col = SPAWN_COLUMN;
    PlacePiece();
}

int Collision(void) {
    const unsigned short* rows = &game_board[cur_line];

    if ((rows[0] & temp_line[0]) | (rows[1] & temp_line[1]) | (rows[2] & temp_line[2]) | (rows[3] & temp_line[3])) {
        return -1;
    }
    return 0;
}

void MovePiece(int columns) {
    cur_col -= columns;
    PlacePiece();
}

void RotatePiece(int direction) {
    pattern = TURNED(pattern, direction);
    PlacePiece();
}

void LockPiece(void) {
    for (int row = 0; row < GRID_SIZE; row++) {
        game_board[cur_line + row] |= temp_line[row];
    }
}

int ClearLines(void) {
    int cleared = 0;

    for (int row = BOARD_HEIGHT - 1; row >= 0; row--) {
        if (game_board[row] == SOLID_LINE) {
            cleared++;
        } else if (cleared > 0) {
            game_board[row + cleared] = game_board[row];
        }
    }
    for (int row = 0; row < cleared; row++) {
        game_board[row] = EMPTY_LINE;
    }
    return cleared;
}

unsigned int BoardRow(int row) {
    return (game_board[row] >> WALL_BITS) & FULL_ROW;
}

unsigned int PieceRow(int grid_row) {
    return (temp_line[grid_row] >> WALL_BITS) & FULL_ROW;
}

ShapeMask SpawnMask(int which) {
    return tetriminos[which][0];
}
