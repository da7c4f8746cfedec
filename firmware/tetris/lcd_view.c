/* The game on a 128x64 LCD: counters on the left, the well in the middle, the next piece on the right. */
#include <string.h>

#include "canvas.h"
#include "game.h"
#include "view.h"

#define MIDDLE (LCD_WIDTH / 2)

#define CELL 3
#define WELL_WIDTH (BOARD_WIDTH * CELL)
#define WELL_HEIGHT (BOARD_HEIGHT * CELL)
#define WELL_X (MIDDLE - WELL_WIDTH / 2)
#define WELL_Y 1
#define WALL 2

#define PANEL_WIDTH 41
#define LEFT_PANEL 1
#define RIGHT_PANEL (LCD_WIDTH - 1 - PANEL_WIDTH)
#define PANEL_ROW(n) (1 + 22 * (n))
#define COUNTER_DIGITS 6

#define PREVIEW_Y (PANEL_ROW(0) + BAR_HEIGHT)
#define PREVIEW_HEIGHT 31
#define PREVIEW_CELL 6

#define LOGO_CELL 5
#define LOGO_PITCH 20

/* The three columns of dots of each kind of cell. */
static const unsigned char empty_dots[CELL] = {0, 0, 0};
static const unsigned char settled_dots[CELL] = {7, 5, 7};
static const unsigned char falling_dots[CELL] = {7, 7, 7};
static const unsigned char ghost_dots[CELL] = {0, 2, 0};

enum { COUNTER_SCORE, COUNTER_LINES, COUNTER_LEVEL, COUNTER_BEST, COUNTER_COUNT };

static const struct {
    int x, y;
    const char* label;
} counters[COUNTER_COUNT] = {
    {LEFT_PANEL, PANEL_ROW(0), "SCORE"},
    {LEFT_PANEL, PANEL_ROW(1), "LINES"},
    {LEFT_PANEL, PANEL_ROW(2), "LEVEL"},
    {RIGHT_PANEL, PANEL_ROW(2), "BEST"},
};

/* What the canvas holds. NOTHING equals no value of the game's. */
#define NOTHING (-1)
static int shown_screen = NOTHING;
static int shown_next;
static long shown_counters[COUNTER_COUNT];
static WellRow shown_rows[BOARD_HEIGHT];

static void DrawTitle(void) {
    static const char logo[] = "TETRIS";

    for (int i = 0; logo[i]; i++) {
        for (int y = 0; y < TINY_HEIGHT; y++) {
            for (int x = 0; x < TINY_WIDTH; x++) {
                if (TinyFontDot(logo[i], x, y)) {
                    CanvasBlock(6 + i * LOGO_PITCH + x * LOGO_CELL, 3 + y * LOGO_CELL, LOGO_CELL);
                }
            }
        }
    }
    CanvasText(12, 33, GLYPH_LEFT GLYPH_RIGHT " MOVE    " GLYPH_UP " TURN");
    CanvasText(18, 43, GLYPH_DOWN " FASTER  " GLYPH_FIRE " DROP");
    CanvasBar(0, LCD_HEIGHT - BAR_HEIGHT, LCD_WIDTH, "PRESS FIRE OR START");
}

/* Draws what stands still during a game, and marks all the rest as still to be drawn. */
static void DrawBackdrop(void) {
    CanvasFill(WELL_X - 1 - WALL, 0, WALL, LCD_HEIGHT, true);
    CanvasFill(WELL_X + WELL_WIDTH + 1, 0, WALL, LCD_HEIGHT, true);
    CanvasFill(WELL_X - 1, LCD_HEIGHT - WALL, WELL_WIDTH + 2, WALL, true);
    CanvasBar(RIGHT_PANEL, PANEL_ROW(0), PANEL_WIDTH, "NEXT");
    CanvasOutline(RIGHT_PANEL, PREVIEW_Y - 1, PANEL_WIDTH, PREVIEW_HEIGHT + 2);
    for (int i = 0; i < COUNTER_COUNT; i++) {
        CanvasBar(counters[i].x, counters[i].y, PANEL_WIDTH, counters[i].label);
        shown_counters[i] = NOTHING;
    }
    shown_next = NOTHING;
    memset(shown_rows, 0, sizeof shown_rows);
}

