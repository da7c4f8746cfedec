#pragma once

#include <variant>
#include "sim/apps/dap/debugger.hpp"
#include "sim/apps/dap/protocol.hpp"

namespace boardless::dap {

/// How a client counts.
struct Conventions {
    int first_line = 1;
    int first_column = 1;
};

/// Answers the requests that look at a held run: its calls, variables, expressions, memory and code. Each takes a
/// request's arguments and gives its response's body, or throws Refusal or ExpressionError.
class DataView {
public:
    DataView(Debugger& debugger, History& history, const Conventions& conventions)
        : debugger_(debugger), history_(history), session_(debugger.session()), conventions_(conventions) {}

    /// The run has moved, so references that the client has are no good any more.
    void forget();

    Json stack_trace(const Json& arguments);
    Json scopes(const Json& arguments);
    Json variables(const Json& arguments);
    Json evaluate(const Json& arguments);
    Json set_variable(const Json& arguments);
    Json set_expression(const Json& arguments);
    Json data_breakpoint_info(const Json& arguments);
    Json read_memory(const Json& arguments);
    Json disassemble(const Json& arguments);

private:
    struct LocalsOf {
        std::size_t frame;
    };
    enum class Group { Globals, Registers, Time };
    using Container = std::variant<LocalsOf, Group, Value>;

    const std::vector<StackFrame>& stack();
    Scope scope_of(const Json& arguments);
    Expression expression_of(const Json& text, const Json& arguments);
    /// Nothing if the text needs a frame's scope.
    std::optional<Expression> global_expression(const std::string& text) const;
    int refer_to(Container container);
    Container container_of(const Json& arguments) const;
    std::vector<Value::Part> contents(const Container& container);
    Value member_of(const Json& arguments);
    Json describe(const Value& value, const Json& arguments, const char* key_of_text);
    Json assign(const Value& target, const Json& arguments);

    Debugger& debugger_;
    History& history_;
    Session& session_;
    const Conventions& conventions_;
    std::optional<std::vector<StackFrame>> stack_;
    std::vector<Container> containers_;
};

/// Such as "0x0800". Throws Refusal.
std::int64_t address_in(const Json& reference);
/// From a `dataId` that data_breakpoint_info() has given. Throws Refusal.
Watchpoint watchpoint_of(const std::string& data_id);

}  // namespace boardless::dap
