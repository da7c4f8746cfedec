// The supply goes at every stage of a transfer on each kind of bus.

#include <gmock/gmock.h>

#include "tests/harness/on_device.hpp"

namespace boardless::test {
namespace {

using testing::IsEmpty;

const std::string kDelays = "#define FCY 3685000UL\n#include \"chip.h\"\n#include <libpic30.h>\n";

/// Cuts the power at moments between `first` and `last` after a start. After each cut, runs for `recovery` and checks.
void cut_at_every_stage(FirmwareRun& run, Time first, Time last, Time recovery, const std::function<void()>& check) {
    constexpr Time kCuts = 97;
    for (Time moment = first; moment < last; moment += (last - first) / kCuts) {
        SCOPED_TRACE("cut after " + std::to_string(moment / kNanosecond) + " ns");
        run.run(moment).session().apply(PowerCycleInput());
        run.run(recovery);
        check();
        ASSERT_THAT(run.places(), IsEmpty()) << run.diagnostics().back().message;
        run.session().apply(PowerCycleInput());
    }
}

const std::string kEepromDriver = kDelays + R"(
    static void put(int byte) { I2C1TRN = byte; while (I2C1STATbits.TRSTAT) {} }
    static void step(int bit) { I2C1CON |= bit; while (I2C1CON & bit) {} }
    static int load(int at) {
        step(1); put(0xA0); put(at); step(4);
        step(1); put(0xA1); step(8); at = I2C1RCV; I2C1CONbits.ACKDT = 1; step(16); step(4);
        return at;
    }
    int first, second;
    int main(void) { I2C1BRG = 39; I2C1CONbits.I2CEN = 1; )";

RunSetup eeprom_board() {
    return on_device("PIC24FJ64GA002",
                     "[parts.memory]\ntype = \"eeprom-24xx\"\nbytes = 256\npins = { sda = \"SDA1\", scl = \"SCL1\" }");
}

TEST(PowerCycle, AnI2cPartThatWasBeingReadStartsAnew) {
    FirmwareRun run(kEepromDriver + "second = load(1); first = load(0); for (;;) {} }", eeprom_board());
    run.board().find_part("memory")->storage()[0] = 2;
    cut_at_every_stage(run, 20 * kMicrosecond, 1100 * kMicrosecond, 2 * kMillisecond, [&] {
        EXPECT_EQ(run.value("first"), 2);
        EXPECT_EQ(run.value("second"), 255);
    });
}

TEST(PowerCycle, TheLinesThatTheChipLetsGoAreNoStopThatStoresAWrite) {
    FirmwareRun run(kEepromDriver + "step(1); put(0xA0); put(0); put(0); put(0); for (;;) {} }", eeprom_board());
    cut_at_every_stage(run, 20 * kMicrosecond, 500 * kMicrosecond, 0,
                       [&] { EXPECT_EQ(run.board().find_part("memory")->storage()[0], 0xFF); });
    EXPECT_THAT(run.notes(), IsEmpty());
}

TEST(PowerCycle, AnSpiDisplayLosesItsByteAndItsWaitsInSilence) {
    for (const std::string type : {"st7735", "ssd1351"}) {
        FirmwareRun run(kDelays + R"(
            static void send(int dc, int byte) {
                _LATD1 = dc; _LATD0 = 0; SPI1BUF = byte; while (!SPI1STATbits.SPIRBF) {} byte = SPI1BUF; _LATD0 = 1;
            }
            int main(void) {
                LATD = 1; TRISD = 0; SPI1CON1 = 0x013A; SPI1STAT = 0x8000;
                send(0, 0x15); send(1, 3); send(1, 4); send(0, 0x29); send(0, 0x11);
                for (;;) {}
            })",
                        on_device("dsPIC33FJ256GP710", "[parts.screen]\ntype = \"" + type + R"("
                            pins = { cs = "RD0", dc = "RD1", mosi = "SDO1", sck = "SCK1" })"));
        cut_at_every_stage(run, kMicrosecond, 150 * kMicrosecond, 300 * kMicrosecond, [&] {
            EXPECT_THAT(run.board().first_display()->describe_state(),
                        testing::HasSubstr(type == "st7735" ? "sleep: out\ndisplay: on" : "columns: 3-4"));
        });
    }
}

TEST(PowerCycle, AParallelDisplayLetsGoOfTheBusAndIsNotBusy) {
    for (const bool rtl : {false, true}) {
        RunSetup setup = on_device("dsPIC33FJ256GP710", R"([parts.lcd]
            type = "ks0108"
            pins = { data = "RD0-RD7", rs = "RD8", rw = "RD9", e = "RD10", cs1 = "VDD", cs2 = "GND" })");
        setup.options.rtl = rtl;
        FirmwareRun run(kDelays + R"(
            int status;
            int main(void) {
                LATD = 0x3F; TRISD = 0; _LATD10 = 1; Nop(); Nop(); _LATD10 = 0;
                TRISD = 0xFF; _LATD9 = 1;
                do { _LATD10 = 1; Nop(); Nop(); status = PORTD & 0xFF; _LATD10 = 0; } while (status & 0x80);
                status |= 0x100;
                for (;;) {}
            })",
                        setup);
        cut_at_every_stage(run, kMicrosecond, 30 * kMicrosecond, 60 * kMicrosecond,
                           [&] { EXPECT_EQ(run.value("status"), 0x100); });
    }
}

TEST(PowerCycle, AnExpanderThatRestartsGivesNoStrobeToTheDisplayBehindIt) {
    FirmwareRun run(kEepromDriver + "step(1); put(0x4E); put(0); for (;;) { put(0x34); put(0x30); } }",
                    on_device("PIC24FJ64GA002", R"([parts.lcd]
        type = "hd44780"
        busy_at_start = "0 ms"
        pins = { rs = "net:p0", rw = "net:p1", e = "net:p2", data = "net:p4-p7" }
        [parts.expander]
        type = "pcf8574"
        pins = { sda = "SDA1", scl = "SCL1", p = "net:p0-p7" })"));
    cut_at_every_stage(run, 20 * kMicrosecond, 700 * kMicrosecond, 700 * kMicrosecond, [] {});
}

TEST(PowerCycle, ACharacterThatTheUartWasSendingIsNoFaultOfTheFirmware) {
    FirmwareRun run(
        kDelays + "int main(void) { U1BRG = 1; U1MODE = 0x8000; U1STA = 0x0400; U1TXREG = 'a'; for (;;) {} }",
        on_device("dsPIC33FJ256GP710"));
    cut_at_every_stage(run, kMicrosecond, 100 * kMicrosecond, 0, [] {});
}

}  // namespace
}  // namespace boardless::test
