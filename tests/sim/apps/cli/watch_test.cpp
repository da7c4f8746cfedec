// --watch follows what the build read and looked for, and a build can be stopped.

#include <csignal>
#include <cstdlib>

#include "tests/harness/background.hpp"
#include "tests/sim/tools/scenario/probe_workspace.hpp"

namespace boardless::test {
namespace {

class Watch : public ProbeWorkspace {
protected:
    Watch() {
        write("boardless.toml", "[firmware]\nsources = ['src/**/*.c']\ninclude = ['one', 'two']\n");
        write("src/main.c", "#include \"logo.xbm\"\nint n = N;\nint main(void) { return n; }\n");
        write("one/README", "");
        write("two/logo.xbm", "#define N 1\n");
    }

    /// Runs `script` whenever the compiler links, which is after it has read every source.
    void while_compiling(const std::string& script) const {
        std::filesystem::permissions(write("tools/ld", "#!/bin/sh\n" + script + "\nPATH=${PATH#*:} exec ld \"$@\"\n"),
                                     std::filesystem::perms::owner_all);
    }
    void start(std::vector<std::string> words) {
        words.insert(words.begin(), {"env", "PATH=" + path("tools").string() + ":" + std::getenv("PATH"),
                                     "BOARDLESS_CACHE=" + path("cache").string(), build_folder() / "bin/boardless"});
        program_.emplace(words, path(), path("log"));
    }
    /// Waits for text that follows what the last call found in that file.
    testing::AssertionResult says(const std::string& text, const std::string& log = "log.out") {
        std::size_t found = std::string::npos;
        if (!eventually(
                [&] { return exists(log) && (found = read(log).find(text, seen_[log])) != std::string::npos; })) {
            return testing::AssertionFailure() << read("log.out") << read("log.err");
        }
        seen_[log] = found + text.size();
        return testing::AssertionSuccess();
    }

    std::optional<Background> program_;
    std::map<std::string, std::size_t> seen_;
};

TEST_F(Watch, RunSeesShadowsLinksNewSourcesAndMissingHeaders) {
    start({"run", "--headless", "--watch", "--print", "n"});
    ASSERT_TRUE(says("n = 1\n"));
    write("one/logo.xbm", "#define N 2\n");
    ASSERT_TRUE(says("n = 2\n"));
    write("one/logo.xbm", "#include \"../far/away.inc\"\n");
    ASSERT_TRUE(says("away.inc' file not found", "log.err"));
    write("three/away.inc", "#define N 3\n");
    write("four/away.inc", "#define N 4\n");
    std::filesystem::create_directory_symlink("three", path("far"));
    ASSERT_TRUE(says("n = 3\n"));
    std::filesystem::create_directory_symlink("four", path("next"));
    std::filesystem::rename(path("next"), path("far"));
    ASSERT_TRUE(says("n = 4\n"));
    write("src/new/folder/more.c", "#error from the new file\n");
    ASSERT_TRUE(says("from the new file", "log.err"));
}

TEST_F(Watch, ASaveWithNoChangeRunsAgain) {
    start({"run", "--headless", "--watch", "--print", "n"});
    ASSERT_TRUE(says("waiting", "log.err"));
    ASSERT_TRUE(says("n = 1\n"));
    write("two/logo.xbm", "#define N 1\n");
    ASSERT_TRUE(says("n = 1\n"));
}

TEST_F(Watch, RunSeesASaveDuringTheFirstCompile) {
    while_compiling("grep -q 2 two/logo.xbm || echo '#define N 2' > two/logo.xbm");
    start({"run", "--headless", "--watch", "--print", "n"});
    ASSERT_TRUE(says("n = 1\nn = 2\n"));
}

TEST_F(Watch, TestSeesSavesDuringItsCompiles) {
    write("a.test.yaml", "steps:\n- expect-variable: {name: n, value: 1}\n");
    while_compiling(
        "if grep -q 2 two/logo.xbm; then sed -i s/1/2/ a.test.yaml; else echo '#define N 2' > two/logo.xbm; fi");
    start({"test", "--watch"});
    ASSERT_TRUE(says("1 passed"));
    ASSERT_TRUE(says("1 failed"));
    ASSERT_TRUE(says("1 passed"));
}

TEST_F(Watch, TestSeesTheHeadersOfBuildsThatFailedSideBySide) {
    for (const std::string name : {"A", "B"}) {
        write(name + ".test.yaml", "defines: [" + name + "]\nsteps:\n- expect-variable: {name: n, value: 1}\n");
    }
    write("two/logo.xbm", "#include \"deep/n.inc\"\n");
    start({"test", "--watch", "-j2"});
    ASSERT_TRUE(says("2 could not run"));
    write("two/deep/n.inc", "#define N 1\n");
    ASSERT_TRUE(says("2 passed"));
}

TEST_F(Watch, ACompileThatIsAskedToStopSaysSo) {
    while_compiling("echo linking > marker; exec sleep 600");
    start({"build"});
    ASSERT_TRUE(says("linking", "marker"));
    program_->signal(SIGTERM);
    ASSERT_TRUE(eventually([&] { return program_->exit_code().has_value(); }));
    EXPECT_EQ(program_->exit_code(), 1);
    EXPECT_EQ(read("log.err"), "boardless: stopped while compiling\n");
}

}  // namespace
}  // namespace boardless::test
