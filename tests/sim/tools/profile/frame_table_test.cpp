#include <sstream>

#include "tests/harness/paths.hpp"
#include "tests/sim/tools/profile/profiled_program.hpp"

namespace boardless::test {
namespace {

using testing::Each;
using testing::ElementsAre;

class FramesFile : public ProfiledProgram {
protected:
    void profile_frames(std::vector<std::string> options) {
        options.insert(options.end(), {"--frames", "frames.csv"});
        profile(options);
        std::istringstream text(folder_.read("frames.csv"));
        std::getline(text, heading_);
        columns_.clear();
        for (std::string line; std::getline(text, line);) {
            std::istringstream names(heading_);
            std::istringstream cells(line);
            for (std::string name, cell; std::getline(names, name, ',') && std::getline(cells, cell, ',');) {
                columns_[name].push_back(std::stod(cell));
            }
        }
    }
    std::int64_t total(const std::string& column) const {
        std::int64_t sum = 0;
        for (const double cell : columns_.at(column)) {
            sum += static_cast<std::int64_t>(cell);
        }
        return sum;
    }
    void expect_totals_of_the_frames() const {
        EXPECT_EQ(std::ssize(columns_.at("frame")), frames("count"));
        EXPECT_EQ(columns_.at("frame").back(), frames("count"));
        EXPECT_EQ(total("cost"), frames("computing") + frames("display_wait"));
        EXPECT_EQ(total("interval"), frames("computing") + frames("display_wait") + frames("idle"));
        EXPECT_EQ(total("over_budget"), frames("over_budget"));
    }

    std::string heading_;
    std::map<std::string, std::vector<double>> columns_;
};

TEST_F(FramesFile, TheRowsAddUpToTheRunOnBothEngines) {
    const std::filesystem::path tetris = source_folder() / "firmware/tetris";
    for (const bool is_binary : {false, true}) {
        SCOPED_TRACE(is_binary);
        std::vector<std::string> options{tetris, "--scenario", tetris / "tests/clear-4.test.yaml"};
        if (is_binary) {
            options.insert(options.end(), {"--binary", build_folder() / "tests/binaries/firmware/tetris.O1.elf"});
        }
        profile_frames(options);
        EXPECT_EQ(heading_,
                  "frame,seconds,interval,cost,over_budget,Collision.calls,Collision.cycles,ClearLines.calls,"
                  "ClearLines.cycles");
        expect_totals_of_the_frames();
        // The table of functions is counted apart from the frames.
        for (const std::string name : {"Collision", "ClearLines"}) {
            EXPECT_GT(figure(name, "calls"), 0);
            EXPECT_EQ(total(name + ".calls"), figure(name, "calls"));
            EXPECT_EQ(total(name + ".cycles"), figure(name, "inclusive"));
        }
    }
}

TEST_F(FramesFile, AWatchedFunctionHasItsCalleesAndNoInterrupts) {
    write(R"(
        HANDLER(1) { _T1IF = 0; __delay32(300); }
        void leaf(int n) { __delay32(1000); if (n > 0) { leaf(n - 1); } }
        void step(int n) { if (n % 2) { leaf(2); } }
        void all(void) { int n; for (n = 0; n <= 4; ++n) { step(n); } }
        int main(void) { START_TIMER(1, 700); all(); return 0; })",
          "[profile]\nframe = \"step\"\nwatch = [\"step\", \"leaf\", \"all\"]\n");
    profile_frames({});
    expect_totals_of_the_frames();
    EXPECT_THAT(columns_["step.calls"], ElementsAre(1, 1, 1, 1));
    EXPECT_THAT(columns_["leaf.calls"], ElementsAre(0, 3, 0, 3));
    const std::int64_t deepest = figure("leaf", "max");
    EXPECT_NEAR(deepest, 3050, 50);
    EXPECT_THAT(columns_["leaf.cycles"], ElementsAre(0, deepest, 0, deepest));
    // One call spans all the frames, and each has its own part of it.
    EXPECT_THAT(columns_["all.calls"], Each(0));
    EXPECT_NEAR(columns_["all.cycles"][1], deepest + 30, 30);
}

TEST_F(FramesFile, HasEveryFrameOfTheTimerThatIsChosenInTheEnd) {
    write(R"(
        HANDLER(1) { _T1IF = 0; }
        HANDLER(2) { _T2IF = 0; }
        int main(void) { START_TIMER(1, 150); START_TIMER(2, 400); for (;;) { Idle(); } })");
    profile_frames({"--for", "1s"});
    EXPECT_EQ(frames("count"), 3'685'000 / 400 - 1);
    expect_totals_of_the_frames();
    EXPECT_THAT(columns_["interval"], Each(testing::DoubleNear(400, 30)));
}

TEST_F(FramesFile, MarksALateFrameThatNeverEnded) {
    write(kGame, kGameProfile);
    profile_frames({"--for", "1s", "-DHANG"});
    expect_totals_of_the_frames();
    EXPECT_THAT(columns_["over_budget"], ElementsAre(0, 1));
    EXPECT_THAT(columns_["seconds"], ElementsAre(testing::DoubleNear(0.02, 1e-4), testing::DoubleNear(0.04, 1e-4)));
}

}  // namespace
}  // namespace boardless::test
