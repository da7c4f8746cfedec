/* Shows one piece on a ruled grid. Left and right turn it, fire steps to the next shape, and up and down pick the
 * method of turning. */
#include "canvas.h"
#include "clock.h"
#include "input.h"
#include "methods.h"
#include "timers.h"

#define PITCH 15
#define GRID_X 1
#define GRID_Y 1
#define GRID_SPAN (GRID_SIZE * PITCH + 1)
#define PANEL_X 66
#define PANEL_WIDTH (LCD_WIDTH - PANEL_X)

int method;
int shape = SHAPE_T;
int pattern;
ShapeMask mask;

static Keys keys;

static void DrawGrid(void) {
    for (int line = PITCH; line < GRID_SIZE * PITCH; line += PITCH) {
        for (int along = 0; along < GRID_SPAN; along += 3) {
            CanvasColumn(GRID_X + line, GRID_Y + along, 1, 1);
            CanvasColumn(GRID_X + along, GRID_Y + line, 1, 1);
        }
    }
    CanvasOutline(GRID_X, GRID_Y, GRID_SPAN, GRID_SPAN);
    for (int y = 0; y < GRID_SIZE; y++) {
        for (int x = 0; x < GRID_SIZE; x++) {
            if (mask & MASK_BIT(x, y)) {
                CanvasBlock(GRID_X + x * PITCH + 2, GRID_Y + y * PITCH + 2, PITCH - 3);
            }
        }
    }
}

/* A line of the panel that ends in one character which varies. */
static void DrawValue(int y, const char* label, char value) {
    const char text[] = {value, '\0'};

    CanvasText(PANEL_X + 1, y, label);
    CanvasText(LCD_WIDTH - FONT_PITCH, y, text);
}

static void Draw(void) {
    CanvasClear();
    mask = methods[method].mask();
    DrawGrid();
    CanvasBar(PANEL_X, 1, PANEL_WIDTH, methods[method].name[0]);
    CanvasBar(PANEL_X, 1 + BAR_HEIGHT, PANEL_WIDTH, methods[method].name[1]);
    DrawValue(27, GLYPH_UP GLYPH_DOWN "METHOD", '1' + method);
    DrawValue(40, GLYPH_FIRE " SHAPE", "OISZTLJ"[shape]);
    DrawValue(53, GLYPH_LEFT GLYPH_RIGHT "TURNS", '0' + pattern);
    CanvasFlush();
}

/* Gives the method the shape, turned as far as before, so that the methods can be compared. */
static void Load(void) {
    methods[method].load(shape);
    for (int turn = 0; turn < pattern; turn++) {
        methods[method].turn(ANTICLOCKWISE);
    }
}

void ViewerStep(unsigned int sample) {
    KeysUpdate(&keys, sample);
    if (keys.pressed & (KEY_LEFT | KEY_RIGHT)) {
        const int direction = keys.pressed & KEY_LEFT ? ANTICLOCKWISE : CLOCKWISE;

        pattern = TURNED(pattern, direction);
        methods[method].turn(direction);
    }
    if (keys.pressed & KEY_FIRE) {
        shape = (shape + 1) % SHAPE_COUNT;
        pattern = 0;
        Load();
    }
    if (keys.pressed & (KEY_UP | KEY_DOWN)) {
        method = (method + (keys.pressed & KEY_DOWN ? 1 : METHOD_COUNT - 1)) % METHOD_COUNT;
        Load();
    }
    if (keys.pressed) {
        Draw();
    }
}

int main(void) {
    ClockInit();
    TimersInit(FRAMES_PER_SECOND);
    InputInit();
    LcdInit();
    Load();
    Draw();

    for (;;) {
        WaitForFrame();
        ViewerStep(InputSample());
    }
}
