#include <gtest/gtest-spi.h>

#include <boardless/testing.hpp>

namespace {

using namespace std::chrono_literals;
using boardless::TestBoard;

const std::filesystem::path kStarter = STARTER;
const std::filesystem::path kProbe = "../../tools/scenario/probe";

template <typename Work>
std::string error_of(Work work) {
    try {
        work();
    } catch (const std::runtime_error& error) {
        return error.what();
    }
    return "";
}

TEST(TestBoard, PressesKeysAndComparesPictures) {
    TestBoard board(kStarter);
    board.wait_call("Step");
    EXPECT_TRUE(board.shows(kStarter / "start.png"));
    board.press("stick", "right");
    EXPECT_EQ(board.get("column"), 8);
    EXPECT_TRUE(board.shows(kStarter / "moved.png"));
    EXPECT_TRUE(board.screen().is_on(0, 0));
    EXPECT_FALSE(board.screen("lcd").is_on(8, 8));
    EXPECT_GT(board.worst_cycles("DrawCell"), 10U * 11 * 4);  // Ten writes of 11 us at 4 MIPS.
}

TEST(TestBoard, APictureThatDiffersSaysHow) {
    const std::filesystem::path copy = testing::TempDir() + "boardless-start-" + std::to_string(getpid());
    std::filesystem::create_directory(copy);
    std::filesystem::copy(BOARDLESS_TEST_FOLDER / kStarter / "start.png", copy);
    TestBoard board(kStarter);
    board.wait_call("Step");
    board.press("stick", "up");
    const std::string message = board.shows(copy / "start.png").message();
    EXPECT_NE(message.find("52 dots differ, the first at (58, 16)"), std::string::npos) << message;
    EXPECT_TRUE(exists(copy / "start.diff.png"));
    remove_all(copy);
}

TEST(TestBoard, BoardsRunOneAfterAnotherFromPowerOn) {
    for (const int level : {0, 2, 2}) {
        TestBoard board({.project = kProbe, .level = level});
        board.wait_frames(3);
        EXPECT_EQ(board.get<int>("frames"), 3);
        EXPECT_EQ(board.serial_output(), "ready\n");
    }
}

TEST(TestBoard, ReadsAndWritesThroughExpressions) {
    TestBoard board(kProbe);
    board.set("zero", 1);
    board.set("rolls[zero]", 40000);
    EXPECT_EQ(board.get("rolls[zero] * 2"), 80000 - 65536);
    EXPECT_EQ(board.get<double>("(&ship)->speed * ship.x"), -1.5);
    EXPECT_EQ(board.get_array<int>("*&rolls"), (std::vector{0, 40000}));
    board.set("zero", 2);
    EXPECT_EQ(error_of([&] { board.get("rolls[zero]"); }),
              "'rolls' has 2 elements, so [2] is past its end; the last is 'rolls[1]'");
}

TEST(TestBoard, GivesTheNotesOfTheEndOfARun) {
    TestBoard board(kStarter);
    board.run_for(5ms);  // The display is being cleared, and is not yet on.
    EXPECT_TRUE(board.notes().empty());
    board.conclude();
    ASSERT_EQ(board.notes().size(), 1);
    EXPECT_NE(board.notes().front().find("'lcd' shows nothing"), std::string::npos);
    EXPECT_EQ(board.count_diagnostics("blank-display"), 1);
}

TEST(TestBoard, ReadsAndWritesVariablesByType) {
    TestBoard board(kProbe);
    board.set("ship.speed", 0.25);
    board.set("ship.x", -9);
    board.feed_register("TMR2", "Roll", {4, 5});
    board.set("order", "ROLL");
    board.set_control("key", "pressed", 1);
    board.run_for(100ms);
    EXPECT_EQ(board.get<double>("ship.speed"), 0.25);
    EXPECT_EQ(board.get("ship.x"), -9);
    EXPECT_EQ(board.get_array<int>("rolls"), (std::vector{4, 5}));
    EXPECT_TRUE(board.pin("RG3"));
    EXPECT_EQ(board.elapsed(), 100ms);
    board.write_serial("a");
    board.play("- wait-serial: b");
}

TEST(TestBoard, MistakesThrowAndTheBoardGoesOn) {
    TestBoard board(kProbe);
    EXPECT_NE(error_of([&] { board.get("frame"); }).find("did you mean 'frames'"), std::string::npos);
    const std::string place = "library_test.cpp:" + std::to_string(__LINE__ + 1);
    EXPECT_NE(error_of([&] { board.wait_call("Work", 1s); }).find(place), std::string::npos);
    board.set("order", "WORK");
    board.run_for(1s);
    EXPECT_EQ(board.elapsed(), 2s);
    board.set("order", "DIVIDE");
    EXPECT_NE(error_of([&] { board.run_for(1s); }).find("[math-error]"), std::string::npos);
}

TEST(TestBoard, NoSlipPassesForAResult) {
    EXPECT_NE(error_of([] { TestBoard({.project = kStarter, .level = 7}); }).find("no level 7"), std::string::npos);
    TestBoard board(kStarter);
    EXPECT_NE(error_of([&] { board.count_diagnostics("lcd-bussy"); }).find("'lcd-busy'"), std::string::npos);
    EXPECT_THROW(board.screen().is_on(128, 0), std::out_of_range);
    static_assert(!std::is_convertible_v<const char*, boardless::Caller>);
}

TEST(TestBoard, AWarningFailsTheTestUnlessItIsAllowed) {
    const auto overrun = [](const std::vector<std::string>& allow) {
        TestBoard board({.project = kProbe, .allow = allow});
        board.set("order", "OVERRUN");
        board.wait_frames(1);
        return board.count_diagnostics("out-of-bounds");
    };
    EXPECT_EQ(overrun({"out-of-bounds"}), 1U);
    EXPECT_NONFATAL_FAILURE(overrun({}), "[out-of-bounds]");
}

}  // namespace
