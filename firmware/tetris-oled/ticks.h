/* Timer1 interrupts four times a frame, and samples the keys on RB0 to RB5. */
#ifndef TICKS_H
#define TICKS_H

#include <stdbool.h>

void TicksInit(void);

/* Rests in Idle until the next frame is due. Returns the KEY_ bits of all that was closed since the last call, so a
 * tap is seen even if it is shorter than a frame. */
unsigned int WaitForKeys(void);

/* Whether the last quarter of the frame, 4.2 ms, has begun. */
bool IsFrameEnding(void);

#endif
