#include "sim/apps/dap/adapter.hpp"

#include <fmt/core.h>

#include <iostream>
#include "sim/support/input_error.hpp"
#include "sim/support/signals.hpp"

namespace boardless::dap {

BOARDLESS_MEMBERS(Protocol::State, sent, unread)
BOARDLESS_MEMBERS(Adapter::Progress, is_configured, has_started, last_diagnostic)

namespace {

constexpr std::chrono::milliseconds kPatience{200};
constexpr int kOnlyThread = 1;

StepRequest step_of(StepRequest::Kind kind, const Json& arguments) {
    return {kind, arguments.value("granularity", "") == "instruction"};
}

}  // namespace

void serve(const OptionReader& read_options) {
    Adapter(read_options).run();
}

Adapter::Adapter(const OptionReader& read_options) : read_options_(read_options) {
    add_session_handlers();
    add_motion_handlers();
    add_data_handlers();
}

void Adapter::add_session_handlers() {
    handlers_["initialize"] = [this](const Json& arguments) { return initialize(arguments); };
    handlers_["launch"] = [this](const Json& arguments) { return launch(arguments); };
    handlers_["threads"] = [](const Json&) { return Json{{"threads", {{{"id", kOnlyThread}, {"name", "CPU"}}}}}; };
    for (const auto& [command, flag] : {std::pair("configurationDone", &progress_.is_configured),
                                        {"terminate", &wants_end_},
                                        {"disconnect", &is_dismissed_}}) {
        handlers_[command] = [flag](const Json&) {
            *flag = true;
            return Json::object();
        };
    }
    for (const auto& [command, set] : {std::pair("setBreakpoints", &BreakpointBook::set_lines),
                                       {"setFunctionBreakpoints", &BreakpointBook::set_functions},
                                       {"setInstructionBreakpoints", &BreakpointBook::set_instructions},
                                       {"setDataBreakpoints", &BreakpointBook::set_data},
                                       {"setExceptionBreakpoints", &BreakpointBook::set_exceptions}}) {
        handlers_[command] = [this, set](const Json& arguments) {
            Json body = (breakpoints_.*set)(arguments);
            if (!holds()) {
                debugger_->follow_breakpoints();
            }
            return body;
        };
    }
}

void Adapter::add_motion_handlers() {
    using enum StepRequest::Kind;
    using Kind = std::optional<StepRequest::Kind>;
    for (const auto& [command, kind, goes_back] : {std::tuple("continue", Kind(), false),
                                                   {"next", Over, false},
                                                   {"stepIn", Into, false},
                                                   {"stepOut", Out, false},
                                                   {"reverseContinue", Kind(), true},
                                                   {"stepBack", Over, true}}) {
        handlers_[command] = [this, kind, goes_back](const Json& arguments) {
            require_stop();
            if (goes_back && !launch_->history->barred_by().empty()) {
                throw Refusal(fmt::format("a run with {} cannot go back in time", launch_->history->barred_by()));
            }
            after_reply_ = [this, goes_back, step = kind ? std::optional(step_of(*kind, arguments)) : std::nullopt] {
                data_->forget();
                goes_back ? debugger_->go_back(step) : debugger_->go(step);
            };
            return Json{{"allThreadsContinued", true}};
        };
    }
    handlers_["pause"] = [this](const Json&) {
        if (!holds()) {
            after_reply_ = [this] { debugger_->pause(); };
        }
        return Json::object();
    };
}

void Adapter::add_data_handlers() {
    for (const auto& [command, look] : {std::pair("stackTrace", &DataView::stack_trace),
                                        {"scopes", &DataView::scopes},
                                        {"variables", &DataView::variables},
                                        {"evaluate", &DataView::evaluate},
                                        {"setVariable", &DataView::set_variable},
                                        {"setExpression", &DataView::set_expression},
                                        {"dataBreakpointInfo", &DataView::data_breakpoint_info},
                                        {"readMemory", &DataView::read_memory},
                                        {"disassemble", &DataView::disassemble}}) {
        handlers_[command] = [this, look](const Json& arguments) {
            // A global can be read while the run goes on, but nothing of one request lasts to the next then.
            if (!data_) {
                require_stop();
            }
            if (!holds()) {
                data_->forget();
            }
            return (*data_.*look)(arguments);
        };
    }
    handlers_["exceptionInfo"] = [this](const Json&) {
        const std::string& text = progress_.last_diagnostic;
        const std::size_t code = text.substr(0, text.find('\n')).rfind('[') + 1;
        return Json{{"exceptionId", text.substr(code, text.find(']', code) - code)},
                    {"description", text},
                    {"breakMode", "always"}};
    };
}

void Adapter::require_stop() const {
    if (!debugger_ || has_finished_) {
        throw Refusal(debugger_ ? "the run has ended" : "nothing runs yet; send launch first");
    }
    if (!debugger_->holds() || !progress_.has_started) {
        throw Refusal("the firmware is not stopped; pause it first");
    }
}

Json Adapter::initialize(const Json& arguments) {
    if (!launch_) {
        conventions_ = {arguments.value("linesStartAt1", true) ? 1 : 0,
                        arguments.value("columnsStartAt1", true) ? 1 : 0};
        owes_readiness_ = true;
    }
    Json body{{"exceptionBreakpointFilters",
               {{{"filter", "warning"}, {"label", "Warnings"}, {"default", true}},
                {{"filter", "note"}, {"label", "Notes"}, {"default", false}}}}};
    for (const std::string ability :
         {"ConfigurationDoneRequest", "ConditionalBreakpoints", "FunctionBreakpoints", "DataBreakpoints",
          "InstructionBreakpoints", "StepBack", "SteppingGranularity", "SetVariable", "SetExpression",
          "EvaluateForHovers", "ValueFormattingOptions", "ReadMemoryRequest", "DisassembleRequest",
          "ExceptionInfoRequest", "TerminateRequest"}) {
        body["supports" + ability] = true;
    }
    return body;
}

Json Adapter::launch(const Json& arguments) {
    if (launch_) {
        throw Refusal("this adapter has its run already; start another for the next");
    }
    launch_ = std::make_unique<Launch>(arguments, read_options_);
    History& history = *launch_->history;
    debugger_.emplace(launch_->run(), history, breakpoints_.all(), [this](const Stop& stop) { report(stop); });
    data_.emplace(*debugger_, history, conventions_);
    history.carry(protocol_.state, progress_);
    breakpoints_.carry_in(history);
    after_reply_ = [this] {
        for (const Json& breakpoint :
             breakpoints_.open(debugger_->session().program(), debugger_->debuggee().stop_points())) {
            protocol_.event("breakpoint", {{"reason", "changed"}, {"breakpoint", breakpoint}});
        }
        announce_readiness();
    };
    return Json::object();
}

// Most clients send `launch` straight after `initialize`, and then their breakpoints can be placed at once. Others
// wait.
void Adapter::announce_readiness() {
    if (std::exchange(owes_readiness_, false)) {
        protocol_.event("initialized");
    }
}

void Adapter::answer(const Json& request) {
    const std::string command = request.at("command");
    try {
        if (!handlers_.contains(command)) {
            throw Refusal(fmt::format("the request '{}' is not supported", command));
        }
        const Json body = handlers_.at(command)(request.at("arguments"));
        protocol_.flush_output();
        protocol_.respond(request, body);
    } catch (const Json::exception& error) {
        protocol_.refuse(request, fmt::format("the arguments of '{}' are wrong: {}", command, error.what()));
    } catch (const std::runtime_error& error) {
        protocol_.flush_output();
        protocol_.refuse(request, error.what());
    }
    if (after_reply_) {
        std::exchange(after_reply_, nullptr)();
    }
}

// It returns as soon as the caller's loop has something to do, such as taking a checkpoint.
void Adapter::serve_for(std::chrono::milliseconds patience) {
    if (debugger_ && progress_.is_configured && !std::exchange(progress_.has_started, true)) {
        launch_->stops_on_entry ? debugger_->go_to_entry() : debugger_->go(std::nullopt);
    }
    if (!holds()) {
        examine();
        launch_->run().print_diagnostics();
    }
    protocol_.flush_output();
    const bool had_launch = launch_ != nullptr;
    while (const std::optional<Json> request = protocol_.receive(holds() ? patience : std::chrono::milliseconds(0))) {
        answer(*request);
        if (!had_launch || !holds() || is_done() || !progress_.has_started || launch_->history->wants_checkpoint()) {
            return;
        }
        patience = std::chrono::milliseconds(2);
    }
    announce_readiness();
}

bool Adapter::is_done() const {
    return wants_end_ || is_dismissed_ || protocol_.is_closed() || stop_requested();
}

void Adapter::examine() {
    debugger_->examine();
    wants_end_ |= !debugger_->holds() && launch_->run().ended();
}

void Adapter::report(const Stop& stop) {
    constexpr std::array kReasons{"entry",           "step",     "pause", "goto", "breakpoint", "function breakpoint",
                                  "data breakpoint", "exception"};
    data_->forget();
    progress_.last_diagnostic = stop.cause == Stop::Cause::Diagnostic ? stop.text : "";
    launch_->run().print_diagnostics();
    protocol_.flush_output();
    const std::int64_t cycles = debugger_->cycles_since_last_stop();
    const std::string time = fmt::format("{:.6f} s, {} cycles {} the last stop", to_seconds(stop.moment.time),
                                         std::abs(cycles), cycles < 0 ? "before" : "since");
    protocol_.say(stop.text.empty() || stop.cause == Stop::Cause::Diagnostic ? time : time + ": " + stop.text);
    Json body{{"reason", kReasons.at(static_cast<std::size_t>(stop.cause))},
              {"description", "Stopped at " + time},
              {"threadId", kOnlyThread},
              {"allThreadsStopped", true},
              {"hitBreakpointIds", stop.breakpoints}};
    if (!stop.text.empty()) {
        body["text"] = stop.text;
    }
    protocol_.event("stopped", body);
}

void Adapter::play_headless() {
    constexpr Time kSlice = 10 * kMillisecond;
    History& history = *launch_->history;
    while (!is_done()) {
        if (history.keep()) {
            arrive();
            continue;
        }
        serve_for(kPatience);
        if (!holds() && !history.wants_checkpoint()) {
            history.advance_to(launch_->run().board().now() + kSlice);
            examine();
        }
    }
}

void Adapter::finish() {
    has_finished_ = true;
    int exit_code = kExitBadInput;
    try {
        exit_code = launch_->run().finish();
    } catch (const InputError& error) {
        std::cerr << error.what() << '\n';
    }
    protocol_.flush_output();
    protocol_.event("exited", {{"exitCode", exit_code}});
    protocol_.event("terminated");
}

void Adapter::run() {
    while (!launch_ && !is_done()) {
        serve_for(kPatience);
    }
    if (launch_) {
        launch_->window ? launch_->window->play(*launch_->runs, *launch_->history, this) : play_headless();
        finish();
    }
    while (!is_dismissed_ && !protocol_.is_closed() && !stop_requested()) {
        if (const std::optional<Json> request = protocol_.receive(kPatience)) {
            answer(*request);
        }
    }
}

}  // namespace boardless::dap
