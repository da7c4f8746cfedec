/* What a program supplies to show the game on its display. */
#ifndef VIEW_H
#define VIEW_H

void ViewInit(void);

/* Called once a frame, after GameStep. Sends the display what has changed. */
void ViewDraw(void);

#endif
