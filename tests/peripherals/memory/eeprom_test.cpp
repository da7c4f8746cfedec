// Microchip's 24LC256, DS20001203.

#include <gmock/gmock.h>
#include "peripherals/memory/eeprom_24xx.hpp"
#include "tests/peripherals/core/i2c_master.hpp"

namespace boardless::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct EepromBench : PartBench {
    I2cMaster bus{*this};

    explicit EepromBench(const Settings& settings = {}) : PartBench(eeprom_24xx_type(), kI2cPins, settings) {}

    std::vector<int> read(int device, const std::vector<int>& address, int count) {
        wait(5 * kMillisecond);
        bus.start();
        bus.send({device << 1});
        bus.send(address);
        bus.start();
        bus.send({device << 1 | 1});
        std::vector<int> bytes;
        while (std::ssize(bytes) < count) {
            bytes.push_back(bus.receive(std::ssize(bytes) == count - 1));
        }
        bus.stop();
        return bytes;
    }
};

TEST(Eeprom24xx, StoresAWriteAndAnswersNobodyForFiveMilliseconds) {
    EepromBench eeprom;
    EXPECT_TRUE(eeprom.bus.write(0x50, {0x12, 0x34, 7, 8}));
    eeprom.wait(4800 * kMicrosecond);
    EXPECT_FALSE(eeprom.bus.write(0x50, {}));
    eeprom.wait(200 * kMicrosecond);
    EXPECT_TRUE(eeprom.bus.write(0x50, {}));
    eeprom.power_cycle();
    EXPECT_THAT(eeprom.read(0x50, {0x12, 0x33}, 4), ElementsAre(0xFF, 7, 8, 0xFF));
    EXPECT_THAT(eeprom.subjects(), IsEmpty());
}

TEST(Eeprom24xx, AWriteWrapsInItsPageAndAReadInTheWholeChip) {
    EepromBench eeprom;
    eeprom.bus.write(0x50, {0x00, 0x3F, 1, 2});
    EXPECT_THAT(eeprom.findings.codes(), ElementsAre("lost-data"));
    EXPECT_THAT(eeprom.read(0x50, {0x00, 0x3F}, 2), ElementsAre(1, 0xFF));
    EXPECT_THAT(eeprom.read(0x50, {0x7F, 0xFF}, 2), ElementsAre(0xFF, 2));
}

TEST(Eeprom24xx, OnlyAStopStoresAWrite) {
    EepromBench eeprom;
    eeprom.bus.start();
    eeprom.bus.send({0xA0, 0, 0, 9});
    EXPECT_THAT(eeprom.read(0x50, {0, 0}, 1), ElementsAre(0xFF));
    ASSERT_THAT(eeprom.findings.codes(), ElementsAre("lost-data"));
    EXPECT_THAT(eeprom.findings.entries[0].message, HasSubstr("stop"));
}

TEST(Eeprom24xx, A24lc16TakesItsBlockFromTheDeviceAddress) {
    EepromBench eeprom({{"bytes", std::int64_t{2048}}, {"page", std::int64_t{16}}});
    EXPECT_TRUE(eeprom.bus.write(0x53, {0x10, 42}));
    EXPECT_EQ(eeprom.part->storage()[0x310], 42);
    EXPECT_THAT(eeprom.read(0x53, {0x10}, 1), ElementsAre(42));
    EXPECT_FALSE(eeprom.bus.write(0x58, {}));
}

}  // namespace
}  // namespace boardless::test
