#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "tests/harness/firmware_run.hpp"

namespace boardless::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// Adds no line, so that line numbers are those of `source`.
std::string program(const std::string& source) {
    return "#include \"common.h\"" + source;
}

RunSetup setup(int level = 1) {
    return {.level = level,
            .more_files = {{"common.h",
                            "#include <xc.h>\n#include <libpic30.h>\n"
                            "#define ISR(name) void __attribute__((interrupt, no_auto_psv)) name(void)\n"}}};
}

TEST(ChipFirmware, AHandlerThatNeverClearsItsFlagIsStuckUnlessItStopsItself) {
    const std::string start = "\nint main(void) { PR1 = 9; T1CON = 0x8000; while (1) _T1IE = 1; }";
    {
        FirmwareRun run(program("\nISR(_T1Interrupt) {}" + start), setup());
        ASSERT_THAT(run.run().places(), ElementsAre("stuck:2"));
        EXPECT_THAT(run.diagnostics()[0].message, HasSubstr("clear IFS0bits.T1IF"));
    }
    for (const std::string body : {"_T1IF = 0;", "_T1IE = 0;"}) {
        EXPECT_THAT(FirmwareRun(program("\nISR(_T1Interrupt) {" + body + "}" + start), setup()).run().places(),
                    IsEmpty());
    }
}

// The shift register and the FIFO hold five characters between them.
TEST(ChipFirmware, CharactersThatTheUartCannotTakeAreReported) {
    FirmwareRun run(program(R"(
        int main(void) { U1BRG = 95; U1STA = 0x0400; U1MODE = 0x8000; U1TXREG = '?';
        U1STA = 0x0400; for (int i = 0; i < 8; i++) U1TXREG = 'a' + i;
    })"),
                    setup());
    ASSERT_THAT(run.run().places(), ElementsAre("lost-character:2", "lost-character:3"));
    EXPECT_THAT(run.diagnostics()[0].message, HasSubstr("U1MODEbits.UARTEN, and after that U1STAbits.UTXEN"));
    EXPECT_THAT(run.diagnostics()[1].message, HasSubstr("U1STAbits.UTXBF"));
    EXPECT_EQ(run.diagnostics()[1].count, 3U);
    EXPECT_EQ(run.serial_output(), "abcde");
}

TEST(ChipFirmware, ANullPointerReachesW0WhichIsNotModelled) {
    FirmwareRun run(program("\nchar* volatile nothing; unsigned top; int main(void) { top = WREG15;\n*nothing = 1; }"),
                    setup());
    ASSERT_THAT(run.run().places(), ElementsAre("null-pointer:3"));
    EXPECT_THAT(run.diagnostics()[0].message, HasSubstr("null pointer"));
}

TEST(ChipFirmware, AHandlerStartsFourCyclesAfterItsFlag) {
    struct Entries : CpuObserver {
        void register_accessed(RegisterAccess& access) override { started = access.cycle; }
        void function_entered(FunctionId /*function*/, Cycle cycle) override { cycles.push_back(cycle - started); }
        Cycle started = 0;
        std::vector<Cycle> cycles;
    };
    for (const std::string wait : {"Idle();", "__delay32(5000);"}) {
        RunSetup probed = setup();
        probed.probes = Probes::Calls;
        Entries entries;
        FirmwareRun run(program(R"(
            ISR(_T1Interrupt) { _T1IF = 0; }
            int main(void) { PR1 = 999; _T1IE = 1; T1CON = 0x8000; )" +
                                wait + wait + "_T1IE = 0; }"),
                        probed);
        const auto& functions = run.board().cpu().program().functions;
        const auto handler = std::ranges::find(functions, "_T1Interrupt", &FunctionInfo::name);
        const Subscription calls = run.board().cpu().watch_function(entries, handler - functions.begin());
        const Subscription accesses = run.board().cpu().watch_register(entries, 0x0104);
        run.run();
        ASSERT_GE(entries.cycles.size(), 2);
        EXPECT_EQ(entries.cycles[0], 1004) << wait;
        EXPECT_EQ(entries.cycles[1], 2004) << wait;
    }
}

