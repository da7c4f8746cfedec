/* Makes the mistake whose diagnostic code a scenario writes into `wanted`. */
#include <libpic30.h>
#include <stdlib.h>
#include <string.h>
#include <xc.h>

_FOSCSEL(FNOSC_FRCPLL);
_FWDT(FWDTEN_OFF& WDTPRE_PR32& WDTPOST_PS1);

char wanted[24];
volatile int zero, result, pair[2];

static int Wants(const char* code) {
    return strcmp(wanted, code) == 0;
}

static void Recurse(void) {
    Recurse();
    result++;
}

static void Strobe(unsigned long cycles_high) {
    LATD = 0x083F;
    TRISD = 0;
    __delay32(50);
    _LATD10 = 1;
    __delay32(cycles_high);
    _LATD10 = 0;
}

static void MakeMistake(void) {
    if (Wants("address-error")) {
        result = *(volatile int*)(0x1001 + zero);
    } else if (Wants("math-error")) {
        result = 1 / zero;
    } else if (Wants("stack-overflow")) {
        Recurse();
    } else if (Wants("unhandled-interrupt")) {
        _T1IE = 1;
        _T1IF = 1;
    } else if (Wants("unsupported")) {
        __asm__ volatile("mov w0, w1");
    } else if (Wants("abort")) {
        abort();
    } else if (Wants("watchdog-reset")) {
        RCONbits.SWDTEN = 1;
    } else if (Wants("out-of-bounds")) {
        result = pair[zero + 2];
    } else if (Wants("stuck")) {
        while (!_T1IF) {
        }
    } else if (Wants("analog-pin-read")) {
        result = _RB3;
    } else if (Wants("floating-input")) {
        result = _RG12;
    } else if (Wants("pin-contention")) {
        _TRISE1 = 0;
    } else if (Wants("bus-timing")) {
        Strobe(20);
    } else if (Wants("lcd-busy")) {
        Strobe(1000);
        Strobe(1000);
    } else if (Wants("lost-character")) {
        U1TXREG = 'x';
    } else if (Wants("clock-limit")) {
        PLLFBD = 200;
    } else if (Wants("unmodelled-register")) {
        DMA0CONbits.CHEN = 1;
    } else if (Wants("verilog-stopped")) {
        _LATE0 = 1;
    }
}

int main(void) {
    LATE = 0;
    _TRISE0 = 0;
    for (;;) {
        if (wanted[0] != '\0') {
            MakeMistake();
            wanted[0] = '\0';
        }
        __delay32(10000);
    }
}
