/* simavr's share of the comparison on register-heavy code: REPEATS thousand passes of 20 cycles, each with two writes
 * to a pin. The loop is in assembly so that its cycles are known. */

#include <avr/io.h>

int main(void) {
    DDRB = 0xFF;
    for (long thousands = REPEATS; thousands > 0; thousands--) {
        unsigned passes = 1000;
        __asm__ volatile(
            "1: sbi %[port], 0\n"
            ".rept 12\n inc r0\n .endr\n"
            "cbi %[port], 0\n"
            "sbiw %[passes], 1\n"
            "brne 1b"
            : [passes] "+w"(passes)
            : [port] "I"(_SFR_IO_ADDR(PORTB)));
    }
}
