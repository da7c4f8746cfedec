/* An ST7789 bit-banged, unrolled, at 40 MIPS. */
#define FCY 40000000UL
#include "../common.h"

#pragma config FNOSC = PRIPLL, POSCMD = XT
static void Setup(void) {
    PLLFBD = 38;
    CLKDIVbits.PLLPOST = 0;
    CLKDIVbits.PLLPRE = 0;
    AD1PCFGL = 0xFFFF;
}

static inline void Bit(int v) {
    if (v) {
        _LATB8 = 1;
    } else {
        _LATB8 = 0;
    }
    _LATB7 = 1;
    _LATB7 = 0;
}

static void Tx(unsigned char b) {
    Bit(b & 128);
    Bit(b & 64);
    Bit(b & 32);
    Bit(b & 16);
    Bit(b & 8);
    Bit(b & 4);
    Bit(b & 2);
    Bit(b & 1);
}

static void Drain(void) {}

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
    TRISB = 0xF27F;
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
