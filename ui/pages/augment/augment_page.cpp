#include "ui/pages/augment/augment_page.h"

#include "core/task/image_task.h"
#include "core/vision/image_settings.h"
#include "ui/pages/augment/preview_grid.h"
#include "ui/pages/augment/region_dialog.h"
#include "ui/widgets/config_form.h"

#include <QSlider>

namespace pupil::ui {
namespace {

void addSlider(ConfigForm& form, const AugmentationKnob& knob) {
    const double scale = knob.inDegrees ? 1 : 100;
    auto* slider = named(knob.key, new QSlider(Qt::Horizontal));
    slider->setRange(0, qRound(knob.maximum * scale));
    slider->setAccessibleName(tr(knob.title));
    const auto shownStrengths = [&project = form.project()] {
        const Settings planned = project.plannedSettings();
        return planned.part<AugmentSettings>().augmentation.value_or(usualAugmentationFor(planned));
    };
    const ConfigForm::Access<double> strength{
        [=](const Settings& /*settings*/) { return shownStrengths().*knob.strength; },
        [=](Settings& settings, double value) {
            Augmentation changed = shownStrengths();
            changed.*knob.strength = value;
            settings.setPart(AugmentSettings{.augmentation = changed});
        }};
    form.bind(slider, strength, scale);

    QLabel* value = hintLabel();
    value->setFixedWidth(value->fontMetrics().horizontalAdvance("1000%"));
    value->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    form.follow([=](const Settings& settings) {
        const int shown = qRound(strength.get(settings) * scale);
        value->setText(shown == 0 ? AugmentPage::tr("off") : fill(knob.inDegrees ? "%1°" : "%1%", shown));
    });
    addField(form.form(), tr(knob.title), holder(row({slider, value})), tr(knob.help));
}

template <class Value, size_t Count>
QList<Choice<std::optional<Value>>> orAutomatic(const std::array<Choice<Value>, Count>& choices) {
    QList<Choice<std::optional<Value>>> all{{.title = QT_TR_NOOP("Auto")}};
    for (const Choice<Value>& choice : choices) {
        all.append({.value = choice.value, .title = choice.title});
    }
    return all;
}

/// What the latest run's tests have found about the settings of these keys, if the first is left open.
void addReasons(ConfigForm& form, const char* name, const QStringList& keys, const QString& untested = {},
                const std::function<bool(const PlanChoice&)>& isWanted = {}) {
    QLabel* text = named(name, hintLabel());
    form.form()->addRow(text);
    form.follow([=, &form](const Settings& settings) {
        QStringList reasons;
        for (const PlanChoice& choice : form.project().choices()) {
            reasons << QStringList(keys.contains(choice.setting) && (!isWanted || isWanted(choice)) ? 1 : 0,
                                   withoutFlags(choice.reason));
        }
        const bool isTested =
            settings.training.weights == pretrainedWeights && toJson(settings).value("search").toBool();
        text->setText(reasons.isEmpty() && isTested ? untested : reasons.join("\n\n"));
        form.form()->setRowVisible(text, !settings.added.contains(keys.first()) && !text->text().isEmpty());
    });
}

void addSmallEvidence(ConfigForm& form, DataState& state) {
    auto* region = new QPushButton;
    QObject::connect(region, &QPushButton::clicked, &form,
                     [&state, &form] { (new RegionDialog(form.project(), state, &form))->open(); });
    form.add(
        {"region", tr("Region"), tr("The region of interest: the part of every image that the model sees.")},
        region);

    form.follow([region](const Settings& settings) {
        region->setText(settings.part<ImageSettings>().region.isNull() ? tr("Whole image; draw…")
                                                                       : tr("A part; change…"));
    });

    QList<Choice<std::optional<int>>> sides{{{}, "", QT_TR_NOOP("None")}};
    for (const int side : {64, 128, 224, 320, 448, 896}) {
        sides.append({side, "", QT_TR_NOOP("%1 pixels wide")});
    }
    QComboBox* tile = form.addChoice({"tile", tr("Tiles"),
                                      tr("For small things in large images: each is cut into tiles at full "
                                         "detail, and their answers are joined.")},
                                     &ImageSettings::tile, sides);
    for (int i = 1; i < sides.size(); ++i) {
        tile->setItemText(i, fill(tile->itemText(i), sides[i].value.value_or(0)));
    }
}

} // namespace

AugmentPage::AugmentPage(ProjectState& project, DataState& state) {
    auto* framing = new ConfigForm(project);
    framing->addOptional(
        {"size", tr("Width"),
         tr("Of what the model sees, in pixels; larger is slower and keeps more detail.")},
        &ImageSettings::size, {smallestSize, largestSize},
        [](const Settings& settings, const DataFacts& facts) { return inputFor(settings, facts).size; });
    framing->addOptional(
        {"height", tr("Height"), tr("By default the same as the width, or what suits a long region.")},
        &ImageSettings::height, {smallestSize, largestSize},
        [](const Settings& settings, const DataFacts& facts) { return inputFor(settings, facts).rows(); });
    framing->addChoice({"resize", tr("Resize"), tr("How an image of another shape is made to fit.")},
                       &ImageSettings::resize, orAutomatic(resizeChoices));
    addReasons(*framing, "sizeReason", {"size"});
    addReasons(*framing, "resizeReason", {"resize"});
    addSmallEvidence(*framing, state);
    addReasons(*framing, "tileReason", {"tile"});
    auto* changes = new ConfigForm(project);
    changes->addChoice({"preset", tr("Preset"), tr("Augmentations that suit a kind of image.")},
                       &AugmentSettings::augmentation, orAutomatic(augmentationPresets));
    QStringList changeKeys{"augment"};
    std::ranges::transform(augmentationKnobs, std::back_inserter(changeKeys), &AugmentationKnob::key);
    const auto isKept = [](const PlanChoice& choice) { return choice.value.toDouble() > 0; };
    addReasons(*changes, "augmentReasons", changeKeys,
               tr("Training first tests which changes your labels survive, and keeps only those. Moving a "
                  "slider overrules that."),
               std::not_fn(isKept));
    for (const AugmentationKnob& knob : augmentationKnobs) {
        addSlider(*changes, knob);
    }
    addReasons(*changes, "keptReasons", changeKeys, {}, isKept);
    QWidget* varying = holder(column({heading(tr("Data augmentation")), changes}));
    QVBoxLayout* controls = column({heading(tr("Preprocessing")), framing, varying});
    controls->insertSpacing(2, 10);

    auto* preview = new PreviewGrid(project, state);
    auto* shuffle = named("shuffle", new QPushButton(tr("Other images")));
    connect(shuffle, &QPushButton::clicked, preview, &PreviewGrid::shuffle);
    QLabel* hint = hintLabel();
    framing->follow([varying, hint](const Settings& settings) {
        const bool varies = settings.heeds("augment");
        varying->setVisible(varies);
        hint->setText(
            varies
                ? tr("Fine-tuning sees a new variation each time. Each should still be clearly of its class.")
                : tr("What the model should notice must still be visible in its input."));
    });

    setParts(emptyPage(tr("No images to augment yet"),
                       tr("Data augmentation makes small random changes, which teach the model what does not "
                          "matter. Open a folder first, and preview them here."),
                       {linkTo(Step::Data, tr("Go to Data"))}),
             row({holder(column({holder(stretching(0, row({hint, shuffle}))), preview})),
                  sidePanel(tr("Preprocessing and augmentation"), controls,
                            named("toTrain", linkTo(Step::Train, tr("Next: train"))))}));
    connect(&state, &DataState::datasetChanged, this,
            [this, &state] { setHasContent(!state.dataset().items.isEmpty()); });
}

} // namespace pupil::ui
