// Steps that read a character display.

#include <fmt/core.h>

#include <algorithm>

#include "sim/tools/scenario/steps/action.hpp"
#include "sim/tools/scenario/steps/stage.hpp"

namespace boardless {
namespace {

/// Looks for the text anywhere in one row, or in any. An empty text asks for blank rows.
class TextCheck : public Wait {
public:
    TextCheck(const Fields& fields, Stage& stage, Patience patience)
        : Wait(fields, stage, kPollInterval, patience),
          part_(stage.part(fields, "a character display",
                           [](Part& part) { return part.display() != nullptr && !part.display()->text().empty(); })),
          text_(fields.value("text").is_blank() ? "" : fields.text("text")) {
        if (fields.has("row")) {
            row_ = fields.integer("row", 0, std::ssize(part_.display()->text()) - 1);
        }
    }

private:
    bool is_met() override {
        std::vector<std::string> rows = part_.display()->text();
        if (row_) {
            rows = {rows.at(*row_)};
        }
        if (text_.empty()) {
            return std::ranges::all_of(rows, [](const auto& row) { return row.find_first_not_of(' ') == row.npos; });
        }
        return std::ranges::any_of(rows, [&](const auto& row) { return row.find(text_) != row.npos; });
    }

    std::string shortfall() override {
        std::string message =
            fmt::format("{}'{}' {}; it shows", row_ ? fmt::format("row {} of ", *row_) : "", part_.id(),
                        text_.empty() ? "is not blank" : fmt::format("does not show \"{}\"", text_));
        for (const std::string& row : part_.display()->text()) {
            message += "\n    |" + row + "|";
        }
        const std::string blank = part_.display()->why_blank();
        return blank.empty() ? message : message + "\n    because " + blank;
    }

    Part& part_;
    std::string text_;
    std::optional<std::size_t> row_;
};

}  // namespace

std::vector<StepKind> text_steps() {
    using enum Wait::Patience;
    const std::vector<std::pair<std::string, std::string>> other_names{{"value", "text"}, {"expected", "text"}};
    return {
        {"expect-text", {"text", "part-id", "row"}, make_action<TextCheck, None>, Probes::None, other_names},
        {"wait-text",
         {"text", "part-id", "row", "timeout"},
         make_action<TextCheck, UntilTimeout>,
         Probes::None,
         other_names},
    };
}

}  // namespace boardless
