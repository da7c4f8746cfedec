/* The ADC near its top rate into ping-pong DMA buffers, which main sums. */
#define FCY 40000000UL
#include "../common.h"

#pragma config FNOSC = PRIPLL, POSCMD = XT
static void Setup(void) {
    PLLFBD = 38;
    CLKDIVbits.PLLPOST = 0;
    CLKDIVbits.PLLPRE = 0;
    AD1PCFGL = AD2PCFGL = AD1PCFGH = 0xFFFF;
}

static unsigned a[64] __attribute__((space(dma))), b[64] __attribute__((space(dma)));
volatile unsigned long sum;
int main(void) {
    Setup();
    AD1PCFGL = 0xFFFE;
    DMA0CON = 2;
    DMA0REQ = 13;
    DMA0PAD = (unsigned)&ADC1BUF0;
    DMA0CNT = 63;
    DMA0STA = __builtin_dmaoffset(a);
    DMA0STB = __builtin_dmaoffset(b);
    DMA0CONbits.CHEN = 1;
    AD1CON3 = 0x0202;
    AD1CON1 = 0x90E4;
    for (int side = 0;; side ^= 1, work += 64) {
        while (!_DMA0IF) {
        }
        _DMA0IF = 0;
        unsigned s = 0;
        for (int i = 0; i < 64; i++) {
            s += (side ? b : a)[i];
        }
        sum += s;
    }
}
