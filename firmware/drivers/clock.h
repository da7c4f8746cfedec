/* The system clock: an 8 MHz crystal through the PLL. Include this, and not libpic30.h, for the delay macros. */
#ifndef CLOCK_H
#define CLOCK_H

#ifndef FCY
#define FCY 40000000UL
#endif
#include <libpic30.h>

/* Instruction cycles that cover a time, for __delay32. */
#define CYCLES_FOR_NS(ns) (((ns) * (FCY / 1000000UL) + 999) / 1000)

/* Returns once the chip runs at FCY. */
void ClockInit(void);

#endif
