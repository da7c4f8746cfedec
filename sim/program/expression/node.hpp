#pragma once

#include <algorithm>

#include "sim/program/expression/value.hpp"

namespace boardless {

/// An expression whose names are bound and whose types are checked, with C's implicit conversions written out.
struct Node {
    enum class Op {
        Fixed,  ///< A constant or a variable: its location never changes.
        Member,
        Element,      ///< array, index
        Dereference,  ///< pointer, index
        AddressOf,
        Cycles,
        Seconds,
        Convert,
        Conditional,
        // Two operands of one type follow. A shift's count has its own.
        Add,
        Subtract,
        Multiply,
        Divide,
        Remainder,
        And,
        Or,
        Xor,
        ShiftLeft,
        ShiftRight,
        Equal,
        NotEqual,
        Less,
        Greater,
        LessOrEqual,
        GreaterOrEqual,
    };

    Op op = Op::Fixed;
    Type type;
    /// Exact if it is Fixed. An object that moves has only its home, and the address of any array that holds it.
    Location location;
    std::vector<Node> operands;
    std::string text;    ///< For messages.
    int bit_offset = 0;  ///< Of a Member.

    bool is_constant() const { return op == Op::Fixed && location.home == Location::Home::Computed; }
    bool has_variables_of(const Node& other) const {
        return location.home == other.location.home && location.bit_address == other.location.bit_address &&
               std::ranges::equal(operands, other.operands, &Node::has_variables_of);
    }
};

/// Where an expression's names are looked up, before the globals, the registers and the constants of enums.
struct Scope {
    std::span<const Local> locals;
    SourcePlace place;  ///< For the statics of its function and of its file.
};

struct Syntax;

/// Throws ExpressionError.
Node bind_expression(const Syntax& tree, const Program& program, const Scope& scope);

/// Works out a Node. It throws nothing, since a waveform may meet a null pointer a million times.
class Evaluator {
public:
    /// Constants need no target.
    explicit Evaluator(Target* target) : target_(target) {}

    Location locate(const Node& node);
    /// The bits of a scalar.
    std::uint64_t load(const Node& node);

    /// If so, the results mean nothing.
    bool has_failed() const { return failed_ != nullptr; }
    /// Throws ExpressionError if it has failed.
    void check() const;

private:
    std::int64_t integer(const Node& node) { return node.type.to_integer(load(node)); }
    std::uint64_t compute(const Node& node);
    std::uint64_t convert(const Node& operand, const Type& type);
    std::uint64_t arithmetic(const Node& node);
    std::uint64_t fail(const Node& node, std::int64_t culprit);

    Target* target_;
    const Node* failed_ = nullptr;
    std::int64_t culprit_ = 0;  // The index, address or count that was wrong.
};

}  // namespace boardless
