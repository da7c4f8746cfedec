#include "tests/peripherals/mcu/rig.hpp"

namespace boardless::test {
namespace {

using Sent = std::pair<Time, char>;

/// 16 cycles a bit.
void start_uart(Rig& rig, unsigned mode = 0, unsigned status = 0) {
    rig.write({{"U1BRG", 0}, {"U1MODE", 0x8000 | mode}, {"U1STA", 0x0400 | status}});
}

void play_on_rx(Rig& rig, const std::string& bits) {
    for (const char bit : bits) {
        rig.drive("U1RX", bit == '1');
        rig.after(16);
    }
}

TEST(Uart, PutsEachFormatOnItsPin) {
    struct Case {
        unsigned mode;
        Cycle bit;
        std::string levels;
    };
    for (const auto& [mode, bit, levels] : std::vector<Case>{{0x0, 48, "0110010001"},
                                                             {0x8, 12, "0110010001"},
                                                             {0x2, 48, "01100100011"},
                                                             {0x5, 48, "011001000011"},
                                                             {0x6, 48, "01100100011"}}) {
        Rig rig;
        rig.write({{"U2BRG", 2}, {"U2MODE", 0x8000 | mode}, {"U2STA.UTXEN", 1}, {"U2TXREG", 0x113}});
        std::string seen;
        for (Cycle i = 0; i < levels.size(); ++i) {
            seen += rig.at(i * bit).level("U2TX");
            EXPECT_EQ(rig.after(bit - 1).level("U2TX"), seen.back());
        }
        EXPECT_EQ(seen, levels);
        EXPECT_THAT(rig.serial_output, IsEmpty());
        EXPECT_EQ(rig.wait_for("U2STA.TRMT"), levels.size() * bit);
        EXPECT_THAT(rig.serial_output, ElementsAre(Sent{rig.time(), 0x13}));
        EXPECT_DOUBLE_EQ(rig.serial_status(2).baud, 1e7 / static_cast<double>(bit));
    }
}

TEST(Uart, HoldsFiveCharactersAndLosesTheSixth) {
    Rig rig;
    start_uart(rig);
    for (const char letter : std::string("abcdef")) {
        EXPECT_EQ(rig.read("U1STA.UTXBF"), letter == 'f');
        rig.write("U1TXREG", letter);
    }
    EXPECT_EQ(rig.wait_for("U1STA.UTXBF", 0), 160);
    EXPECT_EQ(rig.wait_for("U1STA.TRMT"), 800);
    EXPECT_EQ(rig.serial_output.size(), 5);
    EXPECT_EQ(rig.serial_output.back(), Sent(800 * kTcy, 'e'));
}

TEST(Uart, FlagsAsUtxiselSays) {
    for (const auto& [select, cycle] :
         std::vector<std::pair<unsigned, Cycle>>{{0, 170}, {0x2000, 490}, {0x8000, 330}}) {
        Rig rig;
        start_uart(rig, 0, select);
        EXPECT_EQ(rig.at(1).read("IFS0.U1TXIF"), 0);
        EXPECT_EQ(rig.at(2).read("IFS0.U1TXIF"), select == 0);
        rig.at(10).write({{"U1TXREG", 1}, {"U1TXREG", 2}, {"U1TXREG", 3}, {"IFS0", 0}});
        EXPECT_EQ(rig.wait_for("IFS0.U1TXIF"), cycle);
    }
}

TEST(Uart, SendsNothingIfUtxenCameBeforeUarten) {
    Rig rig;
    rig.write({{"U1STA.UTXEN", 1}, {"U1MODE.UARTEN", 1}, {"U1TXREG", 'a'}});
    EXPECT_THAT(rig.at(1000).serial_output, IsEmpty());
    EXPECT_THAT(rig.why_frozen("IFS0.U1TXIF"), HasSubstr("set U1STAbits.UTXEN after U1MODEbits.UARTEN"));
}

TEST(Uart, ABreakIsThirteenLowBits) {
    Rig rig;
    start_uart(rig, 0, 0x0800);
    const Edges& edges = rig.watch("U1TX");
    rig.write("U1TXREG", 0xFF);
    EXPECT_EQ(rig.wait_for("U1STA.UTXBRK", 0), 14 * 16);
    EXPECT_THAT(edges, ElementsAre(Edge{0, false}, Edge{13 * 16 * kTcy, true}));
    EXPECT_THAT(rig.serial_output, IsEmpty());
}

TEST(Uart, QueuedInputWaitsForTheUartAndCrossesItsPin) {
    Rig rig;
    rig.send_serial(1, "\xF0z");
    const Edges& edges = rig.watch("U1RX");
    start_uart(rig.at(1000));
    EXPECT_EQ(rig.wait_for("U1STA.URXDA"), 1000 + 152);
    EXPECT_THAT(edges, ElementsAre(Edge{1000 * kTcy, true}, Edge{1000 * kTcy, false}, Edge{1080 * kTcy, true}));
    EXPECT_EQ(rig.read("IFS0.U1RXIF"), 1);
    EXPECT_EQ(rig.read("U1RXREG"), 0xF0);
    EXPECT_EQ(rig.wait_for("U1STA.URXDA"), 1000 + 312);
    EXPECT_EQ(rig.read("U1RXREG"), 'z');
}

TEST(Uart, OverrunsAtTheFifthCharacterUntilCleared) {
    Rig rig;
    start_uart(rig, 0, 0x0080);
    rig.send_serial(1, "abcdef");
    EXPECT_EQ(rig.wait_for("IFS0.U1RXIF"), 2 * 160 + 152);
    EXPECT_EQ(rig.wait_for("U1STA.OERR"), 4 * 160 + 152);
    EXPECT_EQ(rig.read("IFS4.U1EIF"), 1);
    EXPECT_EQ(rig.read("U1RXREG"), 'a');
    rig.write("IFS0", 0);
    EXPECT_THAT(rig.why_frozen("IFS0.U1RXIF"), HasSubstr("clear U1STAbits.OERR"));
    rig.write("U1STA.OERR", 0);
    EXPECT_EQ(rig.wait_for("U1STA.URXDA"), 5 * 160 + 152);
    EXPECT_EQ(rig.read("U1RXREG"), 'f');
}

TEST(Uart, ErrorsBelongToTheCharacterAtTheHead) {
    Rig rig;
    start_uart(rig, 0x2);
    play_on_rx(rig,
               "1"
               "01000000011"
               "01000000001"
               "01000000010"
               "1");
    for (const unsigned errors : {0x0, 0x8, 0x4}) {
        EXPECT_EQ(rig.read("U1STA") & 0xD, errors | 1);
        EXPECT_EQ(rig.read("U1RXREG"), 1);
    }
}

TEST(Uart, LoopsNineBitsBack) {
    Rig rig;
    start_uart(rig, 0x46);
    rig.write("U1TXREG", 0x1A5);
    EXPECT_EQ(rig.wait_for("U1STA.URXDA"), 168);
    EXPECT_EQ(rig.read("U1RXREG"), 0x1A5);
}

TEST(Uart, InputWakesTheChipAndThatCharacterIsLost) {
    Rig rig;
    start_uart(rig, 0x80);
    rig.write("IEC0.U1RXIE", 1);
    rig.at(5).link().power_save(PowerMode::Sleep, 5);
    rig.at_time(kSecond).send_serial(1, "UV");
    EXPECT_FALSE(rig.at_time(kSecond).link().is_halted());
    rig.wait_for("U1STA.URXDA");
    EXPECT_EQ(rig.read("U1RXREG"), 'V');
}

// Master, mode 0, four cycles a bit.
constexpr unsigned kSpiMode0 = 0x013E;

TEST(Spi, EachModeHasItsEdges) {
    for (const bool idles_high : {false, true}) {
        for (const bool data_leads : {false, true}) {
            Rig rig;
            rig.write({{"SPI2CON1", 0x0037 | idles_high << 6 | data_leads << 8}, {"SPI2STAT", 0x8000}});  // Fcy / 3.
            const Edges& clock = rig.watch("SCK2");
            const Edges& data = rig.watch("SDO2");
            rig.at(10).write("SPI2BUF", 0x90);
            EXPECT_EQ(rig.wait_for("SPI2STAT.SPIRBF"), 34);
            EXPECT_EQ(rig.wait_for("IFS2.SPI2IF"), 35);
            ASSERT_EQ(clock.size(), 16);
            for (std::size_t i = 0; i < 16; ++i) {
                EXPECT_EQ(clock[i], Edge(10 * kTcy + (i + data_leads) * 150 * kNanosecond, (i % 2 == 0) != idles_high));
            }
            EXPECT_THAT(data, ElementsAre(Edge{10 * kTcy, true}, Edge{13 * kTcy, false}, Edge{19 * kTcy, true},
                                          Edge{22 * kTcy, false}));
        }
    }
}

TEST(Spi, WholeWordsNeedNoAlarmAndGiveWhatEdgesGive) {
    for (const bool shortcuts : {true, false}) {
        Rig rig({.shortcuts = shortcuts});
        rig.write({{"SPI2CON1", kSpiMode0 | 0x0400}, {"SPI2STAT", 0x8000}});
        const SlaveLog& slave = rig.add_slave(2, "RD0");
        rig.write({{"SPI2BUF", 0x1234}, {"SPI2BUF", 0x5679}});
        EXPECT_EQ(rig.next_alarm() == kNever, shortcuts);
        EXPECT_EQ(rig.wait_for("SPI2STAT.SPITBF", 0), 64);
        EXPECT_EQ(rig.read("SPI2BUF"), 0xA0A1);
        EXPECT_EQ(rig.wait_for("SPI2STAT.SPIRBF"), 128);
        EXPECT_EQ(rig.read("SPI2BUF"), 0xA2A3);
        EXPECT_THAT(slave.bytes, ElementsAre(0x12, 0x34, 0x56, 0x79));
        EXPECT_EQ(slave.whole_words, shortcuts ? 2 : 0);
        EXPECT_EQ(rig.level("SDO2"), '1');
    }
}

TEST(Spi, APinThatMovesDuringAWordComesBetweenItsEdges) {
    for (const Cycle moves_at : {29, 30, 40}) {
        Rig rig;
        rig.write({{"TRISG.TRISG9", 0}, {"SPI2CON1", kSpiMode0}, {"SPI2STAT", 0x8000}});
        const SlaveLog& slave = rig.add_slave(2, "RG9");
        rig.write("SPI2BUF", 0x5A);
        rig.at(moves_at).write("LATG.LATG9", 1);
        rig.at(50).settle();
        EXPECT_THAT(slave.bytes, ElementsAre(moves_at < 30 ? 0x15A : 0x5A));
        EXPECT_EQ(slave.whole_words, moves_at == 40);
        EXPECT_TRUE(slave.in_time_order);
    }
}

TEST(Spi, Sck1SetsInt0AndThenPassesWholeWords) {
    Rig rig;
    rig.write({{"SPI1CON1", kSpiMode0}, {"SPI1STAT", 0x8000}});
    const SlaveLog& slave = rig.add_slave(1, "RD0");
    rig.write({{"SPI1BUF", 1}, {"SPI1BUF", 2}});
    EXPECT_EQ(rig.wait_for("IFS0.INT0IF"), 2);
    rig.at(100).settle();
    EXPECT_THAT(slave.bytes, ElementsAre(1, 2));
    EXPECT_EQ(slave.whole_words, 1);
}

TEST(Spi, OverflowKeepsTheOldWordAndBlocksReception) {
    Rig rig;
    rig.write({{"SPI2CON1", kSpiMode0}, {"SPI2STAT", 0x8000}});
    rig.add_slave(2, "RD0");
    EXPECT_THAT(rig.why_frozen("SPI2STAT.SPIRBF"), HasSubstr("write to SPI2BUF first"));
    rig.write({{"SPI2BUF", 1}, {"SPI2BUF", 2}});
    EXPECT_EQ(rig.wait_for("SPI2STAT.SPIROV"), 64);
    EXPECT_EQ(rig.read("IFS2.SPI2EIF"), 1);
    EXPECT_EQ(rig.read("SPI2BUF"), 0xA0);
    rig.write("SPI2BUF", 3);
    EXPECT_EQ(rig.wait_for("SPI2STAT.SPIRBF"), kNever);
    EXPECT_THAT(rig.why_frozen("SPI2STAT.SPIRBF"), HasSubstr("clear SPI2STATbits.SPIROV"));
}

TEST(Spi, ReportsSlaveModeAndTheForbiddenRatioWhenUsed) {
    Rig rig;
    rig.write({{"SPI1STAT", 0x8000}, {"SPI1CON1", kSpiMode0}, {"SPI1BUF", 0}});
    EXPECT_THAT(rig.findings.entries, IsEmpty());
    rig.write({{"SPI2STAT", 0x8000}, {"SPI2BUF", 0}, {"SPI2CON1", 0x003F}, {"SPI2BUF", 0}});
    EXPECT_THAT(rig.findings.codes(), ElementsAre("unmodelled-register", "bus-timing"));
}

TEST(I2c, RunsATransferThatNothingAcknowledges) {
    Rig rig;
    rig.write({{"I2C1BRG", 98}, {"I2C1CON.I2CEN", 1}, {"I2C1CON.SEN", 1}, {"I2C1TRN", 0xA1}});  // 100 kHz.
    EXPECT_EQ(rig.read("I2C1STAT.IWCOL"), 1);
    EXPECT_EQ(rig.wait_for("I2C1CON.SEN", 0), 100);
    EXPECT_EQ(rig.read("I2C1STAT.S"), 1);
    rig.write({{"IFS1", 0}, {"I2C1TRN", 0xA1}});
    EXPECT_EQ(rig.wait_for("I2C1STAT.TBF", 0), 900);
    EXPECT_EQ(rig.wait_for("IFS1.MI2C1IF"), 1000);
    EXPECT_EQ(rig.read("I2C1STAT") & 0xC000, 0x8000);
    EXPECT_THAT(rig.why_frozen("I2C1STAT.ACKSTAT"), HasSubstr("no device"));
    rig.write("I2C1CON.RCEN", 1);
    EXPECT_EQ(rig.wait_for("I2C1STAT.RBF"), 1800);
    EXPECT_EQ(rig.read("I2C1RCV"), 0xFF);
    rig.write("I2C1CON.PEN", 1);
    EXPECT_EQ(rig.wait_for("I2C1STAT.P"), 1900);
}

}  // namespace
}  // namespace boardless::test
