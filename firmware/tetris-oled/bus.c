#include "bus.h"

#include <libpic30.h>
#include <xc.h>

#include "chip.h"

#define HERTZ 400000UL

#define SCL_RELEASED _TRISB8
#define SDA _RB9
#define HALF_PERIOD (CYCLES_PER_SECOND / 200000UL) /* Of 100 kHz. */

/* A reset in the middle of a transfer can leave a part holding SDA low. Nine clocks take it to the end of its byte. */
static void FreeBus(void) {
    _LATB8 = 0;
    for (int clock = 0; clock < 9 && !SDA; clock++) {
        SCL_RELEASED = 0;
        __delay32(HALF_PERIOD);
        SCL_RELEASED = 1;
        __delay32(HALF_PERIOD);
    }
}

void BusInit(void) {
    FreeBus();
    I2C1BRG = CYCLES_PER_SECOND / HERTZ - CYCLES_PER_SECOND / 10000000UL - 1;
    I2C1CONbits.I2CEN = 1;
}

void BusPut(unsigned char byte) {
    I2C1TRN = byte;
    while (I2C1STATbits.TRSTAT) {
    }
}

bool BusStart(unsigned char address, int direction) {
    if (I2C1STATbits.S) {
        I2C1CONbits.RSEN = 1;
    } else {
        I2C1CONbits.SEN = 1;
    }
    while (I2C1CONbits.SEN || I2C1CONbits.RSEN) {
    }
    BusPut(address << 1 | direction);
    return !I2C1STATbits.ACKSTAT;
}

unsigned char BusGet(bool is_last) {
    I2C1CONbits.RCEN = 1;
    while (!I2C1STATbits.RBF) {
    }
    I2C1CONbits.ACKDT = is_last;
    I2C1CONbits.ACKEN = 1;
    while (I2C1CONbits.ACKEN) {
    }
    return (unsigned char)I2C1RCV;
}

void BusStop(void) {
    I2C1CONbits.PEN = 1;
    while (I2C1CONbits.PEN) {
    }
}
