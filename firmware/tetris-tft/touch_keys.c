#include "touch_keys.h"

#include "font.h"
#include "input.h"
#include "tiles.h"
#include "xpt2046.h"

#define BUTTON_COUNT 6
#define BUTTON_PITCH (TFT_WIDTH / BUTTON_COUNT)
#define BUTTON_HEIGHT (TFT_HEIGHT - TOUCH_KEYS_Y)
#define GAP 2

#define BUTTON_COLOUR RGB(64, 76, 120)
#define SYMBOL_COLOUR RGB(255, 255, 255)

static const struct {
    unsigned int key;
    const char* symbol;
} buttons[BUTTON_COUNT] = {
    {KEY_LEFT, GLYPH_LEFT},
    {KEY_RIGHT, GLYPH_RIGHT},
    {KEY_DOWN, GLYPH_DOWN},
    {KEY_FIRE, GLYPH_DROP},
    {KEY_TURN_BACK, GLYPH_ANTICLOCKWISE},
    {KEY_UP, GLYPH_CLOCKWISE},
};

static unsigned int touched_key;

void DrawTouchKeys(void) {
    for (int i = 0; i < BUTTON_COUNT; i++) {
        const int x = i * BUTTON_PITCH;

        TftFill(x + GAP, TOUCH_KEYS_Y + GAP, BUTTON_PITCH - 2 * GAP, BUTTON_HEIGHT - 2 * GAP, BUTTON_COLOUR);
        DrawText(x + (BUTTON_PITCH - CHARACTER_WIDTH) / 2 + 1, TOUCH_KEYS_Y + (BUTTON_HEIGHT - CHARACTER_HEIGHT) / 2,
                 buttons[i].symbol, SYMBOL_COLOUR, BUTTON_COLOUR);
    }
}

void InputInit(void) {
    TouchInit();
}

/* A touch keeps the key that it began on: a finger that slides from "down" must not drop the piece. */
unsigned int InputSample(void) {
    int x, y;

    if (!TouchRead(&x, &y)) {
        touched_key = 0;
    } else if (!touched_key) {
        touched_key = y < TOUCH_KEYS_Y ? KEY_START : buttons[x / BUTTON_PITCH].key;
    }
    return touched_key;
}
