// Steps that set and check the firmware's variables.

#include <fmt/core.h>

#include "sim/program/expression/expression.hpp"
#include "sim/tools/scenario/steps/action.hpp"
#include "sim/tools/scenario/steps/stage.hpp"

namespace boardless {
namespace {

/// Gives an ExpressionError the place of `key`.
template <typename Work>
auto at_key(const Fields& fields, std::string_view key, Work work) {
    try {
        return work();
    } catch (const ExpressionError& error) {
        fields.reject(key, error.what());
    }
}

Expression named_expression(const Fields& fields, Stage& stage) {
    return at_key(fields, "name", [&] { return Expression(stage.session().program(), fields.text("name")); });
}

std::unique_ptr<Action> set_variable_step(const Fields& fields, Stage& stage) {
    const Value variable = named_expression(fields, stage).outline();
    const VariableInput input{fields.text("name"), fields.value("value")};
    at_key(fields, "name", [&] { variable.check_writable(stage.board().device().memory); });
    at_key(fields, "value", [&] { variable.check_fits(input.value); });
    return simple_action(stage, [&stage, input] {
        stage.session().finish_start_up();
        try {
            stage.session().apply(input);
        } catch (const ExpressionError& error) {
            throw StepFailure(error.what());
        }
    });
}

class VariableCheck : public Wait {
public:
    VariableCheck(const Fields& fields, Stage& stage, Patience patience)
        : Wait(fields, stage, kPollInterval, patience), expression_(named_expression(fields, stage)) {
        const bool has_bounds = fields.has("min") || fields.has("max");
        if (has_bounds && !expression_.type().is_scalar()) {
            fields.reject("name",
                          fmt::format("'min' and 'max' need one number, and '{}' has several", fields.text("name")));
        }
        least_ = fields.has("min") ? std::optional(fields.number("min")) : std::nullopt;
        most_ = fields.has("max") ? std::optional(fields.number("max")) : std::nullopt;
        if (!has_bounds || fields.has("value")) {
            value_ = fields.value("value");
            at_key(fields, "value", [&] { expression_.outline().check_shape(*value_); });
        }
    }

private:
    void start() override {
        stage_.session().finish_start_up();
        last_bits_.reset();
    }

    // A wait looks every millisecond, and most looks find the same bits as the last.
    bool is_met() override {
        const std::optional<Location> location = expression_.locate(stage_.board());
        if (!location) {
            return false;
        }
        if (expression_.type().is_scalar()) {
            const std::uint64_t bits = location->read(&stage_.board(), expression_.type());
            if (std::exchange(last_bits_, bits) == bits) {
                return false;
            }
        }
        return shortfall().empty();
    }

    std::string shortfall() override {
        try {
            const Value found = expression_.evaluate(stage_.board());
            if (least_ && !(found.number() >= *least_)) {
                return fmt::format("{} is {}, expected at least {}", found.name, found.text(), *least_);
            }
            if (most_ && !(found.number() <= *most_)) {
                return fmt::format("{} is {}, expected at most {}", found.name, found.text(), *most_);
            }
            return value_ ? found.difference(*value_).value_or("") : "";
        } catch (const ExpressionError& error) {
            return fmt::format("{} cannot be read: {}", expression_.outline().name, error.what());
        }
    }

    Expression expression_;
    std::optional<Literal> value_;
    std::optional<double> least_;
    std::optional<double> most_;
    std::optional<std::uint64_t> last_bits_;
};

}  // namespace

std::vector<StepKind> variable_steps() {
    using enum Wait::Patience;
    return {
        {"set-variable", {"name", "value"}, set_variable_step},
        {"expect-variable",
         {"name", "value", "min", "max"},
         make_action<VariableCheck, None>,
         Probes::None,
         {{"expected", "value"}}},
        {"wait-variable", {"name", "value", "min", "max", "timeout"}, make_action<VariableCheck, UntilTimeout>},
    };
}

}  // namespace boardless
