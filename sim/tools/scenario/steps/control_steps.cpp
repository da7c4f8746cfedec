// Steps that do what a person would: wait, press, touch and reset.

#include <fmt/core.h>

#include <algorithm>

#include "sim/support/names.hpp"
#include "sim/tools/scenario/steps/action.hpp"
#include "sim/tools/scenario/steps/stage.hpp"

namespace boardless {
namespace {

constexpr Time kUsualPress = 50 * kMillisecond;

Part& movable_part(const Fields& fields, Stage& stage) {
    fields.text("part-id");
    return stage.part(fields, "a control", [](const Part& part) { return !part.controls().empty(); });
}

/// A part with one control needs no name for it.
const Control& named_control(const Fields& fields, const Part& part) {
    const std::deque<Control>& controls = part.controls();
    if (controls.size() == 1 && !fields.has("name")) {
        return controls.front();
    }
    const std::string& name = fields.text("name");
    if (const Control* control = part.find_control(name)) {
        return *control;
    }
    std::vector<std::string> names(controls.size());
    std::ranges::transform(controls, names.begin(), &Control::name);
    fields.reject("name", fmt::format("part '{}' has no control '{}'{}", part.id(), name, suggest_name(name, names)));
}

double value_within(const Fields& fields, std::string_view key, const Control& control) {
    const double value = fields.number(key);
    if (value < control.minimum || value > control.maximum) {
        fields.reject(
            key, fmt::format("the control '{}' goes from {} to {}{}, so it cannot be {}", control.name, control.minimum,
                             control.maximum, control.unit.empty() ? "" : " " + control.unit, value));
    }
    return value;
}

class Delay : public Action {
public:
    Delay(const Fields& fields, Stage& stage) : stage_(stage), duration_(fields.duration("value")) {}
    Next begin() override { return stage_.after(duration_); }

private:
    Stage& stage_;
    Time duration_;
};

class SetControl : public Action {
public:
    SetControl(const Fields& fields, Stage& stage)
        : stage_(stage),
          part_(movable_part(fields, stage)),
          control_(named_control(fields, part_)),
          value_(value_within(fields, "value", control_)) {}

    Next begin() override {
        stage_.set_control(part_, control_.name, value_);
        return std::nullopt;
    }

private:
    Stage& stage_;
    Part& part_;
    const Control& control_;
    double value_;
};

class Press : public Action {
public:
    Press(const Fields& fields, Stage& stage)
        : stage_(stage),
          part_(movable_part(fields, stage)),
          control_(named_control(fields, part_)),
          value_(fields.has("value") ? value_within(fields, "value", control_) : control_.maximum),
          duration_(fields.duration("for", kUsualPress)) {}

    Next begin() override {
        stage_.set_control(part_, control_.name, value_);
        return stage_.after(duration_);
    }
    Next resume() override {
        stage_.set_control(part_, control_.name, stage_.rest_value(part_, control_.name));
        return std::nullopt;
    }

private:
    Stage& stage_;
    Part& part_;
    const Control& control_;
    double value_;
    Time duration_;
};

enum class Gesture { Tap, Press, Move, Release };

class Touch : public Action {
public:
    Touch(const Fields& fields, Stage& stage, Gesture gesture)
        : stage_(stage),
          gesture_(gesture),
          panel_(find_panel(fields, stage)),
          duration_(fields.duration("duration", kUsualPress)),
          waits_(fields.flag("wait")) {
        if (gesture != Gesture::Release) {
            x_ = value_within(fields, "x", *panel_.find_control(Control::Kind::TouchX));
            y_ = value_within(fields, "y", *panel_.find_control(Control::Kind::TouchY));
        }
    }

    Next begin() override {
        if (gesture_ != Gesture::Release) {
            move(Control::Kind::TouchX, x_);
            move(Control::Kind::TouchY, y_);
        }
        if (gesture_ != Gesture::Move) {
            move(Control::Kind::Touch, gesture_ == Gesture::Release ? 0 : 1);
            stage_.release_at(panel_, gesture_ == Gesture::Tap ? stage_.after(duration_) : kNever);
        }
        return waits_ ? Next(stage_.after(duration_)) : std::nullopt;
    }

private:
    void move(Control::Kind kind, double value) { stage_.set_control(panel_, panel_.find_control(kind)->name, value); }

    /// Naming the display stands for the panel that lies on it.
    static Part& find_panel(const Fields& fields, Stage& stage) {
        Part* named = fields.has("part-id") ? stage.board().find_part(fields.text("part-id")) : nullptr;
        const Literal unnamed{.kind = Literal::Kind::Record,
                              .line = named != nullptr ? fields.value("part-id").line : 0};
        const bool is_display = named != nullptr && named->display() != nullptr;
        return stage.part(is_display ? fields.inner(unnamed, "touch") : fields, "a touch panel",
                          [](const Part& part) { return part.find_control(Control::Kind::Touch) != nullptr; });
    }

    Stage& stage_;
    Gesture gesture_;
    Part& panel_;
    Time duration_;
    bool waits_;
    double x_ = 0;
    double y_ = 0;
};

template <typename Input>
class Restart : public Action {
public:
    Restart(const Fields& /*fields*/, Stage& stage) : stage_(stage) {}

    Next begin() override {
        stage_.serial().forget();
        stage_.session().apply(Input());
        return std::nullopt;
    }

private:
    Stage& stage_;
};

}  // namespace

std::vector<StepKind> control_steps() {
    return {
        {"delay", {"value"}, make_action<Delay>},
        {"set-control", {"part-id", "name", "value"}, make_action<SetControl>, Probes::None, {{"control", "name"}}},
        {"press",
         {"part-id", "name", "for", "value"},
         make_action<Press>,
         Probes::None,
         {{"control", "name"}, {"duration", "for"}}},
        {"touch",
         {"part-id", "x", "y", "duration", "wait"},
         make_action<Touch, Gesture::Tap>,
         Probes::None,
         {{"for", "duration"}}},
        {"touch-press", {"part-id", "x", "y"}, make_action<Touch, Gesture::Press>},
        {"touch-move", {"part-id", "x", "y"}, make_action<Touch, Gesture::Move>},
        {"touch-release", {"part-id"}, make_action<Touch, Gesture::Release>},
        {.name = "reset", .make = make_action<Restart<ResetInput>>},
        {.name = "power-cycle", .make = make_action<Restart<PowerCycleInput>>},
    };
}

}  // namespace boardless
