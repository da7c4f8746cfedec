#include "sim/tools/scenario/yaml.hpp"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <sstream>

#include "sim/support/input_error.hpp"

namespace boardless {
namespace {

constexpr std::size_t kMostText = 16U << 20U;

[[noreturn]] void refuse_depth(const std::filesystem::path& file, int line) {
    throw InputError(file, line, fmt::format("the nesting is deeper than the limit of {}", kDeepestNesting));
}

/// Works from the parser's events, so that a limit is met while the file is read and not after.
class TreeBuilder : public YAML::EventHandler {
public:
    TreeBuilder(std::string_view text, const std::filesystem::path& file)
        : text_(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0)), file_(file) {}

    Literal take() { return std::move(root_).value_or(Literal()); }

    void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        if (!open_.empty()) {
            OnScalar(mark, "", anchor, "");
        }
    }
    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& text) override {
        // YAML would take the "!done" of "!done && x" for a tag, and leave a different expression.
        if (!tag.starts_with("tag:") && static_cast<std::size_t>(mark.pos) < text_.size() && text_[mark.pos] == '!') {
            throw InputError(file_, mark.line + 1, "a value that starts with ! needs quotes");
        }
        Literal scalar = Literal::scalar(text);
        scalar.line = mark.line + 1;
        scalar.is_quoted = tag == "!";
        count_against_limits(scalar, open_.size(), scalar.line);
        add(std::move(scalar), anchor);
    }
    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const auto target = anchors_.find(anchor);
        if (target == anchors_.end()) {
            throw InputError(file_, mark.line + 1, "this alias stands inside its own anchor; write the value out");
        }
        count_against_limits(target->second, open_.size(), mark.line + 1);
        add(target->second, YAML::NullAnchor);
    }
    void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value /*style*/) override {
        open(Literal::Kind::List, mark, anchor);
    }
    void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value /*style*/) override {
        open(Literal::Kind::Record, mark, anchor);
    }
    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override { close(); }

private:
    struct Collection {
        Literal value;
        YAML::anchor_t anchor;
        int key_line = 0;
        std::set<std::string> keys;
    };

    void count_against_limits(const Literal& value, std::size_t depth, int line) {
        if (depth > kDeepestNesting) {
            refuse_depth(file_, line);
        }
        text_bytes_ += value.text.size();
        for (const std::string& key : value.keys) {
            text_bytes_ += key.size();
        }
        if (++values_ > kMostValues || text_bytes_ > kMostText) {
            throw InputError(file_, line,
                             fmt::format("with its aliases expanded, the file is past the limit of {} values or {} MiB",
                                         kMostValues, kMostText >> 20U));
        }
        for (const Literal& item : value.items) {
            count_against_limits(item, depth + 1, line);
        }
    }

    void open(Literal::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
        Literal value{.kind = kind, .line = mark.line + 1};
        count_against_limits(value, open_.size(), value.line);
        open_.push_back({std::move(value), anchor});
    }

    void close() {
        Collection finished = std::move(open_.back());
        open_.pop_back();
        add(std::move(finished.value), finished.anchor);
    }

    void add(Literal value, YAML::anchor_t anchor) {
        if (anchor != YAML::NullAnchor) {
            count_against_limits(value, 0, value.line);
            anchors_[anchor] = value;
        }
        if (!open_.empty()) {
            add_to(open_.back(), std::move(value));
        } else if (root_) {
            throw InputError(file_, value.line, "a second document starts here; give each scenario its own file");
        } else {
            root_ = std::move(value);
        }
    }

    void add_to(Collection& parent, Literal value) {
        const bool is_record = parent.value.kind == Literal::Kind::Record;
        if (!is_record || parent.value.keys.size() > parent.value.items.size()) {
            value.line = is_record ? parent.key_line : value.line;
            parent.value.items.push_back(std::move(value));
        } else if (value.kind != Literal::Kind::Scalar) {
            throw InputError(file_, value.line, "a key must be a plain word");
        } else if (!parent.keys.insert(value.text).second) {
            throw InputError(file_, value.line, fmt::format("'{}' is given twice; remove one", value.text));
        } else {
            parent.key_line = value.line;
            parent.value.keys.push_back(std::move(value.text));
        }
    }

    std::string_view text_;
    const std::filesystem::path& file_;
    std::optional<Literal> root_;
    std::vector<Collection> open_;
    std::map<YAML::anchor_t, Literal> anchors_;
    std::size_t values_ = 0;
    std::size_t text_bytes_ = 0;
};

/// The scanner keeps all of a run of opening brackets in memory before its first event. This count is rough, as it
/// knows nothing of quotes, so it stops only what is far past the limit.
void refuse_endless_brackets(const std::string& text, const std::filesystem::path& file) {
    constexpr int kMostOpen = 10'000;
    int open = 0;
    int line = 1;
    for (const char letter : text) {
        line += letter == '\n' ? 1 : 0;
        open += letter == '[' || letter == '{' ? 1 : 0;
        open -= open > 0 && (letter == ']' || letter == '}') ? 1 : 0;
        if (open > kMostOpen) {
            refuse_depth(file, line);
        }
    }
}

/// What to look for on a line that the parser has refused.
std::string advise(const std::string& text, int line) {
    std::istringstream lines(text);
    std::string content;
    while (line-- > 0 && std::getline(lines, content)) {
    }
    if (content.find('\t') < content.find_first_not_of(" \t")) {
        return "indent with spaces, not tabs";
    }
    if (content.starts_with("```")) {
        return "remove the ``` lines that came with the text";
    }
    if (text.find("\u00A0") != std::string::npos) {
        return "the file has no-break spaces, as text from a web page may; replace them with plain ones";
    }
    return "check the indentation, the brackets and the quotes, and quote a name that has [ ] in it or starts with *";
}

void emit(YAML::Emitter& out, const Literal& value) {
    if (value.kind == Literal::Kind::Scalar) {
        out << (value.is_quoted ? YAML::DoubleQuoted : YAML::Auto) << value.text;
        return;
    }
    const bool is_record = value.kind == Literal::Kind::Record;
    out << YAML::Flow << (is_record ? YAML::BeginMap : YAML::BeginSeq);
    for (std::size_t i = 0; i < value.items.size(); ++i) {
        if (is_record) {
            out << value.keys[i];
        }
        emit(out, value.items[i]);
    }
    out << (is_record ? YAML::EndMap : YAML::EndSeq);
}

}  // namespace

Literal parse_yaml(std::string text, const std::filesystem::path& file) {
    if (text.find('\n') == std::string::npos) {
        std::ranges::replace(text, '\r', '\n');  // YAML allows these line ends, but the parser does not.
    }
    refuse_endless_brackets(text, file);
    std::istringstream stream(text);
    TreeBuilder builder(text, file);
    try {
        YAML::Parser parser(stream);
        // The parser can return empty documents without end at a stray comma.
        for (int documents = 0; parser.HandleNextDocument(builder); ++documents) {
            if (documents > 1) {
                throw InputError(file, 0, "this is not one YAML document; look for a stray ',' or '---'");
            }
        }
    } catch (const YAML::Exception& error) {
        throw InputError(file, error.mark.line + 1,
                         fmt::format("this is not valid YAML ({}); {}", error.msg, advise(text, error.mark.line + 1)));
    }
    return builder.take();
}

std::string format_yaml(const Literal& value) {
    YAML::Emitter out;
    emit(out, value);
    return out.c_str();
}

}  // namespace boardless
