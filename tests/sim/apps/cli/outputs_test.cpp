// What an output may replace, and what it may not.

#include <map>

#include "tests/sim/tools/scenario/probe_workspace.hpp"

namespace boardless::test {
namespace {

namespace fs = std::filesystem;

class Outputs : public ProbeWorkspace {
protected:
    using Arguments = std::vector<std::string>;

    void SetUp() override { ASSERT_THAT(boardless({"init", "."}), Ends(0, "")); }

    ProcessResult briefly(const std::string& command, Arguments options) const {
        options.insert(options.begin(), {command, "--for", "30ms"});
        if (command == "run") {
            options.emplace_back("--headless");
        }
        return boardless(options);
    }

    std::map<fs::path, std::string> all_files() const {
        std::map<fs::path, std::string> files;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path())) {
            if (entry.is_regular_file()) {
                files[entry.path()] = read_file(entry.path());
            }
        }
        return files;
    }

    void expect_refused(const std::string& command, const Arguments& options, const std::string& reason) const {
        const auto before = all_files();
        EXPECT_THAT(briefly(command, options), Ends(2, reason)) << options.back();
        EXPECT_TRUE(all_files() == before) << options.back();
    }
};

TEST_F(Outputs, EachReplacesItsOwnKindAndNoOther) {
    const std::map<std::string, std::string> files{
        {"--report", "a.json"}, {"--trace", "b.json"},   {"--html", "a.html"},      {"--callgrind", "a.out"},
        {"--gif", "a.gif"},     {"--annotate", "a.txt"}, {"--screenshot", "a.png"}, {"--vcd", "a.vcd"}};
    Arguments all;
    for (const auto& [option, file] : files) {
        all.insert(all.end(), {option, file});
    }
    for (int pass = 0; pass < 2; ++pass) {
        EXPECT_THAT(briefly("profile", all), Ends(0, ""));
        EXPECT_THAT(briefly("run", {"--vcd", "a.fst"}), Ends(0, ""));
        EXPECT_THAT(boardless({"test", "--junit", "a.xml", "--coverage", "a.info"}), Ends(0, ""));
    }
    write("package.json", R"({"name": "mine", "engines": {}})");
    for (const auto& [option, file] : files) {
        for (const char* other : {"package.json", "a.xml", file == "a.json" ? "b.json" : "a.json"}) {
            expect_refused("profile", {option, other}, option + " would replace this file, which is not");
        }
    }
    write("made-by-mktemp", "");
    EXPECT_THAT(briefly("run", {"--report", "made-by-mktemp"}), Ends(0, ""));
}

TEST_F(Outputs, NoSpellingOfAPathReachesTheUsersFile) {
    fs::create_symlink("main.c", path("link.json"));
    fs::create_hard_link(path("main.c"), path("hard.json"));
    fs::create_directories(path("deep/er"));
    fs::create_directory_symlink("deep/er", path("short"));
    for (const char* name : {"main.c", "link.json", "hard.json", "missing/../main.c", "missing/../link.json",
                             "short/../../lcd.h", "boardless.toml", "move.test.yaml"}) {
        expect_refused("run", {"--report", name}, "choose another path");
    }
    expect_refused("run", {"--force", "--record", "main.c"}, "which is not a scenario");
    expect_refused("run", {"--watch", "--vcd", "lcd.h"}, "choose another path");
    expect_refused("run", {"--report", "new/"}, "cannot write");
    EXPECT_THAT(boardless({"test", "--junit", "move.test.yaml"}), Ends(2, "choose another path"));
}

TEST_F(Outputs, AnInputIsKeptThoughItIsEmptyOrOfTheSameKind) {
    write("options.h", "");
    write("lcd.h", read("lcd.h") + "#include \"options.h\"\n");
    expect_refused("run", {"--report", "options.h"}, "a file that this command reads");

    ASSERT_THAT(briefly("profile", {"--report", "b.json"}), Ends(0, ""));
    fs::create_hard_link(path("b.json"), path("c.json"));
    for (const char* name : {"b.json", "c.json"}) {
        expect_refused("profile", {"-O0", "--baseline", "b.json", "--report", name}, "would replace the baseline");
    }

    ASSERT_THAT(briefly("run", {"--vcd", "capture.vcd"}), Ends(0, ""));
    expect_refused("replay", {"capture.vcd", "--screenshot", "capture.vcd"}, "would replace the capture");
    expect_refused("run", {"--storage", "kept", "--report", "kept/chip.flash.json"}, "a file of --storage");
}

