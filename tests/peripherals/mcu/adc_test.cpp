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

}  // namespace
}  // namespace boardless::test
