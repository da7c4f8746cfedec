#pragma once

#include <chrono>
#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string>

namespace boardless::dap {

using Json = nlohmann::json;

/// A request cannot be carried out. what() goes to the user.
class Refusal : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Gives the body of the answer to a request. Throws Refusal in place of an error about the JSON that it reads.
Json checked_answer(const std::string& command, const std::function<Json()>& answer);

/// The Debug Adapter Protocol's messages, on standard input and output. From its making on, what the program prints
/// goes to the client as events.
class Protocol {
public:
    Protocol();
    ~Protocol();
    Protocol(const Protocol&) = delete;
    Protocol& operator=(const Protocol&) = delete;

    /// The next request, which has a `command` and its `arguments`. A malformed one is answered here.
    std::optional<Json> receive(std::chrono::milliseconds patience);
    bool is_closed() const { return is_closed_; }

    void respond(const Json& request, const Json& body);
    void refuse(const Json& request, const std::string& reason);
    void event(const std::string& name, const Json& body = Json::object());
    /// A line for the debug console.
    void say(const std::string& text);
    /// Passes on what has been printed.
    void flush_output();

private:
    std::optional<std::string> cut_message();
    std::optional<Json> read_request(const std::string& text);
    void send(Json message);

    int client_;
    std::int64_t sent_ = 0;
    std::string unread_;
    bool is_closed_ = false;
};

}  // namespace boardless::dap
