/* Sampled sound: an 8-bit PWM at 156 kHz, reloaded 22,050 times a second. */
#define FCY 40000000UL
#include "../common.h"

#pragma config FNOSC = PRIPLL, POSCMD = XT
static void Setup(void) {
    PLLFBD = 38;
    CLKDIVbits.PLLPOST = 0;
    CLKDIVbits.PLLPRE = 0;
    AD1PCFGL = AD2PCFGL = AD1PCFGH = 0xFFFF;
}

static unsigned char wave[64];
static unsigned phase;
ISR(_T1Interrupt) {
    _T1IF = 0;
    OC1RS = wave[(phase += 1308) >> 10];
    work++;
}

int main(void) {
    Setup();
    for (int i = 0; i < 64; i++) {
        wave[i] = 128 + 100 * sinf(i * 0.0981748f);
    }
    PR2 = 255;
    OC1RS = OC1R = 128;
    OC1CON = 6;
    T2CON = 0x8000;
    PR1 = 1813;
    T1CON = 0x8000;
    _T1IE = 1;
    for (;;) {
    }
}
