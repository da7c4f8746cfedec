#include <random>

#include "sim/apps/run/run_inputs.hpp"
#include "sim/support/picture/png.hpp"
#include "sim/tools/run/recording.hpp"
#include "tests/sim/tools/scenario/probe_workspace.hpp"

namespace boardless::test {
namespace {

class Recording : public ProbeWorkspace {};

TEST_F(Recording, PlayAtOddTimesReplaysToTheSamePictures) {
    ASSERT_THAT(boardless({"init", "game"}), Ends(0, ""));
    RunOptions options;
    options.project = {.paths = {path("game")}, .level = 2};
    {
        boardless::Run run(RunInputs::load(options));
        auto& recording = run.add<boardless::Recording>(path("plays/first.test.yaml"));
        std::mt19937 random(1);
        for (int move = 0; move < 60; ++move) {
            run.advance_to(run.board().now() + random() % 60'000 * kMicrosecond);
            const std::array directions{"up", "down", "left", "right"};
            run.apply(ControlInput{"stick", directions.at(random() % 4), random() % 3 == 0 ? 1.0 : 0.0});
            if (move == 10) {
                run.apply(ResetInput());
            }
            if (move % 5 == 0) {
                EXPECT_NE(recording.check_picture(), "");
            }
        }
        ASSERT_TRUE(recording.write());
        write_png(path("live.png"), run.board().first_display()->picture());
    }
    EXPECT_NE(read("live.png"), read("plays/first-2.png"));
    EXPECT_THAT(boardless({"test", "plays"}), Ends(0, "1 passed"));
    EXPECT_THAT(boardless({"run", "--headless", "--scenario", "plays/first.test.yaml", "--screenshot", "replay.png"}),
                Ends(0, ""));
    EXPECT_EQ(read("replay.png"), read("live.png"));
}

TEST_F(Recording, ItsPicturesReplaceNoneButThoseOfTheScenarioThatItReplaces) {
    ASSERT_THAT(boardless({"init", "."}), Ends(0, ""));
    write("play-1.png", "my own");
    for (int take = 0; take < 2; ++take) {
        RunOptions options;
        options.project = {.paths = {path()}};
        boardless::Run run(RunInputs::load(options));
        auto& recording = run.add<boardless::Recording>(path("play.test.yaml"));
        EXPECT_THAT(recording.check_picture(), testing::EndsWith("play-2.png"));
        ASSERT_TRUE(recording.write());
    }
    EXPECT_EQ(read("play-1.png"), "my own");
}

TEST_F(Recording, KeepsTheInputsOfAScenario) {
    write_scenario("first.yaml", R"(
- wait-frames: 2
- feed-register: {name: TMR2, in: Roll, values: [3, 4]}
- set-variable: {name: order, value: ROLL}
- touch: {x: 1, y: 2}
- press: {part-id: key, for: 95ms}
- write-serial: "a\n"
- wait-serial: b)");
    const auto play = [&](const std::string& scenario, const std::string& record) {
        return boardless({"run", "--headless", "--scenario", scenario, "--record", record, "--print", "rolls",
                          "--print", "held_frames", "--print", "touched_frames"});
    };
    const ProcessResult first = play("first.yaml", "second.yaml");
    EXPECT_THAT(first, Ends(0, "rolls = [3, 4]\nheld_frames = 10\n"));
    EXPECT_EQ(play("second.yaml", "third.yaml").output, first.output);
    EXPECT_EQ(read("third.yaml"), read("second.yaml"));
}

}  // namespace
}  // namespace boardless::test
