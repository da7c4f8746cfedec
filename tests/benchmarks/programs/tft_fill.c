/* Fills an ILI9341 with one colour after another, over SPI at 10 MHz. */

#define FCY 40000000UL
#include <libpic30.h>
#include <xc.h>

void full_speed(void);

static void send(unsigned char byte) {
    SPI1BUF = byte;
    while (!SPI1STATbits.SPIRBF) {
    }
    (void)SPI1BUF;
}

static void command(unsigned char byte) {
    _LATD1 = 0;
    send(byte);
    _LATD1 = 1;
}

int main(void) {
    unsigned colour;
    long pixel;
    full_speed();
    LATD = 3;
    TRISD = ~3;
    SPI1CON1 = 0x013E; /* Master, mode 0, Fcy / 4 */
    SPI1STAT = 0x8000;
    __delay_ms(130);
    _LATD0 = 0;
    command(0x11);
    __delay_ms(6);
    command(0x3A);
    send(0x55);
    command(0x29);
    for (colour = 0;; colour += 0x0841) {
        command(0x2C);
        for (pixel = 0; pixel < 240L * 320; pixel++) {
            send(colour >> 8);
            send(colour);
        }
    }
}
