/* The keys are a row of buttons along the bottom of the screen. Anywhere above them is start. */
#ifndef TOUCH_KEYS_H
#define TOUCH_KEYS_H

#define TOUCH_KEYS_Y 260

void DrawTouchKeys(void);

#endif
