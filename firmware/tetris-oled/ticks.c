#include "ticks.h"

#include <xc.h>

#include "chip.h"
#include "keys.h"

#define TICKS_PER_FRAME 4
#define KEY_PINS 0x003Fu /* In the order of the KEY_ bits. */

static volatile unsigned int ticks;
static volatile unsigned int closed;

void _ISR _T1Interrupt(void) {
    _T1IF = 0;
    closed |= ~PORTB & KEY_PINS;
    ticks++;
}

void TicksInit(void) {
    PR1 = CYCLES_PER_SECOND / 8 / FRAMES_PER_SECOND / TICKS_PER_FRAME - 1;
    T1CONbits.TCKPS = 1;
    T1CONbits.TON = 1;
    _T1IE = 1;
}

unsigned int WaitForKeys(void) {
    unsigned int keys;

    while (ticks < TICKS_PER_FRAME) {
        Idle();
    }
    /* A tick between a read and its write would be lost. */
    _T1IE = 0;
    ticks %= TICKS_PER_FRAME;
    keys = closed;
    closed = 0;
    _T1IE = 1;
    return keys;
}

bool IsFrameEnding(void) {
    return ticks >= TICKS_PER_FRAME - 1;
}
