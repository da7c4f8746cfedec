#include <fmt/core.h>

#include "tests/harness/paths.hpp"
#include "tests/sim/tools/profile/profiled_program.hpp"

namespace boardless::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class Page : public ProfiledProgram {
protected:
    /// 200 frames, of which the 21st is over its budget and the 108th is slow.
    void SetUp() override {
        write(R"(
            void tiny(void) { Nop(); }
            void slow(void) {
                __delay32(9000); /* <b>the slow line</b> */
            }
            int steps;
            void step(int n) { __delay32(100); steps = n; tiny(); tiny(); if (n == 21) __delay32(90000); if (n == 108) slow(); }
            HANDLER(1) { _T1IF = 0; }
            int main(void) { int n; START_TIMER(1, 36850); for (n = 1; n <= 201; ++n) { Idle(); step(n); } return 0; })",
              R"([parts.lcd]
                 type = "ks0108"
                 pins = { data = "RD0-RD7", rs = "RD8", rw = "RD9", e = "RD10", cs1 = "RD11", cs2 = "RD12", reset = "RD13" }
                 [profile]
                 frame = "step"
                 rate = 100)");
    }

    /// Opens page.html at an address, and returns what that function of use_page.js has seen.
    Json browse(const std::string& visit, const std::string& address = "") {
        const std::string script = read_file(source_folder() / "tests/sim/tools/profile/use_page.js");
        folder_.write("used.html", fmt::format("{}<script type=module>{}\nreport({});</script>",
                                               folder_.read("page.html"), script, visit));
        const ProcessResult browser = run_process(
            {"env", "HOME=" + folder_.path().string(), "chromium", "--headless", "--no-sandbox", "--disable-gpu",
             "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND", "--window-size=1200,800",
             "--virtual-time-budget=60000", "--dump-dom", "file://" + folder_.path("used.html").string() + address},
            folder_.path());
        const std::size_t start = browser.output.find("<title>");
        EXPECT_NE(start, std::string::npos) << browser.errors;
        const std::size_t end = browser.output.find("</title>");
        return Json::parse(browser.output.substr(start, end - start).substr(std::string_view("<title>").size()));
    }

    /// Gives a frame's command to a shell, but to run without a window up to where it would pause.
    Json variable_at(std::string command, const std::string& name) {
        const std::size_t pause = command.find("--pause-at");
        const std::size_t limit = std::min(command.find("--for"), pause);
        command.replace(limit, pause - limit + std::string_view("--pause-at").size(), "--headless --for");
        const ProcessResult result =
            run_process({"sh", "-c", fmt::format("PATH=$0:$PATH; {} --report at.json --print {}", command, name),
                         build_folder() / "bin"},
                        folder_.path());
        EXPECT_EQ(result.exit_code, 0) << command << result.errors;
        return Json::parse(folder_.read("at.json")).at("variables").at(name);
    }
};

TEST_F(Page, ABrowserZoomsToAnyFrameAndSortsAndSearches) {
    profile({"--html", "page.html"});
    const Json seen = browse("zoomSortAndSearch");
    EXPECT_EQ(seen.at("first"), 21);
    EXPECT_EQ(seen.at("zoomedTo"), 108) << "the slowest of frames 101 to 120";
    EXPECT_NEAR(seen.value("height", 0), 9150, 100) << "that of frame 108, now that the tallest bar is out of view";
    EXPECT_EQ(seen.at("clicked"), 103);
    EXPECT_EQ(seen.at("byKeys"), 104);
    EXPECT_EQ(seen.at("address"), "#frame=104");
    EXPECT_THAT(seen.value("line", ""), HasSubstr("__delay32(9000); /* <b>the slow line</b> */"));
    EXPECT_THAT(seen.value("picture", ""), testing::StartsWith("data:image/png"));
    EXPECT_EQ(seen.at("mostCalled"), "tiny");
    EXPECT_EQ(seen.at("found"), "slow");
    EXPECT_EQ(seen.at("linked"), "step") << "a link to a function that the search hides";
}

TEST_F(Page, FunctionsBarsCardsAndAddressesLeadToFrames) {
    profile({"--html", "page.html"});
    EXPECT_EQ(browse("followLinks", "#frame=77"),
              (Json{{"addressed", 77}, {"function", 108}, {"bar", 21}, {"card", 108}, {"sameCard", 108}}));
}

TEST_F(Page, LeadsFromClearLinesToAFrameThatClearsRows) {
    const std::filesystem::path tetris = source_folder() / "firmware/tetris";
    profile({tetris, "--scenario", tetris / "demo.yaml", "--html", "page.html"});
    const Json seen = browse("findClearLines");
    EXPECT_THAT(seen.value("found", ""), testing::StartsWith(fmt::format("{} of ", figure("ClearLines", "calls"))));
    EXPECT_EQ(seen.at("ClearLines"), (Json{1, figure("ClearLines", "max")}));
    const int collisions = seen.at("Collision").at(0);
    EXPECT_GT(collisions, 0);
    EXPECT_EQ(seen.at("Collision").at(1), collisions * figure("Collision", "mean")) << "all its calls cost the same";
    EXPECT_THAT(seen.value("more", ""), ContainsRegex("^[0-9]+ more functions ran$"));
    EXPECT_GT(variable_at(seen.at("command"), "lines"), variable_at(seen.at("commandBefore"), "lines"));
}

TEST_F(Page, ALateFrameShowsWhereItWaited) {
    write(kGame, kGameProfile);
    profile({"--html", "page.html", "-DSLOW", "--for", "200ms"});
    EXPECT_THAT(browse("readFirstLine", "#over").get<std::string>(), HasSubstr("while (ms - start < 60)"));
}

TEST_F(Page, TheCommandOfAFrameRepeatsTheRunWhateverItsNames) {
    folder_.write("it's $mine.yaml", "steps: [delay: 10ms]");
    folder_.write("main.c", folder_.read("main.c") + "\nint size = sizeof NAME;");
    profile({"--html", "page.html", "-DNAME=\"a; b\"", "-O1", "--scenario", "it's $mine.yaml", "--for", "1s"});
    const std::string command = browse("readCommand", "#frame=50");
    EXPECT_EQ(variable_at(command, "size"), sizeof "a; b");
    EXPECT_EQ(variable_at(command, "steps"), 50);
}

TEST_F(Page, ShowsTheBudgetAndWhatIsOverItWithoutAScript) {
    profile({"--html", "page.html"});
    EXPECT_THAT(folder_.read("page.html"),
                testing::AllOf(HasSubstr("class=\"budget\""), ContainsRegex("class=\"over\" d=\"M20[^M]*z\"")));
}

}  // namespace
}  // namespace boardless::test
