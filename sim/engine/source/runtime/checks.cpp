#include "sim/engine/source/runtime/checks.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <utility>

namespace boardless {
namespace {

constexpr int kTimesInARow = 1000;

}  // namespace

Checks::Checks(Image& image, Sequencer& sequencer, PollSkipper& polls, DiagnosticLog& log)
    : image_(image), sequencer_(sequencer), polls_(polls), log_(log), is_reported_(image.manifest.checks.size()) {
    rearm();
}

void Checks::rearm() {
    times_left_.assign(is_reported_.size(), kTimesInARow);
    image_.state.armed.fill(1);
}

void Checks::make(std::size_t index) {
    const CheckInfo& info = image_.manifest.checks[index];
    image_.state.armed[index] = --times_left_[index] > 0 ? 1 : 0;
    info.kind == CheckInfo::Kind::Delay ? check_delay(info.hertz) : check_access(index);
}

void Checks::check_access(std::size_t index) {
    const std::vector<CheckInfo>& checks = image_.manifest.checks;
    const auto place = [&] { return image_.describe(image_.sites_to(sequencer_.place)).front(); };
    const int irq = sequencer_.serving();
    if (irq >= 0 &&
        std::ranges::none_of(rivals_, [&](const Rival& known) { return known.check == index && known.irq == irq; })) {
        rivals_.push_back({index, irq, place()});
        rearm();
    }
    const CheckInfo& access = checks[index];
    const auto rival = std::ranges::find_if(rivals_, [&](const Rival& each) {
        return !is_reported_[index] && access.is_spoilt_by(checks[each.check]) &&
               sequencer_.link().may_preempt(each.irq, sequencer_.cycle);
    });
    if (rival == rivals_.end()) {
        return;
    }
    is_reported_[index] = true;
    const bool is_write = access.kind == CheckInfo::Kind::Write;
    const VectorInfo& vector = *std::ranges::find(image_.device.vectors, rival->irq, &VectorInfo::irq);
    note(
        DiagnosticCode::Race, access.name,
        fmt::format(
            "'{}' is {}, and {} can come in between and {} it at {}:{}, so {}; clear _{} around this line, or use DISI",
            access.name,
            access.is_update ? "read and written back by separate instructions"
            : is_write       ? "written a word at a time"
                             : "read a word at a time",
            vector.handler, checks[rival->check].kind == CheckInfo::Kind::Write ? "write" : "read",
            rival->place.file_name(), rival->place.line,
            access.is_update ? "the handler's change can be lost" : "the words may not belong together",
            vector.enable.name));
}

bool Checks::is_clock(std::uint32_t fcy) const {
    return std::abs(sequencer_.link().clock().frequency().hertz() / fcy - 1) <= 0.05;
}

void Checks::check_delay(std::uint32_t fcy) {
    if (is_clock(fcy)) {
        confirmed_.insert(fcy);
        return;
    }
    if (refuted_.contains(fcy) || (early_delay_ && !confirmed_.contains(fcy))) {
        return;
    }
    const double hertz = sequencer_.link().clock().frequency().hertz();
    const std::string message = fmt::format(
        "FCY is {:.6g} MHz, but the chip runs at {:.6g} MHz, so delays take {:.3g} times what they ask for; change "
        "FCY, or set the oscillator up for it",
        fcy / 1e6, hertz / 1e6, fcy / hertz);
    if (confirmed_.contains(fcy)) {
        refuted_.insert(fcy);
        note(DiagnosticCode::WrongClock, "FCY", message);
    } else {
        early_delay_ = {fcy, sequencer_.place, sequencer_.time(), message};
    }
}

void Checks::conclude() {
    const std::optional<EarlyDelay> delay = std::exchange(early_delay_, std::nullopt);
    if (delay && !confirmed_.contains(delay->fcy) && !is_clock(delay->fcy)) {
        const abi::Place now = std::exchange(sequencer_.place, delay->place);
        log_.report({.code = DiagnosticCode::WrongClock,
                     .subject = "FCY",
                     .time = delay->time,
                     .describe = [&] { return delay->message; },
                     .severity = Severity::Note});
        sequencer_.place = now;
    }
}

void Checks::note(DiagnosticCode code, const std::string& subject, const std::string& message) {
    polls_.keep_this_pass();
    log_.report({.code = code,
                 .subject = subject,
                 .time = sequencer_.time(),
                 .describe = [&] { return message; },
                 .severity = Severity::Note});
}

}  // namespace boardless
