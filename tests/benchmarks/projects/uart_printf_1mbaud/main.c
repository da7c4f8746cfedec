/* printf without pause at 1 Mbaud. */
#define FCY 40000000UL
#include "../common.h"

#pragma config FNOSC = PRIPLL, POSCMD = XT
static void Setup(void) {
    PLLFBD = 38;
    CLKDIVbits.PLLPOST = 0;
    CLKDIVbits.PLLPRE = 0;
    AD1PCFGL = AD2PCFGL = AD1PCFGH = 0xFFFF;
}

int main(void) {
    Setup();
    U1BRG = 9;
    U1MODE = 0x8008;
    U1STA = 0x0400;
    for (unsigned n = 0;; n++, work++) {
        printf("n=%u x=%.2f\n", n, n * 0.37);
    }
}
