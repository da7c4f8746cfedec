/* 32x24 LEDs: twelve MAX7219s on one chain from SPI1, with LOAD on RD0.
 * The chain runs left to right through three strips of four, from the top left. */
#ifndef MAX7219_H
#define MAX7219_H

#include <stdbool.h>

#define MATRIX_WIDTH 32
#define MATRIX_HEIGHT 24

void MatrixInit(void);
void MatrixClear(void);
void MatrixSet(int x, int y, bool lit);

/* Sends the rows that have changed since the last call. */
void MatrixFlush(void);

#endif
