#include "ui/tasks/detect/task_ui.h"

#include "core/tasks/detect/design.h"
#include "core/tasks/detect/detector.h"
#include "core/tasks/detect/settings.h"
#include "ui/pages/evaluate/object_review_page.h"
#include "ui/pages/predict/object_page.h"
#include "ui/tasks/detect/annotator.h"
#include "ui/tasks/detect/mistake_gallery.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/plots/answer_plot.h"

namespace pupil::ui {
namespace {

QString detectorText(const DetectorCard& card) {
    return fill(card.framing.tile > 0 ? tr("%1, on tiles of %2 x %3") : tr("%1, on images of %2 x %3"),
                backboneNamed(card.backbone).title, card.framing.size, card.framing.rows());
}

QWidget* boxReviewPage(const PageStates& states) {
    auto* page = new ObjectReviewPage(states);
    auto* gallery = new MistakeGallery(states.data);
    auto* plot = named("objectCounts", new AnswerPlot);
    plot->xAxis->setLabel(tr("Objects annotated in an image"));
    plot->yAxis->setLabel(tr("Objects found"));
    page->addTab(gallery, tr("Mistakes"));
    page->addTab(plot, tr("Counts"));
    QObject::connect(
        page, &ObjectReviewPage::counted, gallery,
        [=](const ObjectReviewPage::ReviewPointer& review, const ObjectTally& tally, double threshold) {
            gallery->show(tally.counts.isEmpty() ? nullptr : review, tally.mistakes, threshold);
            Regression counts;
            for (const auto& [truths, found] : tally.counts) {
                counts.pairs.emplace_back(truths, found);
            }
            counts.pairs.empty() ? plot->clearPoints() : plot->setAnswers(counts);
        });
    return page;
}

} // namespace

DetectUi::DetectUi() : TaskUi(detectKey) {}

QWidget* DetectUi::makePage(Step step, const PageStates& states) const {
    if (step == Step::Evaluate) {
        return boxReviewPage(states);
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
                 return dataset.annotated == AnnotationKind::Boxes ||
                        (formats.exist() && formats.masks != MaskKind::Classes);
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
