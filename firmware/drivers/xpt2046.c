#include "xpt2046.h"

#include <xc.h>

#include "clock.h"
#include "ili9341.h"
#include "spi.h"

#define NOT_SELECTED LATGbits.LATG9
#define NOT_TOUCHED PORTGbits.RG0

/* 12 bits, ratiometric, and then power down, which lets /PENIRQ work. */
#define MEASURE_X 0xD0
#define MEASURE_Y 0x90

/* The readings at the first and the last pixel. They differ a little from one panel to the next. */
#define RAW_FIRST 200
#define RAW_LAST 3900

static int Measure(unsigned int command, int pixels) {
    const int span = RAW_LAST - RAW_FIRST;
    unsigned int reply;
    int raw;

    SpiExchange(&spi2, command);
    reply = SpiExchange(&spi2, 0) << 8;
    reply |= SpiExchange(&spi2, 0);

    raw = (int)((reply >> 3) & 0xFFF) - RAW_FIRST; /* One idle bit, twelve of the reading, and three of padding. */
    raw = raw < 0 ? 0 : raw > span ? span : raw;
    return ((long)raw * (pixels - 1) + span / 2) / span;
}

void TouchInit(void) {
    NOT_SELECTED = 1;
    TRISGbits.TRISG9 = 0;
    SpiOpen(&spi2, SPI_CLOCK_DIVIDER(24) | SPI_8_BITS); /* 1.67 MHz */
}

bool TouchRead(int* x, int* y) {
    if (NOT_TOUCHED) {
        return false;
    }
    NOT_SELECTED = 0;
    __delay32(CYCLES_FOR_NS(300));
    *x = Measure(MEASURE_X, TFT_WIDTH);
    *y = Measure(MEASURE_Y, TFT_HEIGHT);
    NOT_SELECTED = 1;

    /* If the finger lifted meanwhile, the readings mean nothing. */
    __delay_us(10);
    return !NOT_TOUCHED;
}
