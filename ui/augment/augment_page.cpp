#include "ui/augment/augment_page.h"

#include "ui/augment/preview_grid.h"
#include "ui/augment/region_dialog.h"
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

void addSmallEvidence(ConfigForm& form, Workbench& bench) {
    auto* region = new QPushButton;
    QObject::connect(region, &QPushButton::clicked, &form,
                     [&bench, &form] { (new RegionDialog(bench, &form))->open(); });
    form.add({"region", tr("Region"), tr("The part of every picture that the model sees.")}, region);

    auto* tile = new QComboBox;
    tile->setPlaceholderText(tr("Custom"));
    const QList<std::optional<int>> sides{{}, 64, 128, 224, 320, 448, 896};
    for (const std::optional<int> side : sides) {
        tile->addItem(side ? fill(tr("%1 pixels wide"), *side) : tr("None"));
    }
    QObject::connect(tile, &QComboBox::activated, &form, [&bench, sides](int index) {
        bench.training.edit([&](TrainingConfig& config) { config.tile = sides[index]; });
    });
    form.add({"tile", tr("Tiles"),
              tr("For small things in large pictures: each is cut into tiles at full detail, and the most "
                 "telling tile decides.")},
             tile);
    form.follow([region, tile, sides](const TrainingConfig& config) {
        region->setText(config.region.isNull() ? tr("Whole picture; draw…") : tr("A part; change…"));
        tile->setCurrentIndex(static_cast<int>(sides.indexOf(config.tile)));
    });
}

} // namespace

AugmentPage::AugmentPage(Workbench& bench) : Page(bench) {
    auto* framing = new ConfigForm(bench);
    framing->addOptional({"size", tr("Width"),
                          tr("Of what the model sees, in pixels; larger is slower and keeps more detail.")},
                         &TrainingConfig::size, {smallestSize, largestSize}, &Recipe::size);
    framing->addOptional(
        {"height", tr("Height"), tr("By default the same as the width, or what suits a long region.")},
        &TrainingConfig::height, {smallestSize, largestSize},
        [](const Recipe& recipe) { return recipe.height > 0 ? recipe.height : recipe.size; });
    framing->addChoice({"resize", tr("Resize"), tr("How a picture of another shape is made to fit.")},
                       &TrainingConfig::resize, resizeChoices);
    addSmallEvidence(*framing, bench);
    auto* changes = new ConfigForm(bench);
    changes->addChoice({"preset", tr("Preset"), tr("Changes that suit a kind of picture.")},
                       &TrainingConfig::augmentation, augmentationPresets);
    for (const AugmentationKnob& knob : augmentationKnobs) {
        addSlider(*changes, knob);
    }
    QWidget* varying = holder(column({heading(tr("Random changes")), changes}));
    QVBoxLayout* settings = column({heading(tr("Framing")), framing, varying});
    settings->insertSpacing(2, 10);

    auto* preview = new PreviewGrid(bench);
    auto* shuffle = named("shuffle", new QPushButton(tr("Other pictures")));
    connect(shuffle, &QPushButton::clicked, preview, &PreviewGrid::shuffle);
    QHBoxLayout* header = row({shuffle});
    QLabel* hint = hintLabel();
    header->insertWidget(0, hint, 1);
    framing->follow([varying, hint](const TrainingConfig& config) {
        const bool varies = config.reading() == Reading::Whole;
        varying->setVisible(varies);
        hint->setText(
            varies ? tr("Training sees a new variation each time. Each should still be clearly of its class.")
                   : tr("What the model should notice must still be visible in its input."));
    });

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
