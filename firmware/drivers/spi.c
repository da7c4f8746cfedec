#include "spi.h"

#include <xc.h>

/* SPIxSTAT */
#define RECEIVED (1u << 0)
#define ENABLED (1u << 15)

/* SPIxCON1 */
#define MASTER (1u << 5)
#define SHIFT_AS_CLOCK_FALLS (1u << 8)

const SpiPort spi1 = {&SPI1STAT, &SPI1CON1, &SPI1BUF};
const SpiPort spi2 = {&SPI2STAT, &SPI2CON1, &SPI2BUF};

void SpiOpen(const SpiPort* port, unsigned int settings) {
    *port->status = 0;
    *port->control = MASTER | SHIFT_AS_CLOCK_FALLS | settings;
    *port->status = ENABLED;
}

unsigned int SpiExchange(const SpiPort* port, unsigned int word) {
    volatile unsigned int* const status = port->status;

    *port->buffer = word;
    while (!(*status & RECEIVED)) {
    }
    return *port->buffer;
}

void SpiRepeat(const SpiPort* port, unsigned int word, unsigned int count) {
    for (; count > 0; count--) {
        SpiExchange(port, word);
    }
}
