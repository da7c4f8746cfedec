/* A 200 kHz control loop: Timer3 starts the ADC, whose handler sets a PWM. */
#define FCY 70000000UL
#include "../common.h"

#pragma config FNOSC = PRIPLL, POSCMD = XT
static void Setup(void) {
    PLLFBD = 68;
    CLKDIVbits.PLLPOST = 0;
    CLKDIVbits.PLLPRE = 0;
    ANSELA = ANSELB = 0;
}

static long integral;
ISR(_AD1Interrupt) {
    _AD1IF = 0;
    int error = 310 - ADC1BUF0;
    integral += error;
    OC1R = 100 + ((integral >> 8) & 127);
    work++;
}

int main(void) {
    Setup();
    ANSELA = 1;
    _RP42R = 16;
    OC1RS = 349;
    OC1R = 100;
    OC1CON2 = 0x1F;
    OC1CON1 = 0x1C06;
    PR3 = 349;
    T3CON = 0x8000;
    AD1CON3 = 5;
    AD1CON1 = 0x8044;
    _AD1IE = 1;
    for (;;) {
    }
}
