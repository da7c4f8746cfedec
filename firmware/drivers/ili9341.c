#include "ili9341.h"

#include <xc.h>

#include "clock.h"
#include "spi.h"

#define NOT_SELECTED LATDbits.LATD0
#define IS_DATA LATDbits.LATD1
#define NOT_RESET LATDbits.LATD2
#define CONTROL_PINS 0x0007u

#define SLEEP_OUT 0x11
#define DISPLAY_ON 0x29
#define SET_COLUMNS 0x2A
#define SET_ROWS 0x2B
#define WRITE_PIXELS 0x2C
#define SET_ORIENTATION 0x36
#define SET_PIXEL_FORMAT 0x3A

#define UPRIGHT_WITH_BGR_GLASS 0x48
#define SIXTEEN_BITS_A_PIXEL 0x55

/* The display has the bus to itself, and stays selected between calls of this. */
static void OpenBus(unsigned int word_size) {
    NOT_SELECTED = 1;
    SpiOpen(&spi1, SPI_CLOCK_DIVIDER(4) | word_size);
    NOT_SELECTED = 0;
}

/* With 16-bit words the high byte goes first, and 0 is the command that does nothing. */
static void Command(unsigned int command) {
    IS_DATA = 0;
    SpiExchange(&spi1, command);
    IS_DATA = 1;
}

static void SetRange(unsigned int command, int first, int count) {
    Command(command);
    SpiExchange(&spi1, first);
    SpiExchange(&spi1, first + count - 1);
}

void TftInit(void) {
    NOT_SELECTED = 1;
    NOT_RESET = 0;
    TRISD &= ~CONTROL_PINS;
    __delay_us(20);
    NOT_RESET = 1;
    __delay_ms(121); /* The controller needs 120 ms before SLEEP_OUT, and 5 ms after it. */

    OpenBus(SPI_8_BITS);
    Command(SLEEP_OUT);
    __delay_ms(6);
    Command(SET_ORIENTATION);
    SpiExchange(&spi1, UPRIGHT_WITH_BGR_GLASS);
    Command(SET_PIXEL_FORMAT);
    SpiExchange(&spi1, SIXTEEN_BITS_A_PIXEL);
    OpenBus(SPI_16_BITS);
}

void TftShow(void) {
    Command(DISPLAY_ON);
}

void TftWindow(int x, int y, int width, int height) {
    SetRange(SET_COLUMNS, x, width);
    SetRange(SET_ROWS, y, height);
    Command(WRITE_PIXELS);
}

void TftPixels(Colour colour, unsigned int count) {
    SpiRepeat(&spi1, colour, count);
}

void TftFill(int x, int y, int width, int height, Colour colour) {
    TftWindow(x, y, width, height);
    for (; height > 0; height--) { /* The whole screen has more pixels than an int can count. */
        TftPixels(colour, width);
    }
}
