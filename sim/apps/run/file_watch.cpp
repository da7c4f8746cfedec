#include "sim/apps/run/file_watch.hpp"

#include <algorithm>

namespace boardless {

void FileWatch::begin_build() {
    inputs_.merge(log_.take());
    inputs_.refresh();
    save_times_.clear();
    was_saved_again();
}

bool FileWatch::has_changed() {
    constexpr std::chrono::milliseconds kShortestPause{50};
    constexpr int kPauseForEachLook = 20;  // So that a large project takes little time from the run.
    const Clock::time_point start = Clock::now();
    if (start < next_look_) {
        return false;
    }
    inputs_.merge(log_.take());
    const bool is_changed = was_saved_again() || inputs_.have_changed();
    next_look_ = start + std::max<Clock::duration>(kShortestPause, (Clock::now() - start) * kPauseForEachLook);
    return is_changed;
}

bool FileWatch::is_empty() {
    inputs_.merge(log_.take());
    return inputs_.files().empty();
}

bool FileWatch::was_saved_again() {
    return std::ranges::any_of(inputs_.files(), [this](const std::string& file) {
        std::error_code ignored;
        const auto saved = std::filesystem::last_write_time(file, ignored);
        return save_times_.try_emplace(file, saved).first->second != saved;
    });
}

}  // namespace boardless
