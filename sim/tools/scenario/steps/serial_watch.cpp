#include "sim/tools/scenario/steps/serial_watch.hpp"

#include <algorithm>
#include <utility>

namespace boardless {
namespace {

constexpr std::size_t kMostKept = 1U << 20U;
constexpr std::size_t kLongestMatch = 256;
constexpr std::size_t kMostShown = 80;

}  // namespace

void SerialWatch::take(int uart, std::uint8_t byte) {
    last_sender_ = uart;
    std::string& unread = unread_[uart];
    if (unread.size() == 2 * kMostKept) {
        unread.erase(0, kMostKept);
    }
    unread.push_back(static_cast<char>(byte));
    ++unsearched_[uart];
    if (listens_to(uart) && std::exchange(wakes_at_next_byte_, false)) {
        matched_();
    }
    if (is_looking() && listens_to(uart) && unread.ends_with(wanted_)) {
        unread.clear();
        wanted_.clear();
        matched_();
    }
}

void SerialWatch::look_for(int uart, std::string text) {
    wanted_uart_ = uart;
    wanted_ = std::move(text);
    for (auto& [number, unread] : unread_) {
        const std::size_t at = listens_to(number) ? unread.find(wanted_) : std::string::npos;
        if (at != std::string::npos) {
            unread.erase(0, at + wanted_.size());
            wanted_.clear();
            return;
        }
    }
}

bool SerialWatch::find(int uart, const Matcher& matcher, bool is_first) {
    wanted_uart_ = uart;
    wakes_at_next_byte_ = false;
    for (auto& [number, unread] : unread_) {
        const std::size_t fresh = std::min(std::exchange(unsearched_[number], 0), unread.size());
        for (std::size_t at = is_first ? 0 : unread.size() - fresh; listens_to(number) && at < unread.size();) {
            const std::size_t earliest = at - std::min(at, kLongestMatch);
            const std::size_t begin =
                earliest + (std::string_view(unread).substr(earliest, at - earliest).rfind('\n') + 1);
            const std::string_view ahead = std::string_view(unread).substr(at, kLongestMatch);
            at += std::min(ahead.find('\n'), ahead.size() - 1) + 1;
            if (const std::optional<std::size_t> end = matcher(std::string_view(unread).substr(begin, at - begin))) {
                unread.erase(0, begin + *end);
                return true;
            }
        }
    }
    wakes_at_next_byte_ = true;
    return false;
}

std::string SerialWatch::recent() const {
    const auto found = unread_.find(wanted_uart_ == kAnyUart ? last_sender_ : wanted_uart_);
    if (found == unread_.end()) {
        return "";
    }
    return found->second.substr(found->second.size() - std::min(found->second.size(), kMostShown));
}

}  // namespace boardless
