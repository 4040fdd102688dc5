#include "ui/live/live_page.h"

#include "ui/widgets/parts.h"

namespace pupil::ui {

LivePage::LivePage(Workbench& bench) : Page(bench) {
    auto* tabs = named("liveTabs", new QTabWidget);
    tabs->setDocumentMode(true);
    tabs->addTab(cameraView(bench), tr("Camera or video"));
    tabs->addTab(watchView(bench), tr("Watch a folder"));
    setParts(new QWidget, row({tabs}));
    setHasContent(true);
}

} // namespace pupil::ui
