PROGRAM = tetris-tft
SOURCES = $(wildcard *.c ../tetris/main.c ../core/*.c ../core/array/*.c ../graphics/font.c)
DRIVERS = clock timers spi ili9341 xpt2046

include ../xc16.mk
