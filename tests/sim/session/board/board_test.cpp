#include <gmock/gmock.h>

#include "tests/sim/session/board/fast_chip.hpp"

namespace boardless::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string kSpiParts = R"(
[parts.tft]
type = "ili9341"
pins = { cs = "RD0", dc = "RD1", sck = "SCK1", miso = "SDI1", mosi = "SDO1" }
[parts.touch]
type = "xpt2046"
pins = { cs = "RD2", clk = "SCK1", dout = "SDI1", din = "SDO1", irq = "RG0" }
)";

// Both run at 1.67 MHz or less.
const std::string kSpiPeripheral = R"(
static void Open(void) { SPI1CON1 = 0x012A; SPI1STAT = 0x8000; }
static unsigned Send(unsigned byte) { SPI1BUF = byte; while (!SPI1STATbits.SPIRBF) {} return SPI1BUF; }
)";
const std::string kBitBanged = R"(
static void Open(void) { LATF = 0; TRISF = ~0x0140; }
static unsigned Send(unsigned byte) {
    unsigned reply = 0, mask;
    for (mask = 0x80; mask != 0; mask >>= 1) {
        _LATF8 = (byte & mask) != 0; __delay32(12);
        reply = reply << 1 | (PORTF >> 7 & 1);
        _LATF6 = 1; __delay32(12); _LATF6 = 0;
    }
    return reply;
}
)";

constexpr const char* kDrawWhereTouched = R"(#include "chip.h"
unsigned raw, madctl;
static void Command(unsigned code) { _LATD1 = 0; Send(code); _LATD1 = 1; }
int main(void) {
    unsigned x;
    Start(); LATD = 7; TRISD = 0; Open();
    while (_RG0) {}
    _LATD2 = 0; Send(0xD0); raw = Send(0) << 5; raw |= Send(0) >> 3; _LATD2 = 1;
    x = ((raw - 200) * 239L + 1850) / 3700;
    _LATD0 = 0;
    Command(0x11); __delay_ms(5); Command(0x29); Command(0x36); Send(0x48); Command(0x3A); Send(0x55);
    Command(0x2A); Send(0); Send(x); Send(0); Send(x);
    Command(0x2C); Send(0xF8); Send(0x00); Send(0x07); Send(0xE0);
    Command(0x0B); madctl = Send(0);
    _LATD0 = 1;
    return 0;
})";

TEST(Board, SerialPartsShareABusAndWorkFromWordsEdgesAndBitBanging) {
    std::vector<Picture> pictures;
    for (const auto& [driver, shortcuts] :
         {std::pair{kSpiPeripheral, true}, {kSpiPeripheral, false}, {kBitBanged, true}}) {
        RunSetup setup = fast_chip(kSpiParts, driver);
        setup.options.shortcuts = shortcuts;
        FirmwareRun run(kDrawWhereTouched, setup);
        Board& board = run.run(50 * kMillisecond).board();
        board.find_part("touch")->set_control("x", 60, board.now());
        board.find_part("touch")->set_control("pressed", 1, board.now());
        EXPECT_THAT(run.run().places(), IsEmpty());
        EXPECT_EQ(run.value("raw"), 1129);
        EXPECT_EQ(run.value("madctl"), 0x48);
        pictures.push_back(board.first_display()->picture());
    }
    EXPECT_THAT((std::vector{pictures[0].at(60, 0), pictures[0].at(60, 1)}), ElementsAre(0xFF0000, 0x00FF00));
    EXPECT_THAT(pictures, testing::Each(pictures[0]));
}

TEST(Board, TheWrongSpiModeIsReported) {
    FirmwareRun run(R"(#include "chip.h"
        int main(void) {
            Start(); LATD = 7; TRISD = 0; Open(); SPI1STAT = 0; SPI1CON1bits.CKE = 0; SPI1STAT = 0x8000;
            _LATD0 = 0; Send(0x55);
            return 0;
        })",
                    fast_chip(kSpiParts, kSpiPeripheral));
    ASSERT_EQ(run.run().diagnostics().size(), 1U);
    EXPECT_THAT(run.diagnostics()[0].message, HasSubstr("CKE = 1"));
}

TEST(Board, AWireJoinsOnePartToTheNext) {
    FirmwareRun run(R"(#include "chip.h"
        int main(void) {
            Start(); LATD = 0; TRISD = 0; Open();
            Send(0x0F); Send(0x01); Send(0x0A); Send(0x07); _LATD0 = 1;
            return 0;
        })",
                    fast_chip(R"([parts.near]
                                 type = "max7219"
                                 pins = { din = "SDO1", clk = "SCK1", load = "RD0", dout = "net:chain" }
                                 [parts.far]
                                 type = "max7219"
                                 pins = { din = "net:chain", clk = "SCK1", load = "RD0" })",
                              kSpiPeripheral));
    EXPECT_THAT(run.run().places(), IsEmpty());
    EXPECT_THAT(run.board().find_part("near")->display()->describe_state(), HasSubstr("intensity: 7\n"));
    EXPECT_THAT(run.board().find_part("far")->display()->describe_state(), HasSubstr("test: on\n"));
    EXPECT_EQ(run.board().find_part("nowhere"), nullptr);
}

TEST(Board, TheAdcReadsAnAnalogStick) {
    FirmwareRun run(R"(#include "chip.h"
        unsigned reading;
        int main(void) {
            AD1CHS0 = 1; AD1CON3 = 0x1F02; AD1CON1 = 0x80E0;
            for (;;) { AD1CON1bits.DONE = 0; AD1CON1bits.SAMP = 1; while (!AD1CON1bits.DONE) {} reading = ADC1BUF0; }
        })",
                    fast_chip("[parts.stick]\ntype = \"analog-joystick\"\npins = { x = \"AN1\", y = \"AN2\" }"));
    for (const auto& [x, reading] : {std::pair{0.0, 512}, {-1.0, 0}, {0.5, 768}, {1.0, 1023}}) {
        run.board().find_part("stick")->set_control("x", x, run.board().now());
        EXPECT_NEAR(run.run(kMillisecond).value("reading"), reading, 1);
    }
}

TEST(Board, ResetRestartsTheFirmwareAndPartsKeepTheirState) {
    FirmwareRun run(R"(#include "chip.h"
        int main(void) { Start(); _TRISA0 = 0; _LATA0 = 1; __delay32(40000); _LATA0 = 0; for (;;) {} })",
                    fast_chip("[parts.lamp]\ntype = \"led\"\npins = { in = \"RA0\" }"));
    const Part& lamp = *run.board().find_part("lamp");
    const auto seconds_lit = [&] { return lamp.readouts(run.run().board().now()).front().value; };
    const double once = seconds_lit();
    EXPECT_NEAR(once, 0.001, to_seconds(4 * kCycle));
    run.session().apply(ResetInput());
    EXPECT_DOUBLE_EQ(seconds_lit(), 2 * once);
    EXPECT_EQ(run.board().now(), 2 * kSecond);
    EXPECT_EQ(run.board().first_display(), nullptr);
}

}  // namespace
}  // namespace boardless::test
