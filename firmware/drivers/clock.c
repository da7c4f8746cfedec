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
#define FAST_RC 0
#define PRIMARY_WITH_PLL 3
#define REQUEST_SWITCH 0x01

static void SwitchClock(unsigned int source) {
    __builtin_write_OSCCONH(source);
    __builtin_write_OSCCONL(OSCCON | REQUEST_SWITCH);
    while (OSCCONbits.COSC != source) {
    }
}

void ClockInit(void) {
    /* Only a power-on goes back to FNOSC. After any other reset the chip still runs from the PLL, which must not be
     * changed while it is in use. */
    if (OSCCONbits.COSC != FAST_RC) {
        SwitchClock(FAST_RC);
    }

    /* Fcy = crystal / N1 * M / N2 / 2, with N1 = N2 = 2. */
    CLKDIVbits.PLLPRE = 0;
    CLKDIVbits.PLLPOST = 0;
    PLLFBD = 8 * FCY / CRYSTAL_HZ - 2;

    SwitchClock(PRIMARY_WITH_PLL);
    while (!OSCCONbits.LOCK) {
    }
}
