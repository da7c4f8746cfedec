/* The game on a 240x320 colour screen: the well on the left, a panel on the right, and the keys below. */
#include "array/array_engine.h"
#include "font.h"
#include "game.h"
#include "tiles.h"
#include "touch_keys.h"
#include "view.h"

#define WELL_X 10
#define WELL_Y 10
#define BORDER 2

#define PANEL_X 150
#define PANEL_CHARACTERS 6
#define LINE_PITCH (CHARACTER_HEIGHT + 3)
#define PREVIEW_X (PANEL_X + CELL_SIZE - 1)
#define PREVIEW_Y (WELL_Y + LINE_PITCH + 2 * BORDER)
#define COUNTER_Y(n) (92 + 41 * (n))
#define MESSAGE_Y 220

#define BORDER_COLOUR RGB(112, 124, 168)
#define LABEL_COLOUR RGB(136, 148, 192)
#define NUMBER_COLOUR RGB(255, 255, 255)
#define MESSAGE_COLOUR RGB(255, 216, 64)

#define LOGO_LETTERS 3
#define LOGO_ROW 4

enum { COUNTER_SCORE, COUNTER_LINES, COUNTER_LEVEL, COUNTER_COUNT };

static const char* const counter_labels[COUNTER_COUNT] = {"SCORE", "LINES", "LEVEL"};

static const char* const messages[][2] = {
    [PHASE_TITLE] = {" TOUCH", "  HERE"}, [PHASE_FALLING] = {"", ""},          [PHASE_CLEARING] = {"", ""},
    [PHASE_PAUSED] = {"PAUSED", ""},      [PHASE_OVER] = {"  GAME", "  OVER"},
};

static Tile shown_well[BOARD_HEIGHT][BOARD_WIDTH];
static Tile shown_preview[GRID_SIZE][GRID_SIZE];
static char shown_counters[COUNTER_COUNT][PANEL_CHARACTERS];
static char shown_message[2][PANEL_CHARACTERS];

/* The name in blocks, a colour to a letter: TET, and two rows lower and one column to the right, RIS. */
static Tile LogoTile(int row, int column) {
    static const unsigned char colours[] = {SHAPE_Z, SHAPE_L, SHAPE_O, SHAPE_S, SHAPE_I, SHAPE_T};
    const int line = row > LOGO_ROW + TINY_HEIGHT;
    const int x = column - line;
    const int y = row - LOGO_ROW - line * (TINY_HEIGHT + 2);
    const int letter = line * LOGO_LETTERS + x / TINY_WIDTH;

    if (x < 0 || x >= LOGO_LETTERS * TINY_WIDTH || y < 0 || y >= TINY_HEIGHT) {
        return TILE_EMPTY;
    }
    return TinyFontDot("TETRIS"[letter], x % TINY_WIDTH, y) ? TILE_BLOCK(colours[letter]) : TILE_EMPTY;
}

static Tile GameTile(const WellRow* cells, int row, int column) {
    const unsigned int bit = COLUMN_BIT(column);

    if (cells->settled & bit) {
        return TILE_BLOCK(SHAPE_OF_CELL(game_board[row][SIDE_MARGIN + column]));
    }
    return cells->falling & bit ? TILE_BLOCK(shape) : cells->ghost & bit ? TILE_GHOST(shape) : TILE_EMPTY;
}

/* Whether cells may have changed in colour alone since the last call, which RefreshWellRow cannot tell. */
static bool ColoursMayDiffer(void) {
    static int last_shape = -1;
    static Phase last_phase;
    const bool differ = shape != last_shape || phase != last_phase;

    last_shape = shape;
    last_phase = phase;
    return differ;
}

