// When `test --update` writes a reference, and when it leaves one alone.

#include "sim/support/picture/png.hpp"
#include "tests/sim/tools/scenario/probe_workspace.hpp"

namespace boardless::test {
namespace {

using testing::HasSubstr;

class Update : public ProbeWorkspace {
protected:
    static constexpr const char* kWaitForMove =
        "steps:\n- wait-call: Step\n- press: {part-id: stick, name: right, for: 50ms}\n"
        "- wait-screen: {compare-with: moved.png, timeout: 100ms}\n";

    void SetUp() override {
        ASSERT_THAT(boardless({"init", "."}), Ends(0, ""));
        start_ = read("start.png");
        moved_ = read("moved.png");
    }

    void edit(const std::string& from, const std::string& to) const {
        std::string source = read("main.c");
        write("main.c", source.replace(source.find(from), from.size(), to));
    }
    void change_the_face() const { edit("0x3C", "0x3D"); }
    void break_the_move() const { edit("STICK_RIGHT", "1"); }
    ProcessResult update(std::vector<std::string> words = {}) const {
        words.insert(words.begin(), {"test", "--update"});
        return boardless(words);
    }
    bool both_are_kept() const { return read("start.png") == start_ && read("moved.png") == moved_; }

    std::string start_;
    std::string moved_;
};

TEST_F(Update, ATimeOutOfBrokenFirmwareDoesNotBecomeAPass) {
    write("wait.test.yaml", kWaitForMove);
    ASSERT_THAT(boardless({"test"}), Ends(0, "2 passed"));
    break_the_move();
    EXPECT_THAT(update(), Ends(1, "0 passed, 2 failed"));
    std::filesystem::remove(path("move.test.yaml"));
    EXPECT_THAT(update(), Ends(1, "the inputs have not changed the display"));
    EXPECT_TRUE(both_are_kept());
}

TEST_F(Update, AWaitForAPictureThatHasChangedGetsTheNewOne) {
    write("move.test.yaml", kWaitForMove);
    change_the_face();
    EXPECT_THAT(update(), Ends(0, "updated moved.png"));
    EXPECT_THAT(boardless({"test"}), Ends(0, "1 passed"));
}

TEST_F(Update, AScenarioThatFailsForAnotherReasonKeepsItsReferences) {
    write("move.test.yaml", read("move.test.yaml") + "  - expect-variable: {name: column, value: 99}\n");
    write("own.test.yaml", "steps:\n- wait-call: Step\n- take-screenshot: own.png\n");
    change_the_face();
    const ProcessResult result = update();
    EXPECT_THAT(result, Ends(1, "left start.png as it was: move.test.yaml uses it, and fails for another reason"));
    EXPECT_THAT(result.output, HasSubstr("updated own.png"));
    EXPECT_TRUE(both_are_kept());
}

TEST_F(Update, AScenarioThatCannotRunKeepsItsReferences) {
    write("slip.test.yaml", "steps:\n- take-screenshot: start.png\n- no-such-step\n");
    change_the_face();
    EXPECT_THAT(update(), Ends(2, "slip.test.yaml uses it"));
    EXPECT_TRUE(both_are_kept());
}

TEST_F(Update, TwoThatWantDifferentPicturesChangeNothing) {
    write("still.test.yaml", "steps:\n- wait-call: Step\n- take-screenshot: moved.png\n");
    EXPECT_THAT(update(), Ends(1, "different pictures, in move.test.yaml, still.test.yaml"));
    EXPECT_THAT(update({"still.test.yaml"}), Ends(1, "0 passed, 1 failed"));
    change_the_face();
    EXPECT_THAT(update({"-k", "still"}), Ends(1, "different pictures"));
    EXPECT_TRUE(both_are_kept());
}

TEST_F(Update, AScenarioThatIsLeftOutAndAgreesIsNoObstacle) {
    write("still.test.yaml", "steps:\n- wait-call: Step\n- take-screenshot: start.png\n");
    change_the_face();
    EXPECT_THAT(update({"still.test.yaml"}), Ends(0, "updated start.png\n1 passed"));
    EXPECT_EQ(read("moved.png"), moved_);
}

TEST_F(Update, APictureThatSuitsEveryRegionIsFound) {
    write("corner.test.yaml",
          "steps:\n- wait-call: Step\n- take-screenshot: {compare-with: moved.png, region: [0, 0, 8, 8]}\n");
    std::filesystem::remove(path("moved.png"));
    EXPECT_THAT(update(), Ends(0, "2 passed"));
    EXPECT_EQ(read_png(path("moved.png")), decode_png(moved_, "moved.png"));
}

TEST_F(Update, ALinkDoesNotLeadItToASource) {
    const std::string source = read("main.c");
    std::filesystem::remove(path("start.png"));
    std::filesystem::create_symlink("main.c", path("start.png"));
    EXPECT_THAT(update(), Ends(1, "it is no picture"));
    EXPECT_EQ(read("main.c"), source);
}

}  // namespace
}  // namespace boardless::test
