#include "app/cli/stack_flags.h"

#include "app/cli/console.h"
#include "app/cli/flags.h"
#include "core/dataset/stacks.h"

namespace pupil::cli {
namespace {

using NamedSteps = QMap<QString, int>;

void addAxis(CLI::App& app, const std::string& name, std::optional<int>& step, const NamedSteps& named,
             const std::string& help) {
    const auto take = [&step, name, named](const QString& text) {
        if (!named.contains(text) && text.toInt() < 1) {
            throw Error(fill(tr("%1 cannot be \"%2\"."), QString::fromStdString(name), text),
                        named.isEmpty()
                            ? tr("Give a number from 1.")
                            : fill(tr("Give a number from 1, or %1."), named.keys().join(tr(" or "))));
        }
        step = named.value(text, text.toInt() - 1);
    };
    addText(app, name, take, help);
}

} // namespace

StackView StackFlags::over(const StackView& view) const {
    return {.series = series.value_or(view.series), .z = z.value_or(view.z), .t = t.value_or(view.t)};
}

void StackFlags::follow(const StackView& model) {
    if (over(model) != model) {
        throw Error(tr("A model reads the series, slices and times that it has learnt from."),
                    tr("Leave out --series, --z and --t."));
    }
    *this = {.series = model.series, .z = model.z, .t = model.t};
}

void addStackFlags(CLI::App& app, StackFlags& flags) {
    addAxis(app, "--series", flags.series, {}, "N, the series to use in files that have several (1)");
    addAxis(app, "--z", flags.z, {{"max", StackView::projected}, {"each", StackView::each}},
            "N|max|each: one slice of a stack, its maximum projection, or an image for each slice (max)");
    addAxis(app, "--t", flags.t, {{"each", StackView::each}},
            "N|each: one time point, or an image for each (1)");
}

void sayStackView(const Dataset& dataset) {
    if (const QString text = stackText(longestAxesIn(dataset), dataset.exposure.stack); !text.isEmpty()) {
        Console::say(dataset.exposure.stack == StackView()
                         ? text + u' ' + tr("Choose otherwise with --series, --z and --t.")
                         : text);
    }
}

} // namespace pupil::cli
