#pragma once

#include <map>
#include <memory>
#include "sim/apps/dap/breakpoint_book.hpp"
#include "sim/apps/dap/debugger.hpp"
#include "sim/apps/dap/launch.hpp"

namespace boardless::dap {

/// One client's session: it hands each request to what answers it, and tells the client of stops and of the end.
class Adapter {
public:
    explicit Adapter(const OptionReader& read_options);

    void run();

private:
    using Handler = std::function<Json(const Json& arguments)>;

    bool holds() const { return !debugger_ || debugger_->holds(); }
    bool is_done() const;

    void add_session_handlers();
    void add_motion_handlers();
    void serve(std::chrono::milliseconds patience);
    void answer(const Json& request);
    Json initialize(const Json& arguments);
    Json launch(const Json& arguments);
    void announce_readiness();
    /// Throws Refusal unless the run is there, and held.
    void require_stop() const;
    Json look_at_data(const std::string& command, const Json& arguments);
    Json exception_info() const;
    void play();
    void report(const Stop& stop);
    void finish();

    const OptionReader& read_options_;
    Protocol protocol_;
    Conventions conventions_;
    BreakpointBook breakpoints_{conventions_};
    std::map<std::string, Handler> handlers_;
    std::function<void()> after_reply_;
    std::unique_ptr<Launch> launch_;
    std::optional<Debugger> debugger_;
    std::string last_diagnostic_;
    bool is_configured_ = false;
    bool has_started_ = false;
    bool owes_readiness_ = false;
    bool has_finished_ = false;
    bool wants_end_ = false;
    bool is_dismissed_ = false;
};

}  // namespace boardless::dap
