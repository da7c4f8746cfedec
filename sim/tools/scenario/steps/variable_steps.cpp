// Steps that set and check the firmware's variables.

#include <fmt/core.h>

#include "sim/program/variable.hpp"
#include "sim/tools/scenario/steps/action.hpp"
#include "sim/tools/scenario/steps/stage.hpp"

namespace boardless {
namespace {

/// Gives a VariableError the place of `key`.
template <typename Work>
auto at_key(const Fields& fields, std::string_view key, Work work) {
    try {
        return work();
    } catch (const VariableError& error) {
        fields.reject(key, error.what());
    }
}

Variable named_variable(const Fields& fields, Stage& stage) {
    const Program& program = stage.board().cpu().program();
    return at_key(fields, "name", [&] { return Variable::find(program, fields.text("name")); });
}

class SetVariable : public Action {
public:
    SetVariable(const Fields& fields, Stage& stage)
        : session_(stage.session()), variable_(named_variable(fields, stage)), value_(fields.value("value")) {
        if (variable_.address() >= stage.board().device().memory.constants_start) {
            fields.reject("name", fmt::format("'{}' is a constant in flash, so it cannot be set", variable_.name()));
        }
        at_key(fields, "value", [&] { variable_.check_fits(value_); });
    }

    Next begin() override {
        session_.finish_start_up();
        session_.apply(VariableInput{variable_.name(), value_});
        return std::nullopt;
    }

private:
    Session& session_;
    Variable variable_;
    Literal value_;
};

class VariableCheck : public Wait {
public:
    VariableCheck(const Fields& fields, Stage& stage, Patience patience)
        : Wait(fields, stage, kPollInterval, patience), variable_(named_variable(fields, stage)) {
        const bool has_bounds = fields.has("min") || fields.has("max");
        if (has_bounds && !variable_.is_scalar()) {
            fields.reject("name",
                          fmt::format("'min' and 'max' need one number, and '{}' has several", variable_.name()));
        }
        least_ = fields.has("min") ? std::optional(fields.number("min")) : std::nullopt;
        most_ = fields.has("max") ? std::optional(fields.number("max")) : std::nullopt;
        if (!has_bounds || fields.has("value")) {
            value_ = fields.value("value");
            at_key(fields, "value", [&] { variable_.check_shape(*value_); });
        }
    }

private:
    void start() override { stage_.session().finish_start_up(); }
    bool is_met() override { return shortfall().empty(); }
    std::string shortfall() override {
        const Variable::Memory memory = stage_.board().memory_for(variable_);
        if (least_ && !(variable_.number(memory) >= *least_)) {
            return fmt::format("{} is {}, expected at least {}", variable_.name(), variable_.text(memory), *least_);
        }
        if (most_ && !(variable_.number(memory) <= *most_)) {
            return fmt::format("{} is {}, expected at most {}", variable_.name(), variable_.text(memory), *most_);
        }
        return value_ ? variable_.difference(memory, *value_).value_or("") : "";
    }

    Variable variable_;
    std::optional<Literal> value_;
    std::optional<double> least_;
    std::optional<double> most_;
};

}  // namespace

std::vector<StepKind> variable_steps() {
    using enum Wait::Patience;
    return {
        {"set-variable", {"name", "value"}, make_action<SetVariable>},
        {"expect-variable",
         {"name", "value", "min", "max"},
         make_action<VariableCheck, None>,
         Probes::None,
         {{"expected", "value"}}},
        {"wait-variable", {"name", "value", "min", "max", "timeout"}, make_action<VariableCheck, UntilTimeout>},
    };
}

}  // namespace boardless
