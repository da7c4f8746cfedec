/* Right on the stick leaves a trail of arrows. The rest is there for scenarios to read and write. */
#include <stdio.h>
#include <stdlib.h>
#include <xc.h>

#include "displays.h"

_FOSCSEL(FNOSC_PRI);
_FOSC(POSCMD_XT);
_FWDT(FWDTEN_OFF);

#ifndef LIVES
#define LIVES 3
#endif

enum { RESTING, PLAYING } state;
int cell, lives = LIVES, double_size = sizeof(double), heap_is_small;
unsigned roll, touched, thumb_x;
char player[8] = "nobody";
unsigned char rows[4];
struct {
    int x;
    unsigned hidden : 1;
    float speed;
} ship;
static long ticks;

void Roll(void) {
    roll = TMR2;
}

static unsigned ReadThumb(void) {
    AD1CON1bits.DONE = 0;
    AD1CON1bits.SAMP = 1;
    while (!AD1CON1bits.DONE) {
    }
    return ADC1BUF0;
}

void Frame(void) {
    static int was_pushed;
    const int is_pushed = !_RG15;

    if (is_pushed && !was_pushed) {
        DrawArrow(++cell);
    }
    was_pushed = is_pushed;
    if (_RG1) {
        state = PLAYING;
    }
    _LATE3 = state != PLAYING;
    touched = !_RG2;
    thumb_x = ReadThumb();
    ticks++;
    Roll();
    while (U1STAbits.URXDA) {
        U1TXREG = U1RXREG + 1;
    }
}

int main(void) {
    heap_is_small = malloc(100) != NULL && malloc(300) == NULL;
    U1BRG = 1;
    U1MODEbits.UARTEN = 1;
    U1STAbits.UTXEN = 1;
    AD1CHS0 = 4;
    AD1CON3 = 0x1F03;
    AD1CON1 = 0x80E0;
    DisplaysInit();
    DrawArrow(cell);
#ifdef GREETS
    puts("ready");
#endif
    PR1 = FCY / 8 / 50 - 1;
    T1CON = 0x8010;
    for (;;) {
        Frame();
        while (!_T1IF) {
        }
        _T1IF = 0;
    }
}
