#include "ui/tasks/classify/task_ui.h"

#include "core/tasks/classify/recipe.h"
#include "core/tasks/classify/settings.h"
#include "core/tasks/classify/task.h"
#include "core/vision/classifier.h"
#include "ui/pages/train/setting_rows.h"

#include <QSpinBox>

namespace pupil::ui {
namespace {

void addFineTuningSettings(ConfigForm& form) {
    addSwitch(form,
              {"search", tr("Recipe"),
               tr("Tests on the training images choose the backbones, the input and the augmentation.")},
              tr("Choose it from the data"));
    QWidget* frozenEpochs = form.addOptional(
        {"freezeEpochs", tr("Frozen epochs"),
         tr("Epochs at the start of fine-tuning in which only the head and norm layers learn.")},
        &ClassifySettings::freezeEpochs, {0, epochLimit},
        [](const Settings& settings, const DataFacts& facts) {
            return settings.definition().recipe(settings, facts).frozenEpochs;
        });
    addSwitch(form, {"freeze", tr("Backbone"), tr("Only the head and norm layers learn, which is quicker.")},
              tr("Keep frozen throughout"));

    QList<Choice<std::optional<Head>>> heads{{.title = QT_TR_NOOP("Auto")}};
    for (const auto& choice : headChoices) {
        heads.append({.value = choice.value, .title = choice.title});
    }
    QWidget* head =
        form.addChoice({"head", tr("Head"),
                        tr("The new layers that turn the backbone's features into your classes. Auto fits a "
                           "linear probe to the pretrained features; the others start at random.")},
                       &ClassifySettings::head, heads);
    form.addChoice({"progressive", tr("Small at first"),
                    tr("Progressive resizing: the first two thirds of the epochs see images with half the "
                       "pixels, which is quicker.")},
                   &ClassifySettings::progressive, automaticSwitchChoices);
    form.follow([frozenEpochs, head](const Settings& settings) {
        const TrainingSettings& training = settings.training;
        frozenEpochs->setEnabled(training.schedule == Schedule::FineTune && !training.isFromScratch());
        head->setEnabled(!training.continues);
    });
}

void addThresholdSetting(ConfigForm& form) {
    auto* threshold = new QSpinBox;
    threshold->setRange(1, 99);
    threshold->setSuffix("%");
    form.bind(threshold, &ClassifySettings::threshold, 100);
    form.add({"threshold", tr("Threshold"),
              tr("With several labels per image, the probability from which a class counts.")},
             threshold);
    form.follow([&form, threshold](const Settings& /*settings*/) {
        form.form()->setRowVisible(threshold, form.project().outline().measure == measures::f1);
    });
}

void addStrength(ConfigForm& form, const ConfigForm::Caption& caption, double ClassifySettings::* setting,
                 double most) {
    auto* box = new QDoubleSpinBox;
    box->setRange(0, most);
    box->setSingleStep(most / 10);
    box->setSpecialValueText(tr("Off"));
    form.bind(box, setting);
    form.add(caption, box);
}

} // namespace

ClassifyUi::ClassifyUi() : VisionUi(ClassifyTask::id) {}

QList<TaskUi::Goal> ClassifyUi::goals() const {
    return {{.title = tr("Image classification"),
             .isNumeric = false,
             .suits =
                 [](const Dataset& dataset) {
                     return dataset.classes.size() > 1 && dataset.classes.size() <= classLimit;
                 }},
            {.title = tr("Regression"), .isNumeric = true, .suits = [](const Dataset& dataset) {
                 return dataset.classes.size() > classLimit;
             }}};
}

void ClassifyUi::addSettings(ConfigForm& form, Section section) const {
    if (section == Section::Network) {
        addFineTuningSettings(form);
    } else if (section == Section::Decision) {
        addThresholdSetting(form);
    } else if (section == Section::Regularisation) {
        addStrength(form,
                    {"labelSmoothing", tr("Label smoothing"),
                     tr("Keeps the model from being too sure of labels that may be wrong; 0.1 is usual.")},
                    &ClassifySettings::labelSmoothing, 0.5);
        addStrength(form,
                    {"mixUp", tr("MixUp"),
                     tr("Blends pairs of images and their labels, which helps in long runs; 0.4 is usual.")},
                    &ClassifySettings::mixUp, 1);
    }
}

QString ClassifyUi::presetHelp(Preset preset, const Settings& settings) const {
    if (visionTaskOf(settings)->reading(settings) != Reading::Whole) {
        return VisionUi::presetHelp(preset, settings);
    }
    if (searches(withPreset(settings, preset))) {
        const std::array helps{
            tr("Two light backbones under a linear probe. Their features are cached, so after a change of "
               "labels it takes seconds."),
            tr("Tests the input and the augmentation, and adds stronger backbones where they help."),
            tr("Goes on to more views of each image, and to fine-tuning.")};
        return helps.at(std::to_underlying(preset));
    }
    switch (preset) {
    case Preset::Quick:
        return tr("A linear probe: fits only the last layer, to the pretrained backbone's features of each "
                  "image. Those are cached, so after a change of labels it takes seconds.");
    case Preset::Balanced:
        return tr("Fits the linear probe as Quick does, and then fine-tunes the whole model a little.");
    default:
        return tr("The most accurate and the slowest: a stronger model, unless you choose one, or else a "
                  "longer training.");
    }
}

QString ClassifyUi::usualScheduleTitle() const {
    return titleOf(scheduleChoices, Schedule::FineTune);
}

QString ClassifyUi::recipeText(const Settings& settings, const DataFacts& facts) const {
    if (searches(settings)) {
        return tr("Pupil chooses the recipe by tests on your training images. Set the epochs or a learning "
                  "rate for a classic run.");
    }
    const Recipe recipe = task().recipe(settings, facts);
    if (recipe.phases.empty()) {
        return fill(tr("Only a linear probe is fitted, %1."), inputsText(settings, facts));
    }
    QStringList sentences{VisionUi::recipeText(settings, facts)};
    if (recipe.fitsProbe) {
        sentences.prepend(tr("A linear probe is fitted first."));
    }
    if (recipe.phases.size() > 1) {
        sentences << fill(tr("Frozen at first, for %1 of them."), recipe.frozenEpochs);
    }
    if (recipe.earlySteps > 0) {
        sentences << fill(tr("Until epoch %1 they are shrunk to %2."),
                          recipe.earlySteps / recipe.stepsPerEpoch + 1,
                          earlySizeFor(VisionTask::framing(settings, facts).size));
    }
    return sentences.join(u' ');
}

QString ClassifyUi::describe(const Predictor& model) const {
    const ModelCard& card = dynamic_cast<const Classifier&>(model).card();
    const QString text =
        describeCard(card, card.scale ? tr("for regression") : fill(tr("%1 classes"), card.classes.size()));
    return card.familiarity.centres.isEmpty()
               ? text + u'\n' + tr("It cannot mark unfamiliar images until it is trained again.")
               : text;
}

} // namespace pupil::ui
