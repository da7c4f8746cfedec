/* Whole SSD1306 frames through the I2C unit at 400 kHz, polled. */
#define FCY 40000000UL
#include "../common.h"

#pragma config FNOSC = PRIPLL, POSCMD = XT
static void Setup(void) {
    PLLFBD = 38;
    CLKDIVbits.PLLPOST = 0;
    CLKDIVbits.PLLPRE = 0;
    AD1PCFGL = AD2PCFGL = AD1PCFGH = 0xFFFF;
}

static void Start(void) {
    __delay_us(5);
    I2C1CONbits.SEN = 1;
    while (I2C1CONbits.SEN) {
    }
}

static void Stop(void) {
    I2C1CONbits.PEN = 1;
    while (I2C1CONbits.PEN) {
    }
}

static void Put(unsigned char b) {
    I2C1TRN = b;
    while (I2C1STATbits.TRSTAT) {
    }
}

static unsigned char frame[1024];
static void Command(unsigned char c) {
    Start();
    Put(0x78);
    Put(0);
    Put(c);
    Stop();
}

static void Show(void) {
    static const unsigned char init[] = {0x8D, 0x14, 0x20, 0, 0xA1, 0xC8, 0xAF};
    for (unsigned i = 0; i < sizeof init; i++) {
        Command(init[i]);
    }
    for (unsigned n = 0;; n++, work++) {
        for (unsigned i = 0; i < 1024; i++) {
            frame[i] = i * 3 + n;
        }
        Start();
        Put(0x78);
        Put(0x40);
        for (unsigned i = 0; i < 1024; i++) {
            Put(frame[i]);
        }
        Stop();
    }
}

int main(void) {
    Setup();
    __delay_ms(20);
    I2C1BRG = 96;
    I2C1CON = 0x8000;
    Show();
}
