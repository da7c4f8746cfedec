/* A KS0108 LCD of 128x64 dots on port D. A byte is a column of 8 dots, with bit 0 at the top. */
#ifndef LCD_H
#define LCD_H

#include <stdint.h>

#define LCD_WIDTH 128
#define LCD_PAGES 8

/* Resets, clears and switches on the display. */
void LcdInit(void);
/* Writes `count` bytes to the right from dot `x`, in the row of bytes `page`. */
void LcdDraw(uint8_t x, uint8_t page, const uint8_t *bytes, uint8_t count);

#endif
