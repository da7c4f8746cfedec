#include "sim/apps/window/play/playback.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <span>
#include <utility>

#include "sim/support/diagnostic_text.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/picture/png.hpp"

namespace boardless::gui {

std::vector<Message> latest_diagnostics(const DiagnosticLog& log) {
    const std::span all(log.diagnostics());
    std::vector<Message> messages;
    for (const Diagnostic& diagnostic : all.last(std::min<std::size_t>(all.size(), 40))) {
        messages.push_back({diagnostic.severity == Severity::Error     ? Tone::Error
                            : diagnostic.severity == Severity::Warning ? Tone::Warning
                                                                       : Tone::Plain,
                            format_diagnostic(diagnostic), diagnostic.time + 1});
    }
    return messages;
}

void Playback::play() {
    while (!wants_to_close() && tick()) {
    }
}

bool Playback::tick() {
    update(scene_);
    for (; screenshots_wanted_ > 0; --screenshots_wanted_) {
        save_screenshot();
    }
    if (closed_) {
        return false;
    }
    scene_.time = now();
    scene_.speed = pacer_.describe_speed();
    scene_.notice = Pacer::Clock::now() < notice_expiry_ ? notice_ : Message();
    const bool stands = paused_ && steps_wanted_ == 0;
    scene_.state = ending().value_or(stands ? Message{Tone::Warning, "paused"}
                                            : Message{Tone::Good, paused_ ? "stepping" : "running"});
    window_.show(scene_);
    if (!std::exchange(has_opened_, true)) {
        pacer_.idle();  // The time that the window took to open is not owed.
    }
    run_one_tick();
    std::vector<Input> inputs = window_.poll();
    // Of a drag through time, only its end matters.
    const auto are_seeks = [](const Input& a, const Input& b) {
        return std::holds_alternative<Seek>(a) && std::holds_alternative<Seek>(b);
    };
    inputs.erase(inputs.begin(), std::unique(inputs.rbegin(), inputs.rend(), are_seeks).base());
    for (const Input& input : inputs) {
        take(input);
        if (const auto* request = std::get_if<Request>(&input)) {
            answer(*request);
        }
    }
    return true;
}

void Playback::run_one_tick() {
    if (ending() || (paused_ && steps_wanted_ == 0)) {
        steps_wanted_ = 0;
        step_end_.reset();
        pacer_.idle();
        return;
    }
    if (paused_ && !step_end_) {
        step_end_ = now() + longest_step();
    }
    pacer_.tick(now(), [&](Time end) {
        if (!paused_ || step_end_) {
            advance_to(std::min(end, step_end_.value_or(kNever)));
        }
        if (step_end_ && now() >= *step_end_) {
            end_step();
        }
        return now();
    });
}

void Playback::end_step() {
    step_end_.reset();
    --steps_wanted_;
}

void Playback::answer(Request request) {
    constexpr int kMostQueuedSteps = 8;
    if (request == Request::Pause) {
        paused_ = !paused_;
        steps_wanted_ = 0;
        step_end_.reset();
    } else if (request == Request::Step) {
        paused_ = true;
        steps_wanted_ = std::min(steps_wanted_ + 1, kMostQueuedSteps);
    } else if (request == Request::Screenshot) {
        ++screenshots_wanted_;
    } else if (request == Request::Close) {
        closed_ = true;
    } else {
        pacer_.change_speed(request);
    }
}

void Playback::save_screenshot() {
    if (scene_.displays.empty()) {
        notify({Tone::Warning, "This board has no display"});
        return;
    }
    std::string name;
    std::error_code ignored;
    for (int number = 1; name.empty() || std::filesystem::exists(name, ignored); ++number) {
        name = fmt::format("screenshot-{}.png", number);
    }
    try {
        write_png(std::filesystem::absolute(name), scene_.displays.front().picture);
        notify({Tone::Good, "Saved " + name});
    } catch (const InputError& error) {
        notify({Tone::Error, error.what()});
    }
}

void Playback::pause() {
    paused_ = true;
    steps_wanted_ = 0;
    step_end_.reset();
    pacer_.idle();
}

void Playback::notify(Message notice) {
    notice_ = std::move(notice);
    notice_expiry_ = Pacer::Clock::now() + std::chrono::seconds(3);
}

std::vector<KeyHint> Playback::key_hints(const std::vector<KeyHint>& others) {
    std::vector<KeyHint> keys = {{"P", "pause"},  {"N", "next frame"}, {"-", "slower"},
                                 {"+", "faster"}, {"0", "real time"},  {"S", "screenshot"}};
    keys.insert(keys.end(), others.begin(), others.end());
    keys.push_back({"Esc", "quit"});
    return keys;
}

}  // namespace boardless::gui
