#include "sim/apps/window/channel.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>

#include "sim/apps/window/scene_archive.hpp"

namespace boardless {

BOARDLESS_MEMBERS(Picture, width, height, pixels)

}  // namespace boardless

namespace boardless::gui {

BOARDLESS_MEMBERS(KeyChange, key, down)
BOARDLESS_MEMBERS(StickMove, x, y)
BOARDLESS_MEMBERS(Touch, x, y, down)
BOARDLESS_MEMBERS(ControlMove, part, control, share)
BOARDLESS_MEMBERS(KnobMove, part, x, y)
BOARDLESS_MEMBERS(Seek, time)
BOARDLESS_MEMBERS(InspectorClick, kind, tab, row)
BOARDLESS_MEMBERS(DisplayView, label, technology, picture, takes_touch, marked)
BOARDLESS_MEMBERS(GadgetView, kind, part, name, label, key, x, y, level, reading, color, key_rows, pressed_keys)
BOARDLESS_MEMBERS(Message, tone, text, moment)
BOARDLESS_MEMBERS(KeyHint, key, action)
BOARDLESS_MEMBERS(InspectorRow, depth, name, value, remark, key, fold, has_changed, is_chosen, moment)
BOARDLESS_MEMBERS(InspectorView, tab, rows)
BOARDLESS_MEMBERS(Scene, title, subtitle, state, time, speed, recording, displays, gadgets, costs, diagnostics,
                  console_title, console, alert, notice, keys, inspector, timeline, sound)

namespace {

/// `move` is send() or recv(), either of which a signal may cut short.
template <typename Bytes, typename Move>
bool move_all(int socket, Bytes* bytes, std::size_t count, Move move) {
    while (count > 0) {
        const ssize_t moved = move(socket, bytes, count, MSG_NOSIGNAL);
        if (moved == 0 || (moved < 0 && errno != EINTR)) {
            return false;
        }
        bytes += std::max<ssize_t>(moved, 0);
        count -= std::max<ssize_t>(moved, 0);
    }
    return true;
}

template <typename Value>
std::optional<Value> receive_value(int socket) {
    const std::optional<std::string> bytes = receive_text(socket);
    if (!bytes) {
        return std::nullopt;
    }
    Value value;
    from_bytes(*bytes, value);
    return value;
}

}  // namespace

void send_text(int socket, const std::string& text) {
    const std::size_t size = text.size();
    if (move_all(socket, reinterpret_cast<const char*>(&size), sizeof size, send)) {
        move_all(socket, text.data(), size, send);
    }
}

void send_scene(int socket, const Scene& scene) {
    send_text(socket, to_bytes(scene));
}

void send_inputs(int socket, const std::vector<Input>& inputs) {
    send_text(socket, to_bytes(inputs));
}

bool has_message(int socket) {
    pollfd event{socket, POLLIN, 0};
    return poll(&event, 1, 0) > 0;
}

std::optional<std::string> receive_text(int socket) {
    std::size_t size = 0;
    if (!move_all(socket, reinterpret_cast<char*>(&size), sizeof size, recv)) {
        return std::nullopt;
    }
    std::string text(size, '\0');
    return move_all(socket, text.data(), size, recv) ? std::optional(std::move(text)) : std::nullopt;
}

std::optional<Scene> receive_scene(int socket) {
    return receive_value<Scene>(socket);
}

std::optional<std::vector<Input>> receive_inputs(int socket) {
    return receive_value<std::vector<Input>>(socket);
}

}  // namespace boardless::gui
