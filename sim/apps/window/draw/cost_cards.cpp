#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/apps/window/draw/cards.hpp"
#include "sim/tools/profile/output/text.hpp"

namespace boardless::gui {
namespace {

constexpr Rgb kFrameColor = 0x3F659B;
constexpr Rgb kOverBudgetColor = 0xF0323C;
constexpr Rgb kLateColor = 0x96323A;

Rgb function_color(std::size_t index) {
    constexpr std::array<Rgb, 6> kColors = {0xF5A142, 0x5FD4B0, 0xD98AF0, 0xF2E06B, 0x8FD0FF, 0xFF9FB2};
    return kColors[index % kColors.size()];
}

std::string short_number(double number) {
    return number >= 1e6   ? fmt::format("{:g}M", number / 1e6)
           : number >= 1e3 ? fmt::format("{:g}k", number / 1e3)
                           : fmt::format("{:g}", number);
}

void draw_row(Canvas& canvas, Box line, const CostRow& row, Rgb swatch) {
    canvas.disc(center(cut_left(line, 9, 7)), 4.5F, color(swatch));
    for (const Cycle cycles : {row.worst, row.last}) {
        canvas.text(cut_right(line, 76), row.count == 0 ? "-" : grouped(cycles),
                    {13, palette::kText, Face::Mono, Align::Right});
    }
    canvas.text(line, row.name, {});
}

void draw_load(Canvas& canvas, Box box, const CostView& costs) {
    const double load = static_cast<double>(costs.last_load) / static_cast<double>(costs.budget);
    Box line = cut_top(box, 16, 6);
    const Rgb over_color = costs.frames_over > 0 ? palette::kError : palette::kFaint;
    canvas.text(line, fmt::format("{:.1f}% of budget", 100 * load), {12, palette::kFaint});
    const std::string late = costs.frames_late > 0 ? ", " + grouped(costs.frames_late) + " late" : "";
    canvas.text(line, grouped(costs.frames_over) + " over" + late, {12, over_color, Face::Sans, Align::Right});
    canvas.rounded(box, 3, color(palette::kLine));
    box.width *= static_cast<float>(std::min(load, 1.0));
    canvas.rounded(box, 3, color(load > 1 ? palette::kError : palette::kGood));
}

/// Maps cycles to heights. It is logarithmic, because a watched function may cost a ten-thousandth of the budget.
class CycleAxis {
public:
    CycleAxis(const Box& plot, const CostView& costs) : plot_(plot) {
        Cycle highest = std::max<Cycle>(costs.budget, 100);
        for (const FrameBar& bar : costs.bars) {
            highest = std::max(highest, bar.load);
        }
        top_power_ = static_cast<int>(std::ceil(std::log10(static_cast<double>(highest))));
    }

    float y(Cycle cycles) const { return y_of_power(std::log10(std::max(static_cast<float>(cycles), 10.0F))); }

    void draw(Canvas& canvas) const {
        const int stride = y_of_power(1) - y_of_power(2) < 13 ? 2 : 1;
        for (int power = top_power_; power >= 1; power -= stride) {
            canvas.fill({plot_.left, y_of_power(power), plot_.width, 1}, color(palette::kLine));
            canvas.text({plot_.left - 48, y_of_power(power), 42, 0}, short_number(std::pow(10, power)),
                        {11, palette::kFaint, Face::Sans, Align::Right});
        }
    }

private:
    float y_of_power(double power) const {
        return plot_.top + plot_.height * static_cast<float>((top_power_ - power) / (top_power_ - 1));
    }

