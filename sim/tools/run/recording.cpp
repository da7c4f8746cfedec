#include "sim/tools/run/recording.hpp"

#include <algorithm>

#include "sim/tools/scenario/settling.hpp"

namespace boardless {

namespace fs = std::filesystem;

namespace {

Scenario heading_for(const RunSetup& setup, const fs::path& file) {
    Scenario heading{.file = fs::absolute(file).lexically_normal(),
                     .name = "Recorded play",
                     .project = setup.choice,
                     .allow = setup.scenario.allow};
    std::vector<fs::path>& paths = heading.project.paths;
    if (paths.empty()) {
        paths = {fs::current_path()};
    }
    std::ranges::transform(paths, paths.begin(), [](const fs::path& path) { return fs::absolute(path); });
    if (setup.board.seed != BoardOptions().seed) {
        heading.seed = setup.board.seed;
    }
    return heading;
}

}  // namespace

Recording::Recording(Run& run, const fs::path& file)
    : run_(run), recorder_(heading_for(run.setup(), file), [&run](const std::string& part, const std::string& control) {
          return run.board().find_part(part)->find_control(control)->is_switch();
      }) {
    run.align_inputs(kMillisecond);  // To keep the file readable.
    run.session().watch_inputs([this](const JournalEntry& entry) { recorder_.add(entry); });
    run.player().watch_feeds([this](const Step& step) { recorder_.add(step, run_.board().now()); });
}

std::string Recording::check_picture() {
    constexpr Time kLongestSettling = kSecond;
    Board& board = run_.board();
    const auto part = std::ranges::find_if(board.parts(), &Part::display);
    if (part == board.parts().end()) {
        return "";
    }
    run_.force_to(run_.next_input_time());
    const Time start = board.now();
    // A scenario that is playing may make inputs meanwhile, which one step could not hold.
    const bool is_alone = run_.player().has_finished();
    Settling settling(*(*part)->display(), start);
    std::optional<Time> next = settling.look(start);
    for (; next && !run_.has_ended() && *next <= start + kLongestSettling; next = settling.look(board.now())) {
        run_.force_to(*next);
    }
    has_checks_ = true;
    return recorder_.add_picture(**part, is_alone && !next ? start : board.now(), board.now());
}

}  // namespace boardless
