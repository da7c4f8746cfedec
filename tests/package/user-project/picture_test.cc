#include <boardless/testing.hpp>

TEST(Starter, DrawsItsFace) {
    boardless::TestBoard board(".");
    board.wait_call("Step");
    EXPECT_TRUE(board.shows("start.png"));
}

TEST(Starter, MovesItRight) {
    boardless::TestBoard board(".");
    board.wait_call("Step");
    const int column = board.get<int>("column");
    board.press("stick", "right");
    board.wait_frames(1);
    EXPECT_EQ(board.get<int>("column"), column + 1);
}
