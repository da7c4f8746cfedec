/* The game on 32x24 LEDs: the well on the left, one LED a cell; the next piece, level, lines and score on the right. */
#include <string.h>

#include "font.h"
#include "game.h"
#include "max7219.h"
#include "view.h"

#define WELL_X 1
#define WELL_Y (MATRIX_HEIGHT - 1 - BOARD_HEIGHT)
#define PANEL_X (WELL_X + BOARD_WIDTH + 2)
#define PANEL_ROW(n) (1 + (TINY_HEIGHT + 1) * (n))
#define PANEL_CHARACTERS 5
#define MOST_SHOWN 99999UL

/* All that the picture depends on, but for the well. */
typedef struct {
    unsigned long score;
    unsigned int lines, level;
    int next_shape;
    int screen;
} Panel;

static Panel shown_panel = {.screen = -1};
static WellRow shown_rows[BOARD_HEIGHT];

static void DrawText(int left, int top, const char* text) {
    for (; *text; text++, left += TINY_PITCH) {
        for (int y = 0; y < TINY_HEIGHT; y++) {
            for (int x = 0; x < TINY_WIDTH; x++) {
                MatrixSet(left + x, top + y, TinyFontDot(*text, x, y));
            }
        }
    }
}

static void DrawCounter(int row, const char* label, unsigned long value) {
    char text[PANEL_CHARACTERS + 1];

    FormatNumber(text, PANEL_CHARACTERS, value < MOST_SHOWN ? value : MOST_SHOWN);
    memcpy(text, label, strlen(label));
    DrawText(PANEL_X, PANEL_ROW(row), text);
}

static void DrawTitle(void) {
    DrawText(4, 2, "TETRIS");
    for (int x = 2; x < MATRIX_WIDTH - 3; x++) {
        MatrixSet(x, 8, true);
    }
    DrawText(6, 11, "PRESS");
    DrawText(6, 17, "START");
}

static void DrawWalls(void) {
    for (int y = WELL_Y; y < MATRIX_HEIGHT; y++) {
        MatrixSet(WELL_X - 1, y, true);
        MatrixSet(WELL_X + BOARD_WIDTH, y, true);
    }
    for (int column = 0; column < BOARD_WIDTH; column++) {
        MatrixSet(WELL_X + column, MATRIX_HEIGHT - 1, true);
    }
}

static void DrawNextPiece(void) {
    const ShapeMask mask = SpawnMask(next_shape);

    for (int y = 0; y < GRID_SIZE; y++) {
        for (int x = 0; x < GRID_SIZE; x++) {
            MatrixSet(PANEL_X + 8 + x, PANEL_ROW(0) + 1 + y, mask & MASK_BIT(x, y));
        }
    }
}

static void DrawScreen(Phase screen) {
    MatrixClear();
    memset(shown_rows, 0, sizeof shown_rows);
    if (screen == PHASE_TITLE) {
        DrawTitle();
        return;
    }
    DrawWalls();
    if (screen == PHASE_FALLING) {
        DrawNextPiece();
    } else {
        DrawText(PANEL_X, PANEL_ROW(0), screen == PHASE_PAUSED ? "PAUSE" : "OVER");
    }
    DrawCounter(1, "LV", level);
    DrawCounter(2, "L", lines);
    DrawCounter(3, "", score);
}

/* An LED has no second shade for the ghost. */
static void DrawWell(void) {
    for (int row = 0; row < BOARD_HEIGHT; row++) {
        WellRow* cells = &shown_rows[row];

        if (RefreshWellRow(row, cells)) {
            for (int column = 0; column < BOARD_WIDTH; column++) {
                MatrixSet(WELL_X + column, WELL_Y + row, (cells->settled | cells->falling) & COLUMN_BIT(column));
            }
        }
    }
}

void ViewInit(void) {
    MatrixInit();
}

void ViewDraw(void) {
    const Panel panel = {score, lines, level, next_shape, SCREEN_OF(phase)};

    if (memcmp(&panel, &shown_panel, sizeof panel) != 0) {
        shown_panel = panel;
        DrawScreen(panel.screen);
    }
    if (phase != PHASE_TITLE) {
        DrawWell();
    }
    MatrixFlush();
}
