/* A 128x64 OLED with an SSD1306, on the I2C bus. The whole screen takes a frame and a half to send, so LcdUpdate only
 * notes what has changed, and the program sends that when it has the time. */
#ifndef SSD1306_H
#define SSD1306_H

#include <stdbool.h>

#include "dot_display.h"

/* Sends the changes of one page, which takes 3.2 ms at most. Returns false if there were none left. */
bool OledSendPage(void);

#endif
