/* A four-bit HD44780, with its busy flag polled before each byte. */
#define FCY 40000000UL
#include "../common.h"

#pragma config FNOSC = PRIPLL, POSCMD = XT
static void Setup(void) {
    PLLFBD = 38;
    CLKDIVbits.PLLPOST = 0;
    CLKDIVbits.PLLPRE = 0;
    AD1PCFGL = AD2PCFGL = AD1PCFGH = 0xFFFF;
}

static void Half(unsigned char v) {
    LATD = (LATD & ~15) | v;
    _LATD6 = 1;
    __delay32(12);
    _LATD6 = 0;
    __delay32(12);
}

static unsigned Take(void) {
    _LATD6 = 1;
    __delay32(12);
    unsigned v = PORTD & 15;
    _LATD6 = 0;
    __delay32(12);
    return v;
}

static void Write(int rs, unsigned char v) {
    unsigned busy;
    TRISD |= 15;
    _LATD4 = 0;
    _LATD5 = 1;
    Nop();
    Nop();
    do {
        busy = Take() & 8;
        Take();
    } while (busy);
    _LATD5 = 0;
    _LATD4 = rs;
    TRISD &= ~15;
    Half(v >> 4);
    Half(v & 15);
}

static void Show(void) {
    char line[17];
    for (unsigned n = 0;; n++, work++) {
        sprintf(line, "count %5u", n);
        Write(0, 0x80 | (n & 1) << 6);
        for (char* c = line; *c; c++) {
            Write(1, *c);
        }
    }
}

int main(void) {
    Setup();
    LATD = 0;
    TRISD = 0;
    __delay_ms(50);
    for (int i = 0; i < 3; i++) {
        Half(3);
        __delay_ms(5);
    }
    Half(2);
    __delay_ms(1);
    Write(0, 0x28);
    Write(0, 0x0C);
    Write(0, 1);
    Show();
}
