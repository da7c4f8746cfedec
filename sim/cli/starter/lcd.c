#include "lcd.h"

#include <libpic30.h>
#include <xc.h>

#define RS_DATA 0x0100
#define CS_LEFT 0x0800
#define CS_RIGHT 0x1000
#define NOT_RESET 0x2000
#define ALL_LINES 0x3FFF

#define DISPLAY_ON 0x3F
#define SET_COLUMN 0x40
#define SET_PAGE 0xB8
#define SET_START_LINE 0xC0
#define HALF_WIDTH 64

static void Write(uint16_t lines) {
    LATD = NOT_RESET | lines;
    _LATD10 = 1;
    __delay_us(3);
    _LATD10 = 0;
    __delay_us(8); /* Longer than the controller is busy. */
}

void LcdDraw(uint8_t x, uint8_t page, const uint8_t *bytes, uint8_t count) {
    uint8_t i;
    for (i = 0; i < count; i++, x++) {
        uint16_t half = x < HALF_WIDTH ? CS_LEFT : CS_RIGHT;
        if (i == 0 || x == HALF_WIDTH) {
            Write(half | SET_PAGE | page);
            Write(half | SET_COLUMN | (x % HALF_WIDTH));
        }
        Write(half | RS_DATA | bytes[i]);
    }
}

void LcdInit(void) {
    static const uint8_t blank[LCD_WIDTH] = {0};
    uint8_t page;

    LATD = 0;
    TRISD &= ~ALL_LINES;
    __delay_us(10);
    LATD = NOT_RESET;
    __delay_ms(1);
    for (page = 0; page < LCD_PAGES; page++) {
        LcdDraw(0, page, blank, LCD_WIDTH);
    }
    Write(CS_LEFT | CS_RIGHT | SET_START_LINE);
    Write(CS_LEFT | CS_RIGHT | DISPLAY_ON);
}
