/* Whole SSD1306 frames by SPI at 8 MHz. */
#define FCY 40000000UL
#include "../common.h"

#pragma config FNOSC = PRIPLL, POSCMD = XT
static void Setup(void) {
    PLLFBD = 38;
    CLKDIVbits.PLLPOST = 0;
    CLKDIVbits.PLLPRE = 0;
    AD1PCFGL = AD2PCFGL = AD1PCFGH = 0xFFFF;
}

static void Tx(unsigned char b) {
    SPI1BUF = b;
    while (!SPI1STATbits.SPIRBF) {
    }
    (void)SPI1BUF;
}

static void Drain(void) {}

static void Command(unsigned char c) {
    _LATD1 = 0;
    Tx(c);
    _LATD1 = 1;
}

int main(void) {
    Setup();
    LATD = 1;
    TRISD = 0;
    SPI1CON1 = 0x012F;
    SPI1STAT = 0x8000;
    __delay_ms(5);
    _LATD0 = 0;
    Command(0x8D);
    Command(0x14);
    Command(0x20);
    Command(0);
    Command(0xAF);
    for (unsigned n = 0;; n++, work++) {
        for (unsigned i = 0; i < 1024; i++) {
            Tx(i * 3 + n);
        }
    }
}
