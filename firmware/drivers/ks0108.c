#include "ks0108.h"

#include <xc.h>

#include "clock.h"

#define PINS_DATA 0x00FFu
#define PIN_RS (1u << 8)
#define PIN_RW (1u << 9)
#define PIN_E (1u << 10)
#define PIN_CS1 (1u << 11)
#define PIN_CS2 (1u << 12)
#define PIN_RESET (1u << 13)
#define PINS_BUS (PINS_DATA | PIN_RS | PIN_RW | PIN_CS1 | PIN_CS2)
#define ENABLE LATDbits.LATD10
#define NOT_RESET LATDbits.LATD13

#define DISPLAY_ON 0x3F
#define SET_COLUMN 0x40
#define SET_PAGE 0xB8
#define SET_START_LINE 0xC0
#define STATUS_BUSY 0x80
#define STATUS_RESET 0x10

#define CHIPS 2
#define CHIP_WIDTH 64

/* Half of E's shortest cycle. It also covers E's width (450 ns), the setup times (140 and 200 ns) and the time that
 * read data takes to appear (320 ns). */
#define HALF_CYCLE CYCLES_FOR_NS(500)

static const unsigned int chip_selects[CHIPS] = {PIN_CS1, PIN_CS2};

/* What the controllers hold, so that neither a byte nor an address is sent needlessly. */
static unsigned char lcd_ram[LCD_PAGES][LCD_WIDTH];
static struct {
    int page, column;
} cursors[CHIPS];

static void WaitUntilReady(unsigned int select) {
    unsigned int status;

    TRISD |= PINS_DATA;
    LATD = (LATD & ~PINS_BUS) | select | PIN_RW;
    do {
        __delay32(HALF_CYCLE);
        ENABLE = 1;
        __delay32(HALF_CYCLE);
        status = PORTD;
        ENABLE = 0;
    } while (status & (STATUS_BUSY | STATUS_RESET));
}

/* Sends a command, or with PIN_RS added, a byte of dots. */
static void Write(int chip, unsigned int value) {
    const unsigned int select = chip_selects[chip];

    WaitUntilReady(select);
    LATD = (LATD & ~PINS_BUS) | select | value;
    __delay32(HALF_CYCLE); /* By now the controller has let go of the bus. */
    TRISD &= ~PINS_DATA;
    ENABLE = 1;
    __delay32(HALF_CYCLE);
    ENABLE = 0;
}

static void WriteDots(int page, int x, unsigned char dots) {
    const int chip = x >= CHIP_WIDTH;
    const int column = x & (CHIP_WIDTH - 1);

    if (cursors[chip].page != page) {
        Write(chip, SET_PAGE | page);
        cursors[chip].page = page;
    }
    if (cursors[chip].column != column) {
        Write(chip, SET_COLUMN | column);
    }
    Write(chip, PIN_RS | dots);
    cursors[chip].column = column + 1;
    lcd_ram[page][x] = dots;
}

void LcdInit(void) {
    LATD &= ~(PINS_BUS | PIN_E | PIN_RESET);
    TRISD &= ~(PINS_BUS | PIN_E | PIN_RESET);
    __delay_ms(1);
    NOT_RESET = 1;

    /* Reset leaves the addresses unknown and the RAM full of noise. */
    for (int chip = 0; chip < CHIPS; chip++) {
        cursors[chip].page = cursors[chip].column = -1;
    }
    for (int page = 0; page < LCD_PAGES; page++) {
        for (int x = 0; x < LCD_WIDTH; x++) {
            WriteDots(page, x, 0);
        }
    }
    for (int chip = 0; chip < CHIPS; chip++) {
        Write(chip, SET_START_LINE);
        Write(chip, DISPLAY_ON);
    }
}

void LcdUpdate(int page, const unsigned char* bytes, int first, int end) {
    const unsigned char* held = lcd_ram[page];

    for (int x = first; x < end; x++) {
        if (bytes[x] != held[x]) {
            WriteDots(page, x, bytes[x]);
        }
    }
}
