/* simavr ends when the chip sleeps with its interrupts off. */

#include <avr/interrupt.h>
#include <avr/sleep.h>

__attribute__((destructor)) static void stop(void) {
    cli();
    sleep_enable();
    sleep_cpu();
}
