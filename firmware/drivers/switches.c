/* Six switches to ground with pull-up resistors: a joystick and a button, or tact switches.
 * Up, down, left and right are on RG12 to RG15, fire on RG0 and start on RG1. */
#include <xc.h>

#include "input.h"

#define DIRECTION_PINS 0xF000u
#define FIRST_DIRECTION_PIN 12
#define BUTTON_PINS 0x0003u

void InputInit(void) {
    TRISG |= DIRECTION_PINS | BUTTON_PINS;
}

unsigned int InputSample(void) {
    const unsigned int closed = ~PORTG;

    /* Each group of pins is in the order of its KEY_ bits, so multiplying by the first key shifts it into place. */
    return (closed >> FIRST_DIRECTION_PIN) * KEY_UP | (closed & BUTTON_PINS) * KEY_FIRE;
}
