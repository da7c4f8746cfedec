#include "sim/tools/suite/failure_page.hpp"

#include "sim/support/picture/png.hpp"
#include "tests/sim/tools/scenario/probe_workspace.hpp"

namespace boardless::test {
namespace {

using FailurePage = ProbeWorkspace;

TEST_F(FailurePage, ABrowserGoesFromTheListToTheChangedDots) {
    const Picture expected(128, 64);
    Picture actual = expected;
    for (const auto& [x, y] : {std::pair{5, 2}, {7, 3}, {100, 40}, {60, 60}}) {
        actual.at(x, y) = Picture::kDotOn;
    }
    const PictureMismatch mismatch{encode_png(expected), encode_png(actual), {.ignore = {{60, 60, 1, 1}}}};
    const std::string page = format_failure_page({{.name = "Walls", .problems = {{std::string(300, 'x'), mismatch}}},
                                                  {.name = "Fine"},
                                                  {.name = "Score", .problems = {{"it is 0"}}}});
    const std::string script = read_file(source_folder() / "tests/sim/tools/suite/use_failure_page.js");
    write("used.html", page + "<script type=module>" + script + "</script>");
    const ProcessResult browser =
        run_process({"env", "HOME=" + path().string(), "chromium", "--headless", "--no-sandbox", "--disable-gpu",
                     "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
                     "--window-size=375,800", "--dump-dom", "used.html"},
                    path());
    EXPECT_THAT(browser.output,
                testing::HasSubstr("<title>Walls|Score|6 rings|2 dots at x 5-7, y 2-3|(5, 2) is on, should be off|"
                                   "(7, 3) is on, should be off|1 dot at x 100, y 40|(100, 40) is on, should be off|"
                                   "100,40 100,40 100,40|enlarged|whole|fits</title>"))
        << browser.errors;
}

TEST(ChangedAreas, ScatteredDotsAreGroupedIntoFewWithNoneLost) {
    const Picture expected(320, 240);
    Picture actual = expected;
    for (int y = 0; y < 240; y += 20) {
        for (int x = 0; x < 320; x += 20) {
            actual.at(x, y) = 0x123456;
        }
    }
    const std::vector<ChangedArea> areas = find_changed_areas(expected, actual, {}, 16, 10);
    ASSERT_THAT(areas, testing::SizeIs(testing::AllOf(testing::Ge(1), testing::Le(16))));
    int dots = 0;
    for (const ChangedArea& area : areas) {
        dots += area.dots;
        EXPECT_LE(area.first_dots.size(), 10U);
    }
    EXPECT_EQ(dots, 12 * 16);
    EXPECT_EQ(areas.front().first_dots.front().actual, "#123456");
}

}  // namespace
}  // namespace boardless::test
