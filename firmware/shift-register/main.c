/* Writes to a KS0108 whose data bus is behind a 74HC595. Nothing can be read back, so each byte waits out the
 * longest busy time. */
#include <string.h>
#include <xc.h>

#include "clock.h"
#include "font.h"

#define SER _LATD0
#define SRCLK _LATD1
#define RCLK _LATD2
#define LCD_RS _LATD8
#define LCD_E _LATD10
#define LCD_CS1 _LATD11
#define LCD_CS2 _LATD12

#define DISPLAY_ON 0x3F
#define SET_COLUMN 0x40
#define SET_PAGE 0xB8

#define COLUMNS 128
#define CHIP_COLUMNS 64
#define PAGES 8
#define TEXT_PAGE 3

typedef enum { COMMAND, DATA } Kind;

static const char text[] = "THROUGH A 74HC595";

static void ShiftOut(unsigned char byte) {
    for (unsigned char bit = 0x80; bit != 0; bit >>= 1) {
        SER = (byte & bit) != 0;
        SRCLK = 1;
        SRCLK = 0;
    }
    RCLK = 1;
    RCLK = 0;
}

static void Write(Kind kind, unsigned char byte) {
    LCD_RS = kind == DATA;
    ShiftOut(byte);
    LCD_E = 1;
    __delay32(CYCLES_FOR_NS(450));
    LCD_E = 0;
    __delay_us(12);
}

/* One byte of the picture, which is a line of text in a frame. */
static unsigned char Dots(int page, int column) {
    const int width = (int)strlen(text) * FONT_PITCH;
    const int x = column - (COLUMNS - width) / 2;

    if (column == 0 || column == COLUMNS - 1) {
        return 0xFF;
    }
    if (page == TEXT_PAGE && x >= 0 && x < width && x % FONT_PITCH < FONT_WIDTH) {
        return FontColumns(text[x / FONT_PITCH])[x % FONT_PITCH];
    }
    return page == 0 ? 0x01 : page == PAGES - 1 ? 0x80 : 0;
}

int main(void) {
    ClockInit();
    LATD = 0;
    TRISD = 0;
    for (int page = 0; page < PAGES; page++) {
        for (int column = 0; column < COLUMNS; column++) {
            if (column % CHIP_COLUMNS == 0) {
                LCD_CS1 = column == 0;
                LCD_CS2 = column != 0;
                Write(COMMAND, SET_PAGE | page);
                Write(COMMAND, SET_COLUMN | 0);
            }
            Write(DATA, Dots(page, column));
        }
    }
    LCD_CS1 = 1; /* CS2 is still high, so both chips take this. */
    Write(COMMAND, DISPLAY_ON);
    for (;;) {
        Idle();
    }
}
