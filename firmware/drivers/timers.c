#include "timers.h"

#include <xc.h>

#include "clock.h"

#define PRESCALE_BY_64 2
#define FRAME_TICKS_PER_SECOND (FCY / 64)
#define FRAME_PRIORITY 1

/* Timer2 is read at much the same moment of a frame each time, so its period must share no factor with the frame's,
 * nor with the seven shapes. This is the largest prime that fits. */
#define FREE_RUNNING_PERIOD 65521u

void TimersInit(unsigned int frame_rate) {
    /* An interrupt at the CPU's own level ends Idle but calls no handler. Its flag stays up until WaitForFrame takes
     * it, so a tick that comes between the test and the Idle there is not lost. */
    SRbits.IPL = FRAME_PRIORITY;
    _T1IP = FRAME_PRIORITY;
    _T1IF = 0;
    _T1IE = 1;

    TMR1 = 0;
    PR1 = (FRAME_TICKS_PER_SECOND + frame_rate / 2) / frame_rate - 1;
    T1CONbits.TCKPS = PRESCALE_BY_64;
    T1CONbits.TON = 1;

    TMR2 = 0;
    PR2 = FREE_RUNNING_PERIOD - 1;
    T2CONbits.TON = 1;
}

void WaitForFrame(void) {
    while (!_T1IF) {
        Idle();
    }
    _T1IF = 0;
}

unsigned int FreeRunningCount(void) {
    return TMR2;
}
