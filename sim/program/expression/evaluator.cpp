#include <fmt/core.h>

#include <compare>

#include "sim/program/expression/node.hpp"

namespace boardless {
namespace {

bool compare(Node::Op op, std::partial_ordering order) {
    using enum Node::Op;
    return op == Equal         ? std::is_eq(order)
           : op == NotEqual    ? std::is_neq(order)
           : op == Less        ? std::is_lt(order)
           : op == Greater     ? std::is_gt(order)
           : op == LessOrEqual ? std::is_lteq(order)
                               : std::is_gteq(order);
}

}  // namespace

Location Evaluator::locate(const Node& node) {
    using enum Node::Op;
    switch (node.op) {
        case Fixed:
            return node.location;
        case Member:
            return locate(node.operands[0]).moved_by(node.bit_offset);
        case Element: {
            const Location array = locate(node.operands[0]);
            const std::int64_t index = integer(node.operands[1]);
            const bool is_inside = index >= 0 && index < node.operands[0].type.count();
            return array.moved_by((is_inside ? index : fail(node, index)) * node.type.bits());
        }
        case Dereference: {
            const std::int64_t pointer = integer(node.operands[0]);
            const auto address = static_cast<std::uint16_t>(
                pointer + static_cast<std::uint64_t>(integer(node.operands[1])) * node.type.bytes());
            if (pointer == 0 || !is_readable(target_->device().memory, address, node.type.bytes())) {
                return Location::at(fail(node, pointer == 0 ? 0 : address));
            }
            return Location::at(address);
        }
        default:
            return {.computed = compute(node) & low_ones(node.type.bits())};
    }
}

std::uint64_t Evaluator::load(const Node& node) {
    const Location location = locate(node);
    return has_failed() ? 0 : location.read(target_, node.type);
}

std::uint64_t Evaluator::compute(const Node& node) {
    using enum Node::Op;
    switch (node.op) {
        case AddressOf:
            return locate(node.operands[0]).bit_address / 8;
        case Cycles:
            return target_->cycle();
        case Seconds:
            return node.type.from_real(to_seconds(target_->now()));
        case Convert:
            return convert(node.operands[0], node.type);
        case Conditional:
            return load(node.operands[load(node.operands[0]) != 0 ? 1 : 2]);
        default:
            return arithmetic(node);
    }
}

std::uint64_t Evaluator::convert(const Node& operand, const Type& type) {
    const std::uint64_t bits = load(operand);
    if (type.kind() == Type::Kind::Bool) {
        return operand.type.to_real(bits) != 0 ? 1 : 0;
    }
    return type.kind() == Type::Kind::Float ? type.from_real(operand.type.to_real(bits))
                                            : operand.type.to_integer(bits);
}

std::uint64_t Evaluator::arithmetic(const Node& node) {
    using enum Node::Op;
    const Node::Op op = node.op;
    const Type& type = node.operands[0].type;
    if (type.kind() == Type::Kind::Float) {
        // A double has enough digits that rounding its result to a float gives what float arithmetic would.
        const double a = type.to_real(load(node.operands[0]));
        const double b = type.to_real(load(node.operands[1]));
        return op >= Equal ? compare(op, a <=> b)
                           : type.from_real(op == Add        ? a + b
                                            : op == Subtract ? a - b
                                            : op == Multiply ? a * b
                                                             : a / b);
    }
    // Both have their sign in all 64 bits, and locate() cuts the result to its type.
    const std::int64_t signed_a = integer(node.operands[0]);
    const std::int64_t signed_b = integer(node.operands[1]);
    const auto a = static_cast<std::uint64_t>(signed_a);
    const auto b = static_cast<std::uint64_t>(signed_b);
    const bool is_signed = type.kind() == Type::Kind::Signed;
    switch (op) {
        case Add:
            return a + b;
        case Subtract:
            return a - b;
        case Multiply:
            return a * b;
        case And:
            return a & b;
        case Or:
            return a | b;
        case Xor:
            return a ^ b;
        case ShiftLeft:
        case ShiftRight:
            if (signed_b < 0 || signed_b >= type.bits()) {
                return fail(node, signed_b);
            }
            return op == ShiftLeft ? a << b : is_signed ? signed_a >> b : a >> b;
        case Divide:
        case Remainder: {
            if (b == 0) {
                return fail(node, 0);
            }
            const std::uint64_t quotient = !is_signed ? a / b : signed_b == -1 ? 0 - a : signed_a / signed_b;
            return op == Divide ? quotient : a - quotient * b;
        }
        default:
            return compare(op, is_signed ? signed_a <=> signed_b : a <=> b);
    }
}

std::uint64_t Evaluator::fail(const Node& node, std::int64_t culprit) {
    if (!has_failed()) {
        failed_ = &node;
        culprit_ = culprit;
    }
    return 0;
}

void Evaluator::check() const {
    if (!has_failed()) {
        return;
    }
    const Node& operand = failed_->operands[0];
    switch (failed_->op) {
        case Node::Op::Element:
            throw ExpressionError(
                culprit_ < 0 ? fmt::format("'{}' has no element [{}]; it takes an index from 0", operand.text, culprit_)
                             : fmt::format("'{0}' has {1} elements, so [{2}] is past its end; the last is '{0}[{3}]'",
                                           operand.text, operand.type.count(), culprit_, operand.type.count() - 1));
        case Node::Op::Dereference:
            throw ExpressionError(
                culprit_ < kWorkingRegistersEnd
                    ? fmt::format("'{}' is a null pointer", operand.text)
                    : fmt::format("'{}' at 0x{:04X} lies outside the chip's memory", failed_->text, culprit_));
        case Node::Op::Divide:
        case Node::Op::Remainder:
            throw ExpressionError(fmt::format("'{}' divides by zero", failed_->text));
        default:
            throw ExpressionError(
                fmt::format("'{}' shifts {} bits by {}, which C leaves undefined; for more bits, cast to long",
                            failed_->text, operand.type.bits(), culprit_));
    }
}

}  // namespace boardless
