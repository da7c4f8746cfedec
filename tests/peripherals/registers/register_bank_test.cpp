#include "peripherals/registers/register_bank.hpp"

#include <gmock/gmock.h>

#include "tests/peripherals/core/part_bench.hpp"

namespace boardless::test {
namespace {

using testing::ElementsAre;

const RegisterInfo kSensorRegisters[]{
    {"CONFIG", 0x01, 0x02, {{"ON", 0}, {"RATE", 1, 2}, {"FIFO", 3}, {"READY", 7}}},
    {"DATA", 0x04},
};

struct Sensor : Part {
    Sensor(const sc_core::sc_module_name& name, const Bench& bench, const PartSetup& setup) : Part(name, bench, setup) {
        registers.named("DATA").on_read = [this](RegisterAccess& access) {
            access.value = 42;
            ready.set(0);
        };
        registers.declare_unmodelled(config.field("ON"), {{"the FIFO", {config.field("FIFO")}}});
    }

    RegisterBank registers{*this, kSensorRegisters};
    Register& config = registers.named("CONFIG");
    Field ready = config.status("READY");
};

struct RegisterBankTest : testing::Test, PartBench {
    RegisterBankTest() : PartBench({.name = "sensor", .construct = constructor_of<Sensor>()}, {}) {}

    Sensor& sensor = static_cast<Sensor&>(*part);
    RegisterBank& registers = sensor.registers;
};

TEST_F(RegisterBankTest, KeepsOnlyWritableFieldsAndCallsHandlers) {
    EXPECT_EQ(registers.read(0x01, 0), 0x02);
    registers.write(0x01, 0xF5, 0);
    EXPECT_EQ(registers.read(0x01, 0), 0x05);
    sensor.ready.set(1);
    EXPECT_EQ(registers.read(0x01, 0), 0x85);
    EXPECT_EQ(registers.read(0x04, 0), 42);
    EXPECT_EQ(registers.read(0x01, 0), 0x05);
    registers.reset();
    EXPECT_EQ(registers.read(0x01, 0), 0x02);
    EXPECT_THAT(subjects(), testing::IsEmpty());
}

TEST_F(RegisterBankTest, ReportsAFieldWithNoModelAndAnAddressWithNoRegister) {
    registers.write(0x01, 0x08, 0);
    EXPECT_THAT(subjects(), testing::IsEmpty());
    registers.write(0x01, 0x09, 0);
    EXPECT_EQ(registers.read(0x02, 0), 0);
    registers.write(0xFF, 1, 0);
    EXPECT_THAT(subjects(), ElementsAre("unmodelled-register the FIFO", "lost-data part", "lost-data part"));
}

}  // namespace
}  // namespace boardless::test
