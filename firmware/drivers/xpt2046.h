/* An XPT2046 resistive touch controller over the TFT, on SPI2: /CS on RG9 and /PENIRQ on RG0. */
#ifndef XPT2046_H
#define XPT2046_H

#include <stdbool.h>

void TouchInit(void);

/* Whether the screen is touched, and if so, at which pixel. */
bool TouchRead(int* x, int* y);

#endif
