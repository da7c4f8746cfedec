#include "ssd1306.h"

#include "bus.h"

#define ADDRESS 0x3C
#define COMMANDS 0x00
#define DATA 0x40

static unsigned char oled_ram[LCD_PAGES][LCD_WIDTH];

/* The columns of each page that are still to be sent. An end of 0 means none. */
static int unsent_first[LCD_PAGES], unsent_end[LCD_PAGES];
static int next_page;

static void Send(unsigned char control, const unsigned char* bytes, int count) {
    if (BusStart(ADDRESS, BUS_WRITE)) {
        BusPut(control);
        while (count--) {
            BusPut(*bytes++);
        }
    }
    BusStop();
}

static void SendColumns(int page, int first, int end) {
    const unsigned char place[] = {0xB0 | page, first & 0x0F, 0x10 | first >> 4};

    Send(COMMANDS, place, sizeof place);
    Send(DATA, &oled_ram[page][first], end - first);
}

void LcdInit(void) {
    static const unsigned char upright[] = {0xA1, 0xC8};
    static const unsigned char pump_and_display_on[] = {0x8D, 0x14, 0xAF};

    Send(COMMANDS, upright, sizeof upright);
    for (int page = 0; page < LCD_PAGES; page++) {
        SendColumns(page, 0, LCD_WIDTH);
    }
    Send(COMMANDS, pump_and_display_on, sizeof pump_and_display_on);
}

/* Setting the place costs seven bytes, so one transfer will run from the first change to the last. */
void LcdUpdate(int page, const unsigned char* bytes, int first, int end) {
    unsigned char* held = oled_ram[page];

    while (first < end && bytes[first] == held[first]) {
        first++;
    }
    while (first < end && bytes[end - 1] == held[end - 1]) {
        end--;
    }
    for (int x = first; x < end; x++) {
        held[x] = bytes[x];
    }
    if (first < end) {
        if (unsent_end[page] == 0 || first < unsent_first[page]) {
            unsent_first[page] = first;
        }
        if (end > unsent_end[page]) {
            unsent_end[page] = end;
        }
    }
}

/* The pages take turns, so that one which changes in every frame cannot keep the others waiting. */
bool OledSendPage(void) {
    for (int i = 0; i < LCD_PAGES; i++) {
        const int page = next_page;

        next_page = (page + 1) & (LCD_PAGES - 1);
        if (unsent_end[page] > 0) {
            SendColumns(page, unsent_first[page], unsent_end[page]);
            unsent_end[page] = 0;
            return true;
        }
    }
    return false;
}
