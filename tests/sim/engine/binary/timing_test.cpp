// The cycles are those of the Programmer's Reference Manual and the data sheets.

#include <gtest/gtest.h>

#include "tests/sim/engine/binary/assembly_run.hpp"

namespace boardless::test {
namespace {

const std::string kFunctions = "empty: nop; return; reads_stack: mov [w15-6], w0; return";

TEST(Timing, BranchesCallsAndSkips) {
    EXPECT_EQ(cycles_of("", "bra z, out; out: nop"), 1U + 1);
    EXPECT_EQ(cycles_of("", "bra nz, out; out: nop"), 2U + 1);
    EXPECT_EQ(cycles_of("", "call empty", kFunctions), 2U + 1 + 3);
    EXPECT_EQ(cycles_of("clr w0", "btss w0, #0; nop"), 2U);
    EXPECT_EQ(cycles_of("clr w0", "btsc w0, #0; nop"), 2U);
    EXPECT_EQ(cycles_of("clr w0", "btsc w0, #0; goto 0"), 3U);
}

TEST(Timing, LoopsAndLongInstructions) {
    EXPECT_EQ(cycles_of("mov #3, w2", "repeat #17; div.u w2, w2"), 19U);
    EXPECT_EQ(cycles_of("", "repeat #9999; nop"), 10001U);
    EXPECT_EQ(cycles_of("", "do #4, last; nop; last: nop"), 2U + 5 * 2);
    EXPECT_EQ(cycles_of("mov #0x200, w1", "push.d w2; tblrdl [w1], w0"), 4U);
}

TEST(Timing, APointerThatWasJustWrittenStalls) {
    EXPECT_EQ(cycles_of("", "mov #0x800, w1; mov [w1], w0"), 3U);
    EXPECT_EQ(cycles_of("", "mov #0x800, w1; mov w0, [w1]"), 2U);
    EXPECT_EQ(cycles_of("mov #0x800, w1", "mov w0, [w1++]; mov [w1], w0"), 3U);
    EXPECT_EQ(cycles_of("mov #0x800, w1", "mov [w1++], w0; mov [w1], w0"), 2U);
    EXPECT_EQ(cycles_of("", "rcall reads_stack", kFunctions), 2U + 1 + 1 + 3);
}

TEST(Timing, FlashThroughTheWindowIsSlower) {
    const std::string window = "bset CORCON, #2; mov #0x8200, w1; mov #0x800, w2";
    EXPECT_EQ(cycles_of(window, "mov [w1], w0"), 2U);
    EXPECT_EQ(cycles_of(window, "mov.d [w1], w4"), 3U);
    EXPECT_EQ(cycles_of(window, "add w0, [w1], w0"), 3U);
    EXPECT_EQ(cycles_of(window, "repeat #9; mov [w1++], [w2++]"), 1U + 10 + 2 + 2);
}

TEST(Timing, TheEnhancedCoreHasItsOwn) {
    const Device& chip = enhanced_chip();
    // DS70000157G 3.2.1, note 3: a bit operation waits for a peripheral's register as a read does.
    EXPECT_EQ(cycles_of("", "bset LATB, #1", "", chip), 2U);
    EXPECT_EQ(cycles_of("", "bclr CORCON, #0", "", chip), 1U);
    EXPECT_EQ(cycles_of("", "rcall empty", kFunctions, chip), 4U + 1 + 6);
    EXPECT_EQ(cycles_of("", "cpbeq w0, w0, out; nop; nop; out: nop", "", chip), 5U + 1);
    EXPECT_EQ(cycles_of("", "mov PR1, w0; mov SPLIM, w0", "", chip), 2U + 1);
    EXPECT_EQ(cycles_of("movpag #0x200, DSRPAG; mov #0x8200, w1", "mov [w1], w0", "", chip), 5U);
}

}  // namespace
}  // namespace boardless::test
