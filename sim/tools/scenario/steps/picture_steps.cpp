// Steps that look at a display.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "sim/support/files.hpp"
#include "sim/support/names.hpp"
#include "sim/support/picture/png.hpp"
#include "sim/support/quantities.hpp"
#include "sim/tools/scenario/reference.hpp"
#include "sim/tools/scenario/settling.hpp"
#include "sim/tools/scenario/steps/action.hpp"
#include "sim/tools/scenario/steps/stage.hpp"

namespace boardless {
namespace {

namespace fs = std::filesystem;

/// `{x: 0, y: 8, width: 64, height: 16}`, or `[0, 8, 64, 16]`.
Rectangle read_rectangle(const Fields& step, const std::string& key, Literal written, const Picture& screen) {
    const std::vector<std::string> keys{"x", "y", "width", "height"};
    if (written.kind == Literal::Kind::List && written.items.size() == keys.size()) {
        written.keys = keys;
    } else if (written.kind != Literal::Kind::Record) {
        step.reject(key, fmt::format("'{}' takes a rectangle, such as {{x: 0, y: 8, width: 64, height: 16}}", key));
    }
    std::ranges::replace(written.keys, std::string("w"), keys[2]);
    std::ranges::replace(written.keys, std::string("h"), keys[3]);
    const Fields fields =
        step.inner(written, fmt::format("a rectangle on a display of {}x{}", screen.width, screen.height));
    fields.allow_only(keys);
    const int x = static_cast<int>(fields.integer("x", 0, screen.width - 1));
    const int y = static_cast<int>(fields.integer("y", 0, screen.height - 1));
    return {x, y, static_cast<int>(fields.integer("width", 1, screen.width - x)),
            static_cast<int>(fields.integer("height", 1, screen.height - y))};
}

PictureMask read_mask(const Fields& fields, const Display& display) {
    PictureMask mask;
    if (fields.has("region")) {
        mask.region = read_rectangle(fields, "region", fields.value("region"), display.picture());
    }
    std::vector<Literal> ignored = fields.list("ignore");
    if (!ignored.empty() && ignored.front().kind == Literal::Kind::Scalar) {
        ignored = {fields.value("ignore")};
    }
    for (const Literal& written : ignored) {
        mask.ignore.push_back(read_rectangle(fields, "ignore", written, display.picture()));
    }
    return mask;
}

/// Steps write these files, so the extension is checked: a typo must not overwrite a source.
fs::path png_path(const Fields& fields, std::string_view key) {
    fs::path path = fields.path(key);
    if (to_lower(path.extension().string()) != ".png") {
        fields.reject(key, fmt::format("'{}' takes a PNG file; end its name with .png", key));
    }
    if (key == "compare-with" && is_leftover_name(path)) {
        fields.reject(key, "each run removes the .actual.png and .diff.png of earlier failures; rename the reference");
    }
    return path;
}

const Display& named_display(const Fields& fields, Stage& stage) {
    return *stage.part(fields, "a display", [](Part& part) { return part.display() != nullptr; }).display();
}

/// The part of updating references that steps have: they say what they want, and write nothing.
class ReferenceUpdates {
public:
    explicit ReferenceUpdates(Stage& stage) : stage_(stage) {
        if (stage.references.updates) {
            stage.session().watch_inputs([this](const JournalEntry& /*entry*/) { remember_pictures(); });
        }
    }

    bool allows(const Reference& reference) const {
        return stage_.references.updates && !stage_.references.kept.contains(real_path(reference.file()));
    }
    /// Whether there have been inputs since the display's last check, and it shows what it did before them.
    bool has_ignored_inputs(const Display& display) const {
        const auto before = before_inputs_.find(&display);
        return before != before_inputs_.end() && before->second == display.picture();
    }

    void note_match(const Reference& reference, const Display& display) {
        before_inputs_.erase(&display);
        if (allows(reference) && reference.is_stored_as(display.picture())) {
            stage_.outcome.references.push_back({real_path(reference.file())});
        }
    }
    void ask_for_update(const Reference& reference, const Display& display, bool has_timed_out) {
        before_inputs_.erase(&display);
        const fs::path file = real_path(reference.file());
        const std::string& png = stage_.references.drafts[file] = encode_png(display.picture());
        stage_.outcome.references.push_back({file, png, has_timed_out});
    }

private:
    void remember_pictures() {
        for (const auto& part : stage_.board().parts()) {
            if (const Display* display = part->display(); display != nullptr && !before_inputs_.contains(display)) {
                before_inputs_[display] = display->picture();
            }
        }
    }

