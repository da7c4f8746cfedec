#ifndef DISPLAYS_H
#define DISPLAYS_H

/* Blanks the LCD, and draws the TFT and the matrices, which then stay as they are. */
void DisplaysInit(void);

/* In the third row of 8 x 8 cells on the LCD. */
void DrawArrow(int cell);

#endif
