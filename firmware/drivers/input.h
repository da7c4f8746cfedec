/* The player's keys. A program links one implementation: switches, an analog stick or a touch screen. */
#ifndef INPUT_H
#define INPUT_H

#include "keys.h"

void InputInit(void);

/* The KEY_ bits of what is closed at this instant, bounces and all. */
unsigned int InputSample(void);

#endif
