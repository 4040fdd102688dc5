#include "ui/canvas/canvas_bar.h"

#include "core/base/text.h"
#include "ui/widgets/parts.h"

#include <QSlider>
#include <QToolButton>

namespace pupil::ui {

QWidget* canvasBar(ImageView& view) {
    constexpr int steps = 200;
    const auto sliderFor = [](const char* name, const QString& title, int value) {
        auto* slider = named(name, new QSlider(Qt::Horizontal));
        slider->setRange(0, steps);
        slider->setValue(value);
        slider->setMinimumWidth(40);
        slider->setMaximumWidth(110);
        explain(slider, title, fill(tr("%1. It changes only how the image is shown."), title));
        return slider;
    };
    QSlider* black = sliderFor("blackLevel", tr("The level that is black"), 0);
    QSlider* white = sliderFor("whiteLevel", tr("The level that is white"), steps);
    const auto buttonFor = [](const char* name, const QString& text, const QString& help) {
        auto* button = named(name, new QToolButton);
        button->setText(text);
        button->setFocusPolicy(Qt::TabFocus);
        explain(button, {}, help);
        return button;
    };
    QToolButton* stretch = buttonFor(
        "autoContrast", tr("Auto"),
        tr("Shows this image from its darkest to its brightest, or goes back to the usual contrast."));
    QToolButton* fit = buttonFor("fitImage", tr("Fit"), tr("Shows the whole image (/)."));
    QToolButton* actual = buttonFor("actualPixels", tr("1:1"), tr("Shows the actual pixels (*)."));
    QLabel* title = hintLabel(tr("Contrast"));
    QLabel* pixel = named("pixelValues", hintLabel());
    for (QLabel* label : {title, pixel}) {
        label->setWordWrap(false);
    }
    title->setMinimumWidth(0);
    pixel->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    // The sliders are squared, since dim images need fine steps.
    const auto apply = [=, &view] {
        const auto levelAt = [](int position) { return std::pow(1.0 * position / steps, 2); };
        view.setContrast(
            {.low = levelAt(black->value()), .high = levelAt(std::max(white->value(), black->value() + 1))});
    };
    QObject::connect(black, &QSlider::valueChanged, &view, apply);
    QObject::connect(white, &QSlider::valueChanged, &view, apply);
    QObject::connect(stretch, &QToolButton::clicked, &view, [=, &view] {
        const IntensityRange range =
            black->value() == 0 && white->value() == steps ? view.fullContrast() : IntensityRange();
        black->setValue(static_cast<int>(steps * std::sqrt(range.low)));
        white->setValue(static_cast<int>(std::ceil(steps * std::sqrt(range.high))));
    });
    QObject::connect(fit, &QToolButton::clicked, &view, &ImageView::fit);
    QObject::connect(actual, &QToolButton::clicked, &view, &ImageView::showActualPixels);
    QObject::connect(&view, &ImageView::pointedAt, pixel, &QLabel::setText);
    QHBoxLayout* layout = row({title, black, white, stretch, pixel, fit, actual});
    layout->setStretch(4, 1);
    layout->setSpacing(6);
    return holder(layout);
}

} // namespace pupil::ui
