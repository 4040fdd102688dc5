#include "ui/tasks/segment/task_ui.h"

#include "core/tasks/segment/design.h"
#include "core/tasks/segment/segmenter.h"
#include "ui/pages/evaluate/object_review_page.h"
#include "ui/pages/predict/object_page.h"
#include "ui/tasks/segment/error_view.h"
#include "ui/tasks/segment/mask_canvas.h"
#include "ui/widgets/config_form.h"

namespace pupil::ui {
namespace {

QString segmenterText(const SegmenterCard& card) {
    return fill(card.framing.tile > 0 ? tr("%1, at one scale, on tiles of %2 x %3")
                                      : tr("%1, on images of %2 x %3"),
                backboneNamed(card.backbone).title, card.framing.size, card.framing.rows());
}

QWidget* maskReviewPage(const PageStates& states) {
    auto* page = new ObjectReviewPage(states);
    auto* errors = new MaskErrorView;
    page->addTab(errors, tr("Images"));
    QObject::connect(page, &ObjectReviewPage::counted, errors,
                     [errors](const ObjectReviewPage::ReviewPointer& review, const ObjectTally& /*tally*/,
                              double threshold) {
                         errors->showReview(review && review->dataset.hasMasks() ? review : nullptr,
                                            threshold);
                     });
    return page;
}

} // namespace

QWidget* SegmentUi::makePage(Step step, const PageStates& states) const {
    if (step == Step::Evaluate) {
        return maskReviewPage(states);
    }
    return step == Step::Predict ? objectPredictPage(states) : nullptr;
}

QWidget* SegmentUi::makeCanvas(ImageGrid& grid, ProjectState& /*project*/, DataState& data,
                               const std::function<void()>& close) const {
    return new MaskCanvas(grid, data, close);
}

QList<TaskUi::Goal> SegmentUi::goals() const {
    return {{.title = capitalised(task().title()), .isNumeric = false, .suits = [](const Dataset& dataset) {
                 return dataset.annotations.masks != MaskKind::None || dataset.annotations.shapes.areOutlines;
             }}};
}

void SegmentUi::addSettings(ConfigForm& form, Section section) const {
    if (section == Section::Network) {
        form.addChoice(
            {"stretch", tr("Contrast"),
             tr("Stretching helps with images of unlike exposure. Keep the contrast where brightness itself "
                "tells what is there.")},
            &SegmentSettings::stretch,
            QList<Choice<std::optional<bool>>>{{.title = QT_TR_NOOP("Auto")},
                                               {.value = true, .title = QT_TR_NOOP("Stretch each image's")},
                                               {.value = false, .title = QT_TR_NOOP("Keep")}});
    }
}

QString SegmentUi::presetHelp(Preset preset, const Settings& /*settings*/) const {
    return preset == Preset::Quick
               ? tr("Trains a decoder on what a pretrained backbone sees.")
               : tr("Trains for longer, and fine-tunes the backbone where there is time for that.");
}

QString SegmentUi::recipeText(const Settings& settings, const DataFacts& facts) const {
    const Recipe recipe = task().recipe(settings, facts);
    const bool fineTunes = !recipe.phases.back().frozen;
    const SegmenterDesign design = segmenterDesignFor(settings, facts);
    return fill(tr("%1. Epochs of the decoder alone: %2, and of all layers: %3."), segmenterText(design.card),
                fineTunes ? recipe.frozenEpochs : recipe.epochs, fineTunes ? recipe.epochs : 0) +
           (design.mayTryScenes
                ? u' ' + fill(tr("A short test may choose %1 instead."), backboneNamed(sceneBackbone).title)
                : QString());
}

QString SegmentUi::describe(const Predictor& model) const {
    const SegmenterCard& card = dynamic_cast<const Segmenter&>(model).card();
    return fill(tr("%1. It outlines %2."), segmenterText(card), quotedList(card.classes));
}

} // namespace pupil::ui
