// DS39747F, section 18.

#include "tests/peripherals/mcu/rig.hpp"

namespace boardless::test {
namespace {

/// PMD0 to PMD7 are RE0 to RE7, PMWR is RD4, PMRD is RD5 and PMA0 is RB15.
struct ParallelPort : testing::Test {
    static constexpr Time kCycle = 250 * kNanosecond;
    Rig rig{on_chip("PIC24FJ128GA010")};

    void start(unsigned mode) { rig.write({{"AD1PCFG", 0xFFFF}, {"PMMODE", mode}, {"PMAEN", 1}, {"PMCON", 0x8303}}); }
};

TEST_F(ParallelPort, AWriteHoldsAddressAndDataAroundItsStrobe) {
    start(0x0300 | 1 << 6 | 3 << 2);  // An enable strobe, with WAITB = 1 and WAITM = 3.
    const Edges& enable = rig.watch("RD4");
    rig.write({{"PMADDR", 1}, {"PMDIN1", 0x81}});
    EXPECT_EQ(rig.after(3).read("PMMODE.BUSY"), 1U);
    std::string lines;
    for (const char* pin : {"RE7", "RE6", "RE0", "RB15", "RD5", "RD4"}) {
        lines += rig.level(pin);
    }
    EXPECT_EQ(lines, "101101");
    rig.wait_for("PMMODE.BUSY", 0);
    ASSERT_EQ(enable.size(), 2U);
    EXPECT_EQ(enable[0].first, 2 * kCycle);
    EXPECT_NEAR(static_cast<double>(enable[1].first - enable[0].first), 3.5 * kCycle, kCycle / 2.0);
    EXPECT_EQ(rig.level("RE0"), 'z');
}

TEST_F(ParallelPort, AReadGivesWhatTheOneBeforeFetched) {
    start(0x0200);
    for (int line = 0; line < 8; ++line) {
        rig.drive("RE" + std::to_string(line), (0x5A >> line & 1) != 0);
    }
    const Edges& strobe = rig.watch("RD5");
    EXPECT_EQ(rig.read("PMDIN1"), 0U);
    EXPECT_EQ(rig.after(5).read("PMDIN1"), 0x5AU);
    rig.after(5).settle();
    EXPECT_EQ(strobe.size(), 4U);
}

TEST_F(ParallelPort, AWriteWhileItIsBusyIsLost) {
    start(0x03FF);
    const Edges& enable = rig.watch("RD4");
    rig.write("PMDIN1", 1);
    rig.after(100).write("PMDIN1", 2);
    EXPECT_THAT(rig.findings.codes(), IsEmpty());
    rig.after(2).write("PMDIN1", 3);
    rig.after(100).settle();
    EXPECT_THAT(rig.findings.codes(), ElementsAre("lost-data"));
    EXPECT_EQ(enable.size(), 4U);
}

TEST(EnhancedPort, PutsOutWordAddressesOnAnEightBitPort) {
    Rig rig(on_chip("PIC24FJ1024GB610"));
    rig.write({{"PMCS1BS", 0x0200}, {"PMCS1CF", 0x7600}, {"PMCON4", 1}, {"PMCON3", 0xC000}, {"PMCON1", 0x8300}});
    for (const auto& [address, mask, level] :
         {std::tuple{0x20000U, 0xFF00, '0'}, {0x20002U, 0x00FF, '1'}, {0x20000U, 0xFFFF, '0'}}) {
        rig.write_external(address, mask, 0);
        rig.wait_for("PMCON2.BUSY", 0);
        EXPECT_EQ(rig.level("PMA0"), level);
    }
}

}  // namespace
}  // namespace boardless::test
