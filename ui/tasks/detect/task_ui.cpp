#include "ui/tasks/detect/task_ui.h"

#include "core/tasks/detect/design.h"
#include "core/tasks/detect/detector.h"
#include "core/tasks/detect/settings.h"
#include "ui/tasks/detect/annotator.h"
#include "ui/tasks/detect/pages.h"

namespace pupil::ui {
namespace {

QString detectorText(const DetectorCard& card) {
    return fill(card.framing.tile > 0 ? tr("%1, on tiles of %2 x %3") : tr("%1, on images of %2 x %3"),
                backboneNamed(card.backbone).title, card.framing.size, card.framing.rows());
}

} // namespace

DetectUi::DetectUi() : TaskUi(detectKey) {}

QWidget* DetectUi::makePage(Step step, const PageStates& states) const {
    if (step == Step::Evaluate) {
        return objectReviewPage(states);
    }
    return step == Step::Predict ? objectPredictPage(states) : nullptr;
}

QWidget* DetectUi::makeCanvas(ImageGrid& grid, ProjectState& project, DataState& data,
                              const std::function<void()>& close) const {
    return new Annotator(grid, project, data, close);
}

QList<TaskUi::Goal> DetectUi::goals() const {
    return {{.title = tr("Object detection"), .isNumeric = false, .suits = [](const Dataset& dataset) {
                 const AnnotationFormats& formats = dataset.annotations;
                 return dataset.hasBoxes || (formats.exist() && formats.masks != MaskKind::Classes);
             }}};
}

QString DetectUi::presetHelp(Preset preset, const Settings& /*settings*/) const {
    return preset == Preset::Quick
               ? tr("Trains a head on what a pretrained backbone sees.")
               : tr("Goes on to fine-tune the backbone, which places boxes better and learns faint things.");
}

QString DetectUi::recipeText(const Settings& settings, const DataFacts& facts) const {
    const Recipe recipe = task().recipe(settings, facts);
    const bool fineTunes = !recipe.phases.back().frozen;
    return fill(tr("%1. Epochs of the head alone: %2, and of all layers: %3."),
                detectorText(designFor(settings, facts).card),
                fineTunes ? recipe.frozenEpochs : recipe.epochs, fineTunes ? recipe.epochs : 0);
}

QString DetectUi::describe(const Predictor& model) const {
    const DetectorCard& card = dynamic_cast<const Detector&>(model).card();
    return fill(tr("%1. It finds %2."), detectorText(card), quotedList(card.classes));
}

} // namespace pupil::ui
