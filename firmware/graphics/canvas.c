#include "canvas.h"

#include <string.h>

static unsigned char canvas[LCD_PAGES][LCD_WIDTH];

/* The columns of each page that have been drawn on. An end of 0 means none. */
static int dirty_first[LCD_PAGES], dirty_end[LCD_PAGES];

/* Replaces the masked dots in `width` bytes of a page. */
static void Replace(int page, int x, int width, unsigned int mask, unsigned int dots) {
    unsigned char* byte = &canvas[page][x];
    const int end = x + width;

    if (dirty_end[page] == 0 || x < dirty_first[page]) {
        dirty_first[page] = x;
    }
    if (end > dirty_end[page]) {
        dirty_end[page] = end;
    }
    for (; width > 0; width--, byte++) {
        *byte = (*byte & ~mask) | (dots & mask);
    }
}

void CanvasClear(void) {
    memset(canvas, 0, sizeof canvas);
    for (int page = 0; page < LCD_PAGES; page++) {
        dirty_first[page] = 0;
        dirty_end[page] = LCD_WIDTH;
    }
}

void CanvasColumn(int x, int y, int height, unsigned int dots) {
    const int page = y >> 3;
    const unsigned int mask = ((1u << height) - 1) << (y & 7);

    dots <<= y & 7;
    Replace(page, x, 1, mask, dots);
    if (mask > 0xFF) {
        Replace(page + 1, x, 1, mask >> 8, dots >> 8);
    }
}

void CanvasFill(int x, int y, int width, int height, bool on) {
    while (height > 0) {
        const int room = 8 - (y & 7);
        const int rows = height < room ? height : room;

        Replace(y >> 3, x, width, ((1u << rows) - 1) << (y & 7), on ? 0xFF : 0);
        y += rows;
        height -= rows;
    }
}

void CanvasOutline(int x, int y, int width, int height) {
    CanvasFill(x, y, width, 1, true);
    CanvasFill(x, y + height - 1, width, 1, true);
    CanvasFill(x, y, 1, height, true);
    CanvasFill(x + width - 1, y, 1, height, true);
}

void CanvasBlock(int x, int y, int size) {
    CanvasFill(x, y, size, size, true);
    CanvasFill(x + 1, y + 1, size - 2, 1, false);
    CanvasFill(x + 1, y + 1, 1, size - 2, false);
}

static void DrawText(int x, int y, const char* text, unsigned int invert) {
    for (; *text; text++, x += FONT_PITCH) {
        const unsigned char* columns = FontColumns(*text);

        for (int i = 0; i < FONT_WIDTH; i++) {
            CanvasColumn(x + i, y, FONT_HEIGHT, columns[i] ^ invert);
        }
    }
}

static int CentredStart(int middle, const char* text) {
    return middle - ((int)strlen(text) * FONT_PITCH - 1) / 2;
}

void CanvasText(int x, int y, const char* text) {
    DrawText(x, y, text, 0);
}

void CanvasCentredText(int middle, int y, const char* text) {
    DrawText(CentredStart(middle, text), y, text, 0);
}

void CanvasBar(int x, int y, int width, const char* text) {
    CanvasFill(x, y, width, BAR_HEIGHT, true);
    DrawText(CentredStart(x + width / 2, text), y + 1, text, 0xFF);
}

void CanvasFlush(void) {
    for (int page = 0; page < LCD_PAGES; page++) {
        if (dirty_end[page] > 0) {
            LcdUpdate(page, canvas[page], dirty_first[page], dirty_end[page]);
            dirty_end[page] = 0;
        }
    }
}