static void OfferWell(void) {
    static WellRow rows[BOARD_HEIGHT];
    static bool unfinished[BOARD_HEIGHT];
    const bool recolour = ColoursMayDiffer();

    for (int row = 0; row < BOARD_HEIGHT; row++) {
        if (RefreshWellRow(row, &rows[row]) || recolour || unfinished[row]) {
            for (int column = 0; column < BOARD_WIDTH; column++) {
                OfferCell(&shown_well[row][column], WELL_X + column * CELL_SIZE, WELL_Y + row * CELL_SIZE,
                          phase == PHASE_TITLE ? LogoTile(row, column) : GameTile(&rows[row], row, column));
            }
            unfinished[row] = TilesRefused();
        }
    }
}

static void OfferPreview(void) {
    ShapeMask mask = SpawnMask(next_shape);
    const MaskBounds bounds = BoundsOfMask(mask);

    /* Moves the cells to the left of the grid, and then to its middle. Every shape starts in the top row. */
    mask <<= bounds.x;
    mask >>= (GRID_SIZE - bounds.width) / 2 + GRID_SIZE * ((GRID_SIZE - bounds.height) / 2);
    for (int y = 0; y < GRID_SIZE; y++) {
        for (int x = 0; x < GRID_SIZE; x++) {
            OfferCell(&shown_preview[y][x], PREVIEW_X + x * CELL_SIZE, PREVIEW_Y + y * CELL_SIZE,
                      phase != PHASE_TITLE && mask & MASK_BIT(x, y) ? TILE_BLOCK(next_shape) : TILE_BLANK);
        }
    }
}

static void OfferCounter(int which, unsigned long value) {
    static char texts[COUNTER_COUNT][PANEL_CHARACTERS + 1];
    static unsigned long values[COUNTER_COUNT];
    char* text = texts[which];

    if (value != values[which] || !text[0]) { /* Long division is too slow to repeat in every frame. */
        values[which] = value;
        FormatNumber(text, PANEL_CHARACTERS, value);
    }
    OfferText(shown_counters[which], PANEL_CHARACTERS, PANEL_X, COUNTER_Y(which) + LINE_PITCH, text, NUMBER_COLOUR);
}

/* Rules a border around an area of cells. The first frames fill it. */
static void DrawBorder(int x, int y, int columns, int rows) {
    const int width = columns * CELL_SIZE;
    const int height = rows * CELL_SIZE;

    TftFill(x - BORDER, y - BORDER, width + 2 * BORDER, BORDER, BORDER_COLOUR);
    TftFill(x - BORDER, y + height, width + 2 * BORDER, BORDER, BORDER_COLOUR);
    TftFill(x - BORDER, y, BORDER, height, BORDER_COLOUR);
    TftFill(x + width, y, BORDER, height, BORDER_COLOUR);
}

void ViewInit(void) {
    TftInit();
    TftFill(0, 0, TFT_WIDTH, TFT_HEIGHT, PANEL_COLOUR);
    DrawBorder(WELL_X, WELL_Y, BOARD_WIDTH, BOARD_HEIGHT);
    DrawBorder(PREVIEW_X, PREVIEW_Y, GRID_SIZE, GRID_SIZE);
    DrawText(PREVIEW_X + 1, WELL_Y, "NEXT", LABEL_COLOUR, PANEL_COLOUR);
    for (int i = 0; i < COUNTER_COUNT; i++) {
        DrawText(PANEL_X + CHARACTER_WIDTH, COUNTER_Y(i), counter_labels[i], LABEL_COLOUR, PANEL_COLOUR);
    }
    DrawTouchKeys();
    TftShow();
}

/* In order of urgency, since the allowance may run out. */
void ViewDraw(void) {
    TilesStartFrame();
    OfferWell();
    OfferPreview();
    for (int line = 0; line < 2; line++) {
        OfferText(shown_message[line], PANEL_CHARACTERS, PANEL_X, MESSAGE_Y + line * LINE_PITCH, messages[phase][line],
                  MESSAGE_COLOUR);
    }
    OfferCounter(COUNTER_SCORE, score);
    OfferCounter(COUNTER_LINES, lines);
    OfferCounter(COUNTER_LEVEL, level);
}
