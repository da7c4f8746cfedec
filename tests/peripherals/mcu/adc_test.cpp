#include "tests/peripherals/mcu/rig.hpp"

namespace boardless::test {
namespace {

/// Gives input n a voltage that converts to 10 n + 5 in ten bits.
void number_the_inputs(Rig& rig) {
    for (int input = 0; input < 32; ++input) {
        rig.set_volts("AN" + std::to_string(input), (10 * input + 5.5) * 3.3 / 1024);
    }
}

std::vector<unsigned> inputs_converted(Rig& rig, int count) {
    std::vector<unsigned> inputs;
    while (std::ssize(inputs) < count && rig.wait_for("IFS0.AD1IF") != kNever) {
        inputs.push_back(rig.read("ADC1BUF0") / 10);
        rig.write("IFS0.AD1IF", 0);
    }
    return inputs;
}

TEST(Adc, HoldsTheVoltageOfTheEndOfSamplingAndTakesTwelveTad) {
    Rig rig;
    rig.write({{"AD1CHS0", 17}, {"AD1CON3", 2}, {"AD1CON1", 0x8000}, {"AD1CON1.SAMP", 1}});
    EXPECT_THAT(rig.why_frozen("AD1CON1.DONE"), HasSubstr("clears AD1CON1bits.SAMP"));
    rig.at(50).set_volts("AN17", 1.0);
    rig.at(100).write("AD1CON1.SAMP", 0);
    rig.at(101).set_volts("AN17", 3.0);
    EXPECT_EQ(rig.wait_for("AD1CON1.DONE"), 136);
    EXPECT_EQ(rig.read("ADC1BUF0"), 310);
    EXPECT_EQ(rig.read("IFS0.AD1IF"), 1);
}

TEST(Adc, GivesEachFormat) {
    struct Case {
        unsigned control;
        double volts;
        unsigned result;
    };
    for (const auto& [control, volts, result] : std::vector<Case>{{0x000, 3.3, 1023},
                                                                  {0x100, 0.0, 0xFE00},
                                                                  {0x200, 1.0, 310 << 6},
                                                                  {0x300, 1.0, 0xCD80},
                                                                  {0x400, 1.0, 1241},
                                                                  {0x700, 3.3, 0x7FF0}}) {
        Rig rig;
        rig.set_volts("AN0", volts);
        rig.write({{"AD2CON3", 0x0501}, {"AD2CON1", 0x80E2 | control}});
        EXPECT_EQ(rig.wait_for("IFS1.AD2IF"), 2 * (5 + (control >= 0x400 ? 14 : 12)));
        EXPECT_EQ(rig.read("ADC2BUF0"), result) << control;
    }
}

TEST(Adc, UsesItsReferencesAndSeesGroundOnADigitalPin) {
    Rig rig;
    rig.set_volts("AN0", 1.5);
    rig.set_volts("VREF-", 1.0);
    rig.set_volts("VREF+", 3.0);
    rig.write({{"AD1CON2", 0x6000}, {"AD1CON3", 0x8200}, {"AD1CON1", 0x80E4}});
    EXPECT_EQ(rig.wait_for("AD1CON1.DONE"), 35);  // 14 Tad of 250 ns.
    EXPECT_EQ(rig.read("ADC1BUF0"), 256);
    rig.write("AD1PCFGL", 1);
    EXPECT_EQ(rig.at(100).read("ADC1BUF0"), 0);
}

TEST(Adc, StepsThroughScansAlternatesAndChannels) {
    using Writes = std::vector<std::pair<std::string, unsigned>>;
    const std::vector<std::pair<Writes, std::vector<unsigned>>> cases{
        {{{"AD1CSSL", 0x0024}, {"AD1CSSH", 0x0002}, {"AD1CON2", 0x0408}}, {2, 5, 17, 2, 5}},
        {{{"AD1CSSL", 0x00F0}, {"AD1CON2", 0x0404}}, {4, 5, 4, 5, 4}},
        {{{"AD1CHS0", 0x0907}, {"AD1CON2", 0x0005}}, {7, 9, 7, 9, 7}},
        {{{"AD1CHS0", 8}, {"AD1CHS123", 1}, {"AD1CON2", 0x0200}}, {8, 3, 4, 5, 8}},
        {{{"AD1CHS0", 8}, {"AD1CON2", 0x0100}, {"AD1CON1.SIMSAM", 1}}, {8, 0, 8, 0, 8}},
    };
    for (const auto& [writes, inputs] : cases) {
        Rig rig;
        number_the_inputs(rig);
        rig.write({{"AD1CON3", 0x0200}, {"AD1CON1", 0x00E4}});
        rig.write(writes);
        rig.write("AD1CON1.ADON", 1);
        EXPECT_EQ(inputs_converted(rig, 5), inputs);
    }
}

TEST(Adc, IsTriggeredByItsTimerEvenWhileThatFlagIsSet) {
    Rig rig;
    rig.write({{"PR3", 99}, {"AD1CON1", 0x8044}});
    EXPECT_THAT(rig.why_frozen("IFS0.AD1IF"), HasSubstr("Timer3 is off"));
    rig.write("T3CON", 0x8000);
    for (const Cycle cycle : {112, 212, 312}) {
        EXPECT_EQ(rig.wait_for("IFS0.AD1IF"), cycle);
        rig.write("IFS0.AD1IF", 0);
    }
}

TEST(Adc, IsTriggeredByInt0) {
    Rig rig;
    rig.write("AD1CON1", 0x8024);
    rig.at(40).drive("INT0", true);
    EXPECT_EQ(rig.wait_for("AD1CON1.DONE"), 52);
}

TEST(Adc, WithoutDmaIsDoneAfterTheWholeScan) {
    Rig rig(on_chip("dsPIC33FJ32MC204"));
    rig.set_volts("AN1", 1.0);
    rig.write({{"AD1CSSL", 3}, {"AD1CON2", 0x0404}, {"AD1CON3", 0x0200}, {"AD1CON1", 0x80E4}});
    EXPECT_EQ(rig.wait_for("AD1CON1.DONE"), 2 * (2 + 12));
    EXPECT_EQ(rig.read("ADC1BUF1"), 310);
    EXPECT_THAT(rig.findings.codes(), IsEmpty());
}

TEST(Adc, ChecksItsClockAndItsSamplingTime) {
    // A cycle is 100 ns. Ten bits need a Tad of 65 ns and 2 of them to sample, and twelve bits 117.6 ns and 3.
    for (const auto& [control1, control3, advice] : {std::tuple{0x80E2U, 0x0200U, ""},
                                                     {0x84E2U, 0x0301U, ""},
                                                     {0x84E2U, 0x8300U, ""},
                                                     {0x84E2U, 0x0300U, "set AD1CON3bits.ADCS to 1 or more"},
                                                     {0x84E2U, 0x0201U, "raise AD1CON3bits.SAMC"},
                                                     {0x80E2U, 0x0100U, "raise AD1CON3bits.SAMC"}}) {
        Rig rig;
        rig.write({{"AD1CON3", control3}, {"AD1CON1", control1}});
        ASSERT_EQ(rig.findings.entries.size(), std::string_view(advice).empty() ? 0U : 1U)
            << control1 << " " << control3;
        for (const RecordedFindings::Entry& entry : rig.findings.entries) {
            EXPECT_THAT(entry.message, HasSubstr(advice));
        }
    }
}

TEST(Adc, NotesSamplingThatTheFirmwareEndsTooSoon) {
    for (const Cycle cycles : {19, 20}) {
        Rig rig;
        rig.write({{"AD1CON3", 9}, {"AD1CON1", 0x8002}});
        rig.after(cycles).write("AD1CON1.SAMP", 0);
        EXPECT_EQ(rig.findings.entries.size(), cycles < 20 ? 1U : 0U);
    }
}

TEST(Adc, NotesAWaitOnADoneThatIsLeftOver) {
    for (const bool clears : {false, true}) {
        Rig rig;
        rig.write({{"AD1CON3", 0x0200}, {"AD1CON1", 0x80E2}});
        const Cycle first = rig.wait_for("AD1CON1.DONE");
        rig.write({{"AD1CON1.DONE", clears ? 0 : 1}, {"AD1CON1.SAMP", 1}});
        EXPECT_EQ(rig.wait_for("AD1CON1.DONE") - first, clears ? 14U : 0U);
        EXPECT_EQ(rig.findings.entries.size(), clears ? 0U : 1U);
    }
}

TEST(Adc, GivesAVoltageOnAStepThatStepsCode) {
    Rig rig;
    rig.set_volts("AN0", 0.75 * 3.3);
    rig.write({{"AD1CON3", 0x0200}, {"AD1CON1", 0x80E2}});
    rig.wait_for("AD1CON1.DONE");
    EXPECT_EQ(rig.read("ADC1BUF0"), 768);
}

}  // namespace
}  // namespace boardless::test
