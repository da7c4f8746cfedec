#include "sim/program/expression/syntax.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "sim/program/expression/symbols.hpp"

namespace boardless {
namespace {

constexpr std::size_t kLongestExpression = 1000;

/// By rising precedence. Each is between spaces.
constexpr std::array<std::string_view, 10> kInfixes{" || ",    " && ",        " | ",     " ^ ",   " & ",
                                                    " == != ", " < > <= >= ", " << >> ", " + - ", " * / % "};
constexpr std::string_view kTwoLetterTokens = " -> << >> <= >= == != && || ++ -- += -= *= /= %= &= |= ^= ";

bool is_among(std::string_view token, std::string_view row) {
    return row.find(fmt::format(" {} ", token)) != std::string_view::npos;
}

bool is_name_letter(unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '$' || letter >= 0x80;
}

bool is_number(std::string_view token) {
    token.remove_prefix(token.starts_with('.') ? 1 : 0);
    return !token.empty() && token.front() >= '0' && token.front() <= '9';
}

bool is_name(std::string_view token) {
    return !token.empty() && ((is_name_letter(token.front()) && !is_number(token)) ||
                              (token.front() != '\'' && token.find(':', 1) != std::string_view::npos));
}

/// The length of "game.c::", "Step::" or both at the start of `text`. One colon will do where it cannot belong to a
/// `?`.
std::size_t scope_length(std::string_view text, const Program& program, bool has_conditional) {
    const std::size_t colon = text.find(':');
    if (colon == 0 || colon == std::string_view::npos) {
        return 0;
    }
    const std::string scope(text.substr(0, colon));
    const bool is_double = text.substr(colon).starts_with("::");
    // Only the program can tell a file's name, such as "lcd-bus.c", from a subtraction.
    const bool is_scope =
        std::ranges::all_of(scope, [](char letter) { return is_name_letter(letter) || letter == '.'; }) ||
        std::ranges::any_of(program.files, [&](const std::string& file) { return file.ends_with("/" + scope); });
    const std::size_t length = colon + (is_double ? 2 : 1);
    return is_scope && (is_double || !has_conditional)
               ? length + scope_length(text.substr(length), program, has_conditional)
               : 0;
}

std::size_t token_length(std::string_view text, std::size_t scope) {
    const auto end_of = [&](std::size_t at, auto continues) {
        while (at < text.size() && continues(at)) {
            ++at;
        }
        return at;
    };
    if (scope == 0 && is_number(text)) {
        const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
        return end_of(1, [&](std::size_t at) {
            const bool is_exponents_sign =
                !is_hex && (text[at - 1] == 'e' || text[at - 1] == 'E') && (text[at] == '+' || text[at] == '-');
            return is_name_letter(text[at]) || text[at] == '.' || is_exponents_sign;
        });
    }
    if (scope > 0 || is_name_letter(text.front())) {
        return end_of(scope, [&](std::size_t at) { return is_name_letter(text[at]); });
    }
    if (text.front() == '\'') {
        return std::min(text.find('\'', text.starts_with("'\\") ? 3 : 1), text.size() - 1) + 1;
    }
    return text.size() > 1 && text[1] != ' ' && is_among(text.substr(0, 2), kTwoLetterTokens) ? 2 : 1;
}

class ExpressionParser {
public:
    ExpressionParser(std::string_view text, const Program& program) : text_(text), program_(program) {
        const bool has_conditional = text.find('?') != std::string_view::npos;
        for (std::size_t at = 0; (at = text.find_first_not_of(" \t\r\n", at)) != std::string_view::npos;
             at += tokens_.back().size()) {
            const std::string_view rest = text.substr(at);
            tokens_.push_back(rest.substr(0, token_length(rest, scope_length(rest, program, has_conditional))));
        }
    }

    Syntax whole() {
        Syntax tree = conditional();
        if (!peek().empty()) {
            fail("an operator is missing");
        }
        return tree;
    }

private:
    using Kind = Syntax::Kind;

    std::string_view peek(std::size_t ahead = 0) const {
        return next_ + ahead < tokens_.size() ? tokens_[next_ + ahead] : "";
    }
    bool take(std::string_view token) { return peek() == token && ++next_ != 0; }
    void expect(std::string_view token) {
        if (!take(token)) {
            fail(fmt::format("'{}' is missing", token));
        }
    }
    [[noreturn]] void fail(std::string_view problem) const {
        const std::string_view token = peek();
        if (is_among(token, " = ++ -- += -= *= /= %= &= |= ^= ")) {
            problem = "an expression sets nothing; compare with ==";
        } else if (token == "(") {
            problem = "functions cannot be called";
        } else if (token == "\"") {
            problem = "an expression holds no text; compare one character, such as 'a'";
        }
        throw ExpressionError(fmt::format("cannot read '{}' at {}: {}", text_,
                                          token.empty() ? "its end" : fmt::format("'{}'", token), problem));
    }

