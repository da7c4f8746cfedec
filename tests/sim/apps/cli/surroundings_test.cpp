// The program's dealings with its streams, signals and scratch files.

#include <gmock/gmock.h>

#include "tests/harness/paths.hpp"
#include "tests/harness/workspace.hpp"

namespace boardless::test {
namespace {

using testing::HasSubstr;

class Surroundings : public testing::Test, protected Workspace {
protected:
    void SetUp() override {
        write("main.c", R"(#include <xc.h>
            #include <stdio.h>
            #pragma config FWDTEN = OFF
            volatile int table[2], at = 2;
            int main(void) { printf("greeting"); table[at] = 1; for (;;) {} })");
    }

    /// The program is "$0" in the script.
    ProcessResult shell(const std::string& script) const {
        return run_process({"bash", "-c", script, build_folder() / "bin/boardless"}, path());
    }
};

TEST_F(Surroundings, OutputThatIsLostIsAnError) {
    for (const char* redirection : {">/dev/full", ">&-"}) {
        const ProcessResult result =
            shell(std::string(R"("$0" run main.c --headless --for 1s --gif a.gif )") + redirection);
        EXPECT_EQ(result.exit_code, 2);
        EXPECT_THAT(result.errors, HasSubstr("standard output is full or closed"));
        EXPECT_THAT(read("a.gif"), testing::AllOf(testing::StartsWith("GIF"), testing::Not(HasSubstr("greeting"))));
    }
}

TEST_F(Surroundings, AMessageStartsOnItsOwnLine) {
    EXPECT_THAT(shell(R"("$0" run main.c --headless --for 1s 2>&1)").output, HasSubstr("greeting\nmain.c:5: warning"));
    EXPECT_EQ(boardless({"run", "main.c", "--headless", "--for", "1s"}).output, "greeting");
}

TEST_F(Surroundings, AMissingTemporaryFolderIsNamed) {
    const ProcessResult result = shell(R"(TMPDIR=$PWD/gone BOARDLESS_CACHE=cache "$0" run main.c --headless)");
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(result.errors, testing::AllOf(HasSubstr("gone"), HasSubstr("TMPDIR")));
}

TEST_F(Surroundings, AWatchedRunWarnsAtOnceAndLeavesNothingWhenKilled) {
    const ProcessResult result = shell(R"(mkdir out
        "$0" run main.c --headless --watch --for 100000s --no-shortcuts --vcd out/a.vcd 2>log >/dev/null &
        until grep -q out-of-bounds log; do sleep 0.1; done
        kill -KILL $!; wait; ls -A out)");
    EXPECT_EQ(result.output, "");
}

TEST_F(Surroundings, ACompileEndsWithTheProgram) {
    // This stands in for a link that takes long.
    std::filesystem::permissions(
        write("bin/ld", "#!/bin/sh\necho $$ >'" + path("mark").string() + "'\nexec sleep 1000\n"),
        std::filesystem::perms::owner_all);
    for (const char* signal : {"TERM", "KILL"}) {
        const ProcessResult result = shell(std::string("signal=") + signal + R"(; rm -f mark
            PATH=$PWD/bin:$PATH TMPDIR=$PWD BOARDLESS_CACHE=cache "$0" run main.c --headless &
            until [ -s mark ]; do sleep 0.1; done
            kill -$signal $!; wait
            while grep -qs '^State:.S' "/proc/$(cat mark)/status"; do sleep 0.1; done; echo ended)");
        EXPECT_EQ(result.output, "ended\n");
    }
}

}  // namespace
}  // namespace boardless::test
