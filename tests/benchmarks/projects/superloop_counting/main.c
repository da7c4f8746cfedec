/* A main loop that polls buttons and flags, sets an LED and counts its passes. */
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
    _TRISB14 = 0;
    PR1 = 8749;
    T1CON = 0x8010;
    U1BRG = 37;
    U1MODE = 0x8000;
    for (unsigned ms = 0;; work++) {
        ClrWdt();
        if (_T1IF) {
            _T1IF = 0;
            ms++;
        }
        if (!_RB10) {
            ms = 0;
        }
        if (!_RB11) {
            ms += 2;
        }
        if (U1STAbits.URXDA) {
            ms = U1RXREG;
        }
        _LATB14 = !_RB12 || (ms & 256);
    }
}
