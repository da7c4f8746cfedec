#include "displays.h"

#include <libpic30.h>
#include <xc.h>

#define LCD_DATA 0x0100
#define LCD_LEFT_ONLY 0x1000

static void LcdWrite(unsigned lines) {
    LATD = lines;
    __delay_us(1);
    _LATD10 = 1;
    __delay_us(1);
    _LATD10 = 0;
    __delay_us(8);
}

static void LcdInit(void) {
    TRISD = 0;
    for (int page = 0; page < 8; page++) {
        LcdWrite(0xB8 | page);
        LcdWrite(0x40);
        for (int column = 0; column < 64; column++) {
            LcdWrite(LCD_DATA);
        }
    }
    LcdWrite(0x3F);
}

void DrawArrow(int cell) {
    static const unsigned char arrow[8] = {0x18, 0x18, 0x18, 0xFF, 0x7E, 0x3C, 0x18, 0x00};

    LcdWrite(LCD_LEFT_ONLY | 0xBA);
    LcdWrite(LCD_LEFT_ONLY | 0x40 | 8 * cell);
    for (int i = 0; i < 8; i++) {
        LcdWrite(LCD_LEFT_ONLY | LCD_DATA | arrow[i]);
    }
}

static void Send(unsigned char byte) {
    SPI1BUF = byte;
    while (!SPI1STATbits.SPIRBF) {
    }
    (void)SPI1BUF;
}

static void SendWord(unsigned word) {
    Send(word >> 8);
    Send(word);
}

static void TftCommand(unsigned char command) {
    _LATE1 = 0;
    Send(command);
    _LATE1 = 1;
}

/* Red, green, blue and yellow stripes from the left. */
static void TftInit(void) {
    static const unsigned colours[4] = {0xF800, 0x07E0, 0x001F, 0xFFE0};

    _LATE0 = 0;
    __delay_ms(125);
    TftCommand(0x11);
    __delay_ms(6);
    TftCommand(0x36);
    Send(0xC0);
    TftCommand(0x3A);
    Send(0x55);
    TftCommand(0x2A);
    SendWord(2);
    SendWord(2 + 31);
    TftCommand(0x2B);
    SendWord(1);
    SendWord(1 + 15);
    TftCommand(0x2C);
    for (int pixel = 0; pixel < 32 * 16; pixel++) {
        SendWord(colours[pixel / 8 % 4]);
    }
    TftCommand(0x29);
    _LATE0 = 1;
}

/* The word for the first of the three chips goes last. */
static void MatrixWrite(unsigned address, unsigned first, unsigned others) {
    _LATE2 = 0;
    SendWord(address << 8 | others);
    SendWord(address << 8 | others);
    SendWord(address << 8 | first);
    _LATE2 = 1;
}

/* A triangle on the first chip, and a bar on the others. */
static void MatrixInit(void) {
    MatrixWrite(0x0F, 0, 0);
    MatrixWrite(0x09, 0, 0);
    MatrixWrite(0x0B, 7, 7);
    for (int digit = 1; digit <= 8; digit++) {
        MatrixWrite(digit, (1 << digit) - 1, 0x80);
    }
    MatrixWrite(0x0C, 1, 1);
}

void DisplaysInit(void) {
    LcdInit();
    LATE = 0x0005;
    TRISE = 0;
    SPI1CON1 = 0x013E; /* Master, mode 0, Fcy / 4. */
    SPI1STATbits.SPIEN = 1;
    TftInit();
    MatrixInit();
}
