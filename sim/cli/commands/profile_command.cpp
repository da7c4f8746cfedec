#include "sim/cli/command.hpp"
#include "sim/cli/profile_feature.hpp"
#include "sim/cli/run.hpp"

namespace boardless {
namespace {

class ProfileCommand : public Command {
public:
    Help help() const override {
        return {"profile", "Runs headless and prints where the cycles went",
                "boardless profile firmware/tetris --for 5s --html profile.html"};
    }

    void declare(Flags& flags) override {
        options_.declare(flags);
        flags.toggle("--headless", headless_, "As for `run`; a profile never opens a window");
        feature_->declare(flags);
    }

    int execute() override {
        Run run(options_, {feature_.get()});
        run.run_headless();
        return run.finish();
    }

private:
    RunOptions options_;
    bool headless_ = true;
    std::unique_ptr<RunFeature> feature_ = make_profile_feature();
};

}  // namespace

std::unique_ptr<Command> make_profile_command() {
    return std::make_unique<ProfileCommand>();
}

}  // namespace boardless
