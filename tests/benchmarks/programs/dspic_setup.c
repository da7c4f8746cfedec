/* Boots on the PLL with the watchdog off. full_speed() takes it to 40 MIPS. */

#include <xc.h>

#pragma config FNOSC = PRIPLL, POSCMD = XT, FWDTEN = OFF, JTAGEN = OFF

void full_speed(void) {
    PLLFBD = 38;
    CLKDIV = 0;
}
