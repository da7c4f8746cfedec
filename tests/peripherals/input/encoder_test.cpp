#include "peripherals/input/encoder.hpp"

#include <gmock/gmock.h>

#include "tests/peripherals/core/part_bench.hpp"

namespace boardless::test {
namespace {

TEST(Encoder, MakesFourEdgesForEachDetentInTurn) {
    PartBench knob(encoder_type(), {{"a", {"RB0"}}, {"b", {"RB1"}}, {"switch", {"RB2"}}});
    for (const char* direction : {"clockwise", "counterclockwise", "counterclockwise"}) {
        knob.control(direction, 1);
        knob.control(direction, 0);
    }
    std::string levels;
    knob.wait(kMillisecond);
    for (int edge = 0; edge < 13; ++edge) {
        levels += std::to_string(knob.get("a")) + std::to_string(knob.get("b")) + " ";
        knob.wait(5 * kMillisecond);
    }
    EXPECT_EQ(levels, "01 00 10 11 10 00 01 11 10 00 01 11 11 ");
    EXPECT_EQ(knob.part->readouts(knob.now).front().value, -1);
    EXPECT_EQ(knob.get("switch"), 1);
    knob.control("pressed", 1);
    EXPECT_EQ(knob.get("switch"), 0);
}

}  // namespace
}  // namespace boardless::test
