// A store while its run goes on, and when that is ended from outside.

#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "tests/harness/background.hpp"
#include "tests/sim/tools/scenario/probe_workspace.hpp"

namespace boardless::test {
namespace {

class LiveStore : public ProbeWorkspace {
protected:
    LiveStore() {
        write("boardless.toml",
              "[firmware]\nsources = 'main.c'\n[mcu]\ndevice = '30F4013'\n"
              "[parts.horn]\ntype = 'buzzer'\npins = { in = 'OC1' }\n");
        write("main.c", R"(#include <xc.h>
            #include <libpic30.h>
            #pragma config FOSFPR = XT, WDT = WDT_OFF
            int _EEDATA(2) kept = 0;
            int starts;
            volatile long spins;
            int main(void) {
                _prog_addressT address;
                _init_prog_address(address, kept);
                _memcpy_p2d16(&starts, address, 2);
                _erase_eedata(address, _EE_WORD); _wait_eedata();
                _write_eedata_word(address, ++starts); _wait_eedata();
                for (;;) ++spins;
            })");
    }

    /// `tail` follows the command in a shell.
    Background start_endless_run(const std::string& tail = "",
                                 const std::string& on_hangup = "--default-signal") const {
        return {{"env", on_hangup + "=HUP", "sh", "-c",
                 "exec \"$0\" run --headless --for 1000000s --storage kept " + tail, build_folder() / "bin/boardless"},
                path(),
                path("log")};
    }
    bool is_stored_soon() const {
        return eventually([&] { return exists("kept/chip.flash.json"); });
    }
    ProcessResult run_again() const {
        return boardless(
            {"run", "--headless", "--for", "40ms", "--storage", "kept", "--print", "starts", "--wav", "again.wav"});
    }
};

TEST_F(LiveStore, IsLockedAndOutlastsAKill) {
    Background run = start_endless_run();
    ASSERT_TRUE(is_stored_soon());
    EXPECT_THAT(run_again(), Ends(2, "another run is using this store"));
    run.signal(SIGKILL);
    ASSERT_TRUE(eventually([&] { return run.exit_code().has_value(); }));
    EXPECT_THAT(run_again(), Ends(0, "starts = 2"));
    EXPECT_THAT(run_again(), Ends(0, "starts = 3"));
}

TEST_F(LiveStore, ClosingTheTerminalEndsARunWithAllItsFiles) {
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    ASSERT_EQ(unlockpt(terminal), 0);
    Background run = start_endless_run(std::string("--print starts --record play.yaml --wav a.wav --report a.json >") +
                                       ptsname(terminal) + " 2>&1");
    ASSERT_TRUE(is_stored_soon());
    close(terminal);
    for (int times = 0; times < 3; ++times) {
        run.signal(SIGHUP);
    }
    ASSERT_TRUE(eventually([&] { return run.exit_code().has_value(); }));
    EXPECT_EQ(run.exit_code(), 0);
    EXPECT_THAT(read("a.json"), testing::HasSubstr("\"closed\""));
    EXPECT_TRUE(exists("play.yaml") && exists("a.wav"));
    EXPECT_THAT(run_again(), Ends(0, "starts = 2"));
}

TEST_F(LiveStore, ARunUnderNohupGoesOn) {
    Background run = start_endless_run("", "--ignore-signal");
    ASSERT_TRUE(is_stored_soon());
    run.signal(SIGHUP);
    EXPECT_THAT(run_again(), Ends(2, "another run is using this store"));
}

TEST_F(LiveStore, AFolderThatCannotBeWrittenIsRefusedBeforeTheRun) {
    std::filesystem::create_directories(path("kept/chip.flash.json"));
    const ProcessResult result = run_again();
    EXPECT_THAT(result, Ends(2, "cannot write"));
    EXPECT_EQ(result.output, "");
}

}  // namespace
}  // namespace boardless::test
