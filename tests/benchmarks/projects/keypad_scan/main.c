/* A keypad scanned by the main loop without pause. */
#define FCY 40000000UL
#include "../common.h"

#pragma config FNOSC = PRIPLL, POSCMD = XT
static void Setup(void) {
    PLLFBD = 38;
    CLKDIVbits.PLLPOST = 0;
    CLKDIVbits.PLLPRE = 0;
    AD1PCFGL = AD2PCFGL = AD1PCFGH = 0xFFFF;
}

static int Key(void) {
    for (int row = 0; row < 4; row++) {
        TRISD = ~(1 << row);
        Nop();
        Nop();
        unsigned down = ~PORTD >> 4 & 15;
        if (down) {
            return row * 16 + down;
        }
    }
    return 0;
}

int main(void) {
    Setup();
    LATD = 0;
    for (;;) {
        while (!Key()) {
        }
        work++;
    }
}
