/* A 128x64 graphic LCD with two KS0108 controllers, on port D:
 * DB0-7 on RD0-7, RS on RD8, R/W on RD9, E on RD10, CS1 and CS2 (active high) on RD11 and RD12, /RST on RD13. */
#ifndef KS0108_H
#define KS0108_H

#define LCD_WIDTH 128
#define LCD_HEIGHT 64
#define LCD_PAGES (LCD_HEIGHT / 8)

/* Resets the display, blanks it and switches it on. */
void LcdInit(void);

/* Makes columns first to end - 1 of a page show those of `bytes`, a whole page with bit 0 on top.
 * Bytes that the display already holds are not sent. */
void LcdUpdate(int page, const unsigned char* bytes, int first, int end);

#endif
