// Every way in which a test could use the public headers of this release. It passes by compiling.

#include <boardless/testing.hpp>
#include <concepts>

namespace {

using boardless::BoardDriver;
using boardless::DriverSetup;
using boardless::Screen;
using boardless::TestBoard;
using std::same_as;
using Words = std::vector<std::string>;

static_assert(requires(DriverSetup setup, std::filesystem::path path, Words words) {
    DriverSetup{path, path, 2, words, words, words, 7, true};
    DriverSetup{.project = path,
                .board = path,
                .level = 2,
                .defines = words,
                .allow = words,
                .measure = words,
                .seed = 7,
                .rtl = true};
    BoardDriver(setup, path);
    TestBoard(setup);
    TestBoard(setup, "folder");
    TestBoard(path);
    TestBoard(path, "folder");
});

static_assert(requires(BoardDriver& board, std::string text, BoardDriver::Duration time) {
    board.run_for(BoardDriver::kUsualPress + BoardDriver::kUsualTimeout);
    board.wait_call(text);
    board.wait_call(text, time);
    board.wait_frames(2);
    board.wait_frames(2, time);
    board.wait_serial(text);
    board.wait_serial(text, time);
    board.play(text);
    board.press(text, text);
    board.press(text, text, time);
    board.set_control(text, text, 0.5);
    board.write_serial(text);
    board.feed_register(text, text, {1, 0});
    board.reset();
    board.set(text, 1);
    board.set(text, 0.5);
    board.set(text, "[1, 2]");
    { board.compare_screen(text) } -> same_as<std::string>;
    { board.compare_screen(text, text) } -> same_as<std::string>;
});

static_assert(requires(const BoardDriver& board, std::string text) {
    { board.get(text) } -> same_as<std::int64_t>;
    { board.get<float>(text) } -> same_as<float>;
    { board.get_array(text) } -> same_as<std::vector<std::int64_t>>;
    { board.get_array<int>(text) } -> same_as<std::vector<int>>;
    { board.pin(text) } -> same_as<bool>;
    { board.serial_output() } -> same_as<const std::string&>;
    { board.elapsed() } -> same_as<std::chrono::nanoseconds>;
    { board.worst_cycles(text) } -> same_as<std::uint64_t>;
    { board.screen() } -> same_as<Screen>;
    { board.screen(text) } -> same_as<Screen>;
    { board.warnings() } -> same_as<Words>;
    { board.count_diagnostics(text) } -> same_as<std::uint64_t>;
});

static_assert(std::derived_from<TestBoard, BoardDriver> &&
              requires(TestBoard& board, const Screen screen, std::string text) {
                  { board.shows(text) } -> same_as<testing::AssertionResult>;
                  { board.shows(text, text) } -> same_as<testing::AssertionResult>;
                  { screen.color(0, 0) } -> same_as<std::uint32_t>;
                  { screen.is_on(0, 0) } -> same_as<bool>;
                  screen.pixels.at(screen.width + screen.height);
              });

}  // namespace
