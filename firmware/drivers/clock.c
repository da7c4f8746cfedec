#include "clock.h"

#include <xc.h>

/* Start on the internal oscillator, so that the PLL can be set up before it is used. */
#pragma config FNOSC = FRC
#pragma config IESO = OFF
#pragma config POSCMD = XT
#pragma config FCKSM = CSECMD
#pragma config FWDTEN = OFF
#pragma config FPWRT = PWR16
#pragma config JTAGEN = OFF
#pragma config ICS = PGD1

#define CRYSTAL_HZ 8000000UL
#define PRIMARY_WITH_PLL 3
#define REQUEST_SWITCH 0x01

void ClockInit(void) {
    /* Fcy = crystal / N1 * M / N2 / 2, with N1 = N2 = 2. */
    CLKDIVbits.PLLPRE = 0;
    CLKDIVbits.PLLPOST = 0;
    PLLFBD = 8 * FCY / CRYSTAL_HZ - 2;

    __builtin_write_OSCCONH(PRIMARY_WITH_PLL);
    __builtin_write_OSCCONL(OSCCON | REQUEST_SWITCH);
    while (OSCCONbits.COSC != PRIMARY_WITH_PLL) {
    }
    while (!OSCCONbits.LOCK) {
    }
}
