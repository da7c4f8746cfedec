#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "peripherals/core/part.hpp"
#include "sim/session/journal.hpp"
#include "sim/tools/scenario/scenario.hpp"

namespace boardless {

/// Collects inputs with their times, and writes a scenario that makes them at the same times.
class Recorder {
public:
    using SwitchTest = std::function<bool(const std::string& part, const std::string& control)>;

    /// `heading` gives the file to write, and all of the scenario but its steps.
    Recorder(Scenario heading, SwitchTest is_switch)
        : scenario_(std::move(heading)), is_switch_(std::move(is_switch)) {}

    /// Whether `picture` has one of the names that the references of that recording get.
    static bool may_write(const std::filesystem::path& recording, const std::filesystem::path& picture);

    /// Adds a step that takes no time.
    void add(const Step& step, Time time);
    void add(const JournalEntry& entry);
    /// Adds a check of the picture that `display` shows at `end`, having settled since `start`. With `start` equal to
    /// `end`, the check does not wait. Returns the reference's path.
    std::filesystem::path add_picture(Part& display, Time start, Time end);

    /// Writes the scenario, which lasts until `end`, and its references. Throws InputError.
    /// Returns false if it is too long to be read back.
    bool write(Time end);

private:
    void wait_until(Time time);
    bool fold_into_press(const Step& release);
    std::string text() const;

    Scenario scenario_;
    SwitchTest is_switch_;
    std::vector<std::pair<std::filesystem::path, std::string>> references_;
    int last_picture_number_ = 0;
    Time recorded_until_ = 0;
};

}  // namespace boardless
