/* A 240x320 colour TFT with an ILI9341 controller, upright, on SPI1 at 10 MHz:
 * /CS on RD0, D/C on RD1 and /RESET on RD2. */
#ifndef ILI9341_H
#define ILI9341_H

#define TFT_WIDTH 240
#define TFT_HEIGHT 320

/* Five bits of red, six of green and five of blue. */
typedef unsigned int Colour;
#define RGB(r, g, b) ((Colour)((r) >> 3) << 11 | ((g) >> 2) << 5 | (b) >> 3)

/* Takes 130 ms. The picture stays hidden until TftShow, so that the first screen can be drawn unseen. */
void TftInit(void);
void TftShow(void);

/* Pixels fill the last window opened, row by row. */
void TftWindow(int x, int y, int width, int height);
void TftPixels(Colour colour, unsigned int count);

void TftFill(int x, int y, int width, int height, Colour colour);

#endif
