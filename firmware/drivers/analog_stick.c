/* A thumb stick: potentiometers on AN4 (x) and AN5 (y), which give less voltage to the left and up.
 * Its push switch on RG0 is fire, and start is on RG1; both close to ground and have pull-up resistors. */
#include <xc.h>

#include "clock.h"
#include "input.h"

#define X_CHANNEL 4
#define Y_CHANNEL 5

/* In counts of the 10-bit converter. A direction lets go nearer the centre than it takes hold, so that a stick
 * resting on the threshold does not chatter. */
#define CENTRE 512
#define TAKE_HOLD 256
#define LET_GO 160

#define CONVERT_AFTER_SAMPLING 7

static unsigned int directions;

static int Deflection(unsigned int channel) {
    AD1CHS0 = channel;
    AD1CON1bits.DONE = 0;
    AD1CON1bits.SAMP = 1;
    while (!AD1CON1bits.DONE) {
    }
    return (int)ADC1BUF0 - CENTRE;
}

static unsigned int KeyIfPushed(unsigned int key, int deflection) {
    return deflection > (directions & key ? LET_GO : TAKE_HOLD) ? key : 0;
}

void InputInit(void) {
    /* Reset has left the pins as inputs, and AN4 and AN5 analog. */
    AD1CON3bits.ADCS = 3;  /* Tad is 100 ns. */
    AD1CON3bits.SAMC = 31; /* A 10 kilohm potentiometer needs the longest sampling time. */
    AD1CON1bits.SSRC = CONVERT_AFTER_SAMPLING;
    AD1CON1bits.ADON = 1;
    __delay_us(20);
}

unsigned int InputSample(void) {
    const int x = Deflection(X_CHANNEL);
    const int y = Deflection(Y_CHANNEL);

    directions =
        KeyIfPushed(KEY_LEFT, -x) | KeyIfPushed(KEY_RIGHT, x) | KeyIfPushed(KEY_UP, -y) | KeyIfPushed(KEY_DOWN, y);
    return directions | (PORTGbits.RG0 ? 0 : KEY_FIRE) | (PORTGbits.RG1 ? 0 : KEY_START);
}
