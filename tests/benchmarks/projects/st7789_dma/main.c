/* An ST7789 fed line by line by DMA at 10 MHz, while the next line is drawn. */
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

static unsigned char lines[2][480] __attribute__((space(dma))), sink[2] __attribute__((space(dma)));
int main(void) {
    Setup();
    LATD = 1;
    TRISD = 0;
    SPI1CON1 = 0x013E;
    SPI1STAT = 0x8000;
    _LATD0 = 0;
    Wake();
    Command(0x2C);
    DMA0CON = 0x6001;
    DMA0REQ = 10;
    DMA0PAD = (unsigned)&SPI1BUF;
    DMA0CNT = 479;
    DMA1CON = 0x4010;
    DMA1REQ = 10;
    DMA1PAD = (unsigned)&SPI1BUF;
    DMA1CNT = 0;
    DMA1STA = __builtin_dmaoffset(sink);
    DMA1CONbits.CHEN = 1;
    for (unsigned y = 0;; y++, work++) {
        unsigned char* line = lines[y & 1];
        DMA0STA = __builtin_dmaoffset(lines) + (y & 1) * 480;
        _DMA0IF = 0;
        DMA0CONbits.CHEN = 1;
        DMA0REQbits.FORCE = 1;
        line = lines[~y & 1];
        for (int x = 0; x < 480; x++) {
            line[x] = x + y;
        }
        while (!_DMA0IF) {
        }
        __delay_us(2);
    }
}
