/* The seven pieces, numbered alike in both engines. */
#ifndef SHAPES_H
#define SHAPES_H

enum { SHAPE_O, SHAPE_I, SHAPE_S, SHAPE_Z, SHAPE_T, SHAPE_L, SHAPE_J, SHAPE_COUNT };

/* What a turn adds to a pattern number. */
enum { CLOCKWISE = -1, ANTICLOCKWISE = 1 };
#define TURNED(pattern, direction) (((pattern) + 4 + (direction)) & 3)

#define GRID_SIZE 4

/* A 4x4 grid: the top row is the high nibble, and a row's left column is its high bit. */
typedef unsigned short ShapeMask;
#define MASK_BIT(x, y) (0x8000u >> (GRID_SIZE * (y) + (x)))

typedef struct {
    int x, y, width, height;
} MaskBounds;

/* The smallest rectangle around the cells of a mask that is not empty. */
MaskBounds BoundsOfMask(ShapeMask mask);

#endif
