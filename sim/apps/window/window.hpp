#pragma once

#include <sys/types.h>
#include <string>
#include <vector>
#include "sim/apps/window/input.hpp"
#include "sim/apps/window/scene.hpp"
#include "sim/support/channel.hpp"

namespace boardless::gui {

/// Shows scenes and collects input. It knows nothing of what is being simulated. It draws in a process of its own,
/// so that it stays alive while gdb holds the board, and so that its threads are in no process that is forked.
class Window {
public:
    /// Throws InputError, ending in `remedy`, if there is no display, no OpenGL or no font. `when_silent` is the state
    /// that it shows when no scene comes.
    explicit Window(const std::string& remedy, const std::string& when_silent = "busy");
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    /// The first call opens the window. A scene may be skipped.
    void show(const Scene& scene) const;
    /// What has happened since the last call, in order.
    std::vector<Input> poll() const;

private:
    std::optional<Channel> channel_;
    pid_t process_ = 0;
};

}  // namespace boardless::gui
