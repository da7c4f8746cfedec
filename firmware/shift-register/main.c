/* Writes to a KS0108 whose data bus is behind a 74HC595. Nothing can be read back, so each byte waits out the
   longest busy time. */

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

#define COLUMNS 128
#define CHIP_COLUMNS 64
#define PAGES 8
#define TEXT_PAGE 3

static const char text[] = "THROUGH A 74HC595";

static void Write(unsigned is_data, unsigned char byte) {
    unsigned char bit;
    LCD_RS = is_data;
    for (bit = 0x80; bit != 0; bit >>= 1) {
        SER = (byte & bit) != 0;
        SRCLK = 1;
        SRCLK = 0;
    }
    RCLK = 1;
    RCLK = 0;
    LCD_E = 1;
    __delay32(CYCLES_FOR_NS(450));
    LCD_E = 0;
    __delay_us(12);
}

/* A line of text in a frame. */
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
    int page, column;
    ClockInit();
    LATD = 0;
    TRISD = 0;
    for (page = 0; page < PAGES; page++) {
        for (column = 0; column < COLUMNS; column++) {
            if (column % CHIP_COLUMNS == 0) {
                LCD_CS1 = column == 0;
                LCD_CS2 = column != 0;
                Write(0, 0xB8 | page);
                Write(0, 0x40);
            }
            Write(1, Dots(page, column));
        }
    }
    LCD_CS1 = 1;
    Write(0, 0x3F);
    for (;;) {
        Idle();
    }
}
