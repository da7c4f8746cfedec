PROGRAM = tetris-matrix
SOURCES = $(wildcard *.c ../tetris/main.c ../core/*.c ../core/bitmask/*.c ../graphics/font.c)
DRIVERS = clock timers spi max7219 switches

include ../xc16.mk