    Stage& stage_;
    std::map<const Display*, Picture> before_inputs_;
};

Failure report_difference(const Reference& reference, const Display& display) {
    Failure failure = reference.report(display.picture());
    if (const std::string reason = display.why_blank(); !reason.empty()) {
        failure.message += "\n    the display shows nothing, because " + reason;
    }
    return failure;
}

class TakeScreenshot : public Wait {
public:
    TakeScreenshot(const Fields& fields, Stage& stage)
        : Wait(fields, stage, kNever),
          updates_(stage.shared<ReferenceUpdates>()),
          display_(named_display(fields, stage)),
          mask_(read_mask(fields, display_)),
          quiet_(fields.duration("settle", Settling::kUsualQuiet)) {
        if (!fields.has("compare-with") && !fields.has("save-to")) {
            fields.reject("save-to", "take-screenshot needs 'compare-with', 'save-to' or both; add one");
        }
        reference_ = fields.has("compare-with") ? png_path(fields, "compare-with") : fs::path();
        target_ = fields.has("save-to") ? png_path(fields, "save-to") : fs::path();
        if (target_ == reference_) {
            fields.reject("save-to", "'save-to' would overwrite the reference; choose another file");
        }
    }

    Next resume() override {
        const Next deadline = Wait::resume();
        if (deadline) {
            return std::min(*deadline, *next_look_);
        }
        settling_.reset();
        take(display_.picture());
        return std::nullopt;
    }

private:
    void start() override { settling_.emplace(display_, stage_.board().now(), quiet_); }
    bool is_met() override {
        next_look_ = settling_->look(stage_.board().now());
        return !next_look_ || stage_.has_halted();
    }
    std::string shortfall() override {
        return fmt::format(
            "the display did not settle, as its bus was never quiet for {}; set 'settle' to less than the "
            "pause between redraws, or put a wait-call of the drawing function first and set it to 0s",
            format_duration(quiet_));
    }

    void take(const Picture& actual) {
        if (!target_.empty()) {
            write_png(target_, actual);
        }
        if (reference_.empty()) {
            return;
        }
        const Reference reference(reference_, mask_, stage_.references);
        if (reference.matches(actual)) {
            updates_.note_match(reference, display_);
        } else if (updates_.allows(reference)) {
            updates_.ask_for_update(reference, display_, false);
        } else {
            // The scenario goes on, so that one run shows every picture that has changed.
            stage_.outcome.failures.push_back(report_difference(reference, display_));
        }
    }

    ReferenceUpdates& updates_;
    const Display& display_;
    PictureMask mask_;
    Time quiet_;
    fs::path reference_;
    fs::path target_;
    std::optional<Settling> settling_;
    Next next_look_;
};

class WaitScreen : public Wait {
public:
    WaitScreen(const Fields& fields, Stage& stage)
        : Wait(fields, stage, kPollInterval),
          updates_(stage.shared<ReferenceUpdates>()),
          display_(named_display(fields, stage)),
          mask_(read_mask(fields, display_)),
          file_(png_path(fields, "compare-with")) {}

    Next resume() override {
        const Next next = settling_ ? settle_and_update() : Wait::resume();
        if (!next) {
            reference_.reset();
        }
        return next;
    }

private:
    static constexpr Time kLongestSettling = kSecond;

    void start() override { reference_.emplace(file_, mask_, stage_.references); }
    bool is_met() override {
        const bool is_new = std::exchange(compared_write_, display_.last_write()) != display_.last_write();
        if (!is_new || !reference_->matches(display_.picture())) {
            return false;
        }
        updates_.note_match(*reference_, display_);
        return true;
    }
    std::string shortfall() override { return "the display has not shown " + file_.filename().string(); }

    Next give_up() override {
        const bool is_ignored = reference_->is_readable() && updates_.has_ignored_inputs(display_);
        if (updates_.allows(*reference_) && !is_ignored) {
            settling_.emplace(display_, stage_.board().now());
            settling_deadline_ = stage_.after(kLongestSettling);
            return settle_and_update();
        }
        Failure failure = report_difference(*reference_, display_);
        if (is_ignored) {
            failure.message +=
                "\n    the reference is not updated, because the inputs have not changed the display; delete it if "
                "that "
                "is right";
        }
        throw StepFailure(explain_timeout() + "\n    " + failure.message, std::move(failure.mismatch));
    }

    Next settle_and_update() {
        const Time now = stage_.board().now();
        if (const Next next = settling_->look(now); next && now < settling_deadline_ && !stage_.has_halted()) {
            return next;
        }
        updates_.ask_for_update(*reference_, display_, true);
        return std::nullopt;
    }

    ReferenceUpdates& updates_;
    const Display& display_;
    PictureMask mask_;
    fs::path file_;
    std::optional<Reference> reference_;
    std::optional<Time> compared_write_;
    std::optional<Settling> settling_;
    Time settling_deadline_ = 0;
};

}  // namespace

std::vector<StepKind> picture_steps() {
    return {
        {"take-screenshot",
         {"compare-with", "part-id", "save-to", "region", "ignore", "settle", "timeout"},
         make_action<TakeScreenshot>},
        {"wait-screen", {"compare-with", "part-id", "region", "ignore", "timeout"}, make_action<WaitScreen>},
    };
}

}  // namespace boardless
