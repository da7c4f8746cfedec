/* What each of these programs starts with, once it has defined FCY. */

#include <libpic30.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <xc.h>

#pragma config FWDTEN = OFF, JTAGEN = OFF

#define ISR(name) void __attribute__((interrupt, no_auto_psv)) name(void)

volatile unsigned long work; /* Frames, bytes or interrupts done: --print work shows that it ran. */