static void DrawCounter(int which, long value) {
    char text[COUNTER_DIGITS + 1];

    if (value != shown_counters[which]) {
        shown_counters[which] = value;
        FormatNumber(text, COUNTER_DIGITS, value);
        CanvasText(counters[which].x + 3, counters[which].y + BAR_HEIGHT + 2, text);
    }
}

static void DrawNextPiece(void) {
    const ShapeMask mask = SpawnMask(next_shape);
    const MaskBounds bounds = BoundsOfMask(mask);
    const int left = RIGHT_PANEL + (PANEL_WIDTH + 1 - bounds.width * PREVIEW_CELL) / 2;
    const int top = PREVIEW_Y + (PREVIEW_HEIGHT + 1 - bounds.height * PREVIEW_CELL) / 2;

    CanvasFill(RIGHT_PANEL + 1, PREVIEW_Y, PANEL_WIDTH - 2, PREVIEW_HEIGHT, false);
    for (int y = 0; y < bounds.height; y++) {
        for (int x = 0; x < bounds.width; x++) {
            if (mask & MASK_BIT(bounds.x + x, bounds.y + y)) {
                CanvasBlock(left + x * PREVIEW_CELL, top + y * PREVIEW_CELL, PREVIEW_CELL - 1);
            }
        }
    }
}

static void DrawCell(int row, int column) {
    const WellRow* cells = &shown_rows[row];
    const unsigned int bit = COLUMN_BIT(column);
    const unsigned char* dots = cells->falling & bit   ? falling_dots
                                : cells->settled & bit ? settled_dots
                                : cells->ghost & bit   ? ghost_dots
                                                       : empty_dots;

    for (int i = 0; i < CELL; i++) {
        CanvasColumn(WELL_X + column * CELL + i, WELL_Y + row * CELL, CELL, dots[i]);
    }
}

static void DrawGame(void) {
    for (int row = 0; row < BOARD_HEIGHT; row++) {
        unsigned int changed = RefreshWellRow(row, &shown_rows[row]);

        for (int column = BOARD_WIDTH - 1; changed; column--, changed >>= 1) {
            if (changed & 1) {
                DrawCell(row, column);
            }
        }
    }
    if (next_shape != shown_next) {
        shown_next = next_shape;
        DrawNextPiece();
    }
    DrawCounter(COUNTER_SCORE, score);
    DrawCounter(COUNTER_LINES, lines);
    DrawCounter(COUNTER_LEVEL, level);
    DrawCounter(COUNTER_BEST, best_score);
}

/* A card over the well. It leaves the counters in view. */
static void DrawCard(const char* upper, const char* lower) {
    enum { X = LEFT_PANEL + PANEL_WIDTH + 1, Y = 18, WIDTH = LCD_WIDTH - 2 * X, HEIGHT = 27 };

    CanvasFill(X, Y - 1, WIDTH, HEIGHT + 2, false);
    CanvasOutline(X, Y, WIDTH, HEIGHT);
    CanvasCentredText(MIDDLE, Y + 5, upper);
    CanvasCentredText(MIDDLE, Y + 15, lower);
}

static void DrawScreen(Phase screen) {
    CanvasClear();
    if (screen == PHASE_TITLE) {
        DrawTitle();
        return;
    }
    DrawBackdrop();
    DrawGame();
    if (screen == PHASE_PAUSED) {
        DrawCard("GAME", "PAUSED");
    } else if (screen == PHASE_OVER) {
        DrawCard("GAME", "OVER");
    }
}

void ViewInit(void) {
    LcdInit();
}

void ViewDraw(void) {
    const Phase screen = SCREEN_OF(phase);

    if ((int)screen != shown_screen) {
        shown_screen = screen;
        DrawScreen(screen);
    } else if (screen == PHASE_FALLING) {
        DrawGame();
    }
    CanvasFlush();
}