TEST_F(Outputs, AReferenceIsKeptFromEveryOtherPicture) {
    expect_refused("run", {"--screenshot", "start.png"}, "a reference of move.test.yaml");
    write("pictures/far.png", read("start.png"));
    write("tests/far.test.yaml", "steps:\n- take-screenshot: {compare-with: ../pictures/far.png}\n- a-slip");
    expect_refused("run", {"--screenshot", "pictures/far.png"}, "a reference of tests/far.test.yaml");

    write("save.yaml", "steps:\n- take-screenshot: {save-to: moved.png}");
    expect_refused("run", {"--scenario", "save.yaml"}, "a reference of move.test.yaml");
    write("new.yaml", "steps:\n- take-screenshot: {compare-with: new.png}");
    expect_refused("run", {"--scenario", "new.yaml", "--screenshot", "new.png"}, "a reference of new.yaml");
    write("old.yaml", "steps:\n- take-screenshot: {compare-with: start.actual.png}");
    expect_refused("run", {"--scenario", "old.yaml"}, "rename the reference");
}

TEST_F(Outputs, AScenarioMayCompareWithAPictureThatItHasSaved) {
    write("still.test.yaml",
          "steps:\n- wait-frames: 2\n- take-screenshot: {save-to: a.png}\n- wait-frames: 2\n"
          "- take-screenshot: {compare-with: a.png}");
    EXPECT_THAT(boardless({"test"}), Ends(0, "2 passed"));
    EXPECT_THAT(boardless({"test"}), Ends(0, "2 passed"));
}

TEST_F(Outputs, TwoNeverShareAFile) {
    fs::create_symlink("later", path("link"));
    for (const char* name : {"./later", "link", "later/inside"}) {
        expect_refused("run", {"--report", "later", "--vcd", name}, "--vcd would replace what --report writes");
    }
    expect_refused("run", {"--record", "play.test.yaml", "--screenshot", "play-2.png"}, "a picture of --record");
    write("a.test.yaml", "steps:\n- take-screenshot: {save-to: same.png}");
    write("b.test.yaml", read("a.test.yaml"));
    EXPECT_THAT(boardless({"test"}), Ends(2, "would replace what 'save-to' in a.test.yaml writes"));
    EXPECT_THAT(briefly("run", {"--report", "link"}), Ends(0, ""));
    EXPECT_TRUE(fs::is_symlink(path("link")));
    EXPECT_THAT(read("later"), testing::HasSubstr("\"cycles\""));
    EXPECT_THAT(briefly("run", {"--report", "/dev/null", "--vcd", "/dev/null"}), Ends(0, ""));
}

TEST_F(Outputs, ARecordingReplacesAScenarioOnlyByForce) {
    expect_refused("run", {"--record", "move.test.yaml"}, "add --force");
    EXPECT_THAT(briefly("run", {"--scenario", "move.test.yaml", "--record", "move.test.yaml", "--force"}), Ends(0, ""));
    EXPECT_THAT(read("move.test.yaml"), testing::HasSubstr("Recorded play"));
}

TEST_F(Outputs, TestRemovesOnlyWhatItHasWritten) {
    for (const char* name : {"index.html", "boardless-failures.html", "start.diff.png"}) {
        write(name, "my own");
    }
    const auto before = all_files();
    EXPECT_THAT(boardless({"test", "--html", "index.html"}), Ends(2, "not a page of failures"));
    EXPECT_THAT(boardless({"test"}), Ends(0, "1 passed"));
    EXPECT_TRUE(all_files() == before);

    const std::string start = read("start.png");
    write("start.png", read("moved.png"));
    EXPECT_THAT(boardless({"test"}), Ends(1, "not a page of failures"));
    EXPECT_EQ(read("boardless-failures.html") + read("start.diff.png"), "my ownmy own");
    EXPECT_THAT(boardless({"test", "--html", "page.html"}), Ends(1, "All failures: page.html"));
    write("start.png", start);
    EXPECT_THAT(boardless({"test", "--html", "page.html"}), Ends(0, "1 passed"));
    EXPECT_FALSE(exists("page.html") || exists("start.actual.png"));
}

TEST_F(Outputs, AnFstFileNeedsNoFolderForTemporaries) {
    ASSERT_THAT(briefly("run", {"--vcd", "a.fst"}), Ends(0, ""));
    EXPECT_THAT(run_process({"env", "TMPDIR=/nonexistent", build_folder() / "bin/boardless", "run", "--headless",
                             "--for", "30ms", "--vcd", "b.fst"},
                            path()),
                Ends(0, ""));
    EXPECT_EQ(read("b.fst"), read("a.fst"));
}

TEST_F(Outputs, MessagesNameTheCauseOfAFileThatIsNotFoundOrNotRead) {
    write("wide.vcd", std::string_view("\xFF\xFE$\0v\0", 6));
    EXPECT_THAT(boardless({"replay", "wide.vcd", "--headless"}), Ends(2, "saved as UTF-16"));
    write("move.test.yaml", "steps:\n- take-screenshot: {compare-with: Start.PNG}");
    EXPECT_THAT(boardless({"test"}), Ends(1, "but start.png differs only in letter case"));
}

}  // namespace
}  // namespace boardless::test
