/* Draws cells and characters on the TFT, within an allowance of pixels a frame.
 *
 * RAM cannot hold a frame buffer, and the bus cannot carry a screen in a frame. So the caller keeps one byte for each
 * tile, saying what the screen shows there, and offers the tiles that it wants. One that differs is drawn if the
 * allowance has room, and otherwise has to be offered again in a later frame. */
#ifndef TILES_H
#define TILES_H

#include <stdbool.h>

#include "ili9341.h"
#include "shapes.h"

#define CELL_SIZE 12
#define CHARACTER_WIDTH 12
#define CHARACTER_HEIGHT 14

#define PANEL_COLOUR RGB(24, 28, 48)
#define WELL_COLOUR RGB(0, 0, 0)

/* The screen holds no tile yet where the caller's byte is still 0. */
typedef unsigned char Tile;
#define TILE_BLANK 1
#define TILE_EMPTY 2 /* A cell of the well with nothing in it. */
#define TILE_BLOCK(shape) (3 + (shape))
#define TILE_GHOST(shape) (3 + SHAPE_COUNT + (shape))

void TilesStartFrame(void);

/* Whether a tile has had to wait in this frame. */
bool TilesRefused(void);

void OfferCell(Tile* shown, int x, int y, Tile tile);

/* `shown` has a byte for each of `width` characters, 0 at first for a blank. Short text is padded. */
void OfferText(char* shown, int width, int x, int y, const char* text, Colour ink);

/* Draws at once, whatever the allowance. */
void DrawText(int x, int y, const char* text, Colour ink, Colour paper);

#endif
