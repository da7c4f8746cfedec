/* SPI1 and SPI2 as masters in mode 0. Every call returns only when its last bit has gone. */
#ifndef SPI_H
#define SPI_H

typedef struct {
    volatile unsigned int* status;
    volatile unsigned int* control;
    volatile unsigned int* buffer;
} SpiPort;

extern const SpiPort spi1; /* SCK on RF6, SDI on RF7, SDO on RF8. */
extern const SpiPort spi2; /* SCK on RG6, SDI on RG7, SDO on RG8. */

/* Settings to combine: the clock, which is Fcy divided by 4, 8, 12 ... 32, and the size of a word. */
#define SPI_CLOCK_DIVIDER(by) ((8 - (by) / 4) << 2 | 2) /* The secondary prescaler, and 4:1 in the primary. */
#define SPI_8_BITS 0
#define SPI_16_BITS (1 << 10)

/* The port lets go of its pins for a moment, so no device may be selected. */
void SpiOpen(const SpiPort* port, unsigned int settings);

unsigned int SpiExchange(const SpiPort* port, unsigned int word);
void SpiRepeat(const SpiPort* port, unsigned int word, unsigned int count);

#endif
