/* An ST7789 filled through the SPI FIFO at 14 MHz. */
#define FCY 70000000UL
#include "../common.h"

#pragma config FNOSC = PRIPLL, POSCMD = XT
static void Setup(void) {
    PLLFBD = 68;
    CLKDIVbits.PLLPOST = 0;
    CLKDIVbits.PLLPRE = 0;
    ANSELA = ANSELB = 0;
}

static void Tx(unsigned char b) {
    while (SPI1STATbits.SPITBF) {
    }
    SPI1BUF = b;
    while (!SPI1STATbits.SRXMPT) {
        (void)SPI1BUF;
    }
}

static void Drain(void) {
    while (SPI1STATbits.SPIBEC || !SPI1STATbits.SRMPT) {
    }
    while (!SPI1STATbits.SRXMPT) {
        (void)SPI1BUF;
    }
}

static void Command(unsigned char c) {
    Drain();
    _LATB11 = 0;
    Tx(c);
    Drain();
    _LATB11 = 1;
}

static void Wake(void) {
    __delay_ms(125);
    Command(0x11);
    __delay_ms(10);
    Command(0x3A);
    Tx(0x55);
    Command(0x21);
    Command(0x29);
}

int main(void) {
    Setup();
    LATB = 0x0400;
    TRISB = 0xF3FF;
    SPI1CON1 = 0x012F;
    SPI1CON2bits.SPIBEN = 1;
    SPI1STAT = 0x8000;
    _LATB10 = 0;
    Wake();
    for (unsigned c = 0;; c += 77, work++) {
        Command(0x2C);
        for (int y = 0; y < 320; y++) {
            for (int x = 0; x < 240; x++) {
                Tx((c + y) >> 3);
                Tx(c + x);
            }
        }
    }
}
