#include "ui/augment/augment_page.h"

#include "ui/augment/preview_grid.h"
#include "ui/widgets/config_form.h"

#include <QSlider>

namespace pupil::ui {
namespace {

void addSlider(ConfigForm& form, const AugmentationKnob& knob) {
    const double scale = knob.inDegrees ? 1 : 100;
    auto* slider = named(knob.key, new QSlider(Qt::Horizontal));
    slider->setRange(0, qRound(knob.maximum * scale));
    slider->setAccessibleName(tr(knob.title));
    form.bind(
        slider, [knob](TrainingConfig& config) -> double& { return config.augmentation.*knob.strength; },
        scale);
    QLabel* value = hintLabel();
    value->setFixedWidth(value->fontMetrics().horizontalAdvance("1000%"));
    value->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    form.follow([value, knob, scale](const TrainingConfig& config) {
        const int shown = qRound(config.augmentation.*knob.strength * scale);
        value->setText(shown == 0 ? AugmentPage::tr("off") : fill(knob.inDegrees ? "%1°" : "%1%", shown));
    });
    addField(form.form(), tr(knob.title), holder(row({slider, value})), tr(knob.help));
}

} // namespace

AugmentPage::AugmentPage(Workbench& bench) : Page(bench) {
    auto* framing = new ConfigForm(bench);
    framing->addOptional(
        {"size", tr("Size"),
         tr("The side in pixels of the square that the model sees; larger is slower and keeps more detail.")},
        &TrainingConfig::size, {smallestSize, largestSize}, &Recipe::size);
    framing->addChoice({"resize", tr("Resize"), tr("How a picture of another shape is made square.")},
                       &TrainingConfig::resize, resizeChoices);
    auto* changes = new ConfigForm(bench);
    changes->addChoice({"preset", tr("Preset"), tr("Changes that suit a kind of picture.")},
                       &TrainingConfig::augmentation, augmentationPresets);
    for (const AugmentationKnob& knob : augmentationKnobs) {
        addSlider(*changes, knob);
    }
    QVBoxLayout* settings = column({heading(tr("Framing")), framing, heading(tr("Random changes")), changes});
    settings->insertSpacing(2, 10);

    auto* preview = new PreviewGrid(bench);
    auto* shuffle = named("shuffle", new QPushButton(tr("Other pictures")));
    connect(shuffle, &QPushButton::clicked, preview, &PreviewGrid::shuffle);
    QHBoxLayout* header = row({shuffle});
    header->insertWidget(
        0,
        hintLabel(tr("Training sees a new variation each time. Each should still be clearly of its class.")),
        1);

    setParts(emptyPage(tr("No pictures to vary yet"),
                       tr("Small random changes teach the model what does not matter. Open a folder first, "
                          "and preview them here."),
                       {linkTo(Workbench::Page::Data, tr("Go to Data"))}),
             row({holder(column({holder(header), preview})),
                  sidePanel(settings, named("toTrain", linkTo(Workbench::Page::Train, tr("Next: train"))))}));
    connect(&bench.data, &DataState::datasetChanged, this,
            [this, &bench] { setHasContent(!bench.data.dataset().items.isEmpty()); });
}

} // namespace pupil::ui
