#include "shapes.h"

#define TOP_ROW 0xF000u
#define LEFT_COLUMN 0x8888u

MaskBounds BoundsOfMask(ShapeMask mask) {
    MaskBounds bounds = {0, 0, 0, 0};

    /* A piece has no gaps, so counting back from its last row and column finds its first. */
    for (int i = 0; i < GRID_SIZE; i++) {
        if (mask & (LEFT_COLUMN >> i)) {
            bounds.x = i - bounds.width++;
        }
        if (mask & (TOP_ROW >> (GRID_SIZE * i))) {
            bounds.y = i - bounds.height++;
        }
    }
    return bounds;
}
