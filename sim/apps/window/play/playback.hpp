#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "peripherals/core/diagnostic_log.hpp"
#include "sim/apps/window/play/pacer.hpp"
#include "sim/apps/window/window.hpp"

namespace boardless::gui {

/// The newest of a log's diagnostics, oldest first: more than the window has room for.
std::vector<Message> latest_diagnostics(const DiagnosticLog& log);

/// The loop behind a window: pause, step, speed, screenshots and closing. A subclass supplies what is played.
class Playback {
public:
    explicit Playback(Window& window) : window_(window) {}
    virtual ~Playback() = default;

    /// Returns when the window is closed, or wants_to_close().
    void play();
    /// One pass of play(), which takes a tick of real time. Returns false once the window has been closed.
    bool tick();

protected:
    virtual Time now() = 0;
    virtual void advance_to(Time end) = 0;
    /// What to show in place of "running", once time can go no further.
    virtual std::optional<Message> ending() = 0;
    virtual bool wants_to_close() = 0;
    /// Gets every input, the requests that this class answers included.
    virtual void take(const Input& /*input*/) {}
    /// Called once a tick, to fill in all of the scene but the state, the time, the speed and the notice.
    virtual void update(Scene& scene) = 0;
    /// How far a step goes unless end_step() is called first.
    virtual Time longest_step() { return kSecond / 60; }

    bool is_stepping() const { return step_end_.has_value(); }
    void end_step();
    void pause();
    void resume() { paused_ = false; }
    bool is_paused() const { return paused_; }
    /// Shows a remark for a few seconds.
    void notify(Message notice);

    /// The keys that this class answers, with `others` among them.
    static std::vector<KeyHint> key_hints(const std::vector<KeyHint>& others);

private:
    void answer(Request request);
    void run_one_tick();
    void save_screenshot();

    Window& window_;
    Pacer pacer_;
    Scene scene_;
    Message notice_;
    bool has_opened_ = false;
    bool closed_ = false;
    bool paused_ = false;
    int steps_wanted_ = 0;
    int screenshots_wanted_ = 0;
    std::optional<Time> step_end_;
    Pacer::Clock::time_point notice_expiry_;
};

}  // namespace boardless::gui
