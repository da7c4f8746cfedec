#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/harness/workspace.hpp"

namespace boardless::test {

/// 50 frames a second from 20 ms on. With SLOW each waits for 60 ms, and with HANG the third never begins.
inline constexpr const char* kGame = R"(
    volatile unsigned ms;
    HANDLER(2) { _T2IF = 0; ms++; }
    void step(void) {
        __delay32(100);
    #ifdef SLOW
        { unsigned start = ms; while (ms - start < 60) {} }
    #endif
    }
    int main(void) {
        int n;
        START_TIMER(2, 3685);
        PR1 = 73700 / 8 - 1; T1CONbits.TCKPS = 1; T1CONbits.TON = 1;
        for (n = 1;; n++) {
            while (!_T1IF) {}
            _T1IF = 0;
    #ifdef HANG
            if (n == HANG + 2) { while (1) {} }
    #endif
    #ifdef QUIT
            if (n == 3) { return 0; }
    #endif
            step();
        }
    })";
inline constexpr const char* kGameProfile = "[profile]\nframe = \"step\"\nrate = 50\n";

/// Profiles one C file, on a chip that runs from its own oscillator.
class ProfiledProgram : public testing::Test {
protected:
    using Json = nlohmann::json;

    /// The lines of `code` are numbered from 1. `tables` ends the project file.
    void write(const std::string& code, const std::string& tables = "") {
        folder_.write("main.c", "#include \"common.h\"" + code);
        folder_.write("common.h", R"(
            #include <xc.h>
            #include <libpic30.h>
            #pragma config FWDTEN = OFF
            #pragma config FNOSC = FRC
            #define HANDLER(n) void __attribute__((interrupt, no_auto_psv)) _T##n##Interrupt(void)
            #define START_TIMER(n, period) (PR##n = (period) - 1, _T##n##IE = 1, T##n##CONbits.TON = 1)
        )");
        folder_.write("boardless.toml",
                      "[firmware]\nsources = [\"main.c\"]\n[mcu]\ndevice = \"dsPIC33FJ256GP710\"\n" + tables);
    }

    ProcessResult profile(std::vector<std::string> options, int exit_code = 0) {
        options.insert(options.begin(), {"profile", "--report", "report.json"});
        const ProcessResult result = folder_.boardless(options);
        EXPECT_EQ(result.exit_code, exit_code) << result.output << result.errors;
        if (result.exit_code < 2) {
            report_ = Json::parse(folder_.read("report.json"));
        }
        return result;
    }

    const Json& function(const std::string& name) const {
        for (const Json& entry : report_.at("functions")) {
            if (entry.at("name") == name) {
                return entry;
            }
        }
        throw std::out_of_range("the report has no function " + name);
    }
    std::int64_t figure(const std::string& name, const char* key) const { return function(name).at(key); }
    std::int64_t frames(const char* key) const { return report_.at("frames").at(key); }

    Workspace folder_;
    Json report_;
};

}  // namespace boardless::test