    /// A node of the tokens from `first` up to the next.
    template <typename... Operands>
    Syntax node(std::size_t first, Kind kind, std::string_view token, Operands... operands) const {
        Syntax tree{kind, std::string(token), {}, {tokens_[first].begin(), tokens_[next_ - 1].end()}};
        (tree.operands.push_back(std::move(operands)), ...);
        return tree;
    }

    Syntax conditional() {
        const std::size_t first = next_;
        Syntax condition = infix(0);
        if (!take("?")) {
            return condition;
        }
        Syntax if_true = conditional();
        expect(":");
        return node(first, Kind::Conditional, "?", std::move(condition), std::move(if_true), conditional());
    }

    Syntax infix(std::size_t least_level) {
        const std::size_t first = next_;
        Syntax left = prefix();
        for (;;) {
            const std::string_view token = peek();
            const std::size_t level =
                std::ranges::find_if(kInfixes, [&](std::string_view row) { return is_among(token, row); }) -
                kInfixes.begin();
            if (level == kInfixes.size() || level < least_level) {
                return left;
            }
            ++next_;
            left = node(first, Kind::Infix, token, std::move(left), infix(level + 1));
        }
    }

    /// Nothing unless a type in brackets comes next.
    std::optional<Syntax> type() {
        std::string words;
        std::string stars;
        std::size_t ahead = 1;
        for (; peek(ahead) == "*" || (is_name(peek(ahead)) && (stars.empty() || peek(ahead) == "const")); ++ahead) {
            if (peek(ahead) == "*") {
                stars += '*';
            } else if (!is_among(peek(ahead), " const volatile ")) {
                words += fmt::format("{}{}", words.empty() ? "" : " ", peek(ahead));
            }
        }
        if (peek() != "(" || peek(ahead) != ")" || words.empty() || peek(1) == "sizeof") {
            return std::nullopt;
        }
        // A lone name in brackets is a variable, unless only a type has it or an operand follows.
        const bool is_known =
            find_type(program_, words) && std::ranges::count(program_.variables, words, &VariableInfo::name) == 0;
        if (ahead == 2 && !is_known && !is_name(peek(3)) && !is_number(peek(3))) {
            return std::nullopt;
        }
        const std::size_t first = std::exchange(next_, next_ + ahead + 1);
        return node(first, Kind::Type, words + stars);
    }

    Syntax prefix() {
        const std::size_t first = next_;
        const std::string_view token = peek();
        if (is_among(token, " - + ! ~ * & sizeof ")) {
            ++next_;
            std::optional<Syntax> named = token == "sizeof" ? type() : std::nullopt;
            return node(first, Kind::Prefix, token, named ? std::move(*named) : prefix());
        }
        if (std::optional<Syntax> named = type()) {
            return node(first, Kind::Cast, "", std::move(*named), prefix());
        }
        return postfix();
    }

    Syntax postfix() {
        const std::size_t first = next_;
        for (Syntax tree = primary();;) {
            if (take("[")) {
                Syntax index = conditional();
                expect("]");
                tree = node(first, Kind::Index, "[", std::move(tree), std::move(index));
            } else if (const bool has_arrow = peek() == "->"; has_arrow || peek() == ".") {
                if (has_arrow) {
                    tree = node(first, Kind::Prefix, "*", std::move(tree));
                    tree.source.insert(0, "*");
                }
                ++next_;
                if (!is_name(peek())) {
                    fail("a member's name is missing");
                }
                tree = node(first, Kind::Member, tokens_[next_++], std::move(tree));
            } else {
                return tree;
            }
        }
    }

    Syntax primary() {
        const std::string_view token = peek();
        if (take("(")) {
            Syntax inner = conditional();
            expect(")");
            return inner;
        }
        if (!is_name(token) && !is_number(token) && !token.starts_with('\'')) {
            fail("a name or a number is missing");
        }
        return node(next_++, is_name(token) ? Kind::Name : is_number(token) ? Kind::Number : Kind::Character, token);
    }

    std::string_view text_;
    const Program& program_;
    std::vector<std::string_view> tokens_;
    std::size_t next_ = 0;
};

}  // namespace

Syntax parse_expression(std::string_view text, const Program& program) {
    if (text.size() > kLongestExpression) {
        throw ExpressionError(
            fmt::format("the expression has {} characters, and the limit is {}", text.size(), kLongestExpression));
    }
    return ExpressionParser(text, program).whole();
}

}  // namespace boardless
