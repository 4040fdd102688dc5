#include "ui/data/welcome.h"

#include "core/storage/caches.h"
#include "ui/state/recent_projects.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text_table.h"

#include <QDir>
#include <QHeaderView>

namespace pupil::ui {
namespace {

QWidget* recentList(Workbench& bench) {
    auto* model = named("recent", new TextTableModel({tr("Project"), tr("Place")}));
    auto* table = named("recentTable", new Table(model, tr("Recent projects"), 2));
    QVBoxLayout* layout = column({heading(tr("Recent projects"))});
    layout->addWidget(table, 1);
    QWidget* list = holder(layout);
    model->setParent(list);
    table->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    const auto paths = std::make_shared<QStringList>();
    const auto refresh = [list, model, paths] {
        *paths = recentProjects();
        model->setRows(paths->size(), [shown = *paths](int i) {
            return QStringList{QFileInfo(shown[i]).fileName(),
                               QDir::toNativeSeparators(QFileInfo(shown[i]).path())};
        });
        list->setHidden(paths->isEmpty());
    };
    QObject::connect(&bench, &Workbench::recentChanged, list, refresh);
    QMetaObject::invokeMethod(list, refresh,
                              Qt::QueuedConnection); // with no parent it would show as a window
    for (const auto signal : {&Table::clicked, &Table::activated}) {
        QObject::connect(table, signal, &bench,
                         [&bench, paths](const QModelIndex& index) { bench.open(paths->at(index.row())); });
    }
    return list;
}

QWidget* datasetRow(Workbench& bench, const PublicDataset& dataset) {
    auto* button = new QPushButton;
    button->setObjectName(dataset.key);
    button->setFixedWidth(button->fontMetrics().horizontalAdvance(fill(tr("Download %1"), "000.0 MB")) + 30);
    const auto refresh = [button, &bench, dataset] {
        const bool isBusy = bench.downloader.isRunning();
        const QString offer = isDownloaded(usualFolderOf(dataset))
                                  ? tr("Open")
                                  : fill(tr("Download %1"), bytesText(dataset.archive.bytes));
        button->setText(isBusy && bench.downloading() == dataset.key ? tr("Stop") : offer);
        button->setEnabled(!isBusy || bench.downloading() == dataset.key);
        explain(button, fill("%1: %2", dataset.title, button->text()),
                fill(tr("It comes from %1 and goes to %2. A download that is stopped goes on from there."),
                     dataset.archive.url.host(), QDir::toNativeSeparators(usualFolderOf(dataset))));
    };
    QObject::connect(&bench.downloader, &JobRunner::stateChanged, button, refresh);
    refresh();
    QObject::connect(button, &QPushButton::clicked, &bench, [&bench, dataset] {
        bench.downloader.isRunning() ? bench.downloader.cancel() : bench.download(dataset);
    });
    QLabel* credit = hintLabel(dataset.credit);
    QFont small = credit->font();
    small.setPointSizeF(small.pointSizeF() * 0.9);
    credit->setFont(small);
    QVBoxLayout* words = column({plainLabel(fill("%1: %2", dataset.title, dataset.description)), credit});
    words->setSpacing(1);
    QHBoxLayout* line = row({button});
    line->insertLayout(0, words, 1);
    return holder(line);
}

} // namespace

QWidget* welcomeView(Workbench& bench) {
    auto* sample = named("trySample", new QPushButton(tr("Try a sample")));
    QObject::connect(sample, &QPushButton::clicked, &bench, &Workbench::trySample);
    QWidget* invitation = emptyPage(
        tr("Drop a folder of pictures here"),
        tr("Or a zip, a project, or a CSV table of data or of ratings. Pupil reads labels from folder or "
           "file names, or helps you label by dragging, and never changes your files. With none at hand, "
           "try the sample: it needs no network."),
        {askingButton(primaryButton(tr("Open a folder…")), bench, askForFolder),
         askingButton(new QPushButton(tr("Open a table…")), bench, askForTableToLearn), sample});

    QVBoxLayout* offers = column({heading(tr("Well-known datasets"))});
    offers->setSpacing(12);
    for (const PublicDataset& dataset : publicDatasets()) {
        offers->addWidget(datasetRow(bench, dataset));
    }
    QWidget* datasets = holder(offers);
    datasets->setFixedWidth(620);
    QWidget* recent = recentList(bench);
    recent->setMaximumWidth(520);
    QHBoxLayout* choices = row({nullptr, datasets, nullptr});
    choices->insertWidget(1, recent, 100);
    choices->setSpacing(2 * pageMargin);

    QVBoxLayout* content = column({nullptr, invitation});
    content->addSpacing(2 * pageMargin);
    content->addLayout(choices);
    return scrolling(content);
}

} // namespace pupil::ui