TEST(ChipFirmware, HandlersNestByPriorityUnlessNestingIsOff) {
    for (const auto& [no_nesting, order] : {std::pair("0", 1243), std::pair("1", 1324)}) {
        FirmwareRun run(program(std::string(R"(
            volatile unsigned order;
            static void note(unsigned step) { order = order * 10 + step; }
            ISR(_T1Interrupt) { _T1IF = 0; note(1); _T2IF = 1; Nop(); Nop(); note(3); }
            ISR(_T2Interrupt) { _T2IF = 0; note(2); note(4); }
            int main(void) { _T2IP = 5; _T1IE = _T2IE = 1; _NSTDIS = )") +
                                no_nesting + "; _T1IF = 1; __delay32(500); }"),
                        setup());
        EXPECT_EQ(run.run().value("order"), order);
    }
}

TEST(ChipFirmware, DisiAndTheLevelHoldAHandlerBack) {
    FirmwareRun run(program(R"(
        volatile unsigned entered_at, calls, calls_at_level_4;
        ISR(_T2Interrupt) { entered_at = TMR1; _T2IF = 0; ++calls; }
        int main(void) {
            _T2IE = 1; SRbits.IPL = 4; _T2IF = 1; __delay32(50); calls_at_level_4 = calls; SRbits.IPL = 0;
            __delay32(50);
            T1CON = 0x8000; __builtin_disi(300); _T2IF = 1; __delay32(1000);
        })"),
                    setup());
    EXPECT_EQ(run.run().value("calls_at_level_4"), 0);
    EXPECT_EQ(run.value("calls"), 2);
    EXPECT_THAT(run.value("entered_at"), testing::AllOf(testing::Ge(304), testing::Le(312)));
}

TEST(ChipFirmware, SleepCountsNoCyclesAndAPinEndsIt) {
    RunSetup with_button = setup();
    with_button.board = "[parts.key]\ntype = \"button\"\npins = { out = \"RD6\" }\n";
    FirmwareRun run(program(R"(
        volatile unsigned ticks;
        int main(void) { CNEN1bits.CN15IE = 1; _CNIE = 1; SRbits.IPL = 7; T2CON = 0x8000; Sleep(); ticks = TMR2; })"),
                    with_button);
    EXPECT_EQ(run.run().state(), CpuState::Running);
    run.board().find_part("key")->set_control("pressed", 1, run.board().now());
    EXPECT_EQ(run.run().state(), CpuState::Returned);
    EXPECT_LT(run.value("ticks"), 5);
    EXPECT_THAT(run.places(), IsEmpty());
}

TEST(ChipFirmware, TheWatchdogRestartsTheProgramAndRconSaysWhy) {
    FirmwareRun run(program(R"(
        _FWDT(FWDTEN_ON & WDTPRE_PR32 & WDTPOST_PS1 & WINDIS_OFF)
        unsigned cause;
        int main(void) { cause = RCON; while (!RCONbits.WDTO) Nop(); })"),
                    setup());
    EXPECT_EQ(run.run(996 * kMicrosecond).state(), CpuState::Running);  // 976.6 us, and 20 us in reset.
    EXPECT_EQ(run.run(20 * kMicrosecond).state(), CpuState::Returned);
    EXPECT_EQ(run.value("cause"), 0x0013);
}

TEST(ChipFirmware, SwitchesToFortyMipsAndEchoesAtTheBaudRate) {
    FirmwareRun run(program(R"(
        _FOSCSEL(FNOSC_FRC) _FOSC(FCKSM_CSECMD & POSCMD_XT)
        ISR(_U1RXInterrupt) { _U1RXIF = 0; U1TXREG = U1RXREG + 1; }
        int main(void) {
            PLLFBD = 38; CLKDIV = 0;
            __builtin_write_OSCCONH(3); __builtin_write_OSCCONL(OSCCON | 1);
            while (OSCCONbits.COSC != 3 || !OSCCONbits.LOCK);
            U1BRG = 249; U1MODE = 0x8000; U1STAbits.UTXEN = 1; _U1RXIE = 1;
            for (;;) Idle();
        })"),
                    setup());
    EXPECT_EQ(run.run(2 * kMillisecond).board().clock().frequency().hertz(), 40e6);
    run.session().apply(SerialInput{1, "HAL"});
    // At 10,000 baud the third character arrives after 2.95 ms, and its echo takes 1 ms.
    EXPECT_EQ(run.run(3949 * kMicrosecond).serial_output(), "IB");
    EXPECT_EQ(run.run(2 * kMicrosecond).serial_output(), "IBM");
    EXPECT_THAT(run.places(), IsEmpty());
}

struct Mistake {
    std::string name;
    std::string code;
    std::string advice;
    std::string before_main;
    std::string wrong;  ///< Each is the two lines of main(); the diagnostic belongs to the second.
    std::string right;
};

const std::vector<Mistake> kMistakes{
    {"AnalogPin", "analog-pin-read", "AD2PCFGLbits.PCFG4", "", "AD1PCFGL = 0xFFFF; _TRISB4 = 0;\nreturn _RB4;",
     "AD1PCFGL = AD2PCFGL = 0xFFFF; _TRISB4 = 0; Nop();\nreturn _RB4;"},
    {"FloatingPin", "floating-input", "RD6", "", "\nreturn _RD6;", "CNPU1bits.CN15PUE = 1;\nreturn _RD6;"},
    {"Overclock", "clock-limit", "41 MHz", "_FOSCSEL(FNOSC_PRIPLL) _FOSC(POSCMD_XT)",
     "PLLFBD = 39;\nCLKDIVbits.PLLPOST = 0;", "PLLFBD = 38;\nCLKDIVbits.PLLPOST = 0;"},
    {"Watchdog", "watchdog-reset", "FWDTEN = OFF", "_FWDT(WDTPRE_PR32 & WDTPOST_PS1)",
     "for (;;) { ClrWdt();\n__delay32(3620); }", "for (;;) { ClrWdt();\n__delay32(3580); }"},
    {"Dma", "unmodelled-register", "DMA", "", "\nDMA0CON = 0x8000;", "\nPSVPAG = 0; _DMA0IF = 0;"},
    {"SpiSlave", "unmodelled-register", "MSTEN", "", "SPI1STAT = 0x8000;\nSPI1BUF = 1;",
     "SPI1STAT = 0x8000; SPI1CON1bits.MSTEN = 1;\nSPI1BUF = 1;"},
    {"SpiRatio", "bus-timing", "1:1", "", "SPI1CON1 = 0x3F; SPI1STAT = 0x8000;\nSPI1BUF = 1;",
     "SPI1CON1 = 0x3B; SPI1STAT = 0x8000;\nSPI1BUF = 1;"},
    {"TimerOff", "stuck", "set T1CONbits.TON", "", "PR1 = 99;\nwhile (!_T1IF);", "T1CONbits.TON = 1;\nwhile (!_T1IF);"},
    {"TimerOffAmidOtherWork", "stuck", "set T1CONbits.TON", "ISR(_T2Interrupt) { _T2IF = 0; }",
     "PR2 = 999; _T2IE = 1; T2CON = 0x8000; AD1CON3 = 0x0200; AD1CON1 = 0x80E4;\nwhile (!_T1IF);",
     "PR2 = 999; _T2IE = 1; T2CON = T1CON = 0x8000; AD1CON3 = 0x0200; AD1CON1 = 0x80E4;\nwhile (!_T1IF);"},
    {"NoSwitching", "stuck", "FCKSM", "_FOSCSEL(FNOSC_FRC)",
     "__builtin_write_OSCCONH(1); __builtin_write_OSCCONL(1);\nwhile (OSCCONbits.COSC != 1);",
     "__builtin_write_OSCCONH(1); __builtin_write_OSCCONL(1);\nwhile (OSCCONbits.OSWEN);"},
    {"UartOff", "stuck", "set U1MODEbits.UARTEN", "", "\nwhile (!U1STAbits.URXDA);",
     "U1MODEbits.UARTEN = 1;\nwhile (!U1STAbits.URXDA);"},
    {"AdcStillSampling", "stuck", "AD1CON1bits.SAMP", "", "AD1CON1 = 0x8002;\nwhile (!AD1CON1bits.DONE);",
     "AD1CON1 = 0x80E2;\nwhile (!AD1CON1bits.DONE);"},
};

class ChipDiagnostic : public testing::TestWithParam<Mistake> {
protected:
    static std::string source(const std::string& body) {
        return program("\n" + GetParam().before_main + "\nint main(void) { " + body + "\n}\n");
    }
};

TEST_P(ChipDiagnostic, IsRaisedAtItsLineAndNotByANearMiss) {
    for (const int level : {0, 1}) {
        {
            FirmwareRun run(source(GetParam().wrong), setup(level));
            ASSERT_THAT(run.run(50 * kMillisecond).places(), ElementsAre(GetParam().code + ":4"));
            EXPECT_THAT(run.diagnostics()[0].message, HasSubstr(GetParam().advice));
        }
        EXPECT_THAT(FirmwareRun(source(GetParam().right), setup(level)).run(50 * kMillisecond).places(), IsEmpty());
    }
}

INSTANTIATE_TEST_SUITE_P(Each, ChipDiagnostic, testing::ValuesIn(kMistakes),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace boardless::test
