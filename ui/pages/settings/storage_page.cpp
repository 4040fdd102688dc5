#include "ui/pages/settings/storage_page.h"

#include "core/project/location.h"
#include "core/runs/run_folder.h"
#include "ui/app/state/assistant_state.h"
#include "ui/app/state/storage_state.h"
#include "ui/app/state/training_state.h"
#include "ui/widgets/parts.h"

#include <QDir>
#include <QGridLayout>
#include <QSettings>

namespace pupil::ui {
namespace {

QLabel* placeLabel(const QString& path) {
    QLabel* label = named("place", hintLabel(QDir::toNativeSeparators(path)));
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

} // namespace

StoragePage::StoragePage(StorageState& storage, TrainingState& training, AssistantState& assistant)
    : m_cleaner(storage.cleaner()),
      m_cacheUsers{&m_cleaner, &storage.downloader(), &training.runner(), &assistant.embedder()} {
    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(24);
    grid->setVerticalSpacing(12);
    grid->setColumnStretch(1, 1);
    const auto addRow = [grid](const QString& title, const QString& explanation, const QString& path) {
        QVBoxLayout* words = column({plainLabel(explanation), placeLabel(path)});
        words->setSpacing(1);
        const int line = grid->rowCount();
        grid->addWidget(heading(title, 1), line, 0, Qt::AlignTop);
        grid->addLayout(words, line, 1);
        grid->setColumnMinimumWidth(
            0, std::max(grid->columnMinimumWidth(0), grid->itemAtPosition(line, 0)->sizeHint().width()));
        return line;
    };
    grid->addWidget(heading(tr("Caches"), 1.25), 0, 0, 1, -1);
    for (const auto& cache : cacheChoices) {
        const int line = addRow(pupil::tr(cache.title), explanationOf(cache.value), folderOf(cache.value));
        auto* size = new QLabel;
        size->setObjectName(fill("%1Size", cache.key));
        auto* clear = new QPushButton(tr("Clear"));
        clear->setObjectName(fill("%1Clear", cache.key));
        explain(clear, fill(tr("Clear: %1"), pupil::tr(cache.title)),
                tr("Deletes these files. It waits until no training, embedding or download is under way."));
        connect(clear, &QPushButton::clicked, this, [this, value = cache.value] { measure(value); });
        grid->addWidget(size, line, 2, Qt::AlignRight);
        grid->addWidget(clear, line, 3);
        m_rows.emplace_back(size, clear);
    }
    grid->addWidget(heading(tr("Your own files, which are never cleared"), 1.25), grid->rowCount(), 0, 1, -1);
    addRow(tr("Settings"), tr("The colours, the recent projects and the assistant's choices."),
           QSettings().fileName());
    addRow(tr("Documents"), tr("Downloaded datasets, and projects of images that had no folder."),
           documentsFolder());
    addRow(tr("Spare folder"), tr("Projects and runs of folders that cannot be written to."),
           QFileInfo(spareRunsFolder()).path());

    QVBoxLayout* content = column();
    content->addLayout(grid);
    content->addSpacing(8);
    content->addWidget(hintLabel(tr("Pupil uses the internet only to fetch pretrained weights and the "
                                    "datasets that you ask for. It sends nothing about you or your data.")));
    setLayout(column({scrolling(content)}));
    layout()->setContentsMargins(pageMargin, pageMargin, pageMargin, pageMargin);

    for (JobRunner* runner : std::as_const(m_cacheUsers)) {
        connect(runner, &JobRunner::stateChanged, this, &StoragePage::showState);
    }
    showState();
}

void StoragePage::showEvent(QShowEvent* /*event*/) {
    if (!m_cleaner.isRunning()) {
        measure();
    }
}

void StoragePage::measure(std::optional<Cache> afterClearing) {
    m_cleaner.start(
        [afterClearing](Job& job) {
            if (afterClearing) {
                clearCache(*afterClearing, job);
            }
            job.report(tr("Measuring the caches"));
            QList<qint64> bytes;
            for (const auto& cache : cacheChoices) {
                bytes << bytesIn(cache.value, job);
            }
            return bytes;
        },
        [this](const QList<qint64>& bytes) { m_bytes = bytes; });
}

void StoragePage::showState() {
    const bool isQuiet = std::ranges::none_of(m_cacheUsers, &JobRunner::isRunning);
    for (qsizetype i = 0; const auto& [size, clear] : std::as_const(m_rows)) {
        const qint64 bytes = m_bytes.value(i++, -1);
        const QString amount = bytes == 0 ? tr("Empty") : bytesText(bytes);
        size->setText(bytes < 0 ? QString() : amount);
        clear->setEnabled(isQuiet && bytes > 0);
    }
}

} // namespace pupil::ui
