#include "ui/data/data_page.h"

#include "ui/data/browser.h"
#include "ui/data/rule_panel.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {

DataPage::DataPage(Workbench& bench) : Page(bench) {
    QPushButton* open = primaryButton(tr("Open a folder…"));
    auto* sample = named("trySample", new QPushButton(tr("Try a sample")));
    connect(open, &QPushButton::clicked, this, [this, &bench] { askForFolder(bench, this); });
    connect(sample, &QPushButton::clicked, &bench, &Workbench::trySample);

    auto* browser = new Browser(bench.data);
    auto* rules = new RulePanel(bench);
    connect(rules, &RulePanel::patternEdited, browser, &Browser::showPaths);
    QPushButton* next = named("toAugment", linkTo(Workbench::Page::Augment, tr("Next: augment")));
    setParts(emptyPage(tr("Drop a folder of pictures here"),
                       tr("Pupil reads the labels from the names of the subfolders or of the files, and "
                          "never changes your "
                          "pictures. With no pictures at hand, try the sample: it needs no network."),
                       {open, sample}),
             row({browser, sidePanel(column({rules}), next)}));
    connect(&bench.data, &DataState::opened, this, [this] { setHasContent(true); });
}

} // namespace pupil::ui
