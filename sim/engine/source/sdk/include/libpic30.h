#ifndef __BL_LIBPIC30_H
#define __BL_LIBPIC30_H

#include <stddef.h>

void __delay32(unsigned long cycles);

/* As with XC16, FCY must be defined before this header. Without it these are functions that nothing defines. */
#ifdef FCY
/* Tells what the firmware takes the clock to be. It compiles to __delay32(cycles). */
void __bl_delay_at(unsigned long cycles, unsigned long hertz);
#define __BL_DELAY(cycles) \
    __bl_delay_at(cycles, __builtin_choose_expr(__builtin_constant_p(FCY), (unsigned long)(FCY), 0)) __BL_END_OF_BLOCK
/* As there, the cast takes the first operand of the argument, so a fraction is cut off. */
#define __delay_ms(time) __BL_DELAY((unsigned long)(((unsigned long long)time) * (FCY) / 1000ULL))
#define __delay_us(time) __BL_DELAY((unsigned long)(((unsigned long long)time) * (FCY) / 1000000ULL))
#else
void __delay_ms(unsigned long);
void __delay_us(unsigned long);
#endif

/* The UART behind the standard streams: 1 or 2. */
extern int __C30_UART;

typedef unsigned long _prog_addressT;
#define _init_prog_address(address, object) ((address) = __builtin_tbladdress(&(object)))
_prog_addressT _memcpy_p2d16(void* to, _prog_addressT from, unsigned bytes);
_prog_addressT _strncpy_p2d16(char* to, _prog_addressT from, unsigned bytes);

/* Data EEPROM. Each erase or write only begins; _wait_eedata() waits for its end. */
#define _EE_WORD 2
#define _EE_ROW 32
void _erase_eedata(_prog_addressT address, int bytes);
void _erase_eedata_all(void);
void _write_eedata_word(_prog_addressT address, int word);
void _write_eedata_row(_prog_addressT address, int* words);
void _wait_eedata(void);

#endif
