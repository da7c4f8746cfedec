PROGRAM = tetris-array
SOURCES = $(wildcard ../tetris/*.c ../core/*.c ../core/array/*.c ../graphics/*.c)
DRIVERS = clock timers ks0108 switches

include ../xc16.mk
