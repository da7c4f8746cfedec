#pragma once

#include "sim/program/expression/node.hpp"
#include "sim/program/expression/syntax.hpp"

namespace boardless {

/// A C expression with no side effect, such as "piece.rows[i]" or "q->x * 2", by XC16's rules. It is checked once, and
/// its pointers and indexes are read anew at each evaluation. The program and the scope's locals must outlive it.
class Expression {
public:
    /// Throws ExpressionError.
    Expression(const Program& program, std::string_view text, const Scope& scope = {})
        : root_(bind_expression(parse_expression(text, program), program, scope)) {}

    /// Throws ExpressionError for a null pointer, an index outside its array and the like.
    Value evaluate(Target& target) const {
        Evaluator evaluator(&target);
        const Location location = evaluator.locate(root_);
        evaluator.check();
        return {&target, root_.text, root_.type, location};
    }
    /// For watchers, which look often. Nothing where evaluate() would throw.
    std::optional<Location> locate(Target& target) const {
        Evaluator evaluator(&target);
        const Location location = evaluator.locate(root_);
        return evaluator.has_failed() ? std::nullopt : std::optional(location);
    }

    const Type& type() const { return root_.type; }
    /// Whether it is a constant, or a variable that never moves.
    bool is_fixed() const { return root_.op == Node::Op::Fixed; }
    /// Whether the names of both, bound in two scopes, have come to mean the same.
    bool has_variables_of(const Expression& other) const { return root_.has_variables_of(other.root_); }
    /// What is known of it before the firmware runs: enough for the names of its parts and for Value's checks.
    Value outline() const { return {nullptr, root_.text, root_.type, root_.location}; }

private:
    Node root_;
};

}  // namespace boardless