    Box plot_;
    int top_power_ = 2;
};

/// Frames that lie in the future are dim. One that is over budget is all red, on a red stripe of the plot's height.
/// A late one goes on in a darker red up to its interval.
void draw_bars(Canvas& canvas, const Box& plot, const CycleAxis& axis, const CostView& costs, Time now,
               MouseTargets& targets) {
    const float width = std::ceil(plot.width * canvas.zoom() / CostView::kMostBars) / canvas.zoom();
    float left = plot.left + plot.width - width;
    std::vector<Time> ends;
    for (auto bar = costs.bars.rbegin(); bar != costs.bars.rend() && left >= plot.left; ++bar, left -= width) {
        const auto slab = [&](Cycle from, Cycle to, Rgb shade) {
            if (const float top = axis.y(to); top < axis.y(from)) {
                canvas.fill({left, top, width, axis.y(from) - top}, color(shade, bar->end > now ? 0.35 : 1));
            }
        };
        const bool is_over = bar->is_over_budget;
        if (is_over) {
            canvas.fill({left, plot.top, width, plot.height}, color(palette::kError, 0.2));
        }
        slab(0, bar->cost, is_over ? kOverBudgetColor : kFrameColor);
        slab(bar->cost, bar->load, kLateColor);
        Cycle base = 0;
        for (std::size_t function = 0; function < bar->watched.size() && !is_over; ++function) {
            const Cycle top = std::min(base + bar->watched[function], bar->cost);
            slab(base, top, function_color(function));
            base = top;
        }
        if (bar != costs.bars.rbegin() && bar->end <= now && ends.back() > now) {
            canvas.fill({left + width - 1, plot.top, 2, plot.height}, color(palette::kText));
        }
        ends.push_back(bar->end);
    }
    const auto seek = [ends](Point place) {
        return Seek{
            ends[std::min(static_cast<std::size_t>((1 - place.x) * static_cast<float>(ends.size())), ends.size() - 1)]};
    };
    if (!ends.empty()) {
        targets.areas.push_back(
            {canvas.to_pixels({left + width, plot.top, width * static_cast<float>(ends.size()), plot.height}), seek,
             true});
    }
}

/// On a dark band, so that it shows over bars of any colour.
void draw_budget(Canvas& canvas, const Box& plot, float y, Cycle budget) {
    canvas.fill({plot.left, y - 1, plot.width, 3}, color(palette::kBackground));
    for (Box line(plot.left, y, plot.width, 1); line.width > 0;) {
        canvas.fill(cut_left(line, 6, 4), color(palette::kWarning));
    }
    const std::string label = "budget " + grouped(budget);
    const TextStyle style{11, palette::kWarning};
    const Box tag(plot.left, y + 2, canvas.text_width(label, style) + 6, 15);
    canvas.fill(tag, color(palette::kBackground, 0.85));
    canvas.text({tag.left + 2, tag.top, tag.width, tag.height}, label, style);
}

}  // namespace

void draw_cost_table(Canvas& canvas, const Box& box, const CostView& costs) {
    Box room = canvas.card(box, "CYCLES", "worst");
    canvas.text({room.left, room.top - 22, room.width - 76, 12}, "last",
                {12, palette::kFaint, Face::Sans, Align::Right});
    if (costs.budget != 0) {
        draw_load(canvas, cut_bottom(room, 28, 6), costs);
    }
    const float height = std::clamp(room.height / static_cast<float>(costs.functions.size() + 1), 15.0F, 24.0F);
    if (!costs.source.empty()) {
        draw_row(canvas, cut_top(room, height), costs.frame, kFrameColor);
    }
    for (std::size_t at = 0; at < costs.functions.size() && room.height >= height - 1; ++at) {
        draw_row(canvas, cut_top(room, height), costs.functions[at], function_color(at));
    }
}

void draw_cost_graph(Canvas& canvas, const Box& box, const CostView& costs, Time now, MouseTargets& targets) {
    const std::string remark = fmt::format("{} frames of {}, {} a second  ·  cycles, log scale",
                                           grouped(costs.frame.count), costs.source, describe_rate(costs.rate));
    Box plot = canvas.card(box, "FRAME COST", costs.source.empty() ? "" : remark);
    if (costs.bars.empty()) {
        canvas.text(plot, costs.source.empty() ? "Name a frame function under [profile] to see this" : "No frame yet",
                    {13, palette::kFaint, Face::Sans, Align::Center});
        return;
    }
    cut_left(plot, 40);
    cut_top(plot, 4);
    const CycleAxis axis(plot, costs);
    axis.draw(canvas);
    draw_bars(canvas, plot, axis, costs, now, targets);
    if (costs.budget != 0) {
        draw_budget(canvas, plot, axis.y(costs.budget), costs.budget);
    }
}

}  // namespace boardless::gui
