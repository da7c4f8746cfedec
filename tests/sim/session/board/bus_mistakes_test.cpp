// Mistakes that need both a unit of the chip and a part, and resets in the middle of a transfer, which are none.

#include <gmock/gmock.h>

#include "tests/harness/on_device.hpp"

namespace boardless::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// It clocks the bus free first, as a driver must after a reset.
const std::string kTwoWireDriver =
    "#include \"chip.h\"\n"
    "static void put(int byte) { I2C1TRN = byte; while (I2C1STATbits.TRSTAT) {} }"
    "static void step(int bit) { I2C1CON |= bit; while (I2C1CON & bit) {} }"
    "static void answer(int is_last) { I2C1CONbits.ACKDT = is_last; step(16); }"
    "static int get(void) { step(8); return I2C1RCV; }"
    "static void pause(void) { volatile int i; for (i = 0; i < 4; i++) {} }"
    "static void begin(void) { while (!_RB9) { _TRISB8 = 0; pause(); _TRISB8 = 1; pause(); }"
    "  I2C1BRG = 9; I2C1CONbits.I2CEN = 1; step(1); put(0xA0); put(0); }"
    "static void begin_read(void) { begin(); step(2); put(0xA1); }"
    "int got; int main(void) {\n";

RunSetup two_wire_board() {
    return on_device("PIC24FJ64GA002", R"([parts.memory]
        type = "eeprom-24xx"
        bytes = 256
        write_time = "0 ms"
        pins = { sda = "SDA1", scl = "SCL1" })");
}

void reset_at_every_stage(FirmwareRun& run, Time last, const std::function<void()>& check) {
    constexpr Time kResets = 197;
    for (Time moment = last / kResets; moment < last; moment += last / kResets) {
        SCOPED_TRACE("reset after " + std::to_string(moment / kNanosecond) + " ns");
        run.run(moment).session().apply(ResetInput());
        run.run(2 * last);
        check();
        ASSERT_THAT(run.diagnostics(), IsEmpty()) << run.diagnostics().back().message;
        run.session().apply(ResetInput());
    }
}

TEST(ResetInATransfer, IsNoFaultOnAnI2cBus) {
    FirmwareRun run(kTwoWireDriver + R"(begin(); put(0x12); put(0x34); step(4);
        begin_read(); get(); answer(0); got = get(); answer(1); step(4); for (;;) {} })",
                    two_wire_board());
    reset_at_every_stage(run, 700 * kMicrosecond, [&] { EXPECT_EQ(run.value("got"), 0x34); });
}

TEST(ResetInATransfer, IsNoFaultOnAnSpiBus) {
    FirmwareRun run(R"(#include "chip.h"
        static void send(int dc, int byte) { _LATD1 = dc; SPI1BUF = byte; while (!SPI1STATbits.SPIRBF) {} byte = SPI1BUF; }
        int main(void) {
            LATD = 1; TRISD = 0; SPI1CON1 = 0x013A; SPI1STAT = 0x8000; _LATD0 = 0;
            send(0, 0x15); send(1, 3); send(1, 4);
            for (;;) {}
        })",
                    on_device("dsPIC33FJ256GP710", R"([parts.screen]
                        type = "ssd1351"
                        pins = { cs = "RD0", dc = "RD1", mosi = "SDO1", sck = "SCK1" })"));
    reset_at_every_stage(run, 150 * kMicrosecond, [&] {
        EXPECT_THAT(run.board().first_display()->describe_state(), HasSubstr("columns: 3-4"));
    });
}

TEST(SpiMode, APartWithNoHoldTimeStillNamesAWrongOne) {
    for (const int mode : {0, 1, 2, 3}) {
        const bool idles_high = mode >= 2;
        const int control = 0x043E | (idles_high ? 0x40 : 0) | (mode % 2 == 0 ? 0x100 : 0);
        FirmwareRun run(
            "#include \"chip.h\"\nint main(void) { LATD = 0; TRISD = 0; SPI1CON1 = " + std::to_string(control) +
                "; SPI1STAT = 0x8000; SPI1BUF = 0x0C01; while (!SPI1STATbits.SPIRBF) {} LATD = 1; return 0; }",
            on_device("dsPIC33FJ256GP710", R"([parts.matrix]
                            type = "max7219"
                            pins = { load = "RD0", din = "SDO1", clk = "SCK1" })"));
        run.run(kMillisecond);
        if (mode == 0 || mode == 3) {
            EXPECT_THAT(run.diagnostics(), IsEmpty()) << mode;
        } else {
            ASSERT_THAT(run.places(), ElementsAre("bus-timing:2")) << mode;
            EXPECT_THAT(run.diagnostics().front().message, HasSubstr("SPI mode 0 (CKE = 1"));
        }
    }
}

}  // namespace
}  // namespace boardless::test
