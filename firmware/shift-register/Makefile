PROGRAM = shift-register
SOURCES = $(wildcard *.c ../graphics/font.c)
DRIVERS = clock

include ../xc16.mk
