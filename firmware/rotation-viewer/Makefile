PROGRAM = rotation-viewer
SOURCES = $(wildcard *.c ../core/keys.c ../core/array/grids.c ../core/bitmask/tetriminos.c ../graphics/*.c)
DRIVERS = clock timers ks0108 switches

include ../xc16.mk
