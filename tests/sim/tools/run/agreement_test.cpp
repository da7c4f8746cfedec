// `run`, `profile` and `test` find the same project, and say the same of a run.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/harness/paths.hpp"
#include "tests/harness/workspace.hpp"

namespace boardless::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kProject = "[firmware]\nsources = [\"*.c\"]\n";
constexpr const char* kHeading = "#include <xc.h>\n#pragma config FWDTEN = OFF\nvolatile int r;\n";

class Commands : public testing::Test {
protected:
    void write_project(const std::string& folder, const std::string& body) const {
        workspace.write(folder + "/boardless.toml", kProject);
        workspace.write(folder + "/main.c", kHeading + body);
        workspace.write(folder + "/a.test.yaml", "steps:\n  - delay: 20ms\n  - expect-variable: {name: r, value: 1}\n");
    }
    /// Each command plays `scenario`, passes, and prints `text`.
    void expect_from_all(const std::string& scenario, const std::string& text,
                         const std::vector<std::string>& options = {}) const {
        for (std::vector<std::string> words :
             std::vector<std::vector<std::string>>{{"run", "--headless", "--scenario", scenario},
                                                   {"profile", "--scenario", scenario},
                                                   {"test", scenario}}) {
            words.insert(words.end(), options.begin(), options.end());
            const ProcessResult result = workspace.boardless(words);
            EXPECT_EQ(result.exit_code, 0) << words.front() << result.errors;
            EXPECT_THAT(result.errors, HasSubstr(text)) << words.front();
        }
    }
    nlohmann::json profile(std::vector<std::string> words) const {
        words.insert(words.begin(), {"profile", "--for", "20ms", "--report", "r.json"});
        const ProcessResult result = workspace.boardless(words);
        EXPECT_EQ(result.exit_code, 0) << result.errors;
        return nlohmann::json::parse(workspace.read("r.json"));
    }

    Workspace workspace;
};

TEST_F(Commands, AScenarioRunsOnItsOwnProjectWhateverTheCurrentFolderHas) {
    write_project(".", "int main(void) { r = 2; for (;;) {} }");
    write_project("game", "int main(void) { r = 1; for (;;) {} }");
    expect_from_all("game/a.test.yaml", "");
}

TEST_F(Commands, AMainThatReturnsBeforeTheStepsEndIsANote) {
    write_project("p", "int main(void) { r = 1; return 0; }");
    expect_from_all("p/a.test.yaml", "a.test.yaml:2: note: main() returned at 0.000");
}

TEST_F(Commands, AChipThatKeepsResettingIsANote) {
    write_project(
        "p",
        "int _PERSISTENT starts;\n"
        "int main(void) { starts = RCONbits.SWR ? starts + 1 : 1; if (starts < 4) __asm__ volatile(\"reset\");\n"
        "r = 1; for (;;) {} }");
    expect_from_all("p/a.test.yaml", "the chip has reset itself 3 times");
}

TEST_F(Commands, TheResetButtonIsNoSuchReset) {
    write_project("p", "int main(void) { for (;;) {} }");
    workspace.write("p/b.yaml", "steps:\n  - repeat: {times: 3, steps: [{delay: 5ms}, reset]}\n");
    EXPECT_EQ(workspace.boardless({"run", "--headless", "--scenario", "p/b.yaml"}).errors, "");
}

TEST_F(Commands, ABinaryOlderThanASourceIsANote) {
    write_project("p", "int main(void) { for (;;) {} }");
    workspace.write("p/a.test.yaml", "steps:\n  - delay: 1ms\n  - expect-pin: {pin: RG1, value: 1}\n");
    // goto 0x200, and there bra $
    const auto hex = workspace.write("p.hex", ":080000000002040000000000F2\n:04040000FFFF3700C3\n:00000001FF\n");
    EXPECT_THAT(workspace.boardless({"test", "p", "--binary", "p.hex"}).errors, Not(HasSubstr("stale-binary")));
    last_write_time(hex, last_write_time(hex) - std::chrono::minutes(1));
    expect_from_all("p/a.test.yaml", "p/main.c: note: this file is newer than p.hex", {"--binary", "p.hex"});
}

TEST_F(Commands, ABoardFileMayHaveTheProfileTable) {
    const std::string board = "[mcu]\ncrystal = \"8 MHz\"\n[profile]\nframe = \"Tick\"\nrate = 1000\n";
    write_project("p", "void Tick(void) { ++r; }\nint main(void) { for (;;) Tick(); }");
    workspace.write("board.toml", board);
    workspace.write("p/a.test.yaml", "steps:\n  - wait-frames: 3\n  - expect-variable: {name: r, max: 3}\n");
    expect_from_all("p/a.test.yaml", "", {"--board", "board.toml"});
    EXPECT_EQ(profile({"p", "--board", "board.toml"}).at("frames").at("source"), "Tick");

    // Another project's table names functions that this firmware lacks.
    EXPECT_TRUE(profile({"p", "--board", source_folder() / "firmware/tetris"}).at("watch").empty());
}

TEST_F(Commands, AnOutputThatFailsDropsNoOther) {
    write_project("p", "int main(void) { r = 1; for (;;) {} }");
    const ProcessResult result =
        workspace.boardless({"profile", "p", "--for", "1ms", "--html", "/dev/full", "--callgrind", "p.callgrind",
                             "--screenshot", "p.png", "--report", "r.json"});
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(result.errors, HasSubstr("/dev/full: error"));
    for (const char* name : {"p.callgrind", "p.png", "r.json"}) {
        EXPECT_TRUE(exists(workspace.path(name))) << name;
    }
}

}  // namespace
}  // namespace boardless::test
