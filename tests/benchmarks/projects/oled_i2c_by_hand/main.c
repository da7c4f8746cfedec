/* Whole SSD1306 frames, I2C bit-banged through TRIS near 400 kHz. */
#define FCY 40000000UL
#include "../common.h"

#pragma config FNOSC = PRIPLL, POSCMD = XT
static void Setup(void) {
    PLLFBD = 38;
    CLKDIVbits.PLLPOST = 0;
    CLKDIVbits.PLLPRE = 0;
    AD1PCFGL = AD2PCFGL = AD1PCFGH = 0xFFFF;
}
#define SDA _TRISD0
#define SCL _TRISD1
static void Pause(void) {
    __delay32(48);
}

static void Start(void) {
    SDA = 1;
    SCL = 1;
    Pause();
    SDA = 0;
    Pause();
    SCL = 0;
}

static void Stop(void) {
    SDA = 0;
    Pause();
    SCL = 1;
    Pause();
    SDA = 1;
    Pause();
}

static void Put(unsigned char b) {
    for (int i = 0; i < 8; i++, b <<= 1) {
        SDA = b >> 7;
        Pause();
        SCL = 1;
        Pause();
        SCL = 0;
    }
    SDA = 1;
    Pause();
    SCL = 1;
    Pause();
    (void)_RD0;
    SCL = 0;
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
    LATD = 0;
    __delay_ms(20);
    Show();
}
