// Pins on the chips that can move them. The PIC24FJ64GA002 follows DS39881E, section 10.4.

#include "tests/peripherals/mcu/rig.hpp"

namespace boardless::test {
namespace {

TEST(PinRemapping, AnOutputGoesToThePinThatNamesIt) {
    Rig rig(on_chip("PIC24FJ64GA002"));
    rig.write({{"RPOR2.RP5R", 3}, {"U1MODE", 0x8000}, {"U1STA", 0x0400}});
    EXPECT_EQ(rig.level("RB5"), '1');
    rig.write({{"RPOR2.RP5R", 0}, {"RPOR3.RP7R", 3}});
    EXPECT_EQ(rig.level("RB5"), 'z');
    const Edges& edges = rig.watch("RB7");
    rig.write("U1TXREG", 0x55);
    rig.after(1000).settle();
    EXPECT_EQ(edges.size(), 10U);
    EXPECT_THAT(rig.findings.codes(), IsEmpty());
}

TEST(PinRemapping, AnInputComesFromThePinThatItNames) {
    Rig rig(on_chip("PIC24FJ64GA002"));
    rig.drive("RB6", false);
    rig.drive("RB7", false);
    rig.write("RPINR0.INT1R", 6);
    rig.after(5).drive("RB7", true);
    EXPECT_EQ(rig.after(5).read("IFS1.INT1IF"), 0U);
    rig.drive("RB6", true);
    EXPECT_EQ(rig.after(5).read("IFS1.INT1IF"), 1U);
}

TEST(PinRemapping, TheLockHoldsAndOpensAgainOnlyWithoutIol1way) {
    for (const bool is_one_way : {false, true}) {
        Rig rig(on_chip("PIC24FJ64GA002", {{"IOL1WAY", is_one_way ? "ON" : "OFF"}}));
        rig.unlock_and_write(false, 0x40);
        rig.write("RPOR2.RP5R", 3);
        EXPECT_EQ(rig.read("RPOR2"), 0U);
        ASSERT_THAT(rig.findings.codes(), ElementsAre("lost-data"));
        EXPECT_THAT(rig.findings.entries[0].message, HasSubstr("IOLOCK"));
        rig.unlock_and_write(false, 0);
        rig.write("RPOR2.RP5R", 3);
        EXPECT_EQ(rig.read("RPOR2.RP5R"), is_one_way ? 0U : 3U);
    }
}

TEST(PinRemapping, ASignalThatHasNoPinIsExplained) {
    Rig rig(on_chip("PIC24FJ64GA002"));
    rig.write({{"SPI1CON1", 0x013B}, {"SPI1STAT", 0x8000}, {"SPI1BUF", 1}});
    rig.wait_for("SPI1STAT.SPIRBF");
    ASSERT_THAT(rig.findings.codes(), testing::Contains("unrouted-signal"));
    EXPECT_THAT(rig.findings.entries[0].message, HasSubstr("RPnR"));
}

TEST(AnalogSelect, APinReadsZeroUntilItsBitMakesItDigital) {
    for (const auto& [chip, select, digital] : {std::tuple{"dsPIC33EP128GP502", "ANSELB", 0U},
                                                {"PIC24FJ256GA705", "ANSB", 0U},
                                                {"PIC24FJ64GA002", "AD1PCFG", 0xFFFFU}}) {
        Rig rig(on_chip(chip));
        rig.drive("RB2", true);
        EXPECT_EQ(rig.read("PORTB") & 4, 0U) << chip;
        rig.write(select, digital);
        EXPECT_EQ(rig.read("PORTB") & 4, 4U) << chip;
    }
}

TEST(ChangeNotificationByPort, PullsBothWaysAndFlagsAChange) {
    Rig rig(on_chip("dsPIC33EP128GP502"));
    rig.write({{"CNPUB", 0x0400}, {"CNPDB", 0x0800}, {"CNENB", 0x0400}});
    EXPECT_EQ(rig.read("PORTB") & 0x0C00, 0x0400U);
    rig.after(5).drive("RB11", true);
    EXPECT_EQ(rig.after(5).read("IFS1.CNIF"), 0U);
    rig.drive("RB10", false);
    EXPECT_EQ(rig.after(5).read("IFS1.CNIF"), 1U);
}

TEST(InterruptOnChange, FlagsOnlyTheChosenEdgeOfItsPin) {
    Rig rig(on_chip("PIC24FJ256GA705"));
    rig.drive("RB7", false);
    rig.write({{"PADCON.IOCON", 1}, {"IOCNB", 0x0080}});
    rig.after(5).drive("RB7", true);
    EXPECT_EQ(rig.after(5).read("IOCFB"), 0U);
    rig.drive("RB7", false);
    EXPECT_EQ(rig.after(5).read("IOCFB"), 0x0080U);
    EXPECT_EQ(rig.read("IOCSTAT"), 2U);
    EXPECT_EQ(rig.read("IFS1.IOCIF"), 1U);
}

TEST(NewerPic24Tables, HaveWhatTheLinkerScriptsList) {
    for (const char* chip : {"PIC24FJ256GA705", "PIC24FJ1024GB610"}) {
        const Device& device = *find_device(chip);
        for (const auto& [name, address] : {std::pair{"REFOTRIML", 0x016C}, {"RPINR5", 0x079A}, {"AD1CHITH", 0x0756}}) {
            ASSERT_NE(device.find_register(name), nullptr) << chip << " " << name;
            EXPECT_EQ(device.find_register(name)->address, address);
        }
        for (const auto& [slot, handler] : {std::pair{2, "_NVMError"}, {6, "_GeneralError"}}) {
            ASSERT_NE(device.find_vector(slot - 8), nullptr) << chip << " " << handler;
            EXPECT_EQ(device.find_vector(slot - 8)->handler, handler);
        }
    }
}

}  // namespace
}  // namespace boardless::test
