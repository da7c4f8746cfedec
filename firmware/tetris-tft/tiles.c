#include "tiles.h"

#include "font.h"

/* The bus could carry 10,400 pixels in a frame. This many leave time for the code between them, even at -O0. */
#define PIXELS_PER_FRAME 3000

#define GRID_COLOUR RGB(28, 28, 36)
#define FONT_SCALE 2

/* Blends: clearing each channel's lowest bit first keeps it from shifting into the next channel. */
#define HALF(colour) (((colour) & 0xF7DEu) >> 1)
#define LIGHTER(colour) (HALF(colour) + HALF(0xFFFFu))

static const Colour shape_colours[SHAPE_COUNT] = {
    [SHAPE_O] = RGB(240, 208, 32), [SHAPE_I] = RGB(32, 208, 232), [SHAPE_S] = RGB(64, 208, 72),
    [SHAPE_Z] = RGB(232, 56, 56),  [SHAPE_T] = RGB(176, 72, 224), [SHAPE_L] = RGB(248, 144, 24),
    [SHAPE_J] = RGB(56, 96, 240),
};

static int allowance;

static bool Spend(int pixels) {
    if (allowance >= 0) {
        allowance -= pixels;
    }
    return allowance >= 0;
}

/* A square whose top and left edges have one colour, and whose bottom and right edges have another. */
static void DrawSquare(int x, int y, Colour face, Colour lit, Colour shaded) {
    TftWindow(x, y, CELL_SIZE, CELL_SIZE);
    TftPixels(lit, CELL_SIZE - 1);
    for (int row = 1; row < CELL_SIZE - 1; row++) {
        TftPixels(shaded, 1);
        TftPixels(lit, 1);
        TftPixels(face, CELL_SIZE - 2);
    }
    TftPixels(shaded, 1 + CELL_SIZE);
}

static void DrawCell(int x, int y, Tile tile) {
    if (tile >= TILE_GHOST(0)) {
        const Colour edge = HALF(shape_colours[tile - TILE_GHOST(0)]);

        DrawSquare(x, y, HALF(HALF(edge)), edge, edge);
    } else if (tile >= TILE_BLOCK(0)) {
        const Colour face = shape_colours[tile - TILE_BLOCK(0)];

        DrawSquare(x, y, face, LIGHTER(face), HALF(face));
    } else {
        DrawSquare(x, y, WELL_COLOUR, WELL_COLOUR, tile == TILE_EMPTY ? GRID_COLOUR : WELL_COLOUR);
    }
}

static void DrawCharacter(int x, int y, char character, Colour ink, Colour paper) {
    const unsigned char* columns = FontColumns(character);

    TftWindow(x, y, FONT_WIDTH * FONT_SCALE, CHARACTER_HEIGHT);
    for (int row = 0; row < CHARACTER_HEIGHT; row++) {
        const unsigned int bit = 1u << (row / FONT_SCALE);

        for (int column = 0; column < FONT_WIDTH; column++) {
            TftPixels(columns[column] & bit ? ink : paper, FONT_SCALE);
        }
    }
}

void TilesStartFrame(void) {
    allowance = PIXELS_PER_FRAME;
}

bool TilesRefused(void) {
    return allowance < 0;
}

void OfferCell(Tile* shown, int x, int y, Tile tile) {
    if (*shown != tile && Spend(CELL_SIZE * CELL_SIZE)) {
        *shown = tile;
        DrawCell(x, y, tile);
    }
}

void OfferText(char* shown, int width, int x, int y, const char* text, Colour ink) {
    for (int i = 0; i < width; i++) {
        const char wanted = *text ? *text++ : ' ';
        const char held = shown[i] ? shown[i] : ' ';

        if (held != wanted && Spend(CHARACTER_WIDTH * CHARACTER_HEIGHT)) {
            shown[i] = wanted;
            DrawCharacter(x + i * CHARACTER_WIDTH, y, wanted, ink, PANEL_COLOUR);
        }
    }
}

void DrawText(int x, int y, const char* text, Colour ink, Colour paper) {
    for (; *text; text++, x += CHARACTER_WIDTH) {
        DrawCharacter(x, y, *text, ink, paper);
    }
}
