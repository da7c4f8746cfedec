#ifndef TETRIMINOS_H
#define TETRIMINOS_H

#include "../shapes.h"

/* Every piece in every rotation, by shape and pattern. */
extern const ShapeMask tetriminos[SHAPE_COUNT][4];

#endif
