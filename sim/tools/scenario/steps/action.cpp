#include "sim/tools/scenario/steps/action.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/support/quantities.hpp"
#include "sim/tools/scenario/steps/stage.hpp"

namespace boardless {
namespace {

class SimpleAction : public Action {
public:
    SimpleAction(Stage& stage, std::function<void()> first, std::optional<Time> duration, std::function<void()> last)
        : stage_(stage), first_(std::move(first)), duration_(duration), last_(std::move(last)) {}

    Next begin() override {
        first_();
        return duration_ ? Next(stage_.after(*duration_)) : std::nullopt;
    }
    Next resume() override {
        last_();
        return std::nullopt;
    }

private:
    Stage& stage_;
    std::function<void()> first_;
    std::optional<Time> duration_;
    std::function<void()> last_;
};

}  // namespace

std::unique_ptr<Action> simple_action(Stage& stage, std::function<void()> first, std::optional<Time> duration,
                                      std::function<void()> last) {
    return std::make_unique<SimpleAction>(stage, std::move(first), duration, std::move(last));
}

const std::vector<StepKind>& step_kinds() {
    static const std::vector<StepKind> kinds = [] {
        std::vector<StepKind> all;
        for (const auto& group : {control_steps(), variable_steps(), firmware_steps(), measuring_steps(),
                                  signal_steps(), picture_steps(), text_steps(), tone_steps()}) {
            all.insert(all.end(), group.begin(), group.end());
        }
        return all;
    }();
    return kinds;
}

const StepKind* find_step_kind(std::string_view name) {
    const auto found = std::ranges::find(step_kinds(), name, &StepKind::name);
    return found == step_kinds().end() ? nullptr : &*found;
}

Wait::Wait(const Fields& fields, Stage& stage, Time interval, Patience patience)
    : stage_(stage), interval_(interval), patience_(patience), timeout_(fields.duration("timeout", 10 * kSecond)) {}

Action::Next Wait::begin() {
    deadline_ = stage_.after(timeout_);
    start();
    return resume();
}

Action::Next Wait::resume() {
    if (is_met()) {
        return std::nullopt;
    }
    if (patience_ == Patience::None) {
        throw StepFailure(shortfall());
    }
    const Time now = stage_.board().now();
    if (now >= deadline_ || stage_.has_halted()) {
        return give_up();
    }
    return now + std::min(interval_, deadline_ - now);
}

Action::Next Wait::give_up() {
    throw StepFailure(explain_timeout());
}

std::string Wait::explain_timeout() {
    if (stage_.has_halted()) {
        return fmt::format("{}, and that cannot change: main() has returned", shortfall());
    }
    return fmt::format("timed out after {}: {}\n{}", format_duration(timeout_), shortfall(),
                       stage_.describe_firmware());
}

}  // namespace boardless
