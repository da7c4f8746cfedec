#include <nlohmann/json.hpp>

#include "sim/support/picture/png.hpp"
#include "tests/sim/tools/scenario/probe_workspace.hpp"

namespace boardless::test {
namespace {

using ::testing::HasSubstr;
using Words = std::vector<std::string>;

class RunCommand : public ProbeWorkspace {
protected:
    ProcessResult run(Words words) const {
        words.insert(words.begin(), {"run", "--headless", "--report", "report.json"});
        return boardless(words);
    }
    nlohmann::json report() const { return nlohmann::json::parse(read("report.json")); }
    /// `$0` is the program.
    ProcessResult shell(const std::string& script) const {
        return run_process({"bash", "-c", script, build_folder() / "bin/boardless"}, path());
    }
    /// Runs `edits` once the program waits for a change. In them, `show` waits for that again.
    ProcessResult watch(const std::string& arguments, const std::string& edits) const {
        return shell(R"(coproc { exec "$0" run --headless --watch )" + arguments + R"( 2>&1; }; id=$!
            show() { while read -r -t 100 l <&"${COPROC[0]}" && echo "$l" && [[ $l != *waiting* ]]; do :; done; }
            show; )" +
                     edits + "\nshow; kill $id; wait $id");
    }
};

TEST_F(RunCommand, PrintsAndReports) {
    const ProcessResult result = run({"--print", "ship", "-D", "GREETING=\"hi\"", probe_project(), "--print",
                                      "rolls[1]", "--for", "1.5s", "--screenshot", "a.png"});
    EXPECT_EQ(result.output, "hi\nship = {x: -3, flag: 1, speed: 0.5}\nrolls[1] = 0\n");
    EXPECT_EQ(result.errors, "");
    EXPECT_EQ(report(),
              nlohmann::json::parse(R"({"format": 1, "stop": "time", "seconds": 1.5, "cycles": 6000000, "fcy": 4000000,
        "engine": "source", "device": "dsPIC33FJ256GP710", "text": {},
        "variables": {"ship": {"x": -3, "flag": 1, "speed": 0.5}, "rolls[1]": 0}, "diagnostics": []})"));
    EXPECT_EQ(read_png(path("a.png")), Picture(128, 64));
}

TEST_F(RunCommand, SaysWhyItStopped) {
    write_scenario("wait.yaml", "- delay: 1s");
    write_scenario("wrong.yaml", "- expect-variable: {name: frames, value: 1}");
    write_scenario("quit.yaml", "- set-variable: {name: order, value: QUIT}\n- delay: 1s");
    write_scenario("fault.yaml", "- set-variable: {name: order, value: DIVIDE}\n- delay: 1s");
    struct Case {
        Words words;
        int exit_code;
        std::string stop;
        double seconds;
    };
    for (const Case& each : std::vector<Case>{{{probe_project()}, 0, "time", 10},
                                              {{"--scenario", "wait.yaml"}, 0, "scenario", 1},
                                              {{"--scenario", "wait.yaml", "--for", "2s"}, 0, "time", 2},
                                              {{"--scenario", "wait.yaml", "--for", "500ms"}, 0, "time", 0.5},
                                              {{"--scenario", "wrong.yaml", "--for", "2s"}, 1, "scenario", 0},
                                              {{"--scenario", "quit.yaml"}, 0, "returned", 0},
                                              {{"--scenario", "fault.yaml"}, 1, "fault", 0}}) {
        SCOPED_TRACE(each.words.back());
        EXPECT_THAT(run(each.words), Ends(each.exit_code, ""));
        EXPECT_EQ(report()["stop"], each.stop);
        EXPECT_NEAR(report()["seconds"], each.seconds, 0.05);
    }
}

TEST_F(RunCommand, AReportIsTheSameInAnyFolderAndWithAnyBytesInNames) {
    std::vector<std::string> reports;
    for (const std::string folder : {"one/", "another one/"}) {
        write(
            folder + "caf\xE9.c",
            "int a[2], b[9];\nvolatile int i = 2;\nint main(void) {\n  for (int n = 0; n < 3; n++) b[n] = a[i];\n}\n");
        EXPECT_THAT(run({folder + "caf\xE9.c"}), Ends(0, "(3 times) [out-of-bounds]"));
        reports.push_back(read("report.json"));
    }
    EXPECT_EQ(reports[0], reports[1]);
    const nlohmann::json diagnostic = report()["diagnostics"][0];
    EXPECT_EQ(diagnostic["file"], "caf\uFFFD.c");
    EXPECT_EQ(diagnostic["line"], 4);
    EXPECT_EQ(diagnostic["count"], 3);
    EXPECT_THAT(run({"one/caf\xE9.c", "--strict"}), Ends(1, "[out-of-bounds]"));
}

TEST_F(RunCommand, WrongWordsExitWith2BeforeAnyRun) {
    write("file", "");
    for (const auto& [words, message] :
         std::vector<std::pair<Words, std::string>>{{{"--for", "2"}, "with a unit"},
                                                    {{"-O7"}, "no level -O7"},
                                                    {{"--strct"}, "did you mean '--strict'?"},
                                                    {{"--print", "frame"}, "did you mean 'frames'?"},
                                                    {{"--seed", "x"}, "whole number"},
                                                    {{"--for"}, "--for"},
                                                    {{"--screenshot", "file/a.png"}, "cannot write"},
                                                    {{"--screenshot", "a.jpg"}, "end its name with .png"},
                                                    {{"--record", "."}, "cannot write"},
                                                    {{"--gif", "file/a.gif"}, "cannot write"},
                                                    {{"--scenario", "none.yaml"}, "cannot read"}}) {
        Words all = words;
        all.insert(all.begin(), probe_project());
        const ProcessResult result = run(all);
        EXPECT_THAT(result, Ends(2, message));
        EXPECT_EQ(result.output, "");
    }
    EXPECT_THAT(boardless({"test", write("a.c", "")}), Ends(2, "not a scenario"));
    EXPECT_THAT(boardless({"rn"}), Ends(2, "did you mean 'run'?"));
    EXPECT_THAT(boardless({}), Ends(2, "Usage"));
    EXPECT_THAT(run({probe_project(), "-O3", "--for", "1ms"}), Ends(0, "-O3 is modelled as -O2"));
}

TEST_F(RunCommand, SaysWhyADisplayIsBlank) {
    ASSERT_THAT(boardless({"init", "."}), Ends(0, ""));
    std::string driver = read("lcd.c");
    write("lcd.c", driver.replace(driver.find("DISPLAY_ON 0x3F"), 15, "DISPLAY_ON 0x3E"));
    EXPECT_THAT(run({"--for", "1s", "--strict"}), Ends(0, "note: 'lcd' shows nothing, because it is switched off"));
    EXPECT_THAT(boardless({"test"}), Ends(1, "the display shows nothing, because it is switched off"));
}

TEST_F(RunCommand, CtrlCStillWritesTheReport) {
    const std::string start = "\"$0\" run --headless --for 8000000s --report report.json '" + probe_project() + "'";
    EXPECT_THAT(shell("coproc { exec " + start + "; }; id=$!; read -r <&\"${COPROC[0]}\"; kill -INT $id; wait $id"),
                Ends(0, ""));
    EXPECT_EQ(report()["stop"], "closed");
}

TEST_F(RunCommand, WatchRunsAgainAfterEachSaveAndOutlivesAnError) {
    write("a.c", "#include \"a.h\"\nint n = N;\nint main(void) { return n; }\n");
    write("a.h", "#define N 1\n");
    const ProcessResult result = watch("--print n a.c", "echo '#define N oops' > a.h; show; echo '#define N 2' > a.h");
    EXPECT_THAT(result.output, ::testing::ContainsRegex("n = 1\n.*oops.*n = 2\n"));
    EXPECT_EQ(result.exit_code, 0);
}

TEST_F(RunCommand, WatchWaitsOutErrorsBeforeTheFirstRun) {
    write("boardless.toml", "[firmware]\nsources = oops\n");
    write("a.c", "#include \"sub/a.h\"\nint n = N;\nint main(void) { return n; }\n");
    write("sub/a.h", "#error not yet\n");
    write("a.yaml", "steps:\n- wait-call: mian\n");
    const ProcessResult result = watch("--print n --scenario a.yaml", R"(
        printf '[firmware]\nsources = ["a.c"]\n' > boardless.toml; show
        echo '#define N 3' > sub/a.h; show
        echo 'steps: [delay: 1ms]' > a.yaml)");
    EXPECT_THAT(result.output, ::testing::ContainsRegex("boardless.toml:2.*not yet.*'mian'.*n = 3\n"));
    EXPECT_EQ(result.exit_code, 0);
}

TEST_F(RunCommand, WatchEndsIfNoSaveCouldHelp) {
    EXPECT_THAT(run({"--watch", "nowhere"}), Ends(2, "nowhere"));
    EXPECT_THAT(run({"--watch", probe_project(), "--scenario", "none.yaml"}), Ends(2, "cannot read"));
    EXPECT_THAT(run({"--watch", probe_project(), "--vcd-var", "frames"}), Ends(2, "add --vcd"));
}

TEST_F(RunCommand, AGifHasAFrameForEachChange) {
    write_scenario("draw.yaml", "- delay: 100ms\n- set-variable: {name: order, value: DRAW_SLOWLY}\n- delay: 200ms");
    ASSERT_THAT(run({"--scenario", "draw.yaml", "--gif", "a.gif"}), Ends(0, ""));
    const std::string bytes = read("a.gif");
    EXPECT_EQ(bytes.substr(0, 10), std::string("GIF89a\0\2\0\1", 10));
    int frames = 0;
    for (std::size_t at = 0; (at = bytes.find("\x21\xF9\x04", at)) != std::string::npos; ++at) {
        ++frames;
    }
    EXPECT_THAT(frames, ::testing::AnyOf(5, 6));  // The blank one, and 70 ms of drawing at 20 ms a frame.
}

TEST_F(RunCommand, InitWritesAProjectThatPassesAndOverwritesNothing) {
    write("my project/.gitignore", "mine");
    EXPECT_THAT(boardless({"init", "my project"}), Ends(0, "boardless test 'my project'"));
    for (const char* level : {"-O0", "-O1", "-O2"}) {
        EXPECT_THAT(boardless({"test", "my project", level}), Ends(0, "1 passed"));
    }
    EXPECT_EQ(read("my project/.gitignore"), "mine");
    write("other/main.c", "mine");
    EXPECT_THAT(boardless({"init", "other"}), Ends(2, "overwrites nothing"));
    EXPECT_EQ(read("other/main.c"), "mine");
    EXPECT_FALSE(exists("other/boardless.toml"));
}

TEST_F(RunCommand, TheExamplesOfTheHelpWorkAsPrinted) {
    // Leaves out `debug` where there is no gdb.
    const ProcessResult result = shell(R"sh(
        set -e; PATH=$(dirname "$0"):$PATH
        command -v gdb || skip='/ debug /d'
        boardless --help | sed -n '/^Examples:/,/^$/s/^  //p' | sed "$skip" > examples
        source ./examples)sh");
    EXPECT_THAT(result, Ends(0, "1 passed"));
    EXPECT_EQ(read("replayed.png"), read("lcd.png"));
    EXPECT_TRUE(exists("profile.html"));
}

TEST_F(RunCommand, EveryCommandHasAnExampleAndCompletes) {
    for (const std::string command : {"run", "profile", "test", "replay", "debug", "init", "completion", "build",
                                      "editor", "dap", "devices", "parts"}) {
        EXPECT_THAT(boardless({command, "--help"}).output,
                    ::testing::ContainsRegex("Example:\n.*boardless " + command));
    }
    const std::string complete =
        "source <(\"$0\" completion bash); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _boardless; echo \"${COMPREPLY[*]}\"";
    EXPECT_EQ(shell("COMP_WORDS=(boardless te); " + complete).output, "test\n");
    EXPECT_EQ(shell("COMP_WORDS=(boardless run --sc); " + complete).output, "--scenario --screenshot\n");
    EXPECT_THAT(boardless({"completion", "zsh"}).output, HasSubstr("'*--junit["));
}

}  // namespace
}  // namespace boardless::test
