/* Eight LEDs dimmed by the main loop. */
#define FCY 40000000UL
#include "../common.h"

#pragma config FNOSC = PRIPLL, POSCMD = XT
static void Setup(void) {
    PLLFBD = 38;
    CLKDIVbits.PLLPOST = 0;
    CLKDIVbits.PLLPRE = 0;
    AD1PCFGL = AD2PCFGL = AD1PCFGH = 0xFFFF;
}

static unsigned char duty[8] = {5, 30, 60, 90, 120, 160, 200, 250};
int main(void) {
    Setup();
    TRISD = 0;
    for (unsigned char t = 0;; t++, work++) {
        _LATD0 = t < duty[0];
        _LATD1 = t < duty[1];
        _LATD2 = t < duty[2];
        _LATD3 = t < duty[3];
        _LATD4 = t < duty[4];
        _LATD5 = t < duty[5];
        _LATD6 = t < duty[6];
        _LATD7 = t < duty[7];
    }
}
