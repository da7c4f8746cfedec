#include <fmt/core.h>
#include <cmath>
#include <cstdlib>
#include "peripherals/core/speaker.hpp"
#include "sim/support/names.hpp"
#include "sim/tools/scenario/steps/action.hpp"
#include "sim/tools/scenario/steps/stage.hpp"

namespace boardless {
namespace {

/// "1%" of `hertz`, or a number of hertz.
double tolerance_of(const Fields& fields, double hertz) {
    const std::string text = fields.has("within") ? fields.text("within") : "1%";
    char* unit = nullptr;
    const double amount = std::strtod(text.c_str(), &unit);
    const std::string after = to_lower(trimmed(unit));
    if (unit == text.c_str() || !(amount >= 0) || !(after.empty() || after == "%" || after == "hz")) {
        fields.reject("within", "'within' takes a share such as 1%, or a number of hertz");
    }
    return after == "%" ? hertz * amount / 100 : amount;
}

class ToneCheck : public Wait {
public:
    ToneCheck(const Fields& fields, Stage& stage, Patience patience)
        : Wait(fields, stage, kPollInterval, patience),
          part_(stage.part(fields, "a buzzer", [](Part& part) { return part.speaker() != nullptr; })),
          hertz_(fields.number("hertz")),
          tolerance_(tolerance_of(fields, hertz_)) {
        if (hertz_ < 0) {
            fields.reject("hertz", "a tone has more than 0 hertz, and 0 stands for silence");
        }
    }

private:
    double heard() { return part_.speaker()->hertz(stage_.board().now()); }
    bool is_met() override { return std::abs(heard() - hertz_) <= tolerance_; }

    std::string shortfall() override {
        return fmt::format("'{}' {}, expected {}", part_.id(),
                           heard() == 0 ? "is silent" : fmt::format("sounds at {:.1f} Hz", heard()),
                           hertz_ == 0 ? "silence" : fmt::format("{:g} Hz within {:.3g} Hz", hertz_, tolerance_));
    }

    Part& part_;
    double hertz_;
    double tolerance_;
};

}  // namespace

std::vector<StepKind> tone_steps() {
    using enum Wait::Patience;
    return {{"expect-tone", {"hertz", "part-id", "within"}, make_action<ToneCheck, None>},
            {"wait-tone", {"hertz", "part-id", "within", "timeout"}, make_action<ToneCheck, UntilTimeout>}};
}

}  // namespace boardless
