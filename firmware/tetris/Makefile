# make INPUT=analog_stick builds for the analog joystick.
INPUT ?= switches

PROGRAM = tetris
SOURCES = $(wildcard *.c ../core/*.c ../core/bitmask/*.c ../graphics/*.c)
DRIVERS = clock timers ks0108 $(INPUT)

include ../xc16.mk
