/* Counts milliseconds at 40 MIPS, by Timer1's flag or by a variable that its handler sets. */

#include <xc.h>

void full_speed(void);

volatile int tick;
unsigned long milliseconds;

void __attribute__((interrupt, no_auto_psv)) _T1Interrupt(void) {
    _T1IF = 0;
    tick = 1;
}

int main(void) {
    full_speed();
    PR1 = 39999;
    T1CON = 0x8000;
    for (;; milliseconds++) {
#ifdef BY_INTERRUPT
        _T1IE = 1;
        while (!tick) {
        }
        tick = 0;
#else
        while (!_T1IF) {
        }
        _T1IF = 0;
#endif
    }
}
