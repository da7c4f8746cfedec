#include "sim/engine/source/compiler/parse/clang/field_macros.hpp"

#include "sim/engine/source/sdk/generator/chip_header.hpp"

namespace boardless::compiler {
namespace {

class FieldMacros : public clang::PPCallbacks, private clang::IdentifierInfoLookup {
public:
    FieldMacros(clang::Preprocessor& preprocessor, const Device& device)
        : preprocessor_(preprocessor), device_(device) {
        preprocessor.getIdentifierTable().setExternalIdentifierLookup(this);
    }

    void MacroDefined(const clang::Token& name, const clang::MacroDirective* /*macro*/) override {
        if (name.getIdentifierInfo() == header_guard_) {
            header_ = name.getLocation();
            define_waiting();
        }
    }

private:
    /// Clang calls this when it first meets a name.
    clang::IdentifierInfo* get(llvm::StringRef name) override {
        const std::optional<std::string> value = find_field_macro(device_, name);
        if (!value) {
            return nullptr;
        }
        clang::IdentifierInfo* identifier = &preprocessor_.getIdentifierTable().getOwn(name);
        waiting_.emplace_back(identifier, *value);
        if (header_.isValid()) {
            define_waiting();
        }
        return identifier;
    }

    void define_waiting() {
        for (const auto& [identifier, value] : std::exchange(waiting_, {})) {
            clang::Token number;
            number.startToken();
            number.setKind(clang::tok::numeric_constant);
            preprocessor_.CreateString(value, number);
            clang::MacroInfo* macro = preprocessor_.AllocateMacroInfo(header_);
            macro->setTokens(number, preprocessor_.getPreprocessorAllocator());
            preprocessor_.appendDefMacroDirective(identifier, macro);
        }
    }

    clang::Preprocessor& preprocessor_;
    const Device& device_;
    const clang::IdentifierInfo* header_guard_ = preprocessor_.getIdentifierInfo("__XC_H");
    clang::SourceLocation header_;  ///< Invalid until xc.h is included.
    std::vector<std::pair<clang::IdentifierInfo*, std::string>> waiting_;
};

}  // namespace

std::unique_ptr<clang::PPCallbacks> make_field_macros(clang::Preprocessor& preprocessor, const Device& device) {
    return std::make_unique<FieldMacros>(preprocessor, device);
}

}  // namespace boardless::compiler
