# Builds PROGRAM.hex with Microchip's XC16, from the SOURCES and DRIVERS that a program's Makefile names.
# For example: make OPTIMIZE=2 RULES="-DRULE_ONE_WAY=1 -DRULE_NO_WALL_KICK=1"

XC16 ?= xc16-gcc
BIN2HEX ?= xc16-bin2hex
DEVICE ?= 33FJ256GP710
OPTIMIZE ?= 1

CFLAGS = -mcpu=$(DEVICE) -std=gnu99 -O$(OPTIMIZE) -Wall -Wextra -I../core -I../drivers -I../graphics $(RULES)
LDFLAGS = -Wl,--script=p$(DEVICE).gld,-Map=build/$(PROGRAM).map,--report-mem

# A build takes seconds, so it always starts afresh and a change of options cannot leave stale objects.
.PHONY: all clean
all:
	mkdir -p build
	$(XC16) $(CFLAGS) $(SOURCES) $(DRIVERS:%=../drivers/%.c) $(LDFLAGS) -o build/$(PROGRAM).elf
	$(BIN2HEX) build/$(PROGRAM).elf

clean:
	rm -rf build
