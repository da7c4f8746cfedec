#include "max7219.h"

#include <string.h>
#include <xc.h>

#include "clock.h"
#include "spi.h"

#define LOAD LATDbits.LATD0

#define DIGITS 8
#define CHIPS_ACROSS (MATRIX_WIDTH / 8)
#define CHIPS (CHIPS_ACROSS * MATRIX_HEIGHT / DIGITS)

#define DIGIT(n) (((n) + 1) << 8)
#define DECODE_MODE 0x0900
#define INTENSITY 0x0A00
#define SCAN_LIMIT 0x0B00
#define RUNNING 0x0C00
#define DISPLAY_TEST 0x0F00

/* By digit first, because one LOAD writes one digit of every chip. */
static unsigned char wanted[DIGITS][CHIPS], held[DIGITS][CHIPS];
static bool drawn_on;

static void Load(void) {
    LOAD = 1;
    __delay32(CYCLES_FOR_NS(300));
    LOAD = 0;
}

static void SetAll(unsigned int word) {
    SpiRepeat(&spi1, word, CHIPS);
    Load();
}

void MatrixInit(void) {
    LOAD = 0;
    TRISDbits.TRISD0 = 0;
    SpiOpen(&spi1, SPI_CLOCK_DIVIDER(8) | SPI_16_BITS); /* 5 MHz */

    SetAll(DISPLAY_TEST | 0);
    SetAll(DECODE_MODE | 0);
    SetAll(SCAN_LIMIT | (DIGITS - 1));
    SetAll(INTENSITY | 8);
    for (int digit = 0; digit < DIGITS; digit++) {
        SetAll(DIGIT(digit) | 0);
    }
    SetAll(RUNNING | 1);
}

void MatrixClear(void) {
    memset(wanted, 0, sizeof wanted);
    drawn_on = true;
}

void MatrixSet(int x, int y, bool lit) {
    unsigned char* leds = &wanted[y & 7][(y >> 3) * CHIPS_ACROSS + (x >> 3)];
    const unsigned char bit = 0x80 >> (x & 7);

    *leds = lit ? *leds | bit : *leds & ~bit;
    drawn_on = true;
}

void MatrixFlush(void) {
    if (!drawn_on) {
        return;
    }
    drawn_on = false;
    for (int digit = 0; digit < DIGITS; digit++) {
        if (memcmp(wanted[digit], held[digit], CHIPS) != 0) {
            memcpy(held[digit], wanted[digit], CHIPS);
            for (int chip = CHIPS - 1; chip >= 0; chip--) { /* The first word sent travels farthest. */
                SpiExchange(&spi1, DIGIT(digit) | held[digit][chip]);
            }
            Load();
        }
    }
}
