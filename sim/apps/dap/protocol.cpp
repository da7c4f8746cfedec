#include "sim/apps/dap/protocol.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>
#include <array>
#include <cstdio>
#include <regex>

namespace boardless::dap {
namespace {

constexpr std::size_t kLongestHeader = 1024;
constexpr std::size_t kLongestMessage = std::size_t{4} << 20U;
constexpr int kDeepestMessage = 32;

}  // namespace

Json checked_answer(const std::string& command, const std::function<Json()>& answer) {
    try {
        return answer();
    } catch (const Json::exception& error) {
        throw Refusal(fmt::format("the arguments of '{}' are wrong: {}", command, error.what()));
    }
}

// Files in memory never fill up as a pipe would, and the run's processes share them.
Protocol::Protocol() : client_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)) {
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
        const int file = memfd_create("output", 0);
        fcntl(file, F_SETFL, O_APPEND);
        dup2(file, stream);
        close(file);
    }
}

Protocol::~Protocol() {
    flush_output();
    close(client_);
}

void Protocol::flush_output() {
    std::fflush(stdout);
    for (const auto& [stream, category] : {std::pair(STDOUT_FILENO, "stdout"), {STDERR_FILENO, "stderr"}}) {
        std::string text(std::max<off_t>(lseek(stream, 0, SEEK_END), 0), '\0');
        if (!text.empty() && pread(stream, text.data(), text.size(), 0) > 0 && ftruncate(stream, 0) == 0) {
            event("output", {{"category", category}, {"output", text}});
        }
    }
}

std::optional<Json> Protocol::receive(std::chrono::milliseconds patience) {
    for (;;) {
        while (const std::optional<std::string> text = cut_message()) {
            if (std::optional<Json> request = read_request(*text)) {
                return request;
            }
        }
        pollfd input{STDIN_FILENO, POLLIN, 0};
        if (is_closed_ || poll(&input, 1, static_cast<int>(patience.count())) <= 0) {
            return std::nullopt;
        }
        std::array<char, 1U << 16U> bytes{};
        const ssize_t count = read(STDIN_FILENO, bytes.data(), bytes.size());
        is_closed_ = count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
        unread_.append(bytes.data(), std::max<ssize_t>(count, 0));
    }
}

// What comes before the length in a header is ignored, and so the next message is found after a broken one.
std::optional<std::string> Protocol::cut_message() {
    static const std::regex kLength(R"(Content-Length: *(\d{1,9})\r\n)", std::regex::icase);
    for (std::string& unread = unread_;;) {
        const std::size_t gap = unread.find("\r\n\r\n");
        if (gap == std::string::npos) {
            unread.erase(0, unread.size() - std::min(unread.size(), kLongestHeader));
            return std::nullopt;
        }
        const std::size_t body = gap + 4;
        const std::string header = unread.substr(body - std::min(body, kLongestHeader), std::min(body, kLongestHeader));
        if (std::smatch length;
            std::regex_search(header, length, kLength) && std::stoul(length[1]) <= kLongestMessage) {
            const std::size_t size = std::stoul(length[1]);
            if (unread.size() < body + size) {
                return std::nullopt;
            }
            std::string text = unread.substr(body, size);
            unread.erase(0, body + size);
            return text;
        }
        unread.erase(0, body);
        refuse(Json::object(),
               fmt::format("a message needs the header Content-Length, of at most {}", kLongestMessage));
    }
}

std::optional<Json> Protocol::read_request(const std::string& text) {
    const auto is_shallow = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
        return depth < kDeepestMessage;
    };
    Json request = Json::parse(text, is_shallow, false);
    if (!request.is_object()) {
        refuse(Json::object(), "this message is no JSON object");
        return std::nullopt;
    }
    Json& arguments = request["arguments"];
    arguments = arguments.is_null() ? Json::object() : arguments;
    if (!request["command"].is_string() || !arguments.is_object()) {
        refuse(request, "a request needs a command, and an object as its arguments");
        return std::nullopt;
    }
    return request["type"] != "response" ? std::optional(request) : std::nullopt;
}

void Protocol::send(Json message) {
    message["seq"] = ++sent_;
    const std::string body = message.dump(-1, ' ', false, Json::error_handler_t::replace);
    const std::string whole = fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
    for (std::string_view rest = whole; !rest.empty();) {
        const ssize_t count = write(client_, rest.data(), rest.size());
        if (count < 0 && errno != EINTR && errno != EAGAIN) {
            is_closed_ = true;
            return;
        }
        rest.remove_prefix(std::max<ssize_t>(count, 0));
    }
}

void Protocol::respond(const Json& request, const Json& body) {
    send({{"type", "response"},
          {"request_seq", request.value("seq", Json(0))},
          {"command", request.at("command")},
          {"success", true},
          {"body", body}});
}

void Protocol::refuse(const Json& request, const std::string& reason) {
    const Json command = request.value("command", Json());
    // The format is a template, so the user's text goes in as a variable.
    const Json error{{"id", 1}, {"format", "{reason}"}, {"variables", {{"reason", reason}}}};
    send({{"type", "response"},
          {"request_seq", request.value("seq", Json(0))},
          {"command", command.is_string() ? command : ""},
          {"success", false},
          {"message", reason},
          {"body", {{"error", error}}}});
}

void Protocol::event(const std::string& name, const Json& body) {
    send({{"type", "event"}, {"event", name}, {"body", body}});
}

void Protocol::say(const std::string& text) {
    event("output", {{"category", "console"}, {"output", text + "\n"}});
}

}  // namespace boardless::dap
