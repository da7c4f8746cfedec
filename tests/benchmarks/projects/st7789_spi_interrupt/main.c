/* An ST7789 fed a byte an interrupt at 10 MHz. */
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
    Drain();
    _LATD1 = 0;
    Tx(c);
    Drain();
    _LATD1 = 1;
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

static unsigned char next;
ISR(_SPI1Interrupt) {
    _SPI1IF = 0;
    (void)SPI1BUF;
    SPI1BUF = next++;
    work++;
}

int main(void) {
    Setup();
    LATD = 1;
    TRISD = 0;
    SPI1CON1 = 0x013E;
    SPI1STAT = 0x8000;
    _LATD0 = 0;
    Wake();
    Command(0x2C);
    _SPI1IE = 1;
    for (;;) {
        Idle();
    }
}
