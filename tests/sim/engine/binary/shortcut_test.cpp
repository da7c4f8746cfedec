// The fast path and the skipping of loops must give what the interpreter gives when it runs every instruction.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>

#include "sim/engine/binary/isa/instruction.hpp"
#include "tests/harness/pieces.hpp"
#include "tests/sim/engine/binary/assembly_run.hpp"

namespace boardless::test {
namespace {

void expect_same_both_ways(const FlashImage& words, Time duration, const Device& device = classic_chip()) {
    const auto outcome = [&](bool shortcuts, Probes probes) {
        AssemblyRun run({.words = words, .program = {.files = {"test.hex"}}}, {&device, shortcuts, probes});
        std::span<std::uint8_t> memory = run.run(duration).cpu().memory();
        // The cells of the fast path lie among the registers.
        std::fill(&memory[0x20], &memory[device.memory.ram_start], 0);
        const std::size_t digest = std::hash<std::string>()({memory.begin(), memory.end()});
        std::vector<std::string> diagnostics;
        for (const Diagnostic& each : run.diagnostics()) {
            diagnostics.push_back(fmt::format("{:#x} at {} ps, {} times: {}", each.place.address.value_or(0), each.time,
                                              each.count, each.message));
        }
        std::vector<std::tuple<std::uint32_t, std::uint64_t, Cycle>> costs;
        for (const InstructionCost& cost : run.cpu().instruction_costs()) {
            costs.emplace_back(cost.address, cost.count, cost.cycles);
        }
        return std::pair(std::tuple(run.cpu().cycle(), run.cpu().state(), digest, run.w(0), diagnostics), costs);
    };
    const auto plain = outcome(false, Probes::Lines);
    EXPECT_EQ(outcome(true, Probes::None).first, plain.first);
    EXPECT_EQ(outcome(true, Probes::Lines), plain);
}

// A handler that several vectors share would count as the default one.
const std::string kTrapsGoOn = "_AddressError: nop; _StackError: nop; _MathError: clr INTCON1; retfie";

TEST(Shortcuts, RandomArithmeticInALoop) {
    std::mt19937 random(1);
    for (int round = 0; round < 60; ++round) {
        SCOPED_TRACE(round);
        const Device& device = round % 4 == 0 ? enhanced_chip() : classic_chip();
        std::string text = "mov #0x7000, w15; bset CORCON, #2; top: mov SR, w0; xor 0x1FFE; rlnc 0x1FFE;";
        for (int piece = 0; piece < 40; ++piece) {
            const std::uint32_t word = random() & 0xFFFFFFU;
            const isa::Instruction instruction = isa::decode({0, word}, device.core);
            if (instruction.operation <= isa::Operation::IfLess ||
                (instruction.operation >= isa::Operation::Nop && instruction.operation <= isa::Operation::Multiply)) {
                const unsigned base = random() % 4 == 0 ? 0x8200 : 0x1000;
                text += fmt::format(
                    "mov #{}, w{}; mov #0x2000, w{}; .pword {}; nop; mov #0x7000, w15; mov SR, w0; add 0x1FFC;",
                    base + random() % 64 * 2, instruction.source.w % 15, instruction.destination.w % 15,
                    instruction.has(isa::kBranches) ? 0 : word);
            } else {
                --piece;
            }
        }
        expect_same_both_ways(assemble(text + "bra top;" + kTrapsGoOn, device), kMillisecond, device);
    }
}

TEST(Shortcuts, RandomWordsNeitherCrashNorHang) {
    std::mt19937 random(2);
    for (int round = 0; round < 60; ++round) {
        SCOPED_TRACE(round);
        const Device& device = round % 3 == 0 ? enhanced_chip() : classic_chip();
        std::string text =
            "bra start; _AddressError: nop; _StackError: nop; _MathError: clr INTCON1; clr CORCON; mov #0x4000, w15;"
            "inc2 0x1FFE; mov 0x1FFE, w0;"
            "and #0x1FE, w0; mov #start, w1; add w0, w1, w0; goto w0; start: mov #0x4000, w15;";
        for (int count = 0; count < 300;) {
            const std::uint32_t word = random() & (random() % 2 == 0 ? 0xFFFFFFU : 0xFF007FU);
            if (isa::decode({0, word}, device.core).operation != isa::Operation::Illegal) {
                text += fmt::format(".pword {};", word);
                ++count;
            }
        }
        expect_same_both_ways(assemble(text + "bra start", device), 2 * kMillisecond, device);
    }
}

// The chip raises many of these warnings between two instructions, from an alarm.
TEST(Shortcuts, RandomRegisterWritesWarnAtTheSamePlaces) {
    const std::vector<std::string> registers = split(
        "I2C1CON I2C1CON I2C1BRG I2C1TRN TRISG LATG SPI1STAT SPI1CON1 SPI1BUF "
        "U1MODE U1STA U1BRG U1TXREG AD1CON1 AD1CON3 T2CON PR2 OC1CON OC1R IC1CON TRISD LATD",
        " ");
    std::mt19937 random(3);
    for (int round = 0; round < 40; ++round) {
        SCOPED_TRACE(round);
        std::string text = "top: ";
        for (int write = 0; write < 30; ++write) {
            const std::string& name = registers[random() % registers.size()];
            const bool is_period = name.ends_with("BRG") || name == "PR2";
            text += fmt::format("mov #{}, w0; mov w0, {};", is_period ? random() % 8 : (random() & 0x7FFFU) | 0x8000U,
                                name);
            for (unsigned filler = random() % 12; filler > 0; --filler) {
                text += "inc w1, w1;";
            }
        }
        expect_same_both_ways(assemble(text + "bra top", classic_chip()), kMillisecond);
    }
}

TEST(Shortcuts, RegistersTablesAndFiltersUnderAnInterrupt) {
    const std::vector<std::string> pieces = split(
        "bset LATD, #3|bclr LATD, #3|btg LATD, #9|mov PORTD, w2|mov w3, LATD|mov TMR1, w3|add w2, w3, w3|"
        "btss PORTD, #3; inc w2, w2|btsc IFS0, #3; inc w3, w3|mov.b wreg, LATD|inc PR2|"
        "mov #0x200, w1; tblrdl [w1++], w2; tblrdh.b [w1], w3|"
        "mov #0x1000, w8; mov #0x5000, w10; repeat #20; mac w4*w5, a, [w8]+=2, w4, [w10]+=2, w5; sac a, w2|"
        "mov #0x8001, w4; mpy w4*w4, b; add a; sac a, w3|mov w3, 0x1002",
        "|");
    std::mt19937 random(4);
    for (int round = 0; round < 30; ++round) {
        SCOPED_TRACE(round);
        const auto some = [&] {
            std::string text;
            for (int piece = 0; piece < 5; ++piece) {
                text += pieces[random() % pieces.size()] + ";";
            }
            return text;
        };
        const std::string text = fmt::format(
            "mov #0x4000, w15; clr TRISD; mov #{}, w0; mov w0, PR1; bset IEC0, #3; bset T1CON, #15; top: {}"
            "do #2, outer; {} do #3, inner; {} inner: add w2, w6, w6; nop; nop; outer: {}; bra top;"
            "_T1Interrupt: bclr IFS0, #3; add w6, w7, w7; retfie",
            40 + random() % 200, some(), some(), some(), round % 2 == 0 ? "btg LATD, #1" : "inc 0x1FFE");
        expect_same_both_ways(assemble(text, classic_chip()), 2 * kMillisecond);
    }
}

TEST(Shortcuts, FiltersGoRoundTheirRingsAndOffTheEndOfRam) {
    std::mt19937 random(5);
    const auto any = [&](const std::vector<std::string>& choices) { return choices[random() % choices.size()]; };
    for (int round = 0; round < 60; ++round) {
        SCOPED_TRACE(round);
        const std::vector<std::string> steps{"+=2", "+=2", "+=6", "-=2", "-=4", ""};
        const std::string text = fmt::format(
            "mov #0x4000, w15; mov #{}, w0; mov w0, PR1; bset IEC0, #3; bset T1CON, #15;"
            "mov #0x1000, w0; mov w0, XMODSRT; mov #0x1023, w0; mov w0, XMODEND;"
            "mov #0x5000, w0; mov w0, YMODSRT; mov #0x5017, w0; mov w0, YMODEND;"
            "mov #{}, w0; mov w0, MODCON; mov #{}, w0; mov w0, CORCON;"
            "top: mov #{}, w8; mov #{}, w10; repeat #{}; {} w4*w5, a, [w8]{}, w4, [w10]{}, {};"
            "mov ACCAL, w0; add 0x1FFE; mov ACCAU, w0; add 0x1FFC; mov w8, 0x1FFA; mov w10, 0x1FF8; bra top;"
            "_T1Interrupt: bclr IFS0, #3; add w8, w7, w7; add w10, w7, w7; add w4, w7, w7; retfie;",
            40 + random() % 200, any({"0", "0x80F8", "0x40AF", "0xC0A8"}), any({"0", "0x80", "0x90", "0x1001"}),
            any({"0x1000", "0x1010", "0x1040", "0x0810"}), any({"0x5000", "0x5016", "0x4FF0", "0x7FE0"}),
            3 + random() % 60, any({"mac", "msc", "mpy"}), any(steps), any(steps), any({"w5", "w4"}));
        expect_same_both_ways(assemble(text + kTrapsGoOn, classic_chip()), kMillisecond / 2);
    }
}

TEST(Shortcuts, RunningOffTheEndOfTheCodeWarnsAlike) {
    for (const char* last : {"bra nz, top", "bra nz, top; btss w1, #0; nop", "bra nz, top; repeat #2; inc w2, w2"}) {
        const std::string text = std::string("mov #9, w1; top: dec w1, w1;") + last;
        expect_same_both_ways(assemble(text, classic_chip()), 100 * kMicrosecond);
        EXPECT_EQ(AssemblyRun(text).run(100 * kMicrosecond).codes(), std::vector<std::string>{"address-error"});
    }
}

TEST(Shortcuts, LoopsThatWaitOrCount) {
    const std::string start =
        "mov #0xA00, w15; mov #4999, w0; mov w0, PR1; bset T1CON, #15; clr 0x900; clr 0x902; mov #0x904, w14;";
    const std::string handler =
        "; bra top; _T1Interrupt: bclr IFS0, #3; inc 0x900; push w0; mov SR, w0; add 0x906; mov w1, w0; add 0x906; pop "
        "w0; retfie";
    for (const std::string loop : {
             "top: mov #40000, w1; down: dec w1, w1; bra nz, down; inc 0x902",
             "top: clr [w14]; up: mov [w14], w1; add #3, w1; mov w1, [w14]; mov #30000, w2; cp w1, w2; bra le, up; inc "
             "0x902",
             "top: mov #0x1234, w1; mov #1, w2; down: sub #1, w1; subb #0, w2; bra nn, down; inc 0x902",
             "top: clr w1; up: inc.b w1, w1; bra nz, up; inc 0x902",
             "top: clr w1; up: inc w1, w1; cp0.b 0x0003; bra z, up; inc 0x902",
             "top: bset CORCON, #2; mov #0x8200, w1; mov #0x1000, w2; mov 0x900, w3; repeat w3; add w3, [w1++], "
             "[w2++]; mov [w2], w0",
             "top: mov #1, w1; grows: add w1, w1, w1; bra nz, grows; inc 0x902",
             "top: mov 0x900, w1; wait: mov 0x900, w2; cp w1, w2; bra z, wait; mov TMR1, w0; add 0x902",
             "top: mov #700, w1; wait: btsc IFS0, #3; bra out; dec w1, w1; bra nz, wait; out: bclr IFS0, #3; mov w1, "
             "w0; add 0x902",
             "top: rcall ready; bra z, top; bclr IFS0, #3; mov TMR1, w0; add 0x902; bra top; ready: mov IFS0, w0; and "
             "#8, w0; return",
         }) {
        for (const char* interrupts : {"", "bset IEC0, #3;"}) {
            SCOPED_TRACE(interrupts + loop);
            expect_same_both_ways(assemble(start + interrupts + loop + handler, classic_chip()), 70 * kMillisecond);
        }
    }
}

// Run one by one, these 2,000 million instructions would outlast the test's time limit in an unoptimised build.
TEST(Shortcuts, ALongDelayKeepsItsExactTotalInTheProfile) {
    AssemblyRun run(
        "mov #20000, w2; outer: mov #50000, w1; inner: dec w1, w1; bra nz, inner; dec w2, w2; bra nz, outer; halt",
        {.probes = Probes::Lines});
    EXPECT_EQ(run.run(1000 * kSecond).cpu().cycle(), 2 + 1 + Cycle{20000} * (1 + 50000 * 3 - 1 + 3) - 1);
    const std::vector<InstructionCost> costs = run.cpu().instruction_costs();
    EXPECT_EQ(std::ranges::find(costs, "dec w1, w1", &InstructionCost::text)->count, 1'000'000'000U);
}

}  // namespace
}  // namespace boardless::test
