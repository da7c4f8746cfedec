/* Two fonts of capitals and digits, and numbers as text. */
#ifndef FONT_H
#define FONT_H

#include <stdbool.h>

#define FONT_WIDTH 5
#define FONT_HEIGHT 7
#define FONT_PITCH (FONT_WIDTH + 1)

/* Symbols of the 5x7 font, to put in strings. */
#define GLYPH_LEFT "<"
#define GLYPH_RIGHT ">"
#define GLYPH_UP "^"
#define GLYPH_DOWN "_"
#define GLYPH_FIRE "*"
#define GLYPH_DROP "$"
#define GLYPH_ANTICLOCKWISE "["
#define GLYPH_CLOCKWISE "]"

/* The five columns of a 5x7 character, bit 0 on top. One that the font lacks is blank. */
const unsigned char* FontColumns(char character);

#define TINY_WIDTH 3
#define TINY_HEIGHT 5
#define TINY_PITCH (TINY_WIDTH + 1)

/* Whether a dot of a 3x5 character is set. */
bool TinyFontDot(char character, int x, int y);

/* Writes the last `width` digits of a number, padded on the left with spaces, and a terminator. */
void FormatNumber(char* text, int width, unsigned long number);

#endif
