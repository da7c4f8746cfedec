#include "sim/apps/window/play/cost_history.hpp"

#include <gtest/gtest.h>

#include "sim/session/session.hpp"
#include "tests/harness/workspace.hpp"

namespace boardless::gui {
namespace {

TEST(CostHistory, ShowsALateFrameAndAHangWhileItLasts) {
    const test::Workspace folder;
    folder.write("boardless.toml", "[firmware]\nsources = [\"main.c\"]\n[profile]\nframe = \"Step\"\nrate = 100\n");
    folder.write("main.c", R"(
        #include <xc.h>
        #pragma config FWDTEN = OFF
        #pragma config FNOSC = FRC
        void Step(int ticks) { for (; ticks > 0; ticks--) { while (!_T1IF) {} _T1IF = 0; } }
        int main(void) { PR1 = 36849; T1CONbits.TON = 1; Step(1); Step(3); Step(1); Step(0); while (1) {} })");
    Session session(open_project({.paths = {folder.path()}}, Probes::Calls));
    const CostHistory history(session.board(), [] {});

    session.board().run_until(55 * kMillisecond);
    CostView view = history.view().value_or(CostView());
    ASSERT_EQ(view.bars.size(), 3U);
    EXPECT_EQ(view.frames_late, 1U);
    EXPECT_FALSE(view.bars[0].is_over_budget);
    EXPECT_TRUE(view.bars[1].is_over_budget);
    EXPECT_LT(view.bars[1].cost, 1000U);
    EXPECT_NEAR(view.bars[1].load, 3 * 36'850, 50);

    session.board().run_until(100 * kMillisecond);
    view = history.view().value_or(CostView());
    EXPECT_EQ(view.bars.size(), 4U);
    EXPECT_EQ(view.frames_over, 2U);
    EXPECT_NEAR(view.last_load, 5 * 36'850, 500);
}

}  // namespace
}  // namespace boardless::gui
