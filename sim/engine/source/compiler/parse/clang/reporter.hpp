#pragma once

#include <clang/Basic/Diagnostic.h>
#include <clang/Basic/SourceManager.h>

#include <list>

#include "peripherals/device/device.hpp"
#include "sim/engine/source/compiler/parse/messages.hpp"
#include "sim/engine/source/compiler/parse/source/sdk_layout.hpp"

namespace boardless::compiler {

/// Where the user wrote it: for a macro's token, where the macro is used. It has no file for the command line.
SourcePlace place_at(clang::SourceLocation location, const clang::SourceManager& sources);

/// Turns Clang's diagnostics into messages for XC16's users: with a remedy where one is known, and without those that
/// XC16 would not give.
class Reporter : public clang::DiagnosticConsumer {
public:
    explicit Reporter(const Device& device) : device_(device) {}
    const Device& device() const { return device_; }

    void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override;
    /// One of our own. `location` gives its place among the others.
    void add(Message message, clang::SourceLocation location = {}) {
        entries_.push_back({std::move(message), location});
    }
    /// For the closing brace of `main`, which C99 lets end without a `return`.
    void allow_falling_off(clang::SourceLocation end);

    /// The whole unit is preprocessed before any of it is parsed, so messages do not arrive in the source's order.
    void sort_by_place(const clang::SourceManager& sources);
    Messages take_messages();

private:
    struct Entry {
        Message message;
        clang::SourceLocation location;
        unsigned id = 0;
        bool is_noise = false;
        /// Clang guesses at a misspelt name and goes on with it, but a register with a similar name is another
        /// register.
        bool rejects_guess = false;
    };

    void reword(Entry& entry, const clang::Diagnostic& diagnostic) const;
    void add_note(const SourcePlace& place, std::string text);
    void add_macro_notes(clang::SourceLocation location, const clang::SourceManager& sources);

    const Device& device_;
    SdkLayout sdk_;
    std::list<Entry> entries_;
};

}  // namespace boardless::compiler
