/* Whole ST7565 frames through the parallel master port, as fast as it goes. */
#define FCY 16000000UL
#include "../common.h"

#pragma config FNOSC = PRIPLL, POSCMOD = XT
static void Setup(void) {
    AD1PCFG = 0xFFFF;
}

static void Send(int dc, unsigned char v) {
    while (PMMODEbits.BUSY) {
    }
    PMADDR = dc;
    PMDIN1 = v;
}

int main(void) {
    Setup();
    PMMODE = 0x030C;
    PMAEN = 1;
    PMCON = 0x8383;
    __delay_ms(10);
    Send(0, 0x2F);
    Send(0, 0xAF);
    for (unsigned n = 0;; n++, work++) {
        for (int page = 0; page < 8; page++) {
            Send(0, 0xB0 | page);
            Send(0, 0x10);
            Send(0, 0);
            for (int x = 0; x < 128; x++) {
                Send(1, x * 5 + n);
            }
        }
    }
}
