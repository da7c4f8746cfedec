/* The first program of many: a pin toggled with no delay. */
#define FCY 70000000UL
#include "../common.h"

#pragma config FNOSC = PRIPLL, POSCMD = XT
static void Setup(void) {
    PLLFBD = 68;
    CLKDIVbits.PLLPOST = 0;
    CLKDIVbits.PLLPRE = 0;
    ANSELA = ANSELB = 0;
}

int main(void) {
    Setup();
    _TRISB10 = 0;
    for (;;) {
        _LATB10 = 1;
        _LATB10 = 0;
    }
}
