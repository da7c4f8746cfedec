#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

namespace boardless {

/// Keeps what the UARTs have sent since the last match, and looks for text in it.
class SerialWatch {
public:
    static constexpr int kAnyUart = 0;

    /// `matched` is called when the text of look_for() arrives.
    explicit SerialWatch(std::function<void()> matched) : matched_(std::move(matched)) {}

    void take(int uart, std::uint8_t byte);
    void forget() { unread_.clear(); }

    void look_for(int uart, std::string text);
    bool is_looking() const { return !wanted_.empty(); }
    /// The last bytes that have not matched, for a message.
    std::string recent() const;
    /// kAnyUart until one has sent.
    int last_sender() const { return last_sender_; }

private:
    bool listens_to(int uart) const { return wanted_uart_ == kAnyUart || wanted_uart_ == uart; }

    std::function<void()> matched_;
    std::map<int, std::string> unread_;
    std::string wanted_;
    int wanted_uart_ = kAnyUart;
    int last_sender_ = kAnyUart;
};

}  // namespace boardless
