/* Four ways to turn a piece. Each keeps the piece in its own form, so that a profile shows what a turn costs. */
#ifndef METHODS_H
#define METHODS_H

#include "shapes.h"

typedef struct {
    const char* name[2]; /* Two lines. */
    void (*load)(int shape);
    void (*turn)(int direction);
    ShapeMask (*mask)(void);
} Method;

enum { METHOD_WHOLE_GRID, METHOD_OWN_SIZE, METHOD_TABLE, METHOD_SINE, METHOD_COUNT };

extern const Method methods[METHOD_COUNT];

#endif
