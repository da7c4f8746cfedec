#include <array>
#include <span>

#include "tests/peripherals/mcu/rig.hpp"

namespace boardless::test {
namespace {

/// Does a table write of `words` from `address` up, and then the operation. The newer chips' latches lie apart.
void operate(Rig& rig, unsigned operation, std::uint32_t address, std::span<const std::uint32_t> words,
             bool has_own_latches = false) {
    for (std::uint32_t i = 0; i < words.size(); ++i) {
        rig.program_memory().latch((has_own_latches ? 0xFA0000 : address) + 2 * i, words[i], 0xFFFFFF);
    }
    if (has_own_latches) {
        rig.write({{"NVMADRU", address >> 16U}, {"NVMADR", address & 0xFFFFU}});
    }
    rig.write({{"NVMCON", operation}, {"NVMKEY", 0x55}, {"NVMKEY", 0xAA}, {"NVMCON.WR", 1}});
    ASSERT_NE(rig.wait_for("NVMCON.WR", 0), kNever);
}

void operate(Rig& rig, unsigned operation, std::uint32_t address, std::uint32_t word = 0) {
    operate(rig, operation, address, std::span(&word, 1));
}

TEST(Flash, TheDummyWriteOfAnEraseDoesNotReachALaterRow) {
    for (const auto& [chip, erase, length] :
         {std::tuple{"dsPIC33FJ256GP710", 0x4042U, 64U}, {"dsPIC30F4013", 0x4041U, 32U}}) {
        Rig rig(on_chip(chip, {{"FOSFPR", "FRC"}, {"WDT", "WDT_OFF"}}));
        operate(rig, erase, 0x4000);
        operate(rig, 0x4001, 0x4000 + 2 * length, std::vector<std::uint32_t>(length, 0x123456));
        EXPECT_EQ(rig.program_memory().read(0x4000 + 2 * length), 0x123456U) << chip;
        EXPECT_EQ(rig.program_memory().read(0x4000), 0xFFFFFFU);
        EXPECT_THAT(rig.findings.codes(), IsEmpty());
    }
}

TEST(Flash, AWriteThatNeedsABitToRiseIsReported) {
    Rig rig;
    for (const std::uint32_t word : {0xFFFF5AU, 0xFF0FFFU, 0xFF0F50U}) {
        operate(rig, 0x4003, 0x4000, word);
    }
    EXPECT_THAT(rig.findings.codes(), IsEmpty()) << "filling a blank byte and clearing bits need no erase";
    operate(rig, 0x4003, 0x4000, 0xFF3C33);
    EXPECT_EQ(rig.program_memory().read(0x4000), 0xFF0C10U);
    ASSERT_THAT(rig.findings.codes(), ElementsAre("lost-data"));
    EXPECT_THAT(rig.findings.entries[0].message, HasSubstr("0x004000 becomes 0xFF0C10, not 0xFF3C33"));
}

TEST(Flash, ASecondWriteOfADoubleWordIsReported) {
    Rig rig(on_chip("dsPIC33EP128GP502"));
    operate(rig, 0x4001, 0x4008, std::array{1U, 2U}, true);
    EXPECT_THAT(rig.findings.codes(), IsEmpty());
    operate(rig, 0x4001, 0x4008, std::array{1U, 4U}, true);
    ASSERT_THAT(rig.findings.codes(), ElementsAre("lost-data"));
    EXPECT_THAT(rig.findings.entries[0].message, HasSubstr("0x00400A"));
}

TEST(DataEeprom, NeedsAnEraseBetweenTwoWrites) {
    for (const bool erases : {false, true}) {
        Rig rig(on_chip("dsPIC30F4013", {{"FOSFPR", "FRC"}, {"WDT", "WDT_OFF"}}));
        operate(rig, 0x4004, 0x7FFC20, 0x0F5A);
        if (erases) {
            operate(rig, 0x4044, 0x7FFC20);
        }
        operate(rig, 0x4004, 0x7FFC20, 0x3C33);
        EXPECT_EQ(rig.program_memory().read(0x7FFC20), erases ? 0x3C33U : 0x0C12U);
        EXPECT_EQ(rig.findings.entries.size(), erases ? 0U : 1U);
    }
}

TEST(Flash, AnEraseSaysWhatElseItTakes) {
    struct Case {
        std::uint32_t address;
        std::string taken;
        Severity severity;
    };
    for (const auto& [address, taken, severity] :
         std::vector<Case>{{0xA800, "configuration words", Severity::Warning},
                           {0x1100, "the code at 0x001002", Severity::Warning},
                           {0x1000, "the code at 0x001002", Severity::Note},
                           {0x0300, "reset vector", Severity::Warning},
                           {0x2100, "the constant at 0x002000", Severity::Note},
                           {0x20000, "no flash at 0x020000", Severity::Warning},
                           {0x2000, "", {}},
                           {0x3100, "", {}}}) {
        SCOPED_TRACE(address);
        Rig rig(on_chip("PIC24FJ64GA002"));
        rig.program_memory().load(0x1002, 0x060000);  // RETURN
        rig.program_memory().load(0x2000, 0x001234);
        operate(rig, 0x4042, address);
        ASSERT_EQ(rig.findings.entries.size(), taken.empty() ? 0U : 1U);
        for (const RecordedFindings::Entry& entry : rig.findings.entries) {
            EXPECT_THAT(entry.message, HasSubstr(taken));
            EXPECT_EQ(entry.severity, severity);
        }
    }
}

}  // namespace
}  // namespace boardless::test
