// Steps that follow the firmware: its calls, frames and register reads.

#include <fmt/core.h>

#include <algorithm>

#include "sim/program/optimisation_level.hpp"
#include "sim/support/files.hpp"
#include "sim/support/names.hpp"
#include "sim/tools/profile/call_meter.hpp"
#include "sim/tools/profile/frame_meter.hpp"
#include "sim/tools/scenario/steps/action.hpp"
#include "sim/tools/scenario/steps/stage.hpp"

namespace boardless {
namespace {

class FeedRegister : public Action {
public:
    FeedRegister(const Fields& fields, Stage& stage) : calls_(stage.calls()) {
        const Device& device = stage.board().device();
        const std::string& name = fields.text("name");
        const auto info = std::ranges::find(device.registers, to_upper(name),
                                            [](const RegisterInfo& each) { return to_upper(each.name); });
        if (info == device.registers.end()) {
            std::vector<std::string> names;
            std::ranges::transform(device.registers, std::back_inserter(names), &RegisterInfo::name);
            fields.reject("name", fmt::format("the chip has no register '{}'{}", name, suggest_name(name, names)));
        }
        fields.value("values");
        const std::vector<std::int64_t> values = fields.integers("values", 0, UINT16_MAX);
        feed_ = {info->address,
                 fields.has("in") ? stage.functions(fields, "in") : CallWatch::Functions(),
                 {values.begin(), values.end()},
                 fields.flag("repeat")};
        calls_.watch(feed_.within);
    }

    Next begin() override {
        calls_.feed(feed_);
        return std::nullopt;
    }

private:
    CallWatch& calls_;
    CallWatch::Feed feed_;
};

class WaitCall : public Wait {
public:
    WaitCall(const Fields& fields, Stage& stage)
        : Wait(fields, stage, kNever),
          name_(fields.text("function")),
          functions_(stage.functions(fields, "function")),
          count_(fields.integer("count", 1, INT64_MAX, 1)) {
        stage.calls().watch(functions_);
    }

private:
    void start() override { stage_.calls().count_down(functions_, count_); }
    bool is_met() override { return stage_.calls().count_left() == 0; }
    std::string shortfall() override {
        if (count_ > 1) {
            return fmt::format("{} has returned {} of {} times", name_, count_ - stage_.calls().count_left(), count_);
        }
        return name_ + (stage_.calls().is_inside(functions_) ? " was called but has not returned" : " was not called");
    }

    std::string name_;
    CallWatch::Functions functions_;
    std::int64_t count_;
};

/// Counts the frames that lie wholly after a step's start, so that each has seen the inputs before that step.
class FrameCount {
public:
    explicit FrameCount(Stage& stage) : meter(stage.board(), without_watches(stage.board().project().profile)) {
        meter.on_frame([this, &stage](const Frame& frame) {
            if (left > 0 && frame.start >= since && --left == 0) {
                stage.wake();
            }
        });
    }

    FrameMeter meter;
    Time since = 0;
    std::int64_t left = 0;

private:
    static ProfileSetup without_watches(const ProfileSetup& setup) { return {setup.frame, setup.rate, {}}; }
};

constexpr std::string_view kNameAFrame = "; name the function that starts a frame, as frame = \"...\" under [profile]";

class WaitFrames : public Wait {
public:
    WaitFrames(const Fields& fields, Stage& stage)
        : Wait(fields, stage, kNever),
          count_(fields.integer("count", 0, INT64_MAX)),
          frames_(stage.shared<FrameCount>()) {}

private:
    void start() override {
        frames_.since = stage_.board().now();
        frames_.left = count_;
    }
    bool is_met() override { return frames_.left == 0; }
    std::string shortfall() override {
        if (!frames_.meter.source()) {
            return fmt::format("no timer interrupt makes frames{}", kNameAFrame);
        }
        return fmt::format("{} of {} frames of {} have passed", count_ - frames_.left, count_,
                           frames_.meter.source_name());
    }

    std::int64_t count_;
    FrameCount& frames_;
};

struct CallTimes {
    explicit CallTimes(Stage& stage) : meter(stage.board().cpu()) {}
    CallMeter meter;
};

class ExpectCycles : public Action {
public:
    ExpectCycles(const Fields& fields, Stage& stage)
        : most_(static_cast<Cycle>(fields.integer("max", 0, INT64_MAX))), program_(stage.board().cpu().program()) {
        if (fields.flag("frame") == fields.has("function")) {
            fields.reject("function", "expect-cycles needs either 'function: NAME' or 'frame: true'");
        }
        if (fields.flag("frame")) {
            frames_ = &stage.shared<FrameCount>().meter;
            return;
        }
        function_ = &program_.functions.at(stage.functions(fields, "function").front());
        calls_ = &stage.shared<CallTimes>().meter;
        index_ = calls_->watch({function_->name});
    }

    Next begin() override {
        if (frames_ != nullptr) {
            check_frames();
        } else {
            check_calls();
        }
        return std::nullopt;
    }

private:
    void check_frames() const {
        if (frames_->count() == 0) {
            throw StepFailure(
                fmt::format("no frame has ended yet{}", frames_->source() ? "; put a wait-frames first" : kNameAFrame));
        }
        check(frames_->worst_cost(), fmt::format("the worst of {} frames", frames_->count()));
    }

    void check_calls() const {
        const CallStats& stats = calls_->stats().at(index_);
        if (stats.durations.count() == 0) {
            throw StepFailure(fmt::format("no call of {} has returned yet; put a wait-call first", stats.name));
        }
        check(stats.durations.max(),
              fmt::format("the worst of {} calls of {} ({}:{})", stats.durations.count(), stats.name,
                          display_path(program_.files.at(function_->file)), function_->line));
    }

    void check(Cycle worst, const std::string& subject) const {
        if (worst > most_) {
            throw StepFailure(fmt::format(
                "{} took {} cycles{}, over the limit of {}; `boardless profile` shows where they go", subject, worst,
                program_.model ? fmt::format(" at -O{}", level_name(program_.model->level)) : "", most_));
        }
    }

    Cycle most_;
    const Program& program_;
    const FrameMeter* frames_ = nullptr;
    const FunctionInfo* function_ = nullptr;
    CallMeter* calls_ = nullptr;
    std::size_t index_ = 0;
};

}  // namespace

std::vector<StepKind> firmware_steps() {
    return {
        {"feed-register",
         {"name", "in", "values", "repeat"},
         make_action<FeedRegister>,
         Probes::Calls,
         {{"value", "values"}},
         true},
        {"wait-call", {"function", "count", "timeout"}, make_action<WaitCall>, Probes::Calls, {{"name", "function"}}},
        {"wait-frames",
         {"count", "timeout"},
         make_action<WaitFrames>,
         Probes::Calls,
         {{"frames", "count"}, {"value", "count"}}},
        {"expect-cycles", {"function", "frame", "max"}, make_action<ExpectCycles>, Probes::Calls},
    };
}

}  // namespace boardless
