// Each mistake is written once in C and once in assembly, and must get the same diagnostics from both engines.

#include <gmock/gmock.h>

#include <set>

#include "tests/harness/firmware_run.hpp"
#include "tests/sim/engine/binary/assembly_run.hpp"

namespace boardless::test {
namespace {

struct SameMistake {
    const char* name;
    const char* codes;  ///< Each with its severity; empty for the mended program.
    const char* words;  ///< Of the first message.
    std::string c;
    std::string assembly;
};

void PrintTo(const SameMistake& mistake, std::ostream* stream) {
    *stream << mistake.name;
}

/// A main function that runs `body` while Timer1's handler does `handler` every 100 cycles.
std::string ticking_c(const std::string& variables, const std::string& handler, const std::string& body) {
    return variables + "void _ISR _T1Interrupt(void) { _T1IF = 0; " + handler + " }\n" +
           "int main(void) { PR1 = 99; _T1IE = 1; T1CON = 0x8000; " + body + " }";
}

std::string ticking_assembly(const std::string& handler, const std::string& body) {
    return "clr 0x900; clr 0x902; mov #99, w0; mov w0, PR1; bset IEC0, #3; bset T1CON, #15; top: " + body +
           "; halt; _T1Interrupt: bclr IFS0, #3; push.d w0;" + handler + "; pop.d w0; retfie";
}

const std::string kLongs = "volatile long ticks, seen;";
const std::string kCountLong = "mov 0x900, w0; mov 0x902, w1; add #1, w0; addc #0, w1; mov w0, 0x900; mov w1, 0x902";
const std::string kReadLong = "mov 0x900, w2; mov 0x902, w3; mov w2, 0x904; mov w3, 0x906;";

std::vector<SameMistake> same_mistakes() {
    return {
        {"OddRead", "address-error:error", "read from the odd address 0x0901",
         "int *volatile p = (int *)0x901; int main(void) { return *p; }", "mov #0x901, w1; mov [w1], w0"},
        {"OddWrite", "address-error:error", "written to the odd address 0x0901",
         "int *volatile p = (int *)0x901; int main(void) { *p = 1; }", "mov #0x901, w1; clr [w1]"},
        {"OddWriteWithAHandler", "address-error:warning", "odd address",
         "void _ISR _AddressError(void) { _ADDRERR = 0; } int *volatile p = (int *)0x901; int main(void) { *p = 1; }",
         "mov #0x901, w1; clr [w1]; nop; halt; _AddressError: bclr INTCON1, #3; retfie"},
        {"FlashWrite", "address-error:error", "0x9000, which is in flash",
         "int *volatile p = (int *)0x9000; int main(void) { *p = 1; }", "bset CORCON, #2; mov #0x9000, w1; clr [w1]"},
        {"NullRead", "null-pointer:warning", "reaches address 0x0004",
         "int *volatile p; int main(void) { return p[2]; }", "clr w1; mov [w1+4], w0"},
        {"ConstantNullWrite", "null-pointer:warning", "reaches address 0x0000",
         "int main(void) { *(volatile char *)0 = 1; }", "clr w1; setm.b [w1]"},
        {"Division", "math-error:error", "division by zero", "volatile int zero; int main(void) { return 7 / zero; }",
         "clr w3; repeat #17; div.s w2, w3"},
        {"Recursion", "stack-overflow:error", "end the recursion",
         "volatile int n; void dive(void) { dive(); n++; } int main(void) { dive(); }", "dive: rcall dive"},
        {"DeviceId", "unmodelled-register:warning", "configuration space",
         "int main(void) { TBLPAG = 0xFF; return __builtin_tblrdl(0); }",
         "mov #0xFF, w0; mov w0, TBLPAG; clr w1; tblrdl [w1], w0"},
        {"NoHandler", "unhandled-interrupt:error", "_T1Interrupt", "int main(void) { _T1IE = 1; _T1IF = 1; Nop(); }",
         "bset IEC0, #3; bset IFS0, #3"},
        {"FlagLeftSet", "stuck:warning", "again and again",
         "void _ISR _T1Interrupt(void) {} int main(void) { _T1IE = 1; _T1IF = 1; }",
         "bset IEC0, #3; bset IFS0, #3; halt; _T1Interrupt: retfie"},
        {"TimerOff", "stuck:warning", "IFS0bits.T2IF, which can never change: Timer2 is off",
         ticking_c("", "", "while (!_T2IF);"), ticking_assembly("nop", "btss IFS0, #7; bra top")},
        {"TimerOffWhileAHandlerRaisesItsPriority", "stuck:warning", "Timer2 is off",
         ticking_c("", "SRbits.IPL = 7;", "while (!_T2IF);"),
         ticking_assembly("bset SR, #5", "btss IFS0, #7; bra top")},
        {"TimerThatAHandlerStarts", "", "", ticking_c("", "T2CON = 0x8000;", "while (!_T2IF);"),
         ticking_assembly("bset T2CON, #15", "btss IFS0, #7; bra top")},
        {"LatchThatAHandlerSets", "", "", ticking_c("", "_LATD0 = 1;", "while (!_LATD0);"),
         ticking_assembly("bset LATD, #0", "btss LATD, #0; bra top")},
        {"WriterCannotRun", "stuck:warning", "but cannot run",
         ticking_c("volatile int done;", "done = 1;", "_T1IE = 0; while (!done);"),
         ticking_assembly("setm 0x900", "bclr IEC0, #3; wait: cp0 0x900; bra z, wait")},
        {"TornRead", "race:note", "is read a word at a time, and _T1Interrupt can come in between and write it",
         ticking_c(kLongs, "ticks++;", "for (;;) seen = ticks;"), ticking_assembly(kCountLong, kReadLong + "bra top")},
        {"TornReadAfterALongGuardedStart", "race:note", "read a word at a time",
         ticking_c(kLongs, "ticks++;", "_T1IE = 0; for (int n = 0;; n++) { seen = ticks; if (n == 1500) _T1IE = 1; }"),
         ticking_assembly(kCountLong, "bclr IEC0, #3; mov #1500, w4; again: " + kReadLong +
                                          "dec w4, w4; bra nz, again; bset IEC0, #3; bra again")},
        {"TornReadInAWait", "race:note", "read a word at a time", ticking_c(kLongs, "ticks++;", "while (ticks < 50);"),
         ticking_assembly(kCountLong, "mov #50, w4; mov 0x900, w2; mov 0x902, w3; cp w2, w4; cpb w3, #0; bra lt, top")},
        {"ReadWithTheInterruptOff", "", "",
         ticking_c(kLongs, "ticks++;", "for (;;) { _T1IE = 0; seen = ticks; _T1IE = 1; }"),
         ticking_assembly(kCountLong, "bclr IEC0, #3;" + kReadLong + "bset IEC0, #3; bra top")},
        {"ReadUnderDisi", "", "",
         ticking_c(kLongs, "ticks++;", "for (;;) { __builtin_disi(99); seen = ticks; DISICNT = 0; Nop(); }"),
         ticking_assembly(kCountLong, "disi #99;" + kReadLong + "clr DISICNT; nop; bra top")},
        {"ReadUntilItRepeats", "", "",
         ticking_c(kLongs, "ticks++;", "for (;;) { long now; do now = ticks; while (now != ticks); seen = now; }"),
         ticking_assembly(kCountLong,
                          "lnk #4; again: mov 0x900, w0; mov 0x902, w1; mov w0, [w14]; mov w1, [w14+2];"
                          "mov 0x900, w0; mov 0x902, w1; mov.d [w14], w2; sub w2, w0, [w15]; subb w3, w1, [w15];"
                          "bra nz, again; ulnk; bra top")},
        {"NeighboursAreNoLong", "", "",
         ticking_c("volatile int x, y, a, b;", "x++; y++;", "for (;;) { a = x; b = y; }"),
         ticking_assembly("inc 0x900; inc 0x902", kReadLong + "bra top")},
        {"LostUpdate", "race:note", "read and written back by separate instructions",
         ticking_c("volatile int total;", "total = 0;", "for (;;) total = total * 3 + 1;"),
         ticking_assembly("clr 0x900", "mov 0x900, w2; mul.su w2, #3, w2; inc w2, w2; mov w2, 0x900; bra top")},
        {"LostUpdateOfALatch", "race:note", "'LATD' is read and written back",
         ticking_c("volatile int bits;", "LATD ^= 1;", "for (;;) LATD = (LATD & 0xF) | bits;"),
         ticking_assembly("btg LATD, #0", "mov #LATD, w3; mov [w3], w2; and #15, w2; ior w2, w4, [w3]; bra top")},
        {"UpdateInOneInstruction", "", "", ticking_c("volatile int total;", "total = 0;", "for (;;) total++;"),
         ticking_assembly("clr 0x900", "inc 0x900; bra top")},
    };
}

void expect_diagnostics(const std::vector<Diagnostic>& diagnostics, const SameMistake& mistake) {
    std::string codes;
    for (const Diagnostic& diagnostic : diagnostics) {
        codes += std::string(codes.empty() ? "" : " ") + std::string(name_of(diagnostic.code)) + ":" +
                 name_of(diagnostic.severity);
    }
    const std::string message = diagnostics.empty() ? "" : diagnostics.front().message;
    EXPECT_EQ(codes, mistake.codes) << message;
    EXPECT_THAT(message, testing::HasSubstr(mistake.words));
}

struct BothEngines : testing::TestWithParam<SameMistake> {};

TEST_P(BothEngines, FindTheSameCodes) {
    constexpr Time kLength = 40 * kMillisecond;
    {
        SCOPED_TRACE("from source");
        FirmwareRun firmware("#include <xc.h>\n" + GetParam().c, {.level = 1});
        expect_diagnostics(firmware.run(kLength).diagnostics(), GetParam());
    }
    for (const bool shortcuts : {true, false}) {
        SCOPED_TRACE(shortcuts ? "linked" : "linked, without shortcuts");
        AssemblyRun run("mov #0xA00, w15;" + GetParam().assembly + "; nop; halt", {.shortcuts = shortcuts});
        expect_diagnostics(run.run(kLength).diagnostics(), GetParam());
    }
}

INSTANTIATE_TEST_SUITE_P(, BothEngines, testing::ValuesIn(same_mistakes()),
                         [](const auto& test) { return test.param.name; });

// Neither side computes with a carry, so only the debug information says that the two words are one number.
TEST(LinkedRace, TakesTheWidthOfAVariableFromItsType) {
    using Kind = TypeInfo::Kind;
    const std::vector<TypeInfo> types{{.bytes = 2},
                                      {.bytes = 4},
                                      {.kind = Kind::Array, .bytes = 4, .element = 0, .count = 2},
                                      {.kind = Kind::Record, .bytes = 4, .members = {{"count", 1}}}};
    for (const auto& [type, is_torn] : {std::pair(1U, true), {2U, false}, {3U, true}}) {
        const std::string text = "mov #0xA00, w15;" + ticking_assembly("clr 0x900; clr 0x902", kReadLong + "bra top");
        AssemblyRun run({.words = assemble(text, classic_chip()),
                         .program = {.files = {"test.elf"},
                                     .types = types,
                                     .variables = {{.name = "shared", .address = 0x900, .type = type}}}});
        const std::vector<Diagnostic>& diagnostics = run.run(kMillisecond).diagnostics();
        ASSERT_EQ(diagnostics.size(), is_torn ? 1U : 0U) << type;
        EXPECT_TRUE(!is_torn || diagnostics[0].message.starts_with("'shared' is read a word at a time"));
    }
}

TEST(OneDataSpace, PowersOnWithTheSameNoiseUnderBothEngines) {
    const auto unused_ram = [](Cpu& cpu) { return std::vector(&cpu.memory()[0x4000], &cpu.memory()[0x4100]); };
    const auto from_source = unused_ram(FirmwareRun("int main(void) {}").board().cpu());
    EXPECT_EQ(unused_ram(AssemblyRun("halt").cpu()), from_source);
    EXPECT_GT(std::set(from_source.begin(), from_source.end()).size(), 100U);
}

// The family reference manuals: a push while W15 equals SPLIM does not trap, and the one after it does.
TEST(OneDataSpace, TheWordAtTheStackLimitMayBeUsed) {
    for (const int short_by : {0, 2}) {
        const CpuState expected = short_by == 0 ? CpuState::Returned : CpuState::Faulted;
        const std::string less = std::to_string(2 + short_by);
        EXPECT_EQ(FirmwareRun("#include <xc.h>\nunsigned top; void f(void) { top = WREG15; }\n"
                              "int main(void) { f(); SPLIM = top - " +
                              less + "; f(); }")
                      .run()
                      .state(),
                  expected);
        EXPECT_EQ(
            AssemblyRun("mov #0x904, w0; sub #" + less + ", w0; mov w0, SPLIM; mov #0x900, w15; push.d w0; nop; halt")
                .run()
                .cpu()
                .state(),
            expected);
    }
}

}  // namespace
}  // namespace boardless::test
