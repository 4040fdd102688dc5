#include "ui/tasks/vision_ui.h"

#include "core/vision/model_card.h"
#include "core/vision/vision_task.h"

namespace pupil::ui {
namespace {

QString framingText(const Framing& framing) {
    return fill(framing.tile > 0 ? tr("tiles of %1 x %2") : tr("images of %1 x %2"), framing.size,
                framing.rows());
}

} // namespace

QString VisionUi::presetHelp(Preset /*preset*/, const Settings& /*settings*/) const {
    return tr("Quick takes a faster model than Best, unless you choose one.");
}

QString VisionUi::inputsText(const Settings& settings, const DataFacts& facts) const {
    return fill(tr("on %1"), framingText(VisionTask::framing(settings, facts)));
}

QString VisionUi::describeCard(const ModelCard& card, const QString& purpose) {
    return fill("%1, %2, %3.\n%4", card.networkTitle(), purpose, framingText(card.framing),
                policyText(card.policy, card.classes))
        .trimmed();
}

} // namespace pupil::ui
