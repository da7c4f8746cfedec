#include "array_engine.h"

#include <string.h>

unsigned char game_board[BOARD_ROWS][BOARD_COLUMNS];
Grid piece;
int shape, next_shape, pattern, cur_line, cur_col;

static void EmptyRows(int count) {
    for (int row = 0; row < count; row++) {
        memset(&game_board[row][SIDE_MARGIN], EMPTY_CELL, BOARD_WIDTH);
    }
}

void EmptyBoard(void) {
    memset(game_board, WALL_CELL, sizeof game_board);
    EmptyRows(BOARD_HEIGHT);
}

void NewTetriminos(void) {
    shape = next_shape;
    next_shape = RandomNumber() % SHAPE_COUNT;
    piece = shape_grids[shape];
    pattern = 0;
    cur_line = 0;
    cur_col = (BOARD_COLUMNS - shape_sizes[shape]) / 2;
}

int Collision(void) {
    const int size = shape_sizes[shape];

    for (int y = 0; y < size; y++) {
        for (int x = 0; x < size; x++) {
            if (piece.cell[y][x] && game_board[cur_line + y][cur_col + x] != EMPTY_CELL) {
                return -1;
            }
        }
    }
    return 0;
}

void MovePiece(int columns) {
    cur_col += columns;
}

void RotatePiece(int direction) {
    pattern = TURNED(pattern, direction);
    TurnGrid(&piece, shape_sizes[shape], direction);
}

void LockPiece(void) {
    for (int y = 0; y < GRID_SIZE; y++) {
        for (int x = 0; x < GRID_SIZE; x++) {
            if (piece.cell[y][x]) {
                game_board[cur_line + y][cur_col + x] = SHAPE_CELL(shape);
            }
        }
    }
}

int ClearLines(void) {
    int cleared = 0;

    for (int row = BOARD_HEIGHT - 1; row >= 0; row--) {
        const unsigned char* cells = &game_board[row][SIDE_MARGIN];
        int filled = 0;

        while (filled < BOARD_WIDTH && cells[filled] != EMPTY_CELL) {
            filled++;
        }
        if (filled == BOARD_WIDTH) {
            cleared++;
        } else if (cleared > 0) {
            memcpy(&game_board[row + cleared][SIDE_MARGIN], cells, BOARD_WIDTH);
        }
    }
    EmptyRows(cleared);
    return cleared;
}

unsigned int BoardRow(int row) {
    const unsigned char* cells = &game_board[row][SIDE_MARGIN];
    unsigned int bits = 0;

    for (int column = 0; column < BOARD_WIDTH; column++) {
        bits = (bits << 1) | (cells[column] != EMPTY_CELL);
    }
    return bits;
}

unsigned int PieceRow(int grid_row) {
    unsigned int bits = 0;

    for (int x = 0; x < GRID_SIZE; x++) {
        const int column = cur_col + x - SIDE_MARGIN;

        if (piece.cell[grid_row][x] && column >= 0) {
            bits |= COLUMN_BIT(column);
        }
    }
    return bits;
}

ShapeMask SpawnMask(int which) {
    return GridMask(&shape_grids[which]);
}
