#include "ui/pages/predict/live_page.h"

#include "ui/widgets/parts.h"

namespace pupil::ui {

LivePage::LivePage(LiveState& live, DataState& state, ModelState& model, TrainingState& training) {
    auto* tabs = named("liveTabs", new QTabWidget);
    tabs->setDocumentMode(true);
    tabs->addTab(cameraView(live, state, new Correction(state, model, training)), tr("Camera or video"));
    tabs->addTab(watchView(live, model, linkTo(Step::Train, tr("Go to Train"))), tr("Watch a folder"));
    setParts(new QWidget, row({tabs}));
    setHasContent(true);
}

} // namespace pupil::ui
